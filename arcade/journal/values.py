"""The values that events hold, which requests and results share."""

from functools import partial
from operator import is_, not_
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    StringConstraints,
    WithJsonSchema,
    field_validator,
)

from arcade.journal.paths import level_name
from puzzles.core.plugins import NAME
from puzzles.core.world import Level, Played

FORMAT_1_REPLY_LIMITS = {"max_reply_tokens": 16_000, "max_explorer_reply_tokens": 8_000}
LEAD = "lead"
PLANNER = "planner"
EXTERNAL = "external"
MODEL = "model"
"""The built-in agent that plays when a run names only a model."""
AGENT_PATTERN = rf"^(?:{NAME}|(?:{NAME}@)?{NAME}:[ -~]+)$"
"""`NAME`, `PROVIDER:MODEL` or `NAME@PROVIDER:MODEL`. It can be read without knowing what is installed."""

DEFAULT = "default"
"""Stands for an option that is left out, where there is no null: in a flag, or a suite's list."""

AgentKind = Literal["model", "planner", "external", "plugin"]
Cause = Literal["agent", "limit", "provider", "service", "person"]
"""Who or what ended a run or an explorer. `limit` is a cap of the run, or the model's own context or reply size."""
AGENT_CAUSES: tuple[Cause, ...] = ("agent", "limit")
"""The causes of the endings that count for or against an agent."""
CallStatus = Literal["ok", "error", "final", "invalid", "not_run", "unfinished"]
"""An `error` ran and was refused or failed. A `final` call ended its branch, and an `unfinished` one was cut short."""
PlayedBy = Literal["person", "agent", "both"]
"""Who has called the tools of an external run. An agent that gave its name counts from the start."""
BY_HAND = {"person": "Played by hand", "both": "Played by hand, with an agent"}
Mode = Literal["solo", "helpers", "explorers", "team"]
HELPER_MODES: tuple[Mode, ...] = ("helpers", "team")
EXPLORER_MODES: tuple[Mode, ...] = ("explorers", "team")
Effort = Literal["low", "medium", "high", "xhigh", "max"]
RoleName = Literal["lead", "explorer"]
Outcome = Literal["solved", "claimed", "gave_up", "out_of_budget", "stopped", "failed", "interrupted"]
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
Seconds = Annotated[float, Field(ge=0, le=10**12)]
RunId = Annotated[str, Field(pattern=r"^[0-9a-z]{8,64}$")]
DragPixels = Annotated[
    tuple[int, int, int, int],
    WithJsonSchema({"type": "array", "items": {"type": "integer"}, "minItems": 4, "maxItems": 4}),
]
"""from_x, from_y, to_x, to_y, in pixels of the screenshot."""


class AgentParts(NamedTuple):
    name: str
    """In the registry of agents, or `external`."""
    provider: str | None
    model: str


def split_agent(agent: str) -> AgentParts:
    head, colon, model = agent.partition(":")
    if not colon:
        return AgentParts(agent, None, "")
    name, _, provider = head.rpartition("@")
    return AgentParts(name or MODEL, provider, model)


def kind_of(agent: str) -> AgentKind:
    if agent in (PLANNER, EXTERNAL):
        return "planner" if agent == PLANNER else "external"
    return "model" if split_agent(agent).name == MODEL else "plugin"


def calls_model(agent: str) -> bool:
    return split_agent(agent).provider is not None


def has_helpers(mode: Mode) -> bool:
    return mode in HELPER_MODES


def has_explorers(mode: Mode) -> bool:
    return mode in EXPLORER_MODES


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("it must be one line of printable text")
    return name


AgentName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80), AfterValidator(_printable)
]


def optional() -> Any:
    """A field that is left out of the JSON when it is not set."""
    return Field(default=None, exclude_if=partial(is_, None))


def flag() -> Any:
    """A field that is left out of the JSON when it is false."""
    return Field(default=False, exclude_if=not_)


def no_boolean(value: object) -> object:
    """Before a number, or a table of numbers, is validated."""
    if any(isinstance(part, bool) for part in (value.values() if isinstance(value, dict) else [value])):
        raise ValueError("it takes a number, and not true or false")
    return value


def max_entries(limit: int) -> GetPydanticSchema:
    """Bounds a dict. With `Field(max_length=...)`, Litestar would describe it as an array."""
    return GetPydanticSchema(lambda source, handler: {**handler(source), "max_length": limit})


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class RunLimits(Record):
    """The caps of one run."""

    max_cost: float = Field(default=1.0, gt=0, le=10_000)
    """Dollars, for the lead and all explorers together."""
    max_tokens: int = Field(default=50_000_000, gt=0, le=1_000_000_000)
    """Input and output, cached or not, for the lead and all explorers together."""
    max_turns: int = Field(default=100, gt=0, le=10_000)
    """Turns of the lead."""
    max_seconds: float = Field(default=10_800, gt=0, le=86_400)
    """Seconds for the whole run, without retries and waits in the arcade's queues."""
    max_moves: int = Field(default=100_000, gt=0, le=1_000_000)
    """Moves of all branches together. A batch is cut where it reaches this cap."""
    max_explorers: int = Field(default=12, gt=0, le=100)
    """Explorers in the whole run."""
    max_parallel: int = Field(default=4, gt=0, le=8)
    """Explorers at work at once."""
    max_explorer_turns: int = Field(default=8, gt=0, le=100)
    """Turns of each explorer."""
    max_reply_tokens: int = Field(default=32_000, ge=256, le=1_000_000)
    """The lead's reply limit, thinking included, until a cut-off raises it."""
    max_explorer_reply_tokens: int = Field(default=16_000, ge=256, le=1_000_000)
    """The same for explorers."""

    _no_booleans = field_validator("*", mode="before")(no_boolean)


class Sampling(Record):
    """How a model picks its tokens. What is left out is the provider's default."""

    temperature: float | None = optional()
    top_p: float | None = optional()

    def __bool__(self) -> bool:
        return any(value is not None for _, value in self)


class Usage(Record):
    """Tokens in four parts that do not overlap: `input` leaves out the cache."""

    input: Count = 0
    output: Count = 0
    cache_read: Count = 0
    cache_write: Count = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    @property
    def all_input(self) -> int:
        """Cached or not."""
        return self.total - self.output

    def __add__(self, other: Self) -> Self:
        return type(self)(
            input=self.input + other.input,
            output=self.output + other.output,
            cache_read=self.cache_read + other.cache_read,
            cache_write=self.cache_write + other.cache_write,
        )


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
        microdollars: float = sum(tokens * getattr(self, part) for part, tokens in vars(usage).items())
        return round(microdollars / 1e6, 12)


class Role(Record):
    model: str
    effort: Effort | None
    price: Price | None
    sampling: Sampling | None = optional()
    agent: Annotated[str, Field(pattern=AGENT_PATTERN)] | None = optional()
    """`PROVIDER:MODEL`. Set, with `base_url`, only for explorers that have options or a key of their own."""
    base_url: str | None = optional()


class Roles(Record):
    """Null where no model plays that role."""

    lead: Role | None
    explorer: Role | None

    @classmethod
    def shared(cls, agent: str, mode: Mode, effort: Effort | None, price: Price | None) -> Self:
        """Explorers play with the lead's model."""
        role = Role(model=split_agent(agent).model, effort=effort, price=price) if calls_model(agent) else None
        return cls(lead=role, explorer=role if has_explorers(mode) else None)

    def of(self, branch: str) -> Role | None:
        return self.lead if branch == LEAD else self.explorer

    @property
    def explorer_price(self) -> Price | None:
        """None where explorers share the lead's."""
        return own.price if (own := self.own_explorer) else None

    @property
    def own_explorer(self) -> Role | None:
        """The explorers' role, unless they share all of the lead's."""
        return self.explorer if self.explorer and self.explorer.agent else None


class LostTime(Record):
    """Seconds that are not charged to the agent's clock."""

    retries: Seconds = 0
    """Failed calls to the provider, the pauses after them, and waits for its allowance."""
    queues: Seconds = 0
    """Waits for the sandbox, a worker, room under a cap, or a sweep's rate limit."""
    stops: Seconds = 0
    """Between the attempts of a trial."""

    @property
    def total(self) -> float:
        return self.retries + self.queues + self.stops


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


class TextEdit(Record):
    """From where the previous edit ended: leave `skip` characters as they are, and replace the next `delete`."""

    skip: Count
    delete: Count
    insert: str


class PromptMessage(Record):
    """One message to a model: the result of the tool call that it `answers`, or else a user message."""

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
        own = {"id": level_name(level.id), "sealed": [blob.hash for blob in level.sealed]}
        return cls.model_validate({name: getattr(level, name) for name in cls.model_fields} | own)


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
    """The moves that were applied. On a cursor level they are drags, as text."""
    solved: bool
    error: str | None
    """Why the next one was refused."""

    @classmethod
    def of(cls, played: Played, *, solved: bool) -> Self:
        return cls(moves=played.moves, solved=solved, error=played.refusal and played.refusal.reason)
