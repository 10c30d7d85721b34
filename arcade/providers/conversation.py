"""The conversation that all three protocols share. A `Dialect` supplies the wire format."""

import base64
import json
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

from arcade.journal.events import Effort, StopReason, ToolCall, Usage
from arcade.providers.contract import Message, Model, Reply, ToolSpec
from arcade.providers.faults import garbled
from arcade.providers.redaction import marks_thoughts, storable, without_thoughts
from arcade.providers.shapes import Json, WrongShape, json_object, string
from arcade.providers.wire import Wire
from puzzles.pictures import Picture

Item = Mapping[str, object]
"""One entry of a history, as its protocol spells it."""

BLANK = "(nothing)"
"""Stands for an empty message, which providers refuse, and keeps the roles alternating."""

_PLAIN_FIELDS = frozenset({"type", "role", "id", "call_id", "name", "status", "phase", "format"})


@dataclass(frozen=True)
class Brief:
    """What stays the same through a conversation."""

    model: Model
    system: str
    tools: Sequence[ToolSpec]
    effort: Effort | None


@dataclass(frozen=True)
class Turn:
    """A reply as it was read, private parts and all."""

    items: Sequence[Item]
    """What goes back to the provider."""
    text: str
    stop: StopReason
    usage: Usage | None
    reasoned_apart: bool
    """Whether it had reasoning in a place of its own, outside `text`."""


class Calls:
    """Collects one reply's tool calls, and mends what a provider would refuse to take back."""

    def __init__(self, earlier_ids: set[str]) -> None:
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
        return ToolCall(
            id=own_id,
            name=call.name if re.fullmatch(r"[\w-]{1,64}", call.name, re.ASCII) else "misnamed",
            # Local servers parse old arguments again to fill their chat template.
            arguments="{}" if json_object(call.arguments) is None else call.arguments,
        )


class Dialect(Protocol):
    """One protocol's wire format."""

    path: str
    history_field: str
    limit_field: str

    def opening(self, brief: Brief) -> tuple[Item, Sequence[Item]]:
        """The fields of every request, and the first items of the history."""

    def say(self, messages: Sequence[Message]) -> Sequence[Item]: ...

    def read(self, body: Json, calls: Calls) -> Turn:
        """Raises `WrongShape` for a body that is no reply."""


class EncodedConversation:
    """Encodes each item once. A turn then costs one copy however long the history, and the prefix cannot drift."""

    def __init__(self, wire: Wire, dialect: Dialect, brief: Brief) -> None:
        self._wire = wire
        self._dialect = dialect
        fields, items = dialect.opening(brief)
        self._head = b'%s,"%s":[' % (_encode(fields).removesuffix(b"}"), dialect.history_field.encode())
        self._history = bytearray()
        self._replies: list[Item] = []
        self._call_ids: set[str] = set()
        self._append(items)

    def add(self, messages: Sequence[Message]) -> None:
        if messages:
            self._append(self._dialect.say(messages))

    async def reply(self, max_tokens: int) -> Reply:
        tail = b'],"%s":%d}' % (self._dialect.limit_field.encode(), max_tokens)
        request = b"".join((self._head, self._history, tail))
        body = await self._wire.post(self._dialect.path, request, _strings(self._replies))
        calls, turn = Calls(self._call_ids), None
        with suppress(WrongShape, RecursionError):
            if isinstance(body, dict):
                turn = self._dialect.read(body, calls)
        if turn is None:
            raise garbled(self._wire.access)
        self._append(turn.items)
        self._replies += turn.items
        self._call_ids.update(calls.as_written)
        return _public(turn, tuple(calls.as_written.values()), max_tokens)

    def _append(self, items: Sequence[Item]) -> None:
        encoded = b",".join(map(_encode, items))
        self._history += b"," + encoded if self._history and encoded else encoded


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


def _public(turn: Turn, calls: tuple[ToolCall, ...], max_tokens: int) -> Reply:
    stop = turn.stop
    whole_calls = bool(calls) and all(json_object(call.arguments) is not None for call in calls)
    # llama.cpp's Responses route calls every reply complete.
    if stop == "done" and not whole_calls and turn.usage and turn.usage.output == max_tokens:
        stop = "cut_off"
    # Where the chat template opens `<think>`, reasoning that was cut off has no tag at all.
    may_be_thought = stop in ("cut_off", "context_full") and not (turn.reasoned_apart or marks_thoughts(turn.text))
    text = "" if may_be_thought else storable(without_thoughts(turn.text))
    return Reply(text, calls, stop, turn.usage)


def _encode(item: Item) -> bytes:
    # Providers refuse a lone surrogate, escaped or not.
    return json.dumps(item, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _strings(value: object) -> Iterator[str]:
    """All that the model wrote, wherever its protocol puts it."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings([inner for field, inner in value.items() if field not in _PLAIN_FIELDS])
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(inner)
