import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from arcade.errors import StorageError
from arcade.storage.database import open_database
from tests.support.service import arcade


def test_processes_that_start_together_share_one_new_database(tmp_path):
    with ThreadPoolExecutor() as pool:
        done = list(pool.map(lambda _: arcade(tmp_path, "runs"), range(3)))
    assert [(one.returncode, one.stderr) for one in done] == [(0, "")] * 3


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "arcade.db").write_text("my notes " * 200)
    with pytest.raises(StorageError, match="not a database"):
        open_database(tmp_path)
    assert (tmp_path / "arcade.db").read_text() == "my notes " * 200


@pytest.mark.parametrize(
    "url",
    [
        "postgres://me:hunter2/arcade",
        "postgresql://me:p@127.0.0.1/hunter2@127.0.0.1:1/arcade",
        "mysql://me:hunter2@127.0.0.1:1/arcade",
        "sqlite://me:hunter2@127.0.0.1/arcade",
        "host=127.0.0.1 password=hunter2",
    ],
)
def test_a_mistyped_url_gets_the_right_form_and_never_quoted(tmp_path, url):
    with pytest.raises(StorageError, match="it must read") as refusal:
        open_database(tmp_path, url)
    assert "hunter2" not in str(refusal.value)


def test_a_missing_driver_is_named_with_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match=r'driver is missing.*pip install -e "\.\[postgres\]"'):
        open_database(tmp_path, "postgres://me@127.0.0.1:1/arcade")


def test_a_new_database_opens_and_opens_again_without_loading_the_migrations(tmp_path):
    code = "import sys, pathlib; from arcade.storage.database import open_database; "
    code += "[open_database(pathlib.Path(sys.argv[1])) for _ in range(2)]; print('alembic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "False\n"
