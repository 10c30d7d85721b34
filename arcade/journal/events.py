"""The events of a run. A run is its journal: every view of it is derived from this flat list."""

import hashlib
import json
from datetime import UTC, datetime
from operator import not_
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, Field, TypeAdapter

from arcade.journal.memory import Entries, EntryText, Recall
from arcade.journal.prompts import Prompts
from arcade.journal.values import (
    AGENT_PATTERN,
    LEAD,
    AgentKind,
    AgentName,
    CallStatus,
    Cause,
    Count,
    Dollars,
    DragPixels,
    Effort,
    Fault,
    Fork,
    HelperStatus,
    LevelRecord,
    LostTime,
    Mode,
    Outcome,
    PictureRef,
    Price,
    PromptMessage,
    Record,
    Refusal,
    Replay,
    ReportStatus,
    Reservation,
    Roles,
    RunId,
    RunLimits,
    Seconds,
    StopReason,
    TextEdit,
    ToolCall,
    Usage,
    flag,
    optional,
)
from puzzles.core.world import ObservationKind

NoticeKind = Literal[
    "info", "retry", "wait", "correction", "cut_off", "new_conversation", "adoption", "differs", "error"
]
SceneHash = Annotated[str, Field(max_length=16)]

FORMAT = 2
MAX_HINT = 1_000
"""Characters."""


class BaseEvent(Record):
    seq: int = 0
    """The place in the run, from 1, with no gaps. The journal sets it."""
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    branch: str = Field(default=LEAD, pattern=r"^(lead|explorer-[1-9][0-9]{0,3})$")
    """`lead`, or `explorer-1` and so on."""
    lost: LostTime | None = optional()
    """The run's totals so far, on the first event after they have grown."""
    digest: Annotated[str, Field(max_length=16)] | None = optional()
    """A hash of this event and the digest before it. Format 1 had none."""
    blobs: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    """Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash."""

    def line(self) -> str:
        """The event as it is stored and streamed. ASCII, so no reader finds a line break or terminal code in it."""
        line = self.__pydantic_serializer__.to_json(self)  # Escaping takes half as long again.
        return line.decode() if line.isascii() else self.model_dump_json(ensure_ascii=True)

    def digest_after(self, previous: str | None) -> str:
        content = self.__pydantic_serializer__.to_json(self, exclude=_UNHASHED, exclude_none=True)
        return hashlib.sha256((previous or "").encode() + content + self._unordered()).hexdigest()[:16]

    def _unordered(self) -> bytes:
        """For the digest: its fields in `_UNHASHED` that no replay checks, with their keys sorted."""
        return b""

    def chained(self, seq: int, previous: str | None) -> Self:
        """A copy numbered `seq`, whose digest follows `previous`."""
        return self.model_copy(update={"seq": seq, "digest": self.digest_after(previous)})


_UNHASHED = {"seq", "digest", "blobs", "run", "secret_seed", "level", "scene", "patch", "tools"}
"""What may be changed or filled in later, and the objects whose keys have no fixed order."""


class Effect(BaseEvent):
    """An event that a tool call can cause."""

    tool_call: int | None = optional()
    """The number of the tool call that caused this event, if one did. Format 1 did not record it."""


class RunStarted(BaseEvent):
    type: Literal["run_started"] = "run_started"
    format: Literal[2] = 2
    upgraded_from: Literal[1] | None = optional()
    """The format that the run was recorded in. What that format lacked is null or left out."""
    run: RunId
    version: Annotated[str, Field(max_length=100)] | None
    """The arcade's version."""
    level: LevelRecord
    family_version: Annotated[str, Field(max_length=300)] | None = optional()
    """For a family from a plug-in: its package, that package's version, and a hash of its code. For a live world: its
    program, and a hash of its rules."""
    fork: Fork | None
    agent: str = Field(pattern=AGENT_PATTERN)
    agent_kind: AgentKind
    plugin: Annotated[str, Field(max_length=300)] | None = optional()
    """A plug-in agent's package and version, with a hash of its code."""
    agent_name: AgentName | None = optional()
    """What an external agent calls itself. It is not verified."""
    mode: Mode
    observation: ObservationKind
    """How the players see the board."""
    lessons: bool = Field(default=True, exclude_if=bool)
    """Whether players are reminded of their refused and repeated actions. Left out, they are."""
    memory: Recall | None = optional()
    """What it recalled of earlier runs. Such a run is never ranked with those that had no memory."""
    prompts_hash: Annotated[str, Field(max_length=100)] | None
    """Of the prompts, rules and tools that this kind of agent gets in this mode, in any built-in puzzle."""
    prompts: Prompts | None = optional()
    """Those that replace built-in ones."""
    effort: Effort | None
    base_url: str | None
    limits: RunLimits
    price: Price | None
    """As known before the provider is asked. None for an agent that is no model, and in format 1 when unknown."""
    roles: Roles
    scene: dict[str, Any]
    """The opening board, as the page draws it. Its keys depend on the family."""
    scene_hash: SceneHash | None = optional()
    """Only in a live world, whose scenes no replay can check. It puts the scene under the digest."""

    @property
    def keeps_memory(self) -> bool:
        return self.memory is not None and not self.memory.inherited


class Resumed(BaseEvent):
    """The events so far were played by earlier attempts at a trial. This run continues from them."""

    type: Literal["resumed"] = "resumed"
    attempt: RunId
    """The last of those attempts. The calls and helpers that it had in flight are over."""
    price: Price | None
    """The run's price from here on."""
    explorer_price: Price | None = optional()
    """The same for explorers that have a model of their own."""


class Prompted(BaseEvent):
    """A model call is about to be made. Until it is settled, its reservation counts in full."""

    type: Literal["prompted"] = "prompted"
    call: int
    """Numbers the model calls of the run, from 1. A retry is a new call that adds no messages."""
    turn: int
    prompt: int | None = optional()
    """Orders a plug-in agent's prompts. Each opens a conversation, and a retry repeats it whole, with its number."""
    system: str | None
    """Set, with `tools`, when this call opens a conversation."""
    tools: tuple[dict[str, Any], ...] | None
    messages: tuple[PromptMessage, ...]
    """The messages added since this branch's last call."""
    reservation: Reservation

    def _unordered(self) -> bytes:
        if self.tools is None:
            return b"null"
        # Other programs write 1 as 1.0, or the other way round.
        return json.dumps(json.loads(json.dumps(self.tools), parse_int=float), sort_keys=True).encode()


class Replied(BaseEvent):
    """A model answered. This settles the call, unless the server reported no usage."""

    type: Literal["replied"] = "replied"
    call: int
    text: str
    """The public text, without private reasoning."""
    tool_calls: tuple[ToolCall, ...]
    """As the model wrote them."""
    stop: StopReason
    usage: Usage | None
    price: Price | None
    cost_usd: Dollars | None
    cost_reported: bool = flag()
    """Whether `cost_usd` is the provider's own figure, in place of `usage` at `price`."""
    resume_usd: Dollars | None = optional()
    """The part of `cost_usd` for input that would have been cached, had the trial not been cut short."""
    refusal: Refusal | None = optional()
    reasoning_tokens: Count | None = None
    """The part of the output that was private reasoning. Null when the provider did not say."""
    first_token_seconds: Seconds | None = None
    """Until the first reasoning, text or tool call arrived. Null for a reply that came all at once."""
    seconds: float


class ToolCalled(BaseEvent):
    """A player's call, as the arcade read it. One that could not be read is as it was written."""

    type: Literal["tool_called"] = "tool_called"
    tool_call: int
    """Numbers the tool calls of the run, from 1."""
    id: str | None
    """The call's id in a model's reply."""
    name: str
    arguments: str
    by: Literal["agent", "person"]


class ToolReturned(BaseEvent):
    """The result of a tool call. If an `observed` names the call, the player got that board after this text."""

    type: Literal["tool_returned"] = "tool_returned"
    tool_call: int
    status: CallStatus
    """An `error` ran and was refused or failed. A `final` call ended its branch. An `unfinished` one was cut short."""
    text: str


class Observed(Effect):
    """A player was shown its board."""

    type: Literal["observed"] = "observed"
    revision: int
    text: str
    edits: tuple[TextEdit, ...] | None = optional()
    """Only for a board of over 20,000 characters. Then `text` is empty, and the player saw the text of this branch's
    previous observation with these edits."""
    pictures: tuple[PictureRef, ...]
    lessons: tuple[str, ...] = Field(default=(), exclude_if=not_)
    """The reminders that the text ends with."""


class Checkpoint(Effect):
    type: Literal["checkpoint"] = "checkpoint"
    observation: str
    plan: str
    goal: str | None = optional()
    hypothesis: str | None = optional()
    confidence: Annotated[float, Field(ge=0, le=1)] | None = optional()
    """The player's stated confidence in the hypothesis."""


class Remembered(Effect):
    """The lead wrote a lesson for later runs. It enters the memory when the run ends."""

    type: Literal["remembered"] = "remembered"
    lesson: EntryText


class Moved(Effect):
    """One validated move."""

    type: Literal["moved"] = "moved"
    move: str
    """The ordinary move, on a cursor level too."""
    drag: DragPixels | None = None
    """On a cursor level, the drag that made it: `[from_x, from_y, to_x, to_y]`."""
    by: Literal["agent", "person"]
    adopted: str | None
    """The explorer whose report this move came from."""
    revision: int
    """Counts the changes to this branch's board, from 0 at its start."""
    solved: bool
    patch: dict[str, Any]
    """A JSON merge patch (RFC 7386) to the branch's scene. In a live world, its `screenshot` names a picture."""
    scene_hash: SceneHash | None = optional()
    """Only in a live world: of the scene after this move."""


class Rejected(Effect):
    """A refused move, or text that is no move."""

    type: Literal["rejected"] = "rejected"
    move: str
    """On a cursor level, a drag as text."""
    drag: DragPixels | None = None
    reason: str
    revision: int


class Rewound(Effect):
    """The board went back to how it stood at revision `to`."""

    type: Literal["rewound"] = "rewound"
    to: int
    revision: int
    patch: dict[str, Any]


class BranchStarted(Effect):
    """An explorer got a snapshot of its parent's board as it stands at this event."""

    type: Literal["branch_started"] = "branch_started"
    parent: str
    parent_revision: int
    question: str


class BranchReported(Effect):
    """An explorer ended. When it made no report, `moves` are those on its board and it claims nothing."""

    type: Literal["branch_reported"] = "branch_reported"
    status: ReportStatus
    """It is `called_off` when another explorer had solved the board."""
    cause: Cause | None
    """Null only in format 1."""
    summary: str
    moves: str
    solves: bool | None
    """Whether the explorer claims that `moves` solve the board."""
    replay: Replay

    @property
    def claim_held(self) -> bool | None:
        """Only a solution can be checked: any moves that fall short would confirm "no solution"."""
        return self.replay.solved and not self.replay.error if self.solves else None


class HelperStarted(Effect):
    type: Literal["helper_started"] = "helper_started"
    helper: int
    """Numbers the helpers of the run, from 1."""
    sandbox: str
    code: str


class HelperFinished(Effect):
    type: Literal["helper_finished"] = "helper_finished"
    helper: int
    status: HelperStatus
    """`error` is an exception, a crash or a nonzero exit. `unavailable` means that there was no sandbox to run it."""
    output: str
    """Standard output and standard error together, then any reason for its end."""
    seconds: float


class Hint(BaseEvent):
    """The run's owner wrote to the lead, which gets it with its next turn. From here on the run does not rank."""

    type: Literal["hint"] = "hint"
    by: Literal["person"] = "person"
    text: str = Field(min_length=1, max_length=MAX_HINT)


class Notice(BaseEvent):
    """A message from the arcade itself."""

    type: Literal["notice"] = "notice"
    kind: NoticeKind
    """A `correction` answers a bad call. An `adoption` comes before the moves of a verified solution that the arcade
    plays because a limit or a failure has stopped the lead. A `wait` is for room under a cap or an allowance. With
    `differs`, a live world was rebuilt for this branch, and did not come out the same."""
    text: str
    failed_call: int | None = optional()
    fault: Fault | None = optional()
    """Set when a request to the provider failed, with the `failed_call` if it was a model call."""
    releases: int | None = None
    """A call that the provider rejected unbilled, so that its reservation no longer counts."""
    price: Price | None = optional()
    """The run's price from here on, when the provider has given one that was not known at the start."""
    explorer_price: Price | None = optional()
    """The same for explorers that have a model of their own."""


class RunFinished(Effect):
    """The last event. It also ends any explorer or helper still at work."""

    type: Literal["run_finished"] = "run_finished"
    outcome: Outcome
    """`claimed` is the agent's word that it is done, in a world that nothing checks. It never counts as solved."""
    cause: Cause | None
    """Null only in format 1."""
    reason: str
    moves: Count
    seconds: Seconds | None
    """On the agent's clock, so without the time that was `lost`. Null only in format 1."""
    usage: Usage
    cost_usd: Dollars | None
    """The settled calls of this attempt. None when the price is unknown."""
    carried_usd: Dollars | None = optional()
    """The settled calls before its last `resumed`, which earlier attempts paid for."""
    estimated_usd: Dollars | None
    """The reservations of calls that never settled. The cap covers both sums together."""
    estimated_tokens: Count
    cost_at_most: bool = flag()
    """Whether the cost rests on an assumed price."""
    cut_offs: Count | None = optional()
    """Replies that were cut off at their limit. Format 1 did not count them."""
    faults: Count | None = optional()
    """Requests to the provider that failed. Format 1 did not count them."""
    fault: Fault | None = optional()
    """Set when a provider ended the run."""
    explorers_failed: bool = flag()
    """Whether it was the explorers' own model or key that ended it, and not the lead's."""
    retry_after: Annotated[float, Field(ge=0)] | None = optional()
    """The seconds that the provider asked to wait."""
    kept: Entries | None = optional()
    """What it added to its memory: its lessons, and a note on how it went. A run that called no tool adds nothing."""
    secret_seed: str | None
    """The level's secret seed. Runs that share one have null here until the last of them has ended."""


Event = Annotated[
    RunStarted
    | Resumed
    | Prompted
    | Replied
    | ToolCalled
    | ToolReturned
    | Observed
    | Checkpoint
    | Remembered
    | Moved
    | Rejected
    | Rewound
    | BranchStarted
    | BranchReported
    | HelperStarted
    | HelperFinished
    | Hint
    | Notice
    | RunFinished,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
