import pytest

from puzzles.registry import FAMILIES
from tests.support.games import JIGSAW, WAREHOUSE, finish, house_at, start
from tests.support.sandboxes import sandbox_kind  # noqa: F401


@pytest.mark.parametrize("family", FAMILIES)
async def test_the_planner_solves_every_built_in_level_in_each_sandbox(tmp_path, sandbox_kind, family):  # noqa: F811
    async with house_at(tmp_path, sandbox_kind) as house:
        await house.sandbox.settled()
        for level in FAMILIES[family].levels():
            game = await finish(house, await start(house, level.id, mode="helpers"))
            assert game.end.outcome == "solved", level.id
            assert {event.sandbox for event in game.of("helper_started")} == {sandbox_kind}


@pytest.mark.parametrize("family", FAMILIES)
async def test_its_explorers_search_differently_and_the_shortest_plan_is_adopted(tmp_path, family):
    async with house_at(tmp_path, "wasm") as house:
        game = await finish(house, await start(house, FAMILIES[family].levels()[4].id))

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
    async with house_at(tmp_path, "off") as house:
        game = await finish(house, await start(house, level, mode=mode))

    assert (game.end.outcome, game.of("helper_started")) == ("solved", [])
    assert any(why in text and "worker process" in text for text in game.notices("info"))
    assert bool(game.of("branch_started")) == (mode != "solo")


async def test_the_planner_obeys_the_same_limits(tmp_path):
    async with house_at(tmp_path) as house:
        game = await finish(house, await start(house, WAREHOUSE, limits={"max_turns": 1, "max_explorers": 2}))
    assert (game.end.outcome, len(game.of("branch_started"))) == ("out_of_budget", 2)
