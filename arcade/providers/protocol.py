"""What every model provider offers: a conversation in, a reply with tool calls and usage out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from arcade.journal.values import Effort, Fault, Price, Refusal, Sampling, StopReason, ToolCall, Usage
from arcade.providers.partial import PartialReply
from puzzles.core.blobs import Picture

Quirk = Literal["limit_name", "service_tier", "stream_options", "prompt_cache_key", "include", "user_after_tool"]
"""Something in a request that some servers refuse, and that can be sent another way or left out."""
CallNormalizer = Callable[[ToolCall], ToolCall]
"""Rewrites a loosely written tool call in strict form, the only one that a provider accepts in a history."""

SILENCE_SECONDS = 120.0


@dataclass(frozen=True)
class Oversize:
    """What a server said of a request that was too large. None means that it gave no such number."""

    bound: Literal["reply", "window", "minute"]
    """The reply limit alone, input and reply limit together, or both against an allowance for a minute."""
    limit: int | None = None
    input_tokens: int | None = None
    names_reply: bool = False
    """Whether the message says that the reply limit counts toward the bound."""


@dataclass(eq=False)
class ProviderError(Exception):
    """A failed request. It holds no key, reasoning or SDK object."""

    fault: Fault
    message: str
    """What happened, with the server's redacted message."""
    advice: str = ""
    """What a person can do about it."""
    status: int | None = None
    retry_after: float | None = None
    may_be_billed: bool = False
    """False when the provider never got the request, or rejected it before any output."""
    oversize: Oversize | None = None
    quirk: Quirk | None = None
    """From `Conversation.reply`, this means that the next request will do without it."""
    may_be_full: bool = False
    """Whether a shorter conversation may succeed, though the fault is not `context_full`."""

    def __str__(self) -> str:
        return f"{self.message} {self.advice}".strip()

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed after a wait."""
        return self.fault in ("rate_limited", "busy", "unreachable", "silent", "garbled")


@dataclass(frozen=True)
class ModelInfo:
    """What a provider says about a model. None means that it did not say."""

    id: str
    name: str
    vision: bool | None = None
    thinking: bool | None = None
    efforts: tuple[Effort, ...] | None = None
    context_tokens: int | None = None
    reply_tokens: int | None = None
    price: Price | None = None


@dataclass(frozen=True)
class ModelListing:
    models: list[ModelInfo]
    """Those that can call tools, newest first."""
    unchecked: str | None
    """Why the key could not be checked, as a sentence. None when the server checked it."""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Message:
    """The result of the tool call that it `answers`, or else a user message."""

    text: str
    pictures: tuple[Picture, ...] = ()
    answers: str | None = None
    is_error: bool = False


@dataclass(frozen=True)
class Reply:
    """The public part of a model's turn. `usage` and `cost_usd` are None when the server reported none."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    stop: StopReason
    usage: Usage | None
    cost_usd: float | None
    refusal: Refusal | None
    history_bytes: int
    """What it adds to the history. Some providers' histories drop reasoning that no output followed."""
    reasoning_tokens: int | None = None


class Conversation(Protocol):
    """A history that only grows. It holds the model's private reasoning, and sends it only to the provider."""

    def add(self, messages: Sequence[Message]) -> None:
        """Append messages: an answer to every tool call of the last reply, cut off or not, and then any others."""

    def restore_reply(self, text: str, calls: Sequence[ToolCall]) -> int:
        """Append the public part of a reply that was given in another process, and give its `history_bytes`."""

    async def reply(
        self, max_tokens: int, partial: PartialReply | None = None, silence: float = SILENCE_SECONDS
    ) -> Reply:
        """Make exactly one request, with no retry, and append its reply. After an error the history is unchanged.

        `partial` follows the reply as it arrives. A server that sends nothing for `silence` seconds is dropped.
        """


class Provider(Protocol):
    """A client for one API key at one base URL."""

    async def models(self) -> ModelListing:
        """List the models. Raises `ProviderError` when the key is refused or has no credit."""

    async def model(self, model_id: str) -> ModelInfo:
        """Describe one model, at no cost. A server that describes none gives a bare `ModelInfo`."""

    def start_conversation(
        self,
        model: ModelInfo,
        system: str,
        tools: Sequence[ToolSpec],
        effort: Effort | None,
        normalize: CallNormalizer = ...,
        sampling: Sampling | None = None,
    ) -> Conversation:
        """`sampling` is passed only in a run that sets it, which needs `takes_sampling` in the provider's spec."""

    async def close(self) -> None: ...
