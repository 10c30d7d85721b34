// What space adds to an escape room's scene (puzzles/families/escape/space/scene.py), and the parts of its drawing.

/** Points are metres east and north of the room's south-west corner. Angles are compass degrees. */
type Placement = { at: Point; facing: number; lift: number; radius: number; in_view: boolean; near: boolean };
type Space = {
  size: number;
  at: Point;
  heading: number;
  reach: number;
  view: number;
  body: number;
  surveyed: string[];
  things: Record<string, Placement>;
};
type SpatialScene = EscapeScene & { space: Space };

/** Where the camera is. `tilt` is how far a person has dragged it up, in degrees. */
type Viewpoint = { at: Point; heading: number; tilt?: number };
/** An instant of a move. `dark` is the fade between two rooms. */
type MoveInstant = { scene: SpatialScene; viewpoint: Viewpoint; arrived: boolean; dark: number };
type ExplorerInstant = MoveInstant & { branch: string };
/** Where a thing or an explorer is on the screen, in pixels, and how far away, in metres. */
type Anchor = { x: number; y: number; distance: number };
/** How hard a person is steering, each from -1 to 1. */
type Steering = { ahead: number; right: number; turn: number };

type Part = {
  colour: string;
  geometry: import("three").BufferGeometry;
  finish: "lit" | "bright" | "haze";
  opacityAt?(vertex: number): number;
};
type Parts = Part | false | undefined | Parts[];
type Look = { open: boolean; locked: boolean; lifted: boolean; byWall: boolean; name: string; hash: number };
type Model = {
  build(look: Look): Parts;
  /** It fits in a hand, or it lies on the floor. */
  small?: boolean;
  flat?: boolean;
  /** The height of its contents, and how far they are from its back. */
  mouth?: [y: number, z: number];
  /** Where its label goes, if that is below a chimney. */
  top?: number;
  /** Where its padlock hangs. */
  lock?: [x: number, y: number, z: number];
};
