// Types built on the events and the API's models, which docs/page_types.py generates.

type Cell = [row: number, col: number];
type Mode = RunStarted["mode"];
type AgentKind = RunStarted["agent_kind"];
type Outcome = RunFinished["outcome"];
type Cause = NonNullable<RunFinished["cause"]>;
type Effort = NonNullable<RunRequest["effort"]>;
type Provider = string;
type ExplorerLimits = Pick<RunLimits, "max_explorers" | "max_parallel" | "max_explorer_turns">;
/** The limits that a form always shows. */
type Caps = Omit<RunLimits, "max_moves" | keyof ExplorerLimits>;
type PromptName = keyof Prompts;
/** A model, and the server that plays it. */
type ModelAddress = { agent: string; base_url: string | null };
type PictureUrl = (hash: string) => string;

type Observation = RunStarted["observation"];
type Mover = Moved["by"];
/** A plural noun: "moves", or a family's own measure of length. */
type Metric = string;
type Pars = Partial<Record<Metric, number>>;
type Point = [x: number, y: number];
type Box = [x: number, y: number, width: number, height: number];
type Drag = [fromX: number, fromY: number, toX: number, toY: number];

/** Where things are in the screenshot that a cursor player gets, in its pixels. */
type AgentScreen = { width: number; height: number; board: Point; cell: number };
/** Only a plug-in's scenes have `text_lines`, and `legal_moves` if those are few. Only a live one has a `verdict`. */
type Scene = {
  family: string;
  screen?: AgentScreen;
  text_lines?: string[];
  legal_moves?: string[];
  live?: true;
  verdict?: Verdict;
};
type PieceScene = Scene & { rows: number; cols: number; pieces: Record<string, Cell | string> };
type GridScene = PieceScene & { grid: string[]; pieces: Record<string, Cell> };

/** As in arcade/providers/registry.py. */
type ProviderSpec = {
  name: Provider;
  title: string;
  description: string;
  address: string | null;
  requires_key: boolean;
  takes_workspace: boolean;
  takes_sampling: boolean;
  endpoint_suffixes: string[];
  key_prefixes: { prefix: string; base_url: string | null; certain: boolean }[];
};
type Level = LevelCard & Partial<Pick<NumberedLevel, "warnings" | "unsolvable">>;
/** A key, bound to the provider and address that it was entered for. */
type Credentials = { provider: Provider; baseUrl: string; key: string; workspaceId?: string };
type Account = Credentials & { catalog: ModelList };
/** Who pays for each role. Explorers have no account unless they have a model of their own. */
type RoleAccounts = { account?: Account; explorerAccount?: Account };
type PlayedBy = NonNullable<RunSummary["played_by"]>;

type Child = Node | string | false | null | undefined;

type Owned = "runs" | "uploads" | "sweeps";
/** What is proved of the length of a shortest solution. */
type Bounds = Pick<Par, "lower_bound" | "upper_bound">;
