// An escape room's scene (puzzles/families/escape/scene.py), and the parts of its drawing.

type Thing = {
  kind: "exit" | "object" | "container" | "character" | "document" | "item";
  name: string;
  art: string;
  x?: number;
  y?: number;
  where: "here" | "away" | "carried" | "spent";
  rooms: string[];
  inside?: string;
  open?: boolean;
  lock?: "key" | "code";
  hint?: string;
  done: string[];
  moves: string[];
  ends?: Cell[];
  lines?: Record<string, { say: string; said: boolean }>;
};
type Theory = {
  questions: Record<string, { ask: string; options: Record<string, string> }>;
  most_cited: number;
  accepted: boolean;
};
type EscapeScene = Scene & {
  story: { title: string; intro: string };
  room: string;
  escaped: boolean;
  rooms: Record<string, { name: string; text: string; art: string; at: Cell }>;
  things: Record<string, Thing>;
  clues: Record<string, { name: string; text: string }>;
  objectives: Record<string, { text: string; done: boolean }>;
  theory?: Theory;
  last?: { move: string; text: string; found: string[]; old_names?: Record<string, string> };
};

type Art = {
  size: Point;
  /** It belongs on a wall, or lies on the floor under all else. */
  hung?: boolean;
  flat?: boolean;
  /** It has a look of its own when it is open. `mouth` is how far up its contents stand. */
  opens?: boolean;
  mouth?: number;
  draw(look: { open: boolean; locked: boolean; name: string; nameHash: number }): Child[];
};
/** How a map draws rooms: the step from one to the next, their size, and the fewest steps that it spans. */
type MapCell = { pitch: Point; size: Point; leastSpan: number };
/** A thing in the room, by the middle of its foot. */
type Spot = { id: string; thing: Thing; x: number; y: number; scale: number };
