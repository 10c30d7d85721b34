"""Opens the database, and brings it up to date."""

import sqlite3
import time
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import Dialect, ExceptionContext
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.pool import ConnectionPoolEntry

from arcade.errors import StorageError
from arcade.storage.errors import INSTALL_POSTGRES_EXTRA, cause_of
from arcade.storage.tables import metadata

POSTGRES_DEFAULTS = {
    "client_encoding": "utf8",
    # Left alone, a server that vanishes holds each of the store's threads for many minutes.
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
}
MIGRATION_LOCK = int.from_bytes(b"arcade")
WAIT_SECONDS = 5.0
"""Half a lease, so that a run which waits out an outage still holds its own."""
SHORT_WAIT_SECONDS = 0.05
LOCK_NOT_AVAILABLE = "55P03"


def open_database(folder: Path, url: str | None = None) -> Engine:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        engine = connect_database(_read_url(url) if url else URL.create("sqlite", database=str(folder / "arcade.db")))
        with FileLock(folder / "migration.lock"):
            _migrate(engine)
    except (OSError, SQLAlchemyError, ValueError) as error:
        place = "ARCADE_DATABASE_URL names" if url else f"is in {folder}"
        raise StorageError(f"Cannot open the database that {place}: {cause_of(error)}.") from None
    return engine


def insert_new(db: Connection, table: Table) -> Insert:
    """An insert that skips rows that are already there."""
    return (sqlite.insert if db.dialect.name == "sqlite" else postgresql.insert)(table).on_conflict_do_nothing()


def _read_url(text: str) -> URL:
    """Any part of a mistyped URL may be its password, so no error message quotes it."""
    form = "it must read sqlite:///FILE or postgresql://USER:PASSWORD@HOST:PORT/NAME, with any other @ written as %40"
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise ValueError(form) from None
    if url.drivername in ("sqlite", "sqlite+pysqlite") and not (url.host or url.username):
        if url.database in (None, "", ":memory:"):
            raise ValueError("a journal needs a file, not memory")
        return url
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg") or text.count("@") > 1:
        raise ValueError(form)
    return url.set(drivername="postgresql+psycopg", query={**POSTGRES_DEFAULTS, **url.query})


def connect_database(url: URL) -> Engine:
    """Without migrating it."""
    local = url.get_backend_name() == "sqlite"
    if local:  # A worker process may have another working folder.
        url = url.set(database=str(Path(url.database or "").absolute()))
    try:
        # Parameters hold secret seeds, so they stay out of error messages.
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=not local)
    except ImportError:
        raise ValueError(f"its driver is missing. {INSTALL_POSTGRES_EXTRA}") from None
    waits = _OutageWaits()
    event.listen(engine, "checkout", waits.limit_lock_wait)
    event.listen(engine, "handle_error", waits.note_failure)
    event.listen(engine, "after_cursor_execute", waits.note_success)
    if local:
        event.listen(engine, "connect", _prepare_sqlite)
    else:
        event.listen(engine, "do_connect", waits.connect)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # FULL, because an event that a viewer saw must survive a power cut too.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


def _migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver starts no transaction for DDL, and half a migration could never be resumed.
            connection.exec_driver_sql("BEGIN")
        else:
            # Another machine may be starting too, and shares no folder. Its migration may take a while.
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        if not inspect(connection).has_table("alembic_version"):
            _create(connection)
        elif connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() != _newest():
            _upgrade(connection)


def _create(connection: Connection) -> None:
    """What the migrations would make, in a tenth of their time."""
    metadata.create_all(connection, checkfirst=False)
    connection.exec_driver_sql(
        "CREATE TABLE alembic_version"
        " (version_num VARCHAR(32) NOT NULL, CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
    )
    connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{_newest()}')")


def _newest() -> str:
    """Each migration's file is named for its revision, as in `v1_journal.py`."""
    files = Path(__file__).with_name("migrations").glob("versions/v*_*.py")
    return str(max(int(file.name[1:].partition("_")[0]) for file in files))


def _upgrade(connection: Connection) -> None:
    # Loading Alembic and the migrations would take a sixth of a short command's time.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "arcade.storage:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise StorageError(f"A newer Agent Arcade wrote this database. Upgrade to open it. ({error})") from None


class _OutageWaits:
    """How long to wait for a database that is locked or restarting.

    Once an outage has outlasted the usual wait, each further try fails quickly until a write gets through. Otherwise
    writers would take turns to wait on the store's few threads, and every read would queue behind them.
    """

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
