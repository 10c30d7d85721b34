"""What is known about a level outlasts the process that found it out."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

from arcade import pools
from arcade.levels.service import LevelService
from arcade.levels.upload_reader import UploadOptions
from arcade.levels.uploads import add_upload
from arcade.quotas import OPERATOR
from arcade.storage import pars, retention, uploads
from arcade.storage.store import open_store
from puzzles.files import read_collection
from puzzles.registry import find_level
from tests.support.migrations import migrate_to
from tests.support.samples import COLLECTION, written


async def test_an_upload_keeps_its_problems_warnings_and_pars_until_it_is_deleted(tmp_path, monkeypatch):
    data = f"{COLLECTION}\n|####\n#@$.#\n#####\n".encode()
    async with open_store(tmp_path, None) as store:
        levels, added = (
            LevelService(store),
            json.loads(await add_upload(store, OPERATOR, written(tmp_path, data), UploadOptions("set.xsb"))),
        )
        upload, (solvable, stuck, _) = added["id"], [await levels.find(OPERATOR, name) for name in added["ids"]]
        await levels.par(OPERATOR, solvable, "moves"), await levels.par(OPERATOR, stuck, "moves")

    async with open_store(tmp_path, None) as store:
        levels, problems, _ = await uploads.contents_of(store, upload)
        read = read_collection(data, "set.xsb").entries
        assert [(one.number, one.line, one.cause) for one in problems] == [(2, 7, read[1].problem)]
        assert [one.warnings for one in levels] == [(), (), read[3].warnings]
        assert "read as a wall" in levels[2].warnings[0]
        assert await pars.of_upload(store, upload) == {solvable.id: {"moves": 2}, stuck.id: {"moves": None}}
        levels = LevelService(store)
        monkeypatch.delattr(pools, "PARS")
        assert (await levels.par(OPERATOR, solvable, "moves")).length == 2
        assert (await levels.par(OPERATOR, stuck, "moves")).status == "unsolvable"
        await retention.delete_upload(store, upload)
        assert await levels.proved(solvable) == {}


async def test_a_stored_par_is_not_given_to_another_board_with_the_same_id(tmp_path):
    level, other = (replace(find_level(f"maze/9x9@{seed}"), par={}) for seed in (1, 2))
    async with open_store(tmp_path, None) as store:
        answer = await LevelService(store).par(OPERATOR, level, "moves")
        assert await pars.of_level(store, level) == {"moves": answer.length}
        assert await pars.of_level(store, replace(other, id=level.id)) == {}


async def test_an_upload_from_before_problems_and_cuts_were_kept_opens_whole(tmp_path):
    migrate_to("14", tmp_path)
    with closing(sqlite3.connect(tmp_path / "arcade.db")) as db, db:
        db.execute("INSERT INTO uploads VALUES ('u1', '', 'cat.png', 'jigsaw', 1, 0, 9, 0)")
        cut = '{"rows": 4, "cols": 4, "reference": false}'
        db.execute("INSERT INTO levels VALUES ('jigsaw/own-1', 'jigsaw', 'cat', '', ?, '{}', 0)", (cut,))
        db.execute("INSERT INTO upload_levels VALUES ('u1', 1, 'jigsaw/own-1')")
    async with open_store(tmp_path, None) as store:
        ((number, level, warnings),), problems, cut = await uploads.contents_of(store, "u1")
    assert (number, level.id, warnings, problems) == (1, "jigsaw/own-1", (), [])
    assert cut == uploads.Cut(size=4, reference=False)
