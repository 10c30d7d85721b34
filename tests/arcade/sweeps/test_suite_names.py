"""A name is the same name in either of Unicode's normal forms."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from arcade.storage.store import open_store
from arcade.storage.sweeps.results import list_suites
from arcade.sweeps.results.ranking import suite_results
from arcade.sweeps.suite.plan import short_hash
from arcade.sweeps.suite.schema import make_plan, read_suite
from puzzles.registry import find_level

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_both_forms_of_a_name_give_one_suite():
    files = [(FIXTURES / "files" / f"name-{form}.toml").read_bytes() for form in ("nfc", "nfd")]
    composed, decomposed = (make_plan(read_suite(data), [find_level("maze/roundabout")]) for data in files)
    assert files[0] != files[1]
    assert (decomposed.name, decomposed.suite) == ("Caf\xe9", composed.suite)


async def test_a_sweep_stored_under_a_decomposed_name_joins_its_suite_and_opens_by_its_old_id(tmp_path):
    shutil.copy(FIXTURES / "format-1" / "sweep" / "arcade.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "arcade.db")) as db, db:
        ((version,),) = db.execute("SELECT version FROM sweeps")
        boards = sorted(board for (board,) in db.execute("SELECT board FROM sweep_levels"))
        old, new = (short_hash([name, version, boards]) for name in ("Cafe\u0301", "Caf\xe9"))
        db.execute("UPDATE sweeps SET name = ?, suite = ?", ("Cafe\u0301", old))
    async with open_store(tmp_path, None) as store:
        assert [(one.id, one.name) for one in await list_suites(store, published_only=False)] == [(new, "Caf\xe9")]
        by_old, by_new = [await suite_results(store, suite, published_only=False) for suite in (old, new)]
    assert by_old == by_new
    assert by_old.entries
