// What GET /api/searches sends (puzzles/teaching/recording.py), and what the teaching screen's modules share.

type MovedPieces = Record<string, Cell>;
type RecordedNode = {
  parent: number | null;
  pieces: MovedPieces;
  estimate: number;
  lost: boolean;
  replaces: number | null;
};
type RecordedSearch = {
  key: string;
  name: string;
  idea: string;
  nodes: RecordedNode[];
  visits: number[];
  status: "solved" | "unsolvable" | "out_of_budget";
  length: number | null;
  plan: { move: string; pieces: MovedPieces }[] | null;
};
type SearchComparison = {
  level: string;
  title: string;
  scene: GridScene;
  metric: Metric;
  guess: string;
  on_board: boolean;
  dead: Cell[] | null;
  budget: number;
  par: number | null;
  searches: RecordedSearch[];
};

/** A node on the clock, which counts visits. It is in the frontier from `joins` until `leaves`. */
type SearchNode = Omit<RecordedNode, "parent"> & {
  parent: SearchNode | null;
  children: SearchNode[];
  depth: number;
  joins: number;
  leaves: number;
  /** Infinite for a node that is never visited. */
  visited: number;
};
type TimedSearch = Omit<RecordedSearch, "nodes" | "visits"> & { nodes: SearchNode[]; visits: SearchNode[] };
/** One search as it stands after `step` visits. `subject` is the node being looked at. */
type SearchMoment = { step: number; frontier: SearchNode[]; subject: SearchNode; solved: boolean };
/** All that a link to the screen holds. With no `step`, the searches play by themselves. */
type TeachAddress = {
  level: string;
  step: number | null;
  focus: string | null;
  prune: boolean;
  present: boolean;
};
type ClockState = { step?: number; playing?: boolean; speed?: number };
/** What GET /api/searches/levels lists: a family, or an upload. */
type SearchableGroup = { title: string; levels: { id: string; title: string }[]; presets: string[] };
