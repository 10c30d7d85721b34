"""The conversation that all three protocols share. A `Dialect` supplies the wire format."""

import base64
import json
import re
import secrets
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import ClassVar, Protocol

from arcade.journal.values import Effort, Refusal, StopReason, ToolCall, Usage
from arcade.providers.parsing import Json, json_object, reported_cost, string
from arcade.providers.partial import PartialReply
from arcade.providers.protocol import (
    SILENCE_SECONDS,
    CallNormalizer,
    Message,
    ModelInfo,
    ProviderError,
    Quirk,
    Reply,
    ToolSpec,
)
from arcade.providers.redaction import cleaned, marks_thoughts, model_strings, quotation, storable, without_thoughts
from arcade.providers.sdk_requests import Exchange, SdkRequests, StreamReader
from puzzles.core.blobs import Picture

Item = Mapping[str, object]
"""One entry of a history, as its protocol spells it."""

BLANK = "(nothing)"
"""Stands for an empty message, which providers refuse, and keeps the roles alternating."""
_NAME = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass(frozen=True)
class ConversationConfig:
    """What stays the same through a conversation."""

    model: ModelInfo
    system: str
    tools: Sequence[ToolSpec]
    effort: Effort | None
    tidy: CallNormalizer = lambda call: call


@dataclass(frozen=True)
class Turn:
    """A reply as it was read, private parts and all."""

    items: Sequence[Item]
    """What goes back to the provider. Empty when it takes nothing of this reply back."""
    text: str
    stop: StopReason
    usage: Usage | None
    reasoned_apart: bool
    """Whether it had reasoning in a place of its own, outside `text`."""
    reasoning_tokens: int | None
    refusal_category: str = ""
    refusal_explanation: str = ""


class ToolCallCollector:
    """Collects one reply's tool calls, and mends what a provider would refuse to take back."""

    def __init__(self, earlier_ids: set[str], tidy: CallNormalizer) -> None:
        self._tidy = tidy
        self._earlier_ids = earlier_ids
        self.as_written: dict[str, ToolCall] = {}

    def admit(self, call_id: object, name: object, arguments: object) -> ToolCall:
        """Note a call, and return the form of it that belongs in the history."""
        own_id = string(call_id)
        if not re.fullmatch(r"[!-~]+", own_id) or own_id in self._earlier_ids or own_id in self.as_written:
            own_id = secrets.token_hex(5)[:9]  # Mistral takes nine letters and digits, and nothing else.
        if arguments is not None and not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        call = ToolCall(id=own_id, name=storable(string(name)), arguments=storable(string(arguments)))
        self.as_written[own_id] = call
        if not _NAME.fullmatch(call.name) or json_object(call.arguments) is None:
            call = self._tidy(call)
        return ToolCall(
            id=own_id,
            name=call.name if _NAME.fullmatch(call.name) else "misnamed",
            # Local servers parse old arguments again to fill their chat template.
            arguments="{}" if json_object(call.arguments) is None else call.arguments,
        )


class Dialect(Protocol):
    """One protocol's wire format."""

    path: str
    blank_reply: ClassVar[Item]
    quirks: Set[Quirk]
    """Those that `request` can do without."""

    def opening(self, brief: ConversationConfig) -> tuple[Json, Sequence[Item]]:
        """The fields of every request, and the first items of the history."""

    def request(self, history: list[Item], max_tokens: int, refused: Set[Quirk]) -> Json:
        """The fields that change. An optional field that was refused is dropped by the caller."""

    def say(self, messages: Sequence[Message]) -> Sequence[Item]: ...

    def recall(self, text: str, calls: Sequence[ToolCall]) -> Sequence[Item]:
        """A reply with only this text and these calls, of which there is one or the other."""

    def reader(self, model: ModelInfo, partial: PartialReply) -> StreamReader: ...

    def read(self, body: Json, calls: ToolCallCollector) -> Turn:
        """Raises the errors in `shapes` for a body that is no reply."""


class StreamedConversation:
    def __init__(self, wire: SdkRequests, dialect: Dialect, brief: ConversationConfig, refused: set[Quirk]) -> None:
        """`refused` is what this server has turned down, in any of its conversations."""
        self._wire = wire
        self._dialect = dialect
        self._brief = brief
        self._refused = refused
        self._fields, self._history = cleaned(dialect.opening(brief))
        self._answered = len(self._history)
        self._unanswered: list[Message] = []
        self._replies: list[Item] = []
        self._call_ids: set[str] = set()

    def add(self, messages: Sequence[Message]) -> None:
        if messages:
            # What follows a failed call joins what that call carried: some servers refuse two user messages in a row.
            self._unanswered += messages
            self._history[self._answered :] = cleaned(self._dialect.say(self._unanswered))

    def restore_reply(self, text: str, calls: Sequence[ToolCall]) -> int:
        admitted = ToolCallCollector(self._call_ids, self._brief.tidy)
        mended = [admitted.admit(call.id, call.name, call.arguments) for call in calls]
        text = text if text.strip() else ""
        return self._append(self._dialect.recall(text, mended) if text or mended else (), admitted)

    async def reply(
        self, max_tokens: int, partial: PartialReply | None = None, silence: float = SILENCE_SECONDS
    ) -> Reply:
        dialect, refused, calls = (
            self._dialect,
            frozenset(self._refused),
            ToolCallCollector(self._call_ids, self._brief.tidy),
        )
        partial = partial or PartialReply()
        partial.key = self._wire.credentials.key.get_secret_value()
        fields = self._fields | dialect.request(self._history, max_tokens, refused) | {"stream": True}
        exchange = Exchange(
            path=dialect.path,
            body={name: value for name, value in fields.items() if name not in refused},
            max_tokens=max_tokens,
            silence=silence,
            partial=partial,
            reader=dialect.reader(self._brief.model, partial),
            secrets=model_strings(self._replies),
        )
        try:
            turn, cost = await self._wire.stream(
                exchange, lambda body: (dialect.read(body, calls), reported_cost(body.get("usage")))
            )
        except ProviderError as error:
            if error.quirk and error.quirk in dialect.quirks - refused:
                self._refused.add(error.quirk)
            else:
                error.quirk = None
            raise
        return _public(turn, tuple(calls.as_written.values()), max_tokens, cost, self._append(turn.items, calls))

    def _append(self, reply: Sequence[Item], calls: ToolCallCollector) -> int:
        """Add a reply to the history, and give its bytes."""
        items = cleaned(reply or [self._dialect.blank_reply])
        self._history += items
        self._answered, self._unanswered = len(self._history), []
        self._replies += items
        self._call_ids.update(calls.as_written)
        return sum(len(part.encode(errors="replace")) for part in model_strings(list(reply)))


def base64_of(picture: Picture) -> str:
    return base64.b64encode(picture.data).decode()


def data_url(picture: Picture) -> str:
    return f"data:{picture.media_type};base64,{base64_of(picture)}"


def parts_of(*messages: Message) -> list[str | Picture]:
    """Each message's text, then its pictures under their captions. Never empty, and with no blank text."""
    parts: list[str | Picture] = []
    for message in messages:
        parts.append(message.text)
        for picture in message.pictures:
            parts += (picture.label, picture)
    return [part for part in parts if not isinstance(part, str) or part.strip()] or [BLANK]


def _public(turn: Turn, calls: tuple[ToolCall, ...], max_tokens: int, cost: float | None, size: int) -> Reply:
    stop = turn.stop
    whole_calls = bool(calls) and all(json_object(call.arguments) is not None for call in calls)
    # llama.cpp's Responses route calls every reply complete.
    if stop == "done" and not whole_calls and turn.usage and turn.usage.output == max_tokens:
        stop = "cut_off"
    # Where the chat template opens `<think>`, reasoning that was cut off has no tag at all.
    may_be_thought = stop in ("cut_off", "context_full") and not (turn.reasoned_apart or marks_thoughts(turn.text))
    text = "" if may_be_thought else storable(without_thoughts(turn.text))
    refusal = _refusal(turn) if stop == "refusal" else None
    return Reply(text, calls, stop, turn.usage, cost, refusal, size, turn.reasoning_tokens)


def _refusal(turn: Turn) -> Refusal:
    category, explanation = (quotation(words, "", ()) for words in (turn.refusal_category, turn.refusal_explanation))
    return Refusal(category=category or None, explanation=explanation or None)
