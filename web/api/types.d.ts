// The shapes that the service sends and those that the modules share. A run's events are in events.d.ts.
// Only the type checker reads this file.

type Cell = [row: number, col: number];
type Mode = EventOf<"run_started">["mode"];
type AgentKind = EventOf<"run_started">["agent_kind"];
type Outcome = EventOf<"run_finished">["outcome"];
type Cause = NonNullable<EventOf<"run_finished">["cause"]>;
type Provider = "anthropic" | "openai" | "compatible";
type Usage = import("../events").Usage;
type Price = import("../events").Price;
type Limits = import("../events").RunLimits;
/** The limits that a form sets. */
type Caps = Omit<Limits, "max_moves" | "max_explorers" | "max_parallel" | "max_explorer_turns">;
type PictureRef = import("../events").PictureRef;
type PictureUrl = (hash: string) => string;

type Observation = EventOf<"run_started">["observation"];
type Mover = EventOf<"moved">["by"];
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

type Fork = import("../events").Fork;
type JournalEvent = import("../events").TraceEvent;
/** The schema leaves a scene's shape to its family. */
type RunEvent = Exclude<JournalEvent, { type: "run_started" }> | (import("../events").RunStarted & { scene: Scene });
type EventOf<T extends RunEvent["type"]> = Extract<RunEvent, { type: T }>;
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
type Level = {
  id: string;
  family: string;
  title: string;
  blurb: string;
  par: Par;
  warnings?: string[];
  unsolvable?: boolean;
};
type Problem = { number: number; line: number; title: string; cause: string };
type Cut = { size: number; reference: boolean };
type Upload = UploadSummary & { levels: (Level & { number: number })[]; problems: Problem[]; cut: Cut | null };
type Preview = Level & { rules: string; scene: Scene; starts_solved: boolean; pictures: Record<string, string> };
type Model = { id: string; name: string; vision: boolean | null; efforts: string[] | null; price: Price };
type Catalog = {
  default: string | null;
  effort: string | null;
  checked: boolean;
  note: string | null;
  models: Model[];
};
/** A key, bound to the provider and address that it was entered for. */
type Credentials = { provider: Provider; baseUrl: string; key: string; workspaceId?: string };
type Account = Credentials & { catalog: Catalog };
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
type PlayedBy = "person" | "agent" | "both";

type RunSummary = {
  played_by: PlayedBy | null;
  parent_stored: boolean;
  id: string;
  level: string;
  family: string;
  title: string;
  agent: string;
  agent_kind: AgentKind;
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
  cause: Cause | null;
  moves: number;
  hinted: boolean;
  cost_usd: number | null;
  cost_at_most: boolean;
  estimated_usd: number | null;
  tokens: number;
  started_at: string;
  last_seq: number;
};
/** A branch's board just after one of its events. */
type Place = { at: number; branch: string };
type Solvability = { lost: boolean; cause: string | null; before: Place | null; moves_back: number | null };
type ForkRequest = Partial<Omit<RunRequest, "level">> & { at?: number | "fatal"; branch?: string };

/** An event with its place in the playback, in milliseconds. */
type TimedEvent<E = RunEvent> = { event: E; time: number; length: number };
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
  timedEvents: TimedEvent[];
  frames: Frame[];
  /** The frames that a rewind can name, by revision. */
  revisions: Frame[];
  question: string;
  /** The parent's beat count when this branch was sent. Explorers sent together share it. */
  group: number;
  report?: TimedEvent<EventOf<"branch_reported">>;
  adoptedAt?: number;
};
/** Beats that read as one item of the journal: a batch of moves, a helper and its output, a call and its reply. */
type Entry = { time: number; branch: string; timedEvents: TimedEvent[] };
type Child = Node | string | false | null | undefined;
