// The shapes of arcade/sweeps/execution/status.py, results.py and forecast.py.

type SweepState = "running" | "finished" | "out_of_budget" | "stopped";
type SweepSummary = {
  id: string;
  suite: string;
  name: string;
  version: number;
  state: SweepState;
  reason: string | null;
  published: boolean;
  unattended: boolean;
  started_at: string;
  runs: number;
  done: number;
  solved: number;
  failed: number;
  playing: number;
  spent_usd: number;
  reserved_usd: number;
  cost_at_most: boolean;
  unpriced: boolean;
  max_cost: number;
  workers: number;
};
type SuiteSummary = {
  id: string;
  name: string;
  version: number;
  seed_offset: number;
  levels: number;
  entries: number;
  sweeps: number;
  done: number;
};
type Estimate = { value: number; low: number; high: number };
type Figures = {
  levels: number;

  partial: boolean;
  runs: number;
  done: number;
  solved: number;
  endings: Partial<Record<Outcome, number>>;
  failed: number;
  stopped: number;
  attempts: number;
  cut_offs: number | null;
  faults: number | null;
  solve_rate: Estimate | null;
  solve_rate_least: number;
  solve_rate_most: number;
  moves_over_par: number | null;
  spent_usd: number | null;
  reserved_usd: number | null;
  cost_per_run_usd: number | null;
  cost_per_solve_usd: number | null;
  cost_at_most: boolean;
  median_seconds: number | null;
  fatal_rate: number | null;
  claims: number;
  true_claims: number;
  explorers_sent: number | null;
  explorers_adopted: number | null;
  helper_move_share: number | null;
};
type EntryResult = {
  id: string;
  label: string;
  agent: string;
  mode: Mode;
  endpoint: string | null;
  baseline: boolean;
  user_price: boolean;
  free: boolean;
  rank: number | null;
  economy: { actions: number; wrong_attempts: number; seconds: number } | null;
  overall: Figures;
  families: Record<string, Figures>;
  failures: { message: string; runs: number }[];
};
type Group = {
  id: string;
  arcade_version: string | null;
  sandbox: "docker" | "wasm" | "none" | null;
  mode: Mode;
  observation: Observation | null;
  limits: Limits;
  endpoint: string | null;
  entries: string[];
  baseline: string | null;
};
type Comparison = {
  first: string;
  second: string;
  solve_rate: Estimate & { verdict: "higher" | "lower" | "not_distinguishable" };
  sentence: string;
};
type Forecast = { covered: "certainly" | "likely" | "unlikely"; sentence: string };
type Band = { least: number; most: number; levels: number; solve_rates: Record<string, Estimate> };
type Curve = { family: string; metric: string; bands: Band[]; unknown_levels: number };
type GridRun = {
  id: string | null;
  state: "waiting" | "queued" | "playing" | "done" | "failed";
  outcome: Outcome | null;
  moves: number | null;
};
type GridRow = { level: string; family: string; title: string; cells: Record<string, GridRun[]> };
type Results = {
  suite: SuiteSummary;
  sweep: SweepSummary | null;
  families: string[];
  entries: EntryResult[];
  groups: Group[];
  comparisons: Comparison[];
  pairs_left_out: number;
  difficulty: Curve[];
  grid: GridRow[];
};

/** An entry as the page shows it: with its letter, and its figures in the chosen family. */
type LabelledEntry = EntryResult & { letter: string; tint: string; figures: Figures };
/** As in arcade/external/leaderboard.py. */
type Contest = {
  level: string;
  family: string;
  title: string;
  mode: Mode;
  observation: Observation;
  lessons: boolean;
  ranked_by: "moves" | "tries";
  standings: ExternalStanding[];
};
type ExternalStanding = {
  agent_name: string;
  rank: number | null;
  agent_id: string | null;
  best: { id: string; moves: number; refused: number; snapshot_moves: number; seconds: number } | null;
  runs: number;
  unlisted: number;
  deleted: number;
  solved: number;
};
/** What a sweep is to play, but for who plays it. */
type SuiteDraft = {
  name: string;
  version?: number;
  levels: string[];
  modes: Mode[];
  observations?: Observation[];
  repeats?: number;
  max_cost?: number;
  limits?: Caps;
};
/** An agent of a sweep, with the account that pays for it. The planner has none. */
type SweepAgent = Pick<AgentSetup, "agent" | "effort" | "price"> & { account?: Account };
