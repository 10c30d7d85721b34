"""Knows which runs are being watched, through any process, so that a paid run does not play to an empty room."""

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
        self._seated = Counter[str]()
        self._glanced: set[str] = set()

    def glance(self, run: RunSummary) -> None:
        """A poll counts as watching too."""
        if run.outcome is None and run.base_url:
            self._glanced.add(run.id)

    @contextmanager
    def watching(self, run: str) -> Iterator[None]:
        self._seated[run] += 1
        try:
            yield
        finally:
            self._seated[run] -= 1
            if not self._seated[run]:
                del self._seated[run]

    async def record(self) -> None:
        seen, self._glanced = self._glanced | set(self._seated), set()
        if seen:
            await _mark(self._store, seen)

    async def absent_from(self, among: Collection[str], seconds: float) -> list[str]:
        """Those that nobody has watched for so long, unless their owners asked them to go on."""
        return await _unwatched(self._store, among, time.time() - seconds) if among else []


@transaction
def _mark(db: Connection, seen: Collection[str]) -> None:
    db.execute(update(runs).where(runs.c.id.in_(seen), runs.c.outcome.is_(None)).values(watched_at=time.time()))


@transaction
def _unwatched(db: Connection, among: Collection[str], since: float) -> list[str]:
    last_seen = func.coalesce(runs.c.watched_at, runs.c.started_at)
    return list(db.scalars(select(runs.c.id).where(runs.c.id.in_(among), ~runs.c.unattended, last_seen < since)))
