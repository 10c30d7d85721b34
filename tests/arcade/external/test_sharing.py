import pytest

from arcade.runs.config import Setup
from arcade.runs.create import Deal
from arcade.runs.external import Outsiders
from puzzles.lookup import find_level
from tests.support.games import WAREHOUSE, house_at


@pytest.mark.parametrize(("revision", "expected"), [(0, (False, 1)), (None, (True, 2))])
async def test_a_call_that_another_process_overtakes_is_answered_as_if_it_came_second(
    tmp_path, monkeypatch, revision, expected
):
    async with house_at(tmp_path) as house:
        run = (await house.start(Deal(find_level(WAREHOUSE)), Setup(agent="external"), None)).id

        async def overtaken(*batch):
            monkeypatch.undo()
            await Outsiders(house.store, house.sandbox).call(run, "act", {"moves": "d"})
            await house.store.append(*batch)

        monkeypatch.setattr(house.store, "append", overtaken)
        answer = await house.outsiders.call(run, "act", {"moves": "r", "revision": revision})
        assert (answer.ok, answer.revision) == expected
        assert "Crates on goals" in answer.text
        assert (await house.store.summary(run)).moves == answer.revision
