"""Watches the database for news of runs that this process does not drive: one query, however many are waiting."""

import asyncio
from collections.abc import Collection

from sqlalchemy import Connection, select

from arcade.errors import StorageError
from arcade.journal.store import Store, transaction
from arcade.journal.tables import runs


class Lookout:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[asyncio.Event, tuple[str, int]] = {}

    async def wait(self, run: str, after: int) -> None:
        """Until the run has an event past `after`, or is no longer known to be in play."""
        news = asyncio.Event()
        self._waiting[news] = run, after
        try:
            await news.wait()
        finally:
            del self._waiting[news]

    async def look(self) -> None:
        if waiting := dict(self._waiting):
            try:
                reached = await _in_play(self._store, {run for run, _ in waiting.values()})
            except StorageError:
                reached = {}  # Each viewer then asks for itself, and so learns what is wrong.
            for news, (run, after) in waiting.items():
                if run not in reached or reached[run] > after:
                    news.set()


@transaction
def _in_play(db: Connection, among: Collection[str]) -> dict[str, int]:
    rows = db.execute(select(runs.c.id, runs.c.last_seq, runs.c.outcome).where(runs.c.id.in_(among)))
    return {row.id: row.last_seq for row in rows if row.outcome is None}
