from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from arcade.errors import StorageError
from arcade.journal.database import open_database
from arcade.journal.tables import metadata
from tests.support.service import arcade


def test_the_migrations_make_the_tables_that_the_code_expects(tmp_path):
    engine = open_database(tmp_path / "100% new, with spaces?")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


def test_processes_that_start_together_share_one_new_database(tmp_path):
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda _: arcade(tmp_path, "runs"), range(3)))
    assert [(one.returncode, one.stderr) for one in done] == [(0, "")] * 3


def test_a_newer_database_is_refused(tmp_path):
    engine = open_database(tmp_path)
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    engine.dispose()
    with pytest.raises(StorageError, match="newer Agent Arcade"):
        open_database(tmp_path)


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "arcade.db").write_text("my notes " * 200)
    with pytest.raises(StorageError, match="not a database"):
        open_database(tmp_path)
    assert (tmp_path / "arcade.db").read_text() == "my notes " * 200
