"""Opens the database, and brings it up to date."""

import sqlite3
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from arcade.errors import StorageError


def open_database(folder: Path, url: str | None = None) -> Engine:
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Parameters hold secret seeds, so they stay out of error messages.
        engine = create_engine(url or URL.create("sqlite", database=str(folder / "arcade.db")), hide_parameters=True)
        if engine.dialect.name == "sqlite":
            if engine.url.database in (None, "", ":memory:"):
                raise ValueError("a journal needs a file, not memory")
            event.listen(engine, "connect", _prepare_sqlite)
        with FileLock(folder / "migration.lock"):
            _migrate(engine)
    except CommandError as error:
        raise StorageError(f"A newer Agent Arcade wrote this database. Upgrade to open it. ({error})") from None
    except (OSError, SQLAlchemyError, ImportError, ValueError) as error:
        place = "ARCADE_DATABASE_URL names" if url else f"is in {folder}"
        raise StorageError(f"Cannot open the database that {place}: {cause_of(error)}") from None
    return engine


def cause_of(error: Exception) -> str:
    """The database's own words, without the statement."""
    return str(error.orig if isinstance(error, DBAPIError) else error)


def insert_new(db: Connection, table: Table) -> Insert:
    """An insert that passes over rows that are already there."""
    return (sqlite.insert if db.dialect.name == "sqlite" else postgresql.insert)(table).on_conflict_do_nothing()


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # FULL, because an event that a viewer saw must survive a power cut too.
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


def _migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver starts no transaction for DDL, and half a migration could never be resumed.
            connection.exec_driver_sql("BEGIN")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "arcade.journal:migrations")
        command.upgrade(config, "head")
