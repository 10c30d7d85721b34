"""The conversation that all three protocols share. A `Dialect` supplies the wire format."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Protocol

from arcade.journal.values import Effort, Refusal, Sampling, StopReason, ToolCall, Usage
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
from arcade.providers.redaction import (
    has_reasoning_tags,
    model_strings,
    safe_quote,
    sanitize_json,
    storable,
    without_reasoning,
)
from arcade.providers.sdk_requests import ReplyRequest, SdkRequests, StreamReader
from puzzles.core.blobs import Picture

Item = Mapping[str, object]
"""One entry of a history, in its protocol's wire format."""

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
    normalize: CallNormalizer = lambda call: call
    sampling: Sampling | None = None


@dataclass(frozen=True)
class ParsedReply:
    """A reply with its private reasoning, which `Reply` leaves out."""

    items: Sequence[Item]
    """What goes back to the provider. Empty when it accepts no part of this reply in a history."""
    text: str
    stop: StopReason
    usage: Usage | None
    has_separate_reasoning: bool
    """Whether it had reasoning in a field of its own, outside `text`."""
    reasoning_tokens: int | None
    refusal_category: str = ""
    refusal_explanation: str = ""


class ToolCallCollector:
    """Collects one reply's tool calls, and repairs those that a provider would refuse in a history."""

    def __init__(self, earlier_ids: set[str], normalize: CallNormalizer) -> None:
        self._normalize = normalize
        self._earlier_ids = earlier_ids
        self.as_written: dict[str, ToolCall] = {}

    def add(self, call_id: object, name: object, arguments: object) -> ToolCall:
        """Record a call, and return the form of it that belongs in the history."""
        own_id = string(call_id)
        if not re.fullmatch(r"[!-~]+", own_id) or own_id in self._earlier_ids or own_id in self.as_written:
            own_id = secrets.token_hex(5)[:9]  # Mistral takes nine letters and digits, and nothing else.
        if arguments is not None and not isinstance(arguments, str):
            arguments = json.dumps(arguments, ensure_ascii=False)
        call = ToolCall(id=own_id, name=storable(string(name)), arguments=storable(string(arguments)))
        self.as_written[own_id] = call
        if not _NAME.fullmatch(call.name) or json_object(call.arguments) is None:
            call = self._normalize(call)
        return ToolCall(
            id=own_id,
            name=call.name if _NAME.fullmatch(call.name) else "misnamed",
            # Local servers parse old arguments again to fill their chat template.
            arguments="{}" if json_object(call.arguments) is None else call.arguments,
        )


class Dialect(Protocol):
    """One protocol's wire format."""

    path: str
    quirks: Set[Quirk]
    """Those that `request_fields` can do without."""

    def initial_request(self, config: ConversationConfig) -> tuple[Json, Sequence[Item]]:
        """The fields of every request, and the first items of the history."""

    def request_fields(self, history: list[Item], max_tokens: int, rejected_quirks: Set[Quirk]) -> Json:
        """The fields that change. An optional field that was rejected is dropped by the caller."""

    def encode_messages(self, results: Sequence[Message], prompts: Sequence[Message]) -> Sequence[Item]:
        """Tool results, and then the user's messages."""

    def encode_reply(self, text: str, calls: Sequence[ToolCall]) -> Sequence[Item]:
        """A reply with only this text and these calls, of which at least one is not empty."""

    def stream_reader(self, model: ModelInfo, partial: PartialReply) -> StreamReader: ...

    def parse_response(self, body: Json, calls: ToolCallCollector) -> ParsedReply:
        """Raises the errors of `parsing` for a body that is no reply."""


class StreamedConversation:
    def __init__(
        self, requests: SdkRequests, dialect: Dialect, config: ConversationConfig, rejected_quirks: set[Quirk]
    ) -> None:
        """`rejected_quirks` is shared by all conversations with this server."""
        self._requests = requests
        self._dialect = dialect
        self._config = config
        self._rejected_quirks = rejected_quirks
        self._fields, self._history = sanitize_json(dialect.initial_request(config))
        self._fields |= config.sampling.model_dump() if config.sampling else {}  # Each protocol names them alike.
        self._answered = len(self._history)
        self._unanswered: list[Message] = []
        self._replies: list[Item] = []
        self._call_ids: set[str] = set()

    def add(self, messages: Sequence[Message]) -> None:
        if messages:
            # These are merged with those of a failed call: some servers refuse two user messages in a row.
            self._unanswered += messages
            results = [message for message in self._unanswered if message.answers is not None]
            prompts = [message for message in self._unanswered if message.answers is None]
            self._history[self._answered :] = sanitize_json(self._dialect.encode_messages(results, prompts))

    def restore_reply(self, text: str, calls: Sequence[ToolCall]) -> int:
        collector = ToolCallCollector(self._call_ids, self._config.normalize)
        normalized = [collector.add(call.id, call.name, call.arguments) for call in calls]
        text = text if text.strip() else ""
        return self._append(self._dialect.encode_reply(text, normalized) if text or normalized else (), collector)

    async def reply(
        self, max_tokens: int, partial: PartialReply | None = None, silence: float = SILENCE_SECONDS
    ) -> Reply:
        dialect, rejected_quirks = self._dialect, frozenset(self._rejected_quirks)
        calls = ToolCallCollector(self._call_ids, self._config.normalize)
        partial = partial or PartialReply()
        partial.key = self._requests.credentials.key.get_secret_value()
        fields = self._fields | dialect.request_fields(self._history, max_tokens, rejected_quirks) | {"stream": True}
        request = ReplyRequest(
            path=dialect.path,
            body={name: value for name, value in fields.items() if name not in rejected_quirks},
            max_tokens=max_tokens,
            silence=silence,
            partial=partial,
            reader=dialect.stream_reader(self._config.model, partial),
            secrets=model_strings(self._replies),
        )
        try:
            parsed, cost = await self._requests.stream(
                request, lambda body: (dialect.parse_response(body, calls), reported_cost(body.get("usage")))
            )
        except ProviderError as error:
            if error.quirk and error.quirk in dialect.quirks - rejected_quirks:
                self._rejected_quirks.add(error.quirk)
            else:
                error.quirk = None
            raise
        return _public_reply(parsed, calls, max_tokens, cost, self._append(parsed.items, calls))

    def _append(self, reply: Sequence[Item], calls: ToolCallCollector) -> int:
        """Add a reply to the history, and give its bytes."""
        items = sanitize_json(reply or self._dialect.encode_reply(BLANK, ()))
        self._history += items
        self._answered, self._unanswered = len(self._history), []
        self._replies += items
        self._call_ids.update(calls.as_written)
        return sum(len(part.encode(errors="replace")) for part in model_strings(list(reply)))


def parts_of(*messages: Message) -> list[str | Picture]:
    """Each message's text, then its pictures under their captions. Never empty, and with no blank text."""
    parts: list[str | Picture] = []
    for message in messages:
        parts.append(message.text)
        for picture in message.pictures:
            parts += (picture.label, picture)
    return [part for part in parts if not isinstance(part, str) or part.strip()] or [BLANK]


def _public_reply(parsed: ParsedReply, found: ToolCallCollector, limit: int, cost: float | None, size: int) -> Reply:
    stop, calls = parsed.stop, tuple(found.as_written.values())
    whole_calls = bool(calls) and all(json_object(call.arguments) is not None for call in calls)
    # llama.cpp's Responses route calls every reply complete.
    if stop == "done" and not whole_calls and parsed.usage and parsed.usage.output == limit:
        stop = "cut_off"
    # Where the chat template opens `<think>`, reasoning that was cut off has no tag at all.
    is_marked = parsed.has_separate_reasoning or has_reasoning_tags(parsed.text)
    may_be_reasoning = stop in ("cut_off", "context_full") and not is_marked
    text = "" if may_be_reasoning else storable(without_reasoning(parsed.text))
    category, explanation = (safe_quote(part, "", ()) for part in (parsed.refusal_category, parsed.refusal_explanation))
    refusal = Refusal(category=category or None, explanation=explanation or None) if stop == "refusal" else None
    return Reply(text, calls, stop, parsed.usage, cost, refusal, size, parsed.reasoning_tokens)
