"""Tells processes that a run has changed. News names the run and no more: whoever hears it reads the journal."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable

from sqlalchemy import Connection, Engine, text

from arcade.errors import StorageError
from arcade.storage.database import cause_of

EVENTS, STOPS = "arcade_events", "arcade_stops"
"""PostgreSQL's channels. The second tells of hints too. Replicas of different releases must agree on them."""
_NOTIFY = text("SELECT pg_notify(:channel, :run)")

Subscriber = Callable[[str | None], None]
"""Takes a run's id, or None when news of any run may have been missed."""


def announce(db: Connection, channel: str, run: str) -> None:
    """It is heard only if the transaction commits."""
    db.info["announced"].append((channel, run))
    if db.dialect.name == "postgresql":
        db.execute(_NOTIFY, {"channel": channel, "run": run})


def announcements(db: Connection) -> list[tuple[str, str]]:
    """A list that gathers those of the transaction now beginning."""
    announced: list[tuple[str, str]] = []
    db.info["announced"] = announced
    return announced


class Notifier:
    def __init__(self, engine: Engine) -> None:
        self.cross_process = engine.dialect.name == "postgresql"
        """Whether `listen` can bring other processes' news."""
        self._engine = engine
        self._loop = asyncio.get_running_loop()
        self._hearers = defaultdict[str, list[Subscriber]](list)

    def subscribe(self, channel: str, hearer: Subscriber) -> None:
        self._hearers[channel].append(hearer)

    def spread(self, committed: Iterable[tuple[str, str]]) -> None:
        """Within this process, from any thread."""
        for channel, run in committed:
            self._loop.call_soon_threadsafe(self._tell, channel, run)

    async def listen(self) -> None:
        """On a connection of its own, until that is lost."""
        import psycopg  # Only the extra `postgres` installs it.

        _, options = self._engine.dialect.create_connect_args(self._engine.url)
        try:
            connection = await psycopg.AsyncConnection.connect(**{**options, "autocommit": True})
            try:
                await connection.execute(f"LISTEN {EVENTS}; LISTEN {STOPS}")
                for channel in (EVENTS, STOPS):
                    self._tell(channel, None)
                async for notice in connection.notifies():
                    self._tell(notice.channel, notice.payload)
            finally:
                await connection.close()
        except psycopg.Error as error:
            raise StorageError(f"Cannot listen to the database, and will try again: {cause_of(error)}.") from None

    def _tell(self, channel: str, run: str | None) -> None:
        for hearer in self._hearers[channel]:
            hearer(run)
