"""Follows runs that this process does not drive. Viewers who have reached the same event share each read."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from sqlalchemy import Connection, select

from arcade.errors import StorageError
from arcade.storage.notify import EVENTS
from arcade.storage.store import Store, lines_of, summary_of, transaction
from arcade.storage.tables import runs

Reading = tuple[Sequence[str], bool]
"""Events, and whether the run has ended."""


@dataclass
class _Lull:
    """The time until a run's next news. A read begun within it misses nothing that will not end it."""

    over: asyncio.Event = field(default_factory=asyncio.Event)
    reads: dict[int, asyncio.Task[Reading]] = field(default_factory=dict)
    """Those under way, by the event that they follow."""
    reached: float = math.inf
    """The last event that all who wait in it have."""


class StoredFeed:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lulls: WeakValueDictionary[str, _Lull] = WeakValueDictionary()
        store.news.subscribe(EVENTS, self._wake)

    async def follow(self, run: str, after: int) -> AsyncIterator[Sequence[str]]:
        while True:
            # Taken before the read, so that news which comes during it is not lost.
            lull = self._lulls.setdefault(run, _Lull())
            lines, ended = await asyncio.shield(lull.reads.get(after) or self._begin_read(lull, run, after))
            if lines:
                after += len(lines)
                yield lines
            if ended:
                return
            lull.reached = min(lull.reached, after)
            await lull.over.wait()

    async def look(self) -> None:
        """Find what no news has told of: one query, however many are waiting."""
        if lulls := dict(self._lulls):
            try:
                stored = await _in_play(self._store, list(lulls))
            except StorageError:
                stored = {}  # The viewers then read, and so learn what is wrong.
            for run, lull in lulls.items():
                if run not in stored or stored[run] > lull.reached:
                    self._wake(run)

    def _begin_read(self, lull: _Lull, run: str, after: int) -> asyncio.Task[Reading]:
        def forget(read: asyncio.Task[Reading]) -> None:
            del lull.reads[after]
            if not read.cancelled():
                read.exception()  # Its viewers may all have left, and then its failure matters to nobody.

        read = lull.reads[after] = asyncio.create_task(_read(self._store, run, after))
        read.add_done_callback(forget)
        return read

    def _wake(self, run: str | None) -> None:
        for name in list(self._lulls) if run is None else [run]:
            if lull := self._lulls.pop(name, None):
                lull.over.set()


@transaction
def _read(db: Connection, run: str, after: int) -> Reading:
    summary = summary_of(db, run)
    return lines_of(db, run, after) if summary.last_seq > after else (), summary.outcome is not None


@transaction
def _in_play(db: Connection, among: Collection[str]) -> dict[str, int]:
    rows = db.execute(select(runs.c.id, runs.c.last_seq, runs.c.outcome).where(runs.c.id.in_(among)))
    return {row.id: row.last_seq for row in rows if row.outcome is None}
