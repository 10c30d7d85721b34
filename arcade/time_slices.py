"""Shares the event loop: work on boards runs in short slices, and visitors take turns.

A thread would not help, since Python work holds the GIL. On a public service a slice also lasts until its events are
saved, so a visitor has one small write under way however many runs they play.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from contextvars import ContextVar
from time import thread_time

from arcade import pools
from arcade.quotas import Visitor

PUBLIC_SLICE_SECONDS, SLICE_SECONDS = 0.005, 0.02
"""Of processor time. Where there are no strangers, a slice only has to let Stop and other runs through."""

Save = Callable[[], Awaitable[None]]


class _Slices:
    def __init__(self, visitor: Visitor, save: Save | None) -> None:
        self.task = asyncio.current_task()
        self.slot = AsyncExitStack()
        self._visitor = visitor
        self._is_public = visitor.is_public
        self._save = save
        self._ends_at = 0.0

    @property
    def is_due(self) -> bool:
        return thread_time() > self._ends_at

    async def begin(self) -> None:
        if self._is_public:
            await self.slot.enter_async_context(pools.BOARDS.queue.turn(self._visitor))
            await asyncio.sleep(0)  # Or a burst of short calls would never meet in the queue, and run as one.
        self._ends_at = thread_time() + (PUBLIC_SLICE_SECONDS if self._is_public else SLICE_SECONDS)

    async def save(self) -> None:
        if self._is_public and self._save:
            await self._save()

    async def next(self) -> None:
        await self.save()
        await self.slot.aclose()
        await asyncio.sleep(0)
        await self.begin()


_current: ContextVar[_Slices | None] = ContextVar("slices", default=None)


@asynccontextmanager
async def time_sliced(visitor: Visitor, save: Save | None = None) -> AsyncIterator[None]:
    """Wait for the visitor's turn. The block calls `yield_if_due`, and waits for nothing slow. It may nest."""
    if _of_this_task():
        yield
        return
    slices = _Slices(visitor, save)
    token = _current.set(slices)
    try:
        await slices.begin()
        yield
        if slices.is_due:
            await slices.save()
    finally:
        _current.reset(token)
        slices.task = None  # A cancelled task refers to its slices, and the cycle would keep its run in memory.
        await slices.slot.aclose()


@asynccontextmanager
async def outside_slices() -> AsyncIterator[None]:
    """For a slow wait inside `time_sliced`. Others have the turn meanwhile, and the next slice begins afterwards."""
    if slices := _of_this_task():
        await slices.slot.aclose()
    try:
        yield
    finally:
        if slices and not (slices.task and slices.task.cancelling()):
            await slices.begin()


async def yield_if_due() -> None:
    """If this task has used up its slice, wait for its next."""
    if (slices := _of_this_task()) and slices.is_due:
        await slices.next()


def _of_this_task() -> _Slices | None:
    slices = _current.get()
    return slices if slices and slices.task is asyncio.current_task() else None
