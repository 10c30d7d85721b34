// The shapes that the service sends (arcade/journal/events.py, arcade/http/) and those that the modules share.
// Only the type checker reads this file.

type Cell = [row: number, col: number];
type Mode = "solo" | "helpers" | "explorers" | "team";
type Outcome = "solved" | "gave_up" | "out_of_budget" | "stopped" | "failed" | "interrupted";
type Provider = "anthropic" | "openai" | "compatible";
type Usage = { input: number; output: number; cache_read: number; cache_write: number };
type Price = Usage & { source: "catalog" | "provider" | "user" | "assumed" | "free" };
/** The limits that a form sets. */
type Caps = {
  max_cost: number;
  max_tokens: number;
  max_turns: number;
  max_seconds: number;
  max_reply_tokens: number;
  max_explorer_reply_tokens: number;
};
type Limits = Caps & { max_moves: number; max_explorers: number; max_parallel: number; max_explorer_turns: number };
type PictureRef = { hash: string; label: string };
type PictureUrl = (hash: string) => string;

type Connection = "streaming" | "polling" | "lost" | "ended" | { trouble: string };
type Observation = "text" | "picture" | "both";
type Mover = "agent" | "person";
type Metric = "moves" | "pushes";
type Par = Partial<Record<Metric, number>>;
type ParAnswer = { metric: Metric; status: "solved" | "unsolvable" | "unknown"; par: number | null };
type Point = [x: number, y: number];
type Box = [x: number, y: number, width: number, height: number];
type Drag = [fromX: number, fromY: number, toX: number, toY: number];

/** Where things are in the screenshot that a cursor player gets, in its pixels. */
type AgentScreen = {
  width: number;
  height: number;
  board: Point;
  cell: number;
  tray?: Record<string, Point>;
  reference_box?: Box | null;
};
type Scene = { family: string; screen?: AgentScreen };
type PieceScene = Scene & { rows: number; cols: number; pieces: Record<string, Cell | "tray"> };
type GridScene = PieceScene & { grid: string[]; pieces: Record<string, Cell> };
type KlotskiScene = GridScene & { shapes: Record<string, Cell[]>; goal: { piece: string; at: Cell } };
type JigsawScene = PieceScene & { tiles: string[]; sheet: string; reference?: string };

/** Where in another run this one begins. */
type Fork = { run: string; seq: number; branch: string; moves: string[]; notes: string[] };
type EventFields = {
  run_started: {
    format: number;
    run: string;
    level: { id: string; family: string; title: string; par?: Par };
    fork?: Fork | null;
    observation?: Observation;
    lessons?: false;
    agent: string;
    agent_name?: string;
    mode: Mode;
    effort: string | null;
    base_url: string | null;
    limits: Limits;
    price: Price | null;
    scene: Scene;
  };
  prompted: {
    call: number;
    turn: number;
    system: string | null;
    messages: { text: string; pictures: PictureRef[] }[];
    reservation: { tokens: number; reply_tokens: number; cost_usd: number | null };
  };
  replied: {
    call: number;
    text: string;
    tool_calls: { name: string; arguments: string }[];
    stop: "done" | "cut_off" | "context_full" | "malformed" | "refusal";
    usage: Usage | null;
    price: Price | null;
    cost_usd: number | null;
    cost_reported?: true;
    refusal?: { category: string | null; explanation: string | null };
    seconds: number;
  };
  observed: { revision: number; text: string; pictures: PictureRef[]; lessons?: string[] };
  checkpoint: { observation: string; plan: string; goal?: string; hypothesis?: string; confidence?: number };
  moved: {
    move: string;
    by: Mover;
    adopted: string | null;
    revision: number;
    solved: boolean;
    patch: object;
    drag?: Drag | null;
  };
  rejected: { move: string; reason: string; drag?: Drag | null };
  rewound: { to: number; patch: object };
  branch_started: { parent: string; question: string };
  branch_reported: {
    status: "reported" | "called_off" | "out_of_turns" | "out_of_budget" | "failed";
    summary: string;
    moves: string;
    solves: boolean | null;
    replay: { moves: string[]; solved: boolean; error: string | null };
  };
  helper_started: { helper: number; sandbox: string; code: string };
  helper_finished: {
    helper: number;
    status: "ok" | "error" | "timeout" | "memory" | "output_limit" | "unavailable";
    output: string;
    seconds: number;
  };
  notice: {
    kind: "info" | "retry" | "wait" | "correction" | "cut_off" | "new_conversation" | "adoption" | "error";
    text: string;
    releases: number | null;
    price?: Price;
  };
  run_finished: { outcome: Outcome; reason: string; moves: number; fault?: string; retry_after?: number };
};
type EventOf<T extends keyof EventFields> = { type: T; seq: number; at: string; branch: string } & EventFields[T];
type RunEvent = { [T in keyof EventFields]: EventOf<T> }[keyof EventFields];
/** The whole state of one model call in flight (arcade/journal/progress.py). */
type Progress = {
  branch: string;
  call: number;
  phase: "waiting" | "thinking" | "writing" | "calling";
  seconds: number;
  characters: number;
  text: string;
  tool: string | null;
  code: string;
};

type Family = {
  name: string;
  title: string;
  tagline: string;
  base: string | null;
  observations: Observation[];
  metrics: Metric[];
  lessons: boolean;
  presets: { name: string; blurb: string }[];
};
type SandboxStatus = { name: "docker" | "wasm" | "none"; state: "preparing" | "ready" | "unavailable"; detail: string };
type ServiceStatus = {
  version: string;
  sandbox: SandboxStatus;
  limits: Limits;
  families: Family[];
  featured: string;
  max_file_bytes: number;
  max_sweep_runs: number;
  public: boolean;
  retention_days: number | null;
  published_retention_days: number | null;
  unwatched_seconds: number | null;
};
type Level = { id: string; family: string; title: string; blurb: string; par: Par; warnings?: string[] };
type Problem = { number: number; line: number | null; title: string; cause: string };
type Upload = { id: string; family: string; levels: (Level & { number: number })[]; problems: Problem[] };
type UploadOptions = { family?: string; size: number; reference: boolean };
type KeptUpload = { file: File; options: UploadOptions; upload: Upload };
type Preview = Level & { rules: string; scene: Scene; pictures: Record<string, string> };
type Model = { id: string; name: string; vision: boolean | null; efforts: string[] | null; price: Price };
type Catalog = {
  default: string | null;
  effort: string | null;
  checked: boolean;
  note: string | null;
  models: Model[];
};
/** A key, bound to the provider and address that it was entered for. */
type Access = { provider: Provider; baseUrl: string; key: string; workspaceId?: string };
type Account = Access & { catalog: Catalog };
type RunRequest = {
  level: string;
  agent: string;
  mode?: string;
  observation?: Observation;
  lessons?: boolean;
  effort?: string;
  limits?: Partial<Limits>;
  price?: Partial<Usage>;
};
type RunSummary = {
  id: string;
  level: string;
  family: string;
  title: string;
  agent: string;
  agent_name: string | null;
  mode: Mode;
  observation?: Observation;
  base_url: string | null;
  parent: string | null;
  race: string | null;
  sweep: string | null;
  retry_of: string | null;
  imported: boolean;
  published: boolean;
  unattended: boolean;
  outcome: Outcome | null;
  moves: number;
  cost_usd: number | null;
  cost_at_most: boolean;
  estimated_usd: number | null;
  tokens: number;
  started_at: string;
  last_seq: number;
};
type ForkRequest = Partial<Omit<RunRequest, "level">> & { at?: number | "fatal"; branch?: string };

/** An event with its place in the playback, in milliseconds. */
type Beat<E = RunEvent> = { event: E; time: number; length: number };
/** A board as it stands from `time` on. `move` led to it, and is null at a start, a rewind or a missed drag. */
type Frame<S = Scene> = {
  scene: S;
  time: number;
  length: number;
  move: string | null;
  by?: Mover;
  /** Moves since the start or the last rewind. */
  line: number;
  /** Moves from before the last rewind that still stand. */
  kept?: number;
  solved: boolean;
  drag?: Drag | null;
};
/** A board in motion: `progress`, from 0 to 1, of the way into `frames[index]`. */
type Pose<S = Scene> = { frames: Frame<S>[]; index: number; progress: number };
type Branch = {
  id: string;
  beats: Beat[];
  frames: Frame[];
  /** The frames that a rewind can name, by revision. */
  revisions: Frame[];
  question: string;
  /** The parent's beat count when this branch was sent. Explorers sent together share it. */
  party: number;
  report?: Beat<EventOf<"branch_reported">>;
  adoptedAt?: number;
};
/** Beats that read as one item of the journal: a batch of moves, a helper and its output, a call and its reply. */
type Entry = { time: number; branch: string; beats: Beat[] };
type Child = Node | string | false | null | undefined;
