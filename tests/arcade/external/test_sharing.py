import pytest

from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.external import ExternalRuns
from arcade.runs.run import SeededLevel
from puzzles.registry import find_level
from tests.support.games import WAREHOUSE, open_test_runtime


@pytest.mark.parametrize(("revision", "expected"), [(0, (False, 1)), (None, (True, 2))])
async def test_a_call_that_another_process_overtakes_is_answered_as_if_it_came_second(
    tmp_path, monkeypatch, revision, expected
):
    async with open_test_runtime(tmp_path) as runtime:
        run = (await create_run(runtime, OPERATOR, SeededLevel(find_level(WAREHOUSE)), RunConfig(agent="external"))).id

        async def overtaken(*batch):
            monkeypatch.undo()
            await ExternalRuns(runtime.store, runtime.helpers, runtime.settings).call(
                OPERATOR, run, "act", {"moves": "d"}
            )
            await runtime.store.append(*batch)

        monkeypatch.setattr(runtime.store, "append", overtaken)
        answer = await runtime.external_runs.call(OPERATOR, run, "act", {"moves": "r", "revision": revision})
        assert (answer.ok, answer.revision) == expected
        assert "Crates on goals" in answer.text
        assert (await runtime.store.summary(run)).moves == answer.revision
