"""Whole runs on default settings, against models that think at length and write their calls loosely."""

from itertools import product

import pytest
import pytest_asyncio

from arcade.providers.credentials import make_credentials
from arcade.quotas import OPERATOR
from arcade.runs.config import RunRequest
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from puzzles.registry import FAMILIES, find_level, pure_families
from tests.support.games import CORRIDOR, WAREHOUSE, finish, open_test_runtime, play
from tests.support.provider import (
    CANARY_KEY,
    CANARY_REASONING,
    MODEL_IDS,
    PROVIDERS,
    UNKNOWN_MODEL,
    Answer,
    Call,
    FakeProvider,
    in_order,
)
from tests.support.provider.profile import HELPER, LEAD_THINKING, Realistic
from tests.support.provider.thinking_models import THINKERS, alone, with_explorers, with_slow_explorers

pytestmark = pytest.mark.asyncio(loop_scope="module")

MODES = ("solo", "helpers", "explorers", "team")
LEVELS = {"sokoban": WAREHOUSE, "klotski": "klotski/excuse-me", "klotski-cursor": "klotski-cursor/excuse-me"}
"""Where a family's first level is too short to play in two halves."""
BREAKS = ("reset", "end", "error")
PICTURED = [name for name, family in pure_families().items() if {"text", "picture"} <= set(family.observations)]
GAMES = [
    *((family, mode, None) for family, mode in product(pure_families(), MODES)),
    *((family, mode, "picture") for family, mode in product(PICTURED, ("solo", "team"))),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("realistic")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def runtime(folder):
    async with open_test_runtime(folder, "wasm") as runtime:
        await runtime.sandbox.ready()
        yield runtime


async def play_realistic(runtime, script, provider, level, **asked):
    with FakeProvider(script, key=None) as server:
        credentials = make_credentials(
            provider, None if provider == "compatible" else CANARY_KEY, server.base_url(provider)
        )
        request = RunRequest(level=level, agent=f"{provider}:{MODEL_IDS[provider]}", **asked)
        game = await finish(
            runtime, await create_run(runtime, OPERATOR, SeededLevel(find_level(level)), request, credentials), server
        )
    assert server.rejections == []
    return game


def assert_solved_under_the_cap(game):
    assert game.end.outcome == "solved", game.end.reason
    assert game.end.cost_usd + game.end.estimated_usd <= game.events[0].limits.max_cost
    assert CANARY_REASONING.encode() not in game.trace.as_file()


@pytest.mark.parametrize(
    ("number", "family", "mode", "observation", "provider"),
    [(number, *game, PROVIDERS[number % 3]) for number, game in enumerate(GAMES)],
)
async def test_every_family_is_won_in_every_mode(runtime, folder, number, family, mode, observation, provider):
    script = Realistic(folder, mishap=BREAKS[number // 3 % 3], seed=number)
    level = LEVELS.get(family) or FAMILIES[family].levels()[0].id
    game = await play_realistic(runtime, script, provider, level, mode=mode, observation=observation)

    assert_solved_under_the_cap(game)
    assert (game.notices("correction"), game.of("rejected")) == ([], [])
    # The lost stream may have been billed, which can leave an explorer too little for its last reply.
    assert {event.stop for event in game.of("replied", "lead")} == {"done"}
    assert len(game.notices("retry")) == 1
    assert game.of("replied")[0].usage.output > LEAD_THINKING
    assert {event.adopted for event in game.of("moved", "lead")} == {
        "explorer-1" if mode in ("explorers", "team") else None
    }
    helpers = zip(game.of("helper_started"), game.of("helper_finished"), strict=True)
    assert {(started.code.strip(), finished.status) for started, finished in helpers} == (
        {(HELPER, "ok")} if mode in ("helpers", "team") else set()
    )


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_slow_model_that_stalls_once_wins(tmp_path, provider):
    async with open_runtime(Settings(data=tmp_path, sandbox="off", silence_seconds=1)) as runtime:
        script = Realistic(tmp_path, mishap="stall", speed=50_000)
        game = await play_realistic(runtime, script, provider, WAREHOUSE, mode="solo")

    assert_solved_under_the_cap(game)
    assert game.server.abandoned >= 1
    assert game.notices("retry")


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
@pytest.mark.parametrize("thinker", THINKERS)
async def test_a_thinking_model_wins_on_default_settings(tmp_path, thinker, provider):
    game = await play(tmp_path, CORRIDOR, thinker, provider=provider)

    assert_solved_under_the_cap(game)
    assert game.moves() == "rr"
    assert [event.stop for event in game.of("replied", "lead")] == ["done"] * (1 if thinker is alone else 2)


async def test_four_thinking_explorers_work_at_once_under_the_default_cap(tmp_path):
    game = await play(tmp_path, CORRIDOR, with_explorers)

    assert [(event.status, event.replay.solved) for event in game.of("branch_reported")] == [("reported", True)] * 4
    calls = [event.type for event in game.events if event.type in ("prompted", "replied") and event.branch != "lead"]
    assert calls == ["prompted"] * 4 + ["replied"] * 4


async def test_dawdling_explorers_are_stopped_by_their_share_of_the_money(tmp_path):
    game = await play(tmp_path, CORRIDOR, with_slow_explorers)

    assert [event.status for event in game.of("branch_reported")] == ["out_of_budget"] * 4
    assert game.end.outcome == "solved"


async def test_the_newest_claude_has_a_price_and_wins(tmp_path):
    game = await play(tmp_path, CORRIDOR, alone, model="claude-sonnet-5-6")

    assert_solved_under_the_cap(game)
    assert (game.events[0].price.source, game.end.cost_at_most) == ("catalog", False)


async def test_a_model_of_unknown_price_wins_and_its_cost_is_an_upper_bound(tmp_path):
    script = in_order(Answer(calls=[Call("act", {"moves": "rr"})], thinking=5_000))
    game = await play(tmp_path, CORRIDOR, script, model=UNKNOWN_MODEL)

    assert_solved_under_the_cap(game)
    assert (game.events[0].price.source, game.end.cost_at_most) == ("assumed", True)
    assert game.end.cost_usd > 5_000 * 25 / 1e6  # What the expensive Claude models charge for output.


@pytest.mark.parametrize("cap", [0.05, 1])
async def test_a_model_of_unknown_price_stays_under_the_cap(tmp_path, cap):
    script = in_order(Answer(calls=[Call("observe")], thinking=4_000))
    game = await play(tmp_path, CORRIDOR, script, model=UNKNOWN_MODEL, limits={"max_cost": cap})

    assert game.end.outcome == "out_of_budget"
    assert game.end.cost_usd + game.end.estimated_usd <= cap
    assert game.end.usage.output * 25 / 1e6 <= cap
