"""Fresh escape rooms, and traces of rooms whose texts have since changed, through the arcade."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from arcade.quotas import OPERATOR
from arcade.reviews.reviewer import review
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.sweeps.suite.plan import board_id
from arcade.traces.importing import import_trace
from arcade.traces.stored import trace_in_memory
from arcade.traces.verify import check_trace
from puzzles.families.escape.loading import scenario_of
from puzzles.registry import find_level
from tests.support.games import finish, open_test_runtime, start
from tests.support.traces import read_verified

EARLIER = Path(__file__).parents[1] / "fixtures" / "earlier-scenarios"


@pytest.mark.parametrize("name", ["built-in", "own-file"])
async def test_a_trace_of_an_earlier_scenario_is_verified_reviewed_and_forked_with_its_own_texts(tmp_path, name):
    trace = read_verified((EARLIER / f"{name}.jsonl").read_bytes())
    assert len(review(trace).moves) == trace.finished.moves == 7
    async with open_test_runtime(tmp_path) as runtime:
        await import_trace(runtime.store, OPERATOR, trace.as_file())
        asked = await plan_fork(runtime, OPERATOR, trace.started.run, ForkRequest(agent="external"))
        fork = await create_run(runtime, OPERATOR, *asked)
        answer = await runtime.external_runs.call(OPERATOR, fork.id, "act", {"moves": "search counter"})
        assert "You pull on the handle" in answer.text
        await runtime.external_runs.call(OPERATOR, fork.id, "give_up", {"reason": "Enough."})
        assert check_trace(await trace_in_memory(runtime.store, fork.id)).valid


def test_runs_of_an_earlier_scenario_never_pool_with_those_of_todays():
    today = find_level("escape/sticky-fingers")
    earlier = read_verified((EARLIER / "built-in.jsonl").read_bytes()).level
    assert (earlier.id, (earlier.description,)) == (today.id, today.earlier)
    assert board_id(earlier) != board_id(today)


@pytest.mark.parametrize("posing_as", ["escape/sticky-fingers", "escape/easy@1"])
async def test_no_other_scenario_passes_for_a_built_in_or_fresh_one(tmp_path, posing_as):
    level = replace(find_level("escape/the-spare-key"), id=posing_as, par={})
    async with open_test_runtime(tmp_path) as runtime:
        run = await create_run(runtime, OPERATOR, SeededLevel(level), RunConfig(agent="external"))
        await runtime.external_runs.call(OPERATOR, run.id, "give_up", {"reason": "Enough."})
        assert "its level is not the" in check_trace(await trace_in_memory(runtime.store, run.id)).error


async def test_the_planner_finishes_an_easy_room_whose_start_gives_nothing_away(tmp_path):
    level = find_level("escape/easy@42")
    scenario = scenario_of(level)
    async with open_test_runtime(tmp_path) as runtime:
        game = await finish(runtime, await start(runtime, level.id, mode="solo"))
    assert (game.end.outcome, check_trace(game.trace).valid) == ("solved", True)
    unknown = [*scenario.clues, *(name for name, thing in scenario.things.items() if thing.hidden)]
    assert [name for name in unknown if json.dumps(name) in game.events[0].model_dump_json()] == []
