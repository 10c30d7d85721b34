"""Follows runs' events: from memory for those that this process drives, and from the database for the rest."""

import asyncio
import math
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakValueDictionary

from arcade.errors import StorageError
from arcade.journal.progress import Progress
from arcade.runs.driver import RunDriver
from arcade.storage.notify import EVENTS
from arcade.storage.store import Store

Read = asyncio.Task[tuple[Sequence[str], bool]]
"""Gives events, and whether the run has ended."""


class Update(NamedTuple):
    run: str
    lines: Sequence[str] = ()
    progress: Sequence[Progress] = ()


@dataclass
class _Waiters:
    """The viewers who wait for a stored run's next change. Those at the same event share one read."""

    changed: asyncio.Event = field(default_factory=asyncio.Event)
    reads: dict[int, Read] = field(default_factory=dict)
    """The reads under way, by the `seq` that they start after."""
    reached: float = math.inf
    """The last `seq` that all of them have."""


class EventFeed:
    def __init__(self, store: Store, drivers: Mapping[str, RunDriver]) -> None:
        self._store = store
        self._drivers = drivers
        self._waiters: WeakValueDictionary[str, _Waiters] = WeakValueDictionary()
        store.notifier.subscribe(EVENTS, self._wake)

    async def follow(self, run: str, after: int = 0) -> AsyncIterator[Sequence[str]]:
        """Every saved event past `after`, in order and in batches, until the run's last."""
        if driver := self._drivers.get(run):
            journal = driver.run.journal
            while run in self._drivers or len(journal.saved) > after:
                if lines := journal.saved[after:]:
                    if driver.run.start.shared_as and journal.is_complete:
                        break  # Only the store knows whether the shared seed can be published now.
                    after += len(lines)
                    yield lines
                else:
                    await journal.wait_for_change()
            if driver.unsaved:
                raise driver.unsaved
        while True:
            # Taken before the read, so that a notification during the read is not lost.
            waiters = self._waiters.setdefault(run, _Waiters())
            stored, ended = await asyncio.shield(waiters.reads.get(after) or self._begin_read(waiters, run, after))
            if stored:
                after += len(stored)
                yield stored
            if ended:
                return
            waiters.reached = min(waiters.reached, after)
            await waiters.changed.wait()

    async def follow_all(self, after: Mapping[str, int], *, progress: bool) -> AsyncGenerator[Update]:
        """Each run's events past its own `after` as they come, and if wanted the progress of its model calls."""
        journals = [self._events(run, seq) for run, seq in after.items()]
        calls = [self._progress(run) for run in after if progress]
        if len(journals) == 1 and not calls:
            async for only in journals[0]:
                yield only
            return

        async def next_of(source: AsyncIterator[Update]) -> Update | None:
            return await anext(source, None)

        waiting = {asyncio.create_task(next_of(source)): source for source in (*journals, *calls)}
        try:
            while journals:
                for task in (await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED))[0]:
                    source = waiting.pop(task)
                    if update := task.result():
                        yield update
                        waiting[asyncio.create_task(next_of(source))] = source
                    elif source in journals:
                        journals.remove(source)
        finally:
            for task in waiting:
                task.cancel()

    async def poll(self) -> None:
        """Find the changes that no notification announced, with one query for all viewers."""
        if waiting := dict(self._waiters):
            try:
                stored = await self._store.last_seqs(list(waiting))
            except StorageError:
                stored = {}  # The viewers then read, and so get the error.
            for run, waiters in waiting.items():
                if run not in stored or stored[run] > waiters.reached:
                    self._wake(run)

    async def _events(self, run: str, after: int) -> AsyncIterator[Update]:
        async for lines in self.follow(run, after):
            yield Update(run, lines)

    async def _progress(self, run: str) -> AsyncIterator[Update]:
        """Only the process that drives a run knows its calls in flight."""
        if driver := self._drivers.get(run):
            async for changed in driver.run.journal.progress.follow():
                yield Update(run, progress=changed)

    def _begin_read(self, waiters: _Waiters, run: str, after: int) -> Read:
        def forget(read: Read) -> None:
            del waiters.reads[after]
            if not read.cancelled():
                read.exception()  # If all its viewers have left, nobody else retrieves this.

        read = waiters.reads[after] = asyncio.create_task(self._store.tail(run, after))
        read.add_done_callback(forget)
        return read

    def _wake(self, run: str | None) -> None:
        for name in list(self._waiters) if run is None else [run]:
            if waiters := self._waiters.pop(name, None):
                waiters.changed.set()
