"""Databases as earlier revisions left them."""

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, MetaData, NullPool, create_engine
from sqlalchemy.schema import CreateIndex, CreateTable


def migrate_to(revision, folder, url=None):
    """Run the migrations up to this one, on the database that `open_database(folder, url)` opens."""
    folder.mkdir(parents=True, exist_ok=True)
    address = (
        url.replace("postgresql:", "postgresql+psycopg:")
        if url
        else URL.create("sqlite", database=str(folder / "arcade.db"))
    )
    with create_engine(address, poolclass=NullPool).begin() as db:
        config = Config(attributes={"connection": db})
        config.set_main_option("script_location", "arcade.storage:migrations")
        command.upgrade(config, revision)


def schema_of(engine):
    """Each table's columns, defaults, constraints and indexes, in no order. This closes the engine's connections."""
    (found := MetaData()).reflect(engine)
    engine.dispose()
    return {
        (table.name, line.strip(" ,\t"))
        for table in found.tables.values()
        for statement in (CreateTable(table), *map(CreateIndex, table.indexes))
        for line in str(statement.compile(engine)).splitlines()
    }
