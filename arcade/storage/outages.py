"""How long to wait for a database that is locked or restarting.

A query waits out a short outage. Once one has outlasted that wait, each further try fails quickly until a write gets
through. Otherwise writers would take turns to wait on the store's few threads, and every read would queue behind them.
"""

import sqlite3
import time
from typing import Any

from sqlalchemy import Connection, Engine, event
from sqlalchemy.engine import Dialect, ExceptionContext
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.pool import ConnectionPoolEntry

WAIT_SECONDS = 5.0
"""Half a lease, so that a run which waits out an outage still holds its own."""
SHORT_WAIT_SECONDS = 0.05
LOCK_NOT_AVAILABLE = "55P03"


def limit_waits_in_outages(engine: Engine) -> None:
    outage = _Outage()
    event.listen(engine, "checkout", outage.limit_lock_wait)
    event.listen(engine, "handle_error", outage.note_failure)
    event.listen(engine, "after_cursor_execute", outage.note_success)
    if engine.dialect.name == "postgresql":
        event.listen(engine, "do_connect", outage.connect)


class _Outage:
    def __init__(self) -> None:
        self._fail_fast_until = 0.0
        self._ever_connected = False

    @property
    def _wait(self) -> float:
        return SHORT_WAIT_SECONDS if time.monotonic() < self._fail_fast_until else WAIT_SECONDS

    def _start_failing_fast(self) -> None:
        self._fail_fast_until = time.monotonic() + WAIT_SECONDS

    def limit_lock_wait(self, connection: DBAPIConnection, record: ConnectionPoolEntry, _proxy: object) -> None:
        if record.info.get("wait") != (wait := self._wait):
            setting = "PRAGMA busy_timeout" if isinstance(connection, sqlite3.Connection) else "SET lock_timeout"
            connection.cursor().execute(f"{setting} = {1000 * wait:.0f}")
            connection.commit()
            record.info["wait"] = wait

    def note_failure(self, context: ExceptionContext) -> None:
        error = context.original_exception
        busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
        if busy or getattr(error, "sqlstate", None) == LOCK_NOT_AVAILABLE:
            self._start_failing_fast()

    def note_success(self, _connection: Connection, _cursor: object, statement: str, *_: object) -> None:
        if statement.startswith("INSERT"):
            self._fail_fast_until = 0

    def connect(self, dialect: Dialect, _record: object, args: list[Any], options: dict[str, Any]) -> DBAPIConnection:
        """An address that has never answered is more likely mistyped than restarting, and gets one try."""
        deadline = time.monotonic() + (self._wait if self._ever_connected else 0)
        while True:
            try:
                connection = dialect.connect(*args, **options)
            except dialect.loaded_dbapi.OperationalError:
                if time.monotonic() + SHORT_WAIT_SECONDS >= deadline:
                    self._start_failing_fast()
                    raise
                time.sleep(SHORT_WAIT_SECONDS)
            else:
                self._ever_connected = True
                return connection
