"""The events of a run. A run is its journal: every view of it is derived from this flat list."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    StringConstraints,
    TypeAdapter,
    field_serializer,
    field_validator,
    model_validator,
)

from puzzles.world import Level, ObservationKind

FORMAT = 2
FORMAT_1_REPLY_LIMITS = {"max_reply_tokens": 16_000, "max_explorer_reply_tokens": 8_000}
LEAD = "lead"
PLANNER = "planner"
EXTERNAL = "external"

Mode = Literal["solo", "helpers", "explorers", "team"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]
Outcome = Literal["solved", "gave_up", "out_of_budget", "stopped", "failed", "interrupted"]
HelperStatus = Literal["ok", "error", "timeout", "memory", "output_limit", "unavailable"]
ReportStatus = Literal["reported", "called_off", "out_of_turns", "out_of_budget", "failed"]
StopReason = Literal["done", "cut_off", "context_full", "malformed", "refusal"]
Fault = Literal[
    "bad_key",
    "needs_workspace",
    "no_credit",
    "unknown_model",
    "no_vision",
    "context_full",
    "bad_request",
    "bad_call",
    "no_tool_parser",
    "rate_limited",
    "busy",
    "unreachable",
    "silent",
    "garbled",
    "too_long",
]
"""What went wrong at a provider."""
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Count = Annotated[int, Field(ge=0, le=10**15)]
RunId = Annotated[str, Field(pattern=r"^[0-9a-z]{8,64}$")]
Dragged = tuple[int, int, int, int]
"""from_x, from_y, to_x, to_y, in pixels of the screenshot."""


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("it must be one line of printable text")
    return name


AgentName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80), AfterValidator(_printable)
]


def optional() -> Any:
    """A field that is left out of the JSON when it is not set."""
    return Field(default=None, exclude_if=lambda value: value is None)


def flag() -> Any:
    """A field that is left out of the JSON when it is false."""
    return Field(default=False, exclude_if=lambda value: not value)


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Limits(Record):
    """The caps of one run."""

    max_cost: float = Field(default=1.0, gt=0, le=10_000)
    """Dollars, for the lead and all explorers together."""
    max_tokens: int = Field(default=50_000_000, gt=0, le=1_000_000_000)
    """Input and output, cached or not, for the lead and all explorers together."""
    max_turns: int = Field(default=100, gt=0, le=10_000)
    """Turns of the lead."""
    max_seconds: float = Field(default=10_800, gt=0, le=86_400)
    max_moves: int = Field(default=100_000, gt=0, le=1_000_000)
    """Moves of all branches together. It is checked before each batch, and bounds the journal."""
    max_explorers: int = Field(default=12, gt=0, le=100)
    """Explorers in the whole run."""
    max_parallel: int = Field(default=4, gt=0, le=8)
    """Explorers at work at once."""
    max_explorer_turns: int = Field(default=8, gt=0, le=100)
    max_reply_tokens: int = Field(default=32_000, ge=256, le=1_000_000)
    """The lead's reply limit, thinking included, until a cut-off raises it."""
    max_explorer_reply_tokens: int = Field(default=16_000, ge=256, le=1_000_000)
    """The same for explorers."""

    @field_validator("*", mode="before")
    @classmethod
    def _no_booleans(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("it must be a number")
        return value


class Usage(Record):
    """Tokens in four parts that do not overlap: `input` leaves out the cache."""

    input: Count = 0
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    def __add__(self, other: Self) -> Self:
        return type(self)(**{part: tokens + getattr(other, part) for part, tokens in self})


class Price(Record):
    """Dollars for a million tokens of each part."""

    input: Dollars
    output: Dollars
    cache_read: Dollars
    cache_write: Dollars
    source: Literal["catalog", "provider", "user", "assumed", "free"]
    """`provider` is from its model list. `assumed` is a cautious price for an unknown model, so its costs are upper
    bounds. `free` is a local server that takes no key."""

    def of(self, usage: Usage) -> float:
        microdollars: float = sum(tokens * getattr(self, part) for part, tokens in usage)
        return round(microdollars / 1e6, 12)


class Reservation(Record):
    """The most that one call can use."""

    tokens: Count
    reply_tokens: Count
    cost_usd: Dollars | None


class ToolCall(Record):
    id: str
    name: str
    arguments: str
    """As the model wrote them: JSON, unless the call is malformed."""


class Refusal(Record):
    """Why a model declined, as far as its provider says."""

    category: str | None
    explanation: str | None


class PictureRef(Record):
    hash: str
    label: str


class Said(Record):
    """One message to a model: the result of the tool call that it `answers`, or else the user's words."""

    text: str
    pictures: tuple[PictureRef, ...] = ()
    answers: str | None = None
    is_error: bool = False


class LevelRecord(Record):
    id: str
    family: str
    title: str
    description: dict[str, Any]
    sealed: tuple[str, ...]
    """The hashes of the photograph or scenario that the description needs. They are withheld as the seed is."""
    par: dict[str, int]
    """The shortest solutions that were known at the start, by metric."""

    @classmethod
    def of(cls, level: Level) -> Self:
        named = {"id": level.id, "family": level.family, "title": level.title, "description": level.description}
        return cls.model_validate({**named, "sealed": [blob.hash for blob in level.sealed], "par": level.par})


class Fork(Record):
    """Where in another run this one begins."""

    run: RunId
    seq: Count
    branch: str
    moves: tuple[str, ...]
    """From the level's start to that board. On a cursor level too they are ordinary moves."""
    notes: tuple[str, ...]
    """The public notes up to there."""


class Replay(Record):
    """What really happens when moves are played from a snapshot."""

    moves: tuple[str, ...]
    """Those that held. On a cursor level they are drags, as text."""
    solved: bool
    error: str | None
    """Why the next one did not."""


class BaseEvent(Record):
    seq: int = 0
    """The place in the run, from 1, with no gaps. The journal sets it."""
    at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    branch: str = Field(default=LEAD, pattern=r"^(lead|explorer-[1-9][0-9]{0,3})$")
    blobs: dict[str, str] = Field(default_factory=dict, exclude_if=lambda blobs: not blobs)
    """Only in a file: the pictures and sealed documents that this event is the first to name, as data URLs by hash."""

    def line(self, seq: int) -> str:
        """The event as it is stored and streamed. ASCII, so no reader finds a line break or terminal code in it."""
        return self.model_copy(update={"seq": seq}).model_dump_json(ensure_ascii=True)


class RunStarted(BaseEvent):
    type: Literal["run_started"] = "run_started"
    format: int = Field(default=FORMAT, ge=1, le=FORMAT)
    run: RunId
    level: LevelRecord
    fork: Fork | None
    agent: str = Field(pattern=r"^(planner|external|[a-z]+:[ -~]+)$")
    agent_name: AgentName | None = optional()
    """What an outside agent calls itself. Nobody has checked it."""
    mode: Mode
    observation: ObservationKind
    """How the players see the board."""
    lessons: bool = Field(default=True, exclude_if=bool)
    """Whether players are reminded of their refused and repeated actions. Left out, they are."""
    effort: Effort | None
    base_url: str | None
    limits: Limits
    price: Price | None
    """As known before the provider is asked. None for an agent that is no model, and in format 1 when unknown."""
    scene: dict[str, Any]

    @model_validator(mode="before")
    @classmethod
    def _with_format_1_limits(cls, data: Any) -> Any:
        """Format 1 did not record its reply limits, which were fixed."""
        if isinstance(data, dict) and data.get("format") == 1 and isinstance(limits := data.get("limits"), dict):
            return data | {"limits": FORMAT_1_REPLY_LIMITS | limits}
        return data

    @field_serializer("limits", mode="wrap")
    def _as_recorded(self, limits: Limits, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        """A format 1 trace is written as it was read. A return type would replace the field's schema."""
        unrecorded = FORMAT_1_REPLY_LIMITS if self.format == 1 else ()
        return {name: value for name, value in serialize(limits).items() if name not in unrecorded}

    @property
    def by_model(self) -> bool:
        return self.agent not in (PLANNER, EXTERNAL)


class Prompted(BaseEvent):
    """A model call is about to be made. Until it is settled, its reservation counts in full."""

    type: Literal["prompted"] = "prompted"
    call: int
    """Numbers the model calls of the run, from 1. A retry is a new call that adds no messages."""
    turn: int
    system: str | None
    """Set, with `tools`, when this call opens a conversation."""
    tools: tuple[dict[str, Any], ...] | None
    messages: tuple[Said, ...]
    reservation: Reservation


class Replied(BaseEvent):
    """A model answered. This settles the call, unless the server reported no usage."""

    type: Literal["replied"] = "replied"
    call: int
    text: str
    tool_calls: tuple[ToolCall, ...]
    stop: StopReason
    usage: Usage | None
    price: Price | None
    cost_usd: Dollars | None
    cost_reported: bool = flag()
    """Whether `cost_usd` is the provider's own figure, in place of `usage` at `price`."""
    refusal: Refusal | None = optional()
    seconds: float


class Observed(BaseEvent):
    """A player was shown its board."""

    type: Literal["observed"] = "observed"
    revision: int
    text: str
    pictures: tuple[PictureRef, ...]
    lessons: tuple[str, ...] = Field(default=(), exclude_if=lambda lessons: not lessons)
    """Those that the text ends with."""


class Checkpoint(BaseEvent):
    type: Literal["checkpoint"] = "checkpoint"
    observation: str
    plan: str
    goal: str | None = optional()
    hypothesis: str | None = optional()
    confidence: Annotated[float, Field(ge=0, le=1)] | None = optional()
    """In the hypothesis, as the player says."""


class Moved(BaseEvent):
    """One validated move."""

    type: Literal["moved"] = "moved"
    move: str
    """The ordinary move, on a cursor level too."""
    drag: Dragged | None = None
    """The drag that made it, on a cursor level."""
    by: Literal["agent", "person"]
    adopted: str | None
    """The explorer whose report this move came from."""
    revision: int
    """Counts the changes to this branch's board, from 0 at its start."""
    solved: bool
    patch: dict[str, Any]
    """A JSON merge patch (RFC 7386) to the branch's scene."""


class Rejected(BaseEvent):
    """A refused move, or text that is no move."""

    type: Literal["rejected"] = "rejected"
    move: str
    """On a cursor level, a drag as text."""
    drag: Dragged | None = None
    reason: str
    revision: int


class Rewound(BaseEvent):
    """The board went back to how it stood at revision `to`."""

    type: Literal["rewound"] = "rewound"
    to: int
    revision: int
    patch: dict[str, Any]


class BranchStarted(BaseEvent):
    """An explorer got a snapshot of its parent's board as it stands at this event."""

    type: Literal["branch_started"] = "branch_started"
    parent: str
    parent_revision: int
    question: str


class BranchReported(BaseEvent):
    """An explorer ended. When it made no report, `moves` are those on its board and it claims nothing."""

    type: Literal["branch_reported"] = "branch_reported"
    status: ReportStatus
    """It is `called_off` when another explorer had solved the board."""
    summary: str
    moves: str
    solves: bool | None
    replay: Replay


class HelperStarted(BaseEvent):
    type: Literal["helper_started"] = "helper_started"
    helper: int
    """Numbers the helpers of the run, from 1."""
    sandbox: str
    code: str


class HelperFinished(BaseEvent):
    type: Literal["helper_finished"] = "helper_finished"
    helper: int
    status: HelperStatus
    output: str
    seconds: float


class Notice(BaseEvent):
    """The arcade's own word on something that happened."""

    type: Literal["notice"] = "notice"
    kind: Literal["info", "retry", "wait", "correction", "cut_off", "new_conversation", "adoption", "error"]
    """A `correction` answers a bad call. An `adoption` comes before the moves of a verified solution that the arcade
    plays because a limit or a failure has stopped the lead. A `wait` is for room under a cap or an allowance."""
    text: str
    releases: int | None = None
    """A call that the provider turned away unbilled, so that its reservation no longer counts."""
    price: Price | None = optional()
    """The run's price from here on, when the provider has told more than was known at the start."""


class RunFinished(BaseEvent):
    """The last event. It also ends any explorer or helper still at work."""

    type: Literal["run_finished"] = "run_finished"
    outcome: Outcome
    reason: str
    moves: Count
    usage: Usage
    cost_usd: Dollars | None
    """The settled calls. None when the price is unknown."""
    estimated_usd: Dollars | None
    """The reservations of calls that never settled. The cap covers both sums together."""
    estimated_tokens: Count
    cost_at_most: bool = flag()
    """Whether the cost rests on an assumed price."""
    cut_offs: Count | None = optional()
    """Replies that were cut off at their limit. Format 1 did not count them."""
    fault: Fault | None = optional()
    """Set when a provider ended the run."""
    retry_after: Annotated[float, Field(ge=0)] | None = optional()
    """The seconds that it asked to be left alone."""
    secret_seed: str | None
    """The secret that dealt the level. Runs that share one have null here until the last of them has ended."""


Event = Annotated[
    RunStarted
    | Prompted
    | Replied
    | Observed
    | Checkpoint
    | Moved
    | Rejected
    | Rewound
    | BranchStarted
    | BranchReported
    | HelperStarted
    | HelperFinished
    | Notice
    | RunFinished,
    Field(discriminator="type"),
]
EVENT: TypeAdapter[Event] = TypeAdapter(Event)
