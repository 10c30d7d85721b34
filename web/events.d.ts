// Generated from docs/trace.schema.json by `make docs`.

/**
 * One line of an Agent Arcade trace, format 2.
 */
export type TraceEvent =
  | RunStarted
  | Resumed
  | Prompted
  | Replied
  | ToolCalled
  | ToolReturned
  | Observed
  | Checkpoint
  | Moved
  | Rejected
  | Rewound
  | BranchStarted
  | BranchReported
  | HelperStarted
  | HelperFinished
  | Hint
  | Notice
  | RunFinished;

export interface RunStarted {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "run_started";
  format: 2;
  /**
   * The format that the run was recorded in. What that format lacked is null or left out.
   */
  upgraded_from?: 1 | null;
  run: string;
  /**
   * The arcade's version.
   */
  version: string | null;
  level: LevelRecord;
  fork: Fork | null;
  agent: string;
  agent_kind: "model" | "planner" | "external";
  /**
   * What an external agent calls itself. It is not verified.
   */
  agent_name?: string | null;
  mode: "solo" | "helpers" | "explorers" | "team";
  /**
   * How the players see the board.
   */
  observation: "text" | "picture" | "both";
  /**
   * Whether players are reminded of their refused and repeated actions. Left out, they are.
   */
  lessons?: boolean;
  /**
   * Of the prompts, rules and tools that this kind of agent gets in this mode, on any level.
   */
  prompts_hash: string | null;
  effort: ("low" | "medium" | "high" | "xhigh" | "max") | null;
  base_url: string | null;
  limits: RunLimits;
  /**
   * As known before the provider is asked. None for an agent that is no model, and in format 1 when unknown.
   */
  price: Price | null;
  roles: Roles;
  /**
   * The opening board, as the page draws it. Its keys depend on the family.
   */
  scene: {
    [k: string]: unknown;
  };
}
/**
 * Seconds that are not charged to the agent's clock.
 */
export interface LostTime {
  /**
   * Failed calls to the provider, the pauses after them, and waits for its allowance.
   */
  retries: number;
  /**
   * Waits for the sandbox, a worker, room under a cap, or a sweep's rate limit.
   */
  queues: number;
  /**
   * Between the attempts of a trial.
   */
  stops: number;
}
export interface LevelRecord {
  id: string;
  family: string;
  title: string;
  description: {
    [k: string]: unknown;
  };
  /**
   * The hashes of the photograph or scenario that the description needs. They are withheld as the seed is.
   */
  sealed: string[];
  /**
   * The shortest solutions that were known at the start, by metric.
   */
  par: {
    [k: string]: number;
  };
}
/**
 * Where in another run this one begins.
 */
export interface Fork {
  run: string;
  seq: number;
  branch: string;
  /**
   * From the level's start to that board. On a cursor level too they are ordinary moves.
   */
  moves: string[];
  /**
   * The public notes up to there.
   */
  notes: string[];
}
/**
 * The caps of one run.
 */
export interface RunLimits {
  /**
   * Dollars, for the lead and all explorers together.
   */
  max_cost: number;
  /**
   * Input and output, cached or not, for the lead and all explorers together.
   */
  max_tokens: number;
  /**
   * Turns of the lead.
   */
  max_turns: number;
  /**
   * Seconds for the whole run, without retries and waits in the arcade's queues.
   */
  max_seconds: number;
  /**
   * Moves of all branches together. It is checked before each batch, and bounds the journal.
   */
  max_moves: number;
  /**
   * Explorers in the whole run.
   */
  max_explorers: number;
  /**
   * Explorers at work at once.
   */
  max_parallel: number;
  /**
   * Turns of each explorer.
   */
  max_explorer_turns: number;
  /**
   * The lead's reply limit, thinking included, until a cut-off raises it.
   */
  max_reply_tokens: number;
  /**
   * The same for explorers.
   */
  max_explorer_reply_tokens: number;
}
/**
 * Dollars for a million tokens of each part.
 */
export interface Price {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
  /**
   * `provider` is from its model list. `assumed` is a cautious price for an unknown model, so its costs are upper
   * bounds. `free` is a local server that takes no key.
   */
  source: "catalog" | "provider" | "user" | "assumed" | "free";
}
/**
 * Null where no model plays that role.
 */
export interface Roles {
  lead: Role | null;
  explorer: Role | null;
}
export interface Role {
  model: string;
  effort: ("low" | "medium" | "high" | "xhigh" | "max") | null;
  price: Price | null;
}
/**
 * The events so far were played by earlier attempts at a trial. This run continues from them.
 */
export interface Resumed {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "resumed";
  /**
   * The last of those attempts. The calls and helpers that it had in flight are over.
   */
  attempt: string;
  /**
   * The run's price from here on.
   */
  price: Price | null;
}
/**
 * A model call is about to be made. Until it is settled, its reservation counts in full.
 */
export interface Prompted {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "prompted";
  /**
   * Numbers the model calls of the run, from 1. A retry is a new call that adds no messages.
   */
  call: number;
  turn: number;
  /**
   * Set, with `tools`, when this call opens a conversation.
   */
  system: string | null;
  tools:
    | {
        [k: string]: unknown;
      }[]
    | null;
  /**
   * The messages added since this branch's last call.
   */
  messages: PromptMessage[];
  reservation: Reservation;
}
/**
 * One message to a model: the result of the tool call that it `answers`, or else a user message.
 */
export interface PromptMessage {
  text: string;
  pictures: PictureRef[];
  answers: string | null;
  is_error: boolean;
}
export interface PictureRef {
  hash: string;
  label: string;
}
/**
 * The most that one call can use.
 */
export interface Reservation {
  tokens: number;
  reply_tokens: number;
  cost_usd: number | null;
}
/**
 * A model answered. This settles the call, unless the server reported no usage.
 */
export interface Replied {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "replied";
  call: number;
  /**
   * The public text, without private reasoning.
   */
  text: string;
  /**
   * As the model wrote them.
   */
  tool_calls: ToolCall[];
  stop: "done" | "cut_off" | "context_full" | "malformed" | "refusal";
  usage: Usage | null;
  price: Price | null;
  cost_usd: number | null;
  /**
   * Whether `cost_usd` is the provider's own figure, in place of `usage` at `price`.
   */
  cost_reported?: boolean;
  /**
   * The part of `cost_usd` for input that would have been cached, had the trial not been cut short.
   */
  resume_usd?: number | null;
  refusal?: Refusal | null;
  /**
   * The part of the output that was private reasoning. Null when the provider did not say.
   */
  reasoning_tokens: number | null;
  /**
   * Until the first reasoning, text or tool call arrived. Null for a reply that came all at once.
   */
  first_token_seconds: number | null;
  seconds: number;
}
export interface ToolCall {
  id: string;
  name: string;
  /**
   * As the model wrote them: JSON, unless the call is malformed.
   */
  arguments: string;
}
/**
 * Tokens in four parts that do not overlap: `input` leaves out the cache.
 */
export interface Usage {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}
/**
 * Why a model declined, as far as its provider says.
 */
export interface Refusal {
  category: string | null;
  explanation: string | null;
}
/**
 * A player's call, as the arcade read it. One that could not be read is as it was written.
 */
export interface ToolCalled {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "tool_called";
  /**
   * Numbers the tool calls of the run, from 1.
   */
  tool_call: number;
  /**
   * The call's id in a model's reply.
   */
  id: string | null;
  name: string;
  arguments: string;
  by: "agent" | "person";
}
/**
 * The result of a tool call. If an `observed` names the call, the player got that board after this text.
 */
export interface ToolReturned {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "tool_returned";
  tool_call: number;
  /**
   * An `error` ran and was refused or failed. A `final` call ended its branch. An `unfinished` one was cut short.
   */
  status: "ok" | "error" | "final" | "invalid" | "not_run" | "unfinished";
  text: string;
}
/**
 * A player was shown its board.
 */
export interface Observed {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "observed";
  revision: number;
  text: string;
  pictures: PictureRef[];
  /**
   * The reminders that the text ends with.
   */
  lessons?: string[];
}
export interface Checkpoint {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "checkpoint";
  observation: string;
  plan: string;
  goal?: string | null;
  hypothesis?: string | null;
  /**
   * The player's stated confidence in the hypothesis.
   */
  confidence?: number | null;
}
/**
 * One validated move.
 */
export interface Moved {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "moved";
  /**
   * The ordinary move, on a cursor level too.
   */
  move: string;
  /**
   * On a cursor level, the drag that made it: `[from_x, from_y, to_x, to_y]`.
   */
  drag: [number, number, number, number] | null;
  by: "agent" | "person";
  /**
   * The explorer whose report this move came from.
   */
  adopted: string | null;
  /**
   * Counts the changes to this branch's board, from 0 at its start.
   */
  revision: number;
  solved: boolean;
  /**
   * A JSON merge patch (RFC 7386) to the branch's scene.
   */
  patch: {
    [k: string]: unknown;
  };
}
/**
 * A refused move, or text that is no move.
 */
export interface Rejected {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "rejected";
  /**
   * On a cursor level, a drag as text.
   */
  move: string;
  drag: [number, number, number, number] | null;
  reason: string;
  revision: number;
}
/**
 * The board went back to how it stood at revision `to`.
 */
export interface Rewound {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "rewound";
  to: number;
  revision: number;
  patch: {
    [k: string]: unknown;
  };
}
/**
 * An explorer got a snapshot of its parent's board as it stands at this event.
 */
export interface BranchStarted {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "branch_started";
  parent: string;
  parent_revision: number;
  question: string;
}
/**
 * An explorer ended. When it made no report, `moves` are those on its board and it claims nothing.
 */
export interface BranchReported {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "branch_reported";
  /**
   * It is `called_off` when another explorer had solved the board.
   */
  status: "reported" | "called_off" | "out_of_turns" | "out_of_budget" | "failed";
  /**
   * Null only in format 1.
   */
  cause: ("agent" | "limit" | "provider" | "service" | "person") | null;
  summary: string;
  moves: string;
  /**
   * Whether the explorer claims that `moves` solve the board.
   */
  solves: boolean | null;
  replay: Replay;
}
/**
 * What really happens when moves are played from a snapshot.
 */
export interface Replay {
  /**
   * The moves that were applied. On a cursor level they are drags, as text.
   */
  moves: string[];
  solved: boolean;
  /**
   * Why the next one was refused.
   */
  error: string | null;
}
export interface HelperStarted {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "helper_started";
  /**
   * Numbers the helpers of the run, from 1.
   */
  helper: number;
  sandbox: string;
  code: string;
}
export interface HelperFinished {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "helper_finished";
  helper: number;
  /**
   * `error` is an exception, a crash or a nonzero exit. `unavailable` means that there was no sandbox to run it.
   */
  status: "ok" | "error" | "timeout" | "memory" | "output_limit" | "unavailable";
  /**
   * Standard output and standard error together, then any reason for its end.
   */
  output: string;
  seconds: number;
}
/**
 * The run's owner wrote to the lead, which gets it with its next turn. From here on the run does not rank.
 */
export interface Hint {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "hint";
  by: "person";
  text: string;
}
/**
 * A message from the arcade itself.
 */
export interface Notice {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  type: "notice";
  /**
   * A `correction` answers a bad call. An `adoption` comes before the moves of a verified solution that the arcade
   * plays because a limit or a failure has stopped the lead. A `wait` is for room under a cap or an allowance.
   */
  kind: "info" | "retry" | "wait" | "correction" | "cut_off" | "new_conversation" | "adoption" | "error";
  text: string;
  failed_call?: number | null;
  /**
   * Set when a request to the provider failed, with the `failed_call` if it was a model call.
   */
  fault?:
    | (
        | "bad_key"
        | "needs_workspace"
        | "no_credit"
        | "unknown_model"
        | "no_vision"
        | "context_full"
        | "bad_request"
        | "bad_call"
        | "no_tool_parser"
        | "rate_limited"
        | "busy"
        | "unreachable"
        | "silent"
        | "garbled"
        | "too_long"
      )
    | null;
  /**
   * A call that the provider rejected unbilled, so that its reservation no longer counts.
   */
  releases: number | null;
  /**
   * The run's price from here on, when the provider has given one that was not known at the start.
   */
  price?: Price | null;
}
/**
 * The last event. It also ends any explorer or helper still at work.
 */
export interface RunFinished {
  /**
   * The place in the run, from 1, with no gaps. The journal sets it.
   */
  seq: number;
  at: string;
  /**
   * `lead`, or `explorer-1` and so on.
   */
  branch: string;
  /**
   * The run's totals so far, on the first event after they have grown.
   */
  lost?: LostTime | null;
  /**
   * A hash of this event and the digest before it. Format 1 had none.
   */
  digest?: string | null;
  /**
   * Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash.
   */
  blobs?: {
    [k: string]: string;
  };
  /**
   * The number of the tool call that caused this event, if one did. Format 1 did not record it.
   */
  tool_call?: number | null;
  type: "run_finished";
  outcome: "solved" | "gave_up" | "out_of_budget" | "stopped" | "failed" | "interrupted";
  /**
   * Null only in format 1.
   */
  cause: ("agent" | "limit" | "provider" | "service" | "person") | null;
  reason: string;
  moves: number;
  /**
   * On the agent's clock, so without the time that was `lost`. Null only in format 1.
   */
  seconds: number | null;
  usage: Usage;
  /**
   * The settled calls of this attempt. None when the price is unknown.
   */
  cost_usd: number | null;
  /**
   * The settled calls before its last `resumed`, which earlier attempts paid for.
   */
  carried_usd?: number | null;
  /**
   * The reservations of calls that never settled. The cap covers both sums together.
   */
  estimated_usd: number | null;
  estimated_tokens: number;
  /**
   * Whether the cost rests on an assumed price.
   */
  cost_at_most?: boolean;
  /**
   * Replies that were cut off at their limit. Format 1 did not count them.
   */
  cut_offs?: number | null;
  /**
   * Requests to the provider that failed. Format 1 did not count them.
   */
  faults?: number | null;
  /**
   * Set when a provider ended the run.
   */
  fault?:
    | (
        | "bad_key"
        | "needs_workspace"
        | "no_credit"
        | "unknown_model"
        | "no_vision"
        | "context_full"
        | "bad_request"
        | "bad_call"
        | "no_tool_parser"
        | "rate_limited"
        | "busy"
        | "unreachable"
        | "silent"
        | "garbled"
        | "too_long"
      )
    | null;
  /**
   * The seconds that the provider asked to wait.
   */
  retry_after?: number | null;
  /**
   * The level's secret seed. Runs that share one have null here until the last of them has ended.
   */
  secret_seed: string | null;
}
