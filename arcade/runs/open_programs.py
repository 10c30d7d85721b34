"""The programs that external runs in live worlds hold open, during their calls and between them."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

from arcade.errors import Conflict
from arcade.quotas import Visitor
from arcade.storage.store import Store
from arcade.storage.writer import Journal

IDLE_SECONDS = 60
"""Without a call. Then the program is closed, and the next call rebuilds it."""


class _Idle(NamedTuple):
    visitor: Visitor
    seq: int
    since: float


class OpenPrograms:
    def __init__(self, store: Store, close: Callable[[str], Awaitable[None]]) -> None:
        """`close` gets the id of a run that is between calls."""
        self._store, self._close = store, close
        self._idle: dict[str, _Idle] = {}
        """The longest idle comes first."""
        self._calls: dict[str, tuple[Journal, asyncio.Timeout]] = {}

    @asynccontextmanager
    async def during_call(self, run: str, visitor: Visitor, journal: Journal) -> AsyncIterator[None]:
        """Raises `Conflict` if the run is ended from elsewhere, since a rebuild can take minutes."""
        if not self._idle.pop(run, None):
            await self.make_room(visitor)
        try:
            async with asyncio.timeout(None) as deadline:
                self._calls[run] = journal, deadline
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            raise Conflict("This run has ended, which cut the call short.") from None
        finally:
            del self._calls[run]
        self._idle[run] = _Idle(visitor, journal.stored, time.monotonic())

    async def make_room(self, visitor: Visitor, wanted: int = 1) -> None:
        """Games that a visitor has left must not keep them from starting another."""
        for run, idle in list(self._idle.items()):
            if idle.visitor == visitor and visitor.must_wait_for("browsers", wanted):
                await self._close_if_still(run, idle)

    async def close_unused(self) -> None:
        """Those whose runs were stopped, went on elsewhere, or have had no call."""
        calls, before = dict(self._calls), dict(self._idle)
        in_play = await self._store.last_seqs([*calls, *before]) if calls or before else {}
        for run, (journal, deadline) in calls.items():
            # A call that ends its run itself must still be answered.
            is_cut_short = run not in in_play and not journal.totals.outcome
            if is_cut_short and self._calls.get(run) is calls[run] and not deadline.expired():
                deadline.reschedule(0)
        for run, idle in before.items():
            if in_play.get(run) != idle.seq or time.monotonic() - idle.since > IDLE_SECONDS:
                await self._close_if_still(run, idle)

    async def _close_if_still(self, run: str, idle: _Idle) -> None:
        if self._idle.get(run) is idle:
            del self._idle[run]
            await self._close(run)
