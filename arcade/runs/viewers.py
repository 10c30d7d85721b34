"""Tracks which runs are being watched, through any process, so that an unwatched paid run can be stopped."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, func, select, update

from arcade.storage.store import RunSummary, Store, transaction
from arcade.storage.tables import runs


class ViewerTracker:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._streams = Counter[str]()
        self._polled: set[str] = set()

    def mark_viewed(self, run: RunSummary) -> None:
        """A poll counts as watching too."""
        if run.outcome is None and run.base_url:
            self._polled.add(run.id)

    @contextmanager
    def watching(self, run: str) -> Iterator[None]:
        self._streams[run] += 1
        try:
            yield
        finally:
            self._streams[run] -= 1
            if not self._streams[run]:
                del self._streams[run]

    async def record(self) -> None:
        seen, self._polled = self._polled | set(self._streams), set()
        if seen:
            await _mark_watched(self._store, seen)

    async def unwatched(self, among: Collection[str], seconds: float) -> list[str]:
        """The runs that nobody has watched for this long, apart from the `unattended` ones."""
        return await _unwatched(self._store, among, time.time() - seconds) if among else []


@transaction
def _mark_watched(db: Connection, seen: Collection[str]) -> None:
    db.execute(update(runs).where(runs.c.id.in_(seen), runs.c.outcome.is_(None)).values(watched_at=time.time()))


@transaction
def _unwatched(db: Connection, among: Collection[str], since: float) -> list[str]:
    last_seen = func.coalesce(runs.c.watched_at, runs.c.started_at)
    return list(db.scalars(select(runs.c.id).where(runs.c.id.in_(among), ~runs.c.unattended, last_seen < since)))
