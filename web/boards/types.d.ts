// What a family's drawing module gives, and what the page gets from `drawBoard`. Only the type checker reads this file.

/** An explorer's pose, to be hinted at on another board. */
type Ghost = { branch: string; pose: Pose };
/** Moves that an explorer puts forward, from the scene where it began. */
type ExplorerPlan = { branch: string; scene: Scene; moves: string[] };
/** One part of a board: where the agent's screenshot has it, and where the page draws it. */
type Region = { seen: Box; drawn: Box };

/** How a person takes hold of a board. Each kind has its controls in `play/`. `draw` makes a copy of a piece. */
type WalkGrip = { kind: "walk" };
type SlideGrip = { kind: "slide"; draw(id: string): SVGElement };
type PlaceGrip = { kind: "place"; draw(id: string): SVGElement; boxOf(id: string, place: Cell | "tray"): Box };
/** A board that is not played by moving pieces brings its own. */
type OwnGrip = { kind: "own"; take(player: Player): Controls };

/** A move in words: what was done, what came of it, and what it turned up. */
type MoveDescription = { action: string; outcome: string; finds: string[] };
type Notes<S = Scene> = { element: HTMLElement; show(scene: S): void };

/** What a family's module exports as `RENDERER`. */
type Renderer = {
  draw(scene: Scene, pictureUrl: PictureUrl): FamilyDrawing;
  /** A preview, in place of the opening board. */
  cover?(scene: Scene, pictureUrl: PictureUrl): SVGSVGElement;
  /** The milliseconds that one unhurried move takes. */
  pace: number;
  /** Where a run's secret seed changes the opening board: what to say before a game, and the button that begins it. */
  startPrompt?: { note: string; action: string };
  /** The move that led to a scene. */
  tell?(scene: Scene): MoveDescription | undefined;
  /** A move that has yet to be played on a scene. */
  name?(scene: Scene, move: string): string;
  /** Someone's text, with names for the ids that cannot be mistaken for words. */
  withNames?(scene: Scene, text: string): string;
  /** The engine's reason for refusing a move, in words for a person who plays by clicking. */
  explain?(scene: Scene, move: string, reason: string): string;
  /** What a player has found out, in a world that hides things. */
  notes?(): Notes;
};

type FamilyDrawing<S = Scene> = {
  element: SVGSVGElement;
  show(pose: Pose<S>): void;
  /** The lines that moves take from a scene, read from their notation alone. */
  arrows(scene: S, moves: string[]): Point[][];
  grip: WalkGrip | SlideGrip | PlaceGrip | OwnGrip;
  /** The board with what goes round it where there is room. It fills its parent. */
  framed?(): Element;
  /** Without it, explorers' plans are arrows. */
  showPlans?(plans: ExplorerPlan[]): void;
  /** Without it, each explorer is a token that rides the arrow of its latest move. */
  showGhosts?(ghosts: Ghost[]): void;
  /** The piece of a pose's move as a shadow, for a board on which that piece stands elsewhere. */
  ghostPiece?(pose: Pose<S>): SVGElement | undefined;
  /** What a cursor can point at, besides the grid. */
  regions?: Region[];
  /** How far the moving piece is from the straight line between its ends. */
  detour?(pose: Pose<S>): Point;
  /** On a cursor level, the drag in the screenshot that asks for an ordinary move. */
  dragFor?(scene: S, move: string): Drag;
};
type Drawing = FamilyDrawing & {
  framed(): Element;
  showGhosts(ghosts: Ghost[]): void;
  /** Pale arrows, in place of the last. A class sets their `color`. */
  suggest(scene: Scene, moves: string[], className?: string): void;
  showPlans(plans: ExplorerPlan[]): void;
};
