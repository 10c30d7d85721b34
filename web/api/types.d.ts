// The shapes that the service sends. A run's events are in events.d.ts.

type Cell = [row: number, col: number];
type Mode = EventOf<"run_started">["mode"];
type AgentKind = EventOf<"run_started">["agent_kind"];
type Outcome = EventOf<"run_finished">["outcome"];
type Cause = NonNullable<EventOf<"run_finished">["cause"]>;
type Provider = string;
type Usage = import("../events").Usage;
type Price = import("../events").Price;
type Limits = import("../events").RunLimits;
/** The limits that a form sets. */
type Caps = Omit<Limits, "max_moves" | "max_explorers" | "max_parallel" | "max_explorer_turns">;
type PictureRef = import("../events").PictureRef;
type PictureUrl = (hash: string) => string;

type Observation = EventOf<"run_started">["observation"];
type Mover = EventOf<"moved">["by"];
/** A plural noun: "moves", or a family's own measure of length. */
type Metric = string;
type Par = Partial<Record<Metric, number>>;
type ParAnswer = { metric: Metric; status: "solved" | "unsolvable" | "unknown"; par: number | null };
type Point = [x: number, y: number];
type Box = [x: number, y: number, width: number, height: number];
type Drag = [fromX: number, fromY: number, toX: number, toY: number];

/** Where things are in the screenshot that a cursor player gets, in its pixels. */
type AgentScreen = { width: number; height: number; board: Point; cell: number };
type Scene = { family: string; screen?: AgentScreen };
type PieceScene = Scene & { rows: number; cols: number; pieces: Record<string, Cell | string> };
type GridScene = PieceScene & { grid: string[]; pieces: Record<string, Cell> };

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
  extensions: string[];
};
/** As in arcade/providers/registry.py. */
type ProviderSpec = {
  name: Provider;
  title: string;
  description: string;
  address: string | null;
  requires_key: boolean;
  takes_workspace: boolean;
  endpoint_suffixes: string[];
  key_prefixes: { prefix: string; base_url: string | null; certain: boolean }[];
};
type SandboxStatus = { name: "docker" | "wasm" | "none"; state: "preparing" | "ready" | "unavailable"; detail: string };
type ServiceStatus = {
  version: string;
  sandbox: SandboxStatus;
  limits: Limits;
  families: Family[];
  featured: string;
  showcase: {
    example_id: string;
    example_text: string;
    search_lessons: string[];
    quiz: string;
    spotlight: { level: string; title: string; blurb: string };
  };
  quick_suite: { name: string; version: number; levels: string[] };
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

type Child = Node | string | false | null | undefined;

type Owned = "runs" | "uploads" | "sweeps";
type UploadSummary = { id: string; name: string; family: string; count: number; published: boolean; added_at: string };
