/** The service searches only boards that are grids. */
type GridComparison = Omit<SearchComparison, "scene" | "dead"> & { scene: GridScene; dead: Cell[] | null };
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
type TimedSearch = Omit<Recording, "nodes" | "visits"> & { nodes: SearchNode[]; visits: SearchNode[] };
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
