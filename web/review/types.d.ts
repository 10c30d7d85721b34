// What a review says (arcade/review/report.py).

type Grade = "best" | "exploring" | "wasted" | "fatal" | "unknown";
type GradedMove = {
  number: number;
  seq: number;
  move: string;
  grade: Grade;
  distance: number | null;
  solvable: boolean | null;
  wasted_by: number | null;
  on_dead_board: boolean;
  better: string[];
  cause: string | null;
  needless_steps: number;
  source: "own" | "explorer" | "helper" | "person";
  explorer: string | null;
  helper: number | null;
  matched: boolean;
  /** Set by the page in a world that hides things, where the player could not know the shortest way. */
  searching?: boolean;
};
type BranchCard = {
  branch: string;
  moves: number;
  refused: number;
  repeated_positions: number;
  needless_steps: number;
  grades: Record<Grade, number>;
  dead_moves: number;
  tool_calls: number | null;
  model_calls: number;
  cut_offs: number;
  bad_calls: number;
  tokens: number;
  cache_share: number | null;
  cost_usd: number | null;
  seconds: number;
};
type ExplorerReview = {
  branch: string;
  claim_held: boolean | null;
  adopted: boolean;
  start_distance: number | null;
  moves: GradedMove[];
};
type Discovered = { kind: string; found: string[]; missed: string[] };
type Review = {
  metric: Metric;
  solvable: boolean | null;
  complete: boolean;
  summary: string;
  fatal: { number: number; seq: number } | null;
  card: {
    outcome: Outcome;
    cause: Cause | null;
    moves: number;
    par: number | null;
    length: number;
    par_length: number | null;
    cost_usd: number | null;
    cost_at_most: boolean;
    estimated_usd: number | null;
    seconds: number;
    branches: BranchCard[];
    wrong_attempts: number;
    discoveries: Discovered[];
  };
  moves: GradedMove[];
  explorers: ExplorerReview[];
};

/** One branch's graded moves, each with its time in the playback, and the distance that they set out from. */
type GradedBranch = {
  branch: string;
  start: number | null;
  moves: (GradedMove & { time: number; name: string; betterNames: string[] })[];
};
