import pytest

from arcade.agents.planner.process import search_in_worker
from arcade.journal.delays import Waits
from arcade.quotas import OPERATOR
from puzzles.registry import FAMILIES
from tests.puzzles.playing import FULLY_VISIBLE
from tests.support.games import JIGSAW, WAREHOUSE, finish, open_test_runtime, start
from tests.support.sandboxes import sandbox_kind  # noqa: F401


@pytest.mark.parametrize("family", FULLY_VISIBLE)
async def test_the_planner_solves_every_built_in_level_in_each_sandbox(tmp_path, sandbox_kind, family):  # noqa: F811
    levels = FAMILIES[family].levels()
    async with open_test_runtime(tmp_path, sandbox_kind) as runtime:
        await runtime.sandbox.settled()
        # A cursor family repeats its base's searches, and the conformance suite runs its script on every level.
        for level in levels[-3::2] if FAMILIES[family].base else levels:
            game = await finish(runtime, await start(runtime, level.id, mode="helpers"))
            assert game.end.outcome == "solved", level.id
            assert {event.sandbox for event in game.of("helper_started")} == {sandbox_kind}


@pytest.mark.parametrize("family", FULLY_VISIBLE)
async def test_its_explorers_search_differently_and_the_shortest_plan_is_adopted(tmp_path, family):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        game = await finish(runtime, await start(runtime, FAMILIES[family].levels()[4].id))

    scripts = {event.branch: event.code for event in game.of("helper_started")}
    assert len(set(scripts.values())) == len(game.of("branch_started")) >= 3
    plans = {event.branch: event.replay.moves for event in game.of("branch_reported") if event.replay.solved}
    (adopted,) = {event.adopted for event in game.of("moved", "lead")}
    assert game.end.moves == len(plans[adopted]) == min(map(len, plans.values()))
    assert (game.end.outcome, game.end.cost_usd, game.of("prompted"), game.of("replied")) == ("solved", 0, [], [])


@pytest.mark.parametrize("level", [WAREHOUSE, JIGSAW])
@pytest.mark.parametrize(
    ("mode", "why"), [("solo", "no helpers"), ("explorers", "no helpers"), ("team", "No sandbox is available")]
)
async def test_without_helpers_it_searches_in_a_worker_and_says_so(tmp_path, level, mode, why):
    async with open_test_runtime(tmp_path, "off") as runtime:
        game = await finish(runtime, await start(runtime, level, mode=mode))

    assert (game.end.outcome, game.of("helper_started")) == ("solved", [])
    assert any(why in text and "worker process" in text for text in game.notices("info"))
    assert bool(game.of("branch_started")) == (mode != "solo")


@pytest.mark.parametrize("level", [WAREHOUSE, "maze/the-bend", "klotski/pillar"])
async def test_given_only_a_picture_it_reads_the_pixels(tmp_path, level):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        game = await finish(runtime, await start(runtime, level, mode="helpers", observation="picture"))
    assert game.end.outcome == "solved"
    assert "from_picture(board, " in game.of("helper_started")[0].code


async def test_an_explorer_drags_a_long_plan_in_one_turn_and_is_shown_one_screenshot(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        game = await finish(runtime, await start(runtime, "klotski-cursor/super-century", limits={"max_explorers": 1}))
    assert (game.end.outcome, game.end.moves, len(game.of("moved", "explorer-1"))) == ("solved", 138, 138)
    assert [event.revision for event in game.of("observed", "explorer-1")] == [0, 138]


async def test_the_planner_obeys_the_same_limits(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        game = await finish(runtime, await start(runtime, WAREHOUSE, limits={"max_turns": 1, "max_explorers": 2}))
    assert (len(game.of("branch_started")), len(game.of("checkpoint", "lead"))) == (2, 1)
    assert (game.end.outcome, len(game.notices("adoption"))) == ("solved", 1)


async def test_a_worker_that_runs_away_is_ended():
    assert "out of time" in await search_in_worker(OPERATOR, "while True: pass", {}, Waits(), seconds=0.2)
    assert "out of memory" in await search_in_worker(OPERATOR, "bytearray(2**31)", {}, Waits())
