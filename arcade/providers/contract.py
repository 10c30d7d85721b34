"""What every model provider offers: a conversation in, a reply with tool calls and usage out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from arcade.journal.events import Effort, StopReason, ToolCall, Usage
from puzzles.pictures import Picture

ProviderName = Literal["anthropic", "openai", "compatible"]
Fault = Literal[
    "bad_key",
    "no_credit",
    "unknown_model",
    "no_vision",
    "context_full",
    "bad_request",
    "busy",
    "unreachable",
    "garbled",
]


class ProviderError(Exception):
    """A failed request. The message says what to do, and holds no key, reasoning or SDK object.

    `may_be_billed` is false only when the provider surely did no work: it refused the request, or never got it.
    """

    def __init__(self, fault: Fault, message: str, *, retry_after: float | None = None, may_be_billed: bool = False):
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
        self.may_be_billed = may_be_billed

    @property
    def passing(self) -> bool:
        """Whether waiting can cure it."""
        return self.fault in ("busy", "unreachable", "garbled")


@dataclass(frozen=True)
class Model:
    """What a provider says about a model. None means that it did not say."""

    id: str
    name: str
    vision: bool | None = None
    thinking: bool | None = None
    efforts: tuple[Effort, ...] | None = None
    context_tokens: int | None = None
    reply_tokens: int | None = None


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Message:
    """Something said to a model: the result of the tool call that it `answers`, or else the user's words."""

    text: str
    pictures: tuple[Picture, ...] = ()
    answers: str | None = None
    is_error: bool = False


@dataclass(frozen=True)
class Reply:
    """The public part of a model's turn. `usage` is None when the server reported none."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    stop: StopReason
    usage: Usage | None


class Conversation(Protocol):
    """A history that only grows. It keeps the model's private reasoning, and gives it to the provider alone."""

    def add(self, messages: Sequence[Message]) -> None:
        """Append messages: an answer to every tool call of the last reply, cut off or not, and then any others."""

    async def reply(self, max_tokens: int) -> Reply:
        """Make exactly one request, with no retry, and append its reply. After an error the history is unchanged."""


class Provider(Protocol):
    """One key at one address."""

    async def models(self) -> list[Model]:
        """Check the key, and list the models that can play, newest first."""

    async def model(self, model_id: str) -> Model:
        """Describe one model, at no cost. A server that describes none gives a bare `Model`."""

    def converse(self, model: Model, system: str, tools: Sequence[ToolSpec], effort: Effort | None) -> Conversation: ...

    async def close(self) -> None: ...
