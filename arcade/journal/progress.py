"""What is arriving from a model right now. It is shown live, and never stored."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from arcade.journal.values import Record

Phase = Literal["waiting", "thinking", "writing", "calling"]

INTERVAL = 0.15
"""Seconds between one viewer's updates."""
SHOWN_CHARACTERS = 3_000


class Progress(Record):
    """The whole state of one call in flight. The event that ends the call replaces it."""

    branch: str
    call: int
    phase: Phase
    """`waiting` until the provider's first byte, and `calling` while a tool call arrives."""
    seconds: float
    """Since the call was made."""
    characters: int
    """All that has arrived, private or not."""
    text: str
    """The end of the public text so far. Empty where reasoning may be mixed into it."""
    tool: str | None
    """The name of the latest tool call."""
    code: str
    """The end of that call's `code` so far, if it has any."""


class ArrivingReply(Protocol):
    """The part of a reply that has arrived."""

    @property
    def phase(self) -> Phase: ...

    @property
    def characters(self) -> int: ...

    @property
    def text(self) -> str: ...

    @property
    def tool(self) -> str | None: ...

    @property
    def code(self) -> str: ...


@dataclass
class _PhaseOnly:
    """Says only whether the provider has answered."""

    reply: ArrivingReply
    characters: int = 0
    text: str = ""
    tool: str | None = None
    code: str = ""

    @property
    def phase(self) -> Phase:
        return "waiting" if self.reply.phase == "waiting" else "thinking"


@dataclass
class _Call:
    branch: str
    number: int
    reply: ArrivingReply
    began: float = field(default_factory=time.monotonic)
    shown: Progress | None = None
    """Shared by all viewers, until more arrives."""


class CallsInFlight:
    """The model calls in progress in one run. A chunk only sets a flag, and `Progress` is built when a viewer asks."""

    def __init__(self) -> None:
        self.shows_content = True
        """Off for a ranked run, whose owner could otherwise stop a losing reply before it is journalled."""
        self._calls: dict[int, _Call] = {}
        self._change = asyncio.Event()
        self._awaited = False

    @contextmanager
    def track(self, branch: str, call: int, reply: ArrivingReply) -> Iterator[None]:
        self._calls[call] = _Call(branch, call, reply if self.shows_content else _PhaseOnly(reply))
        self.changed()
        try:
            yield
        finally:
            del self._calls[call]

    def changed(self) -> None:
        if self._awaited:
            self._change.set()
            self._change, self._awaited = asyncio.Event(), False

    def snapshot(self) -> list[Progress]:
        return [_progress(call) for call in self._calls.values()]

    async def follow(self) -> AsyncIterator[list[Progress]]:
        """The calls that have changed, without end. One that is over within `INTERVAL` is never shown."""
        seen: dict[int, tuple[object, ...]] = {}
        while True:
            await asyncio.sleep(INTERVAL)
            change, self._awaited = self._change, True
            latest = self.snapshot()
            changed = [one for one in latest if seen.get(one.call) != _state(one)]
            seen = {one.call: _state(one) for one in latest}
            if changed:
                yield changed
            await change.wait()


def _state(progress: Progress) -> tuple[object, ...]:
    return progress.call, progress.phase, progress.characters, progress.tool


def _progress(call: _Call) -> Progress:
    reply, seconds = call.reply, round(time.monotonic() - call.began, 1)
    if call.shown and _state(call.shown) == (call.number, reply.phase, reply.characters, reply.tool):
        return call.shown.model_copy(update={"seconds": seconds})
    call.shown = Progress(
        branch=call.branch,
        call=call.number,
        phase=reply.phase,
        seconds=seconds,
        characters=reply.characters,
        text=reply.text[-SHOWN_CHARACTERS:],
        tool=reply.tool,
        code=reply.code[-SHOWN_CHARACTERS:],
    )
    return call.shown
