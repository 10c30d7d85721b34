"""Limits on moves and storage hold within a batch and across parallel calls."""

import asyncio

import pytest

from arcade.agents.tools.board import Act
from arcade.errors import OverLimit
from arcade.journal.observations import with_whole_observations
from arcade.quotas import MEGABYTE, OPERATOR, Quotas, Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.external import ExternalRuns
from arcade.runs.run import SeededLevel
from arcade.runs.run_cache import RunCache
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.storage.retention import stored_bytes
from arcade.traces.stored import trace_in_memory
from arcade.traces.verify import check_trace
from puzzles.registry import find_level
from tests.support.games import CORRIDOR

LARGE_MAZE = "maze/101x101@1"


@pytest.fixture
async def runtime(tmp_path):
    async with open_runtime(Settings(data=tmp_path, sandbox="off")) as runtime:
        yield runtime


async def start(runtime, visitor=OPERATOR, level=CORRIDOR, agent="external", **config):
    return (await create_run(runtime, visitor, SeededLevel(find_level(level)), RunConfig(agent=agent, **config))).id


async def verified(runtime, run):
    await runtime.store.request_stop(run)
    trace = await trace_in_memory(runtime.store, run)
    assert check_trace(trace).error is None
    return trace


def visitor_with_room_for(size):
    visitor = Visitor(Quotas(Settings(visitor_storage_mb=1)), "a stranger")
    visitor.spend("storage_mb", 1 - size / MEGABYTE)
    return visitor


async def test_a_batch_is_cut_at_the_cap_on_moves_which_snapshots_share(runtime):
    run, call = await start(runtime, limits={"max_moves": 10}), runtime.external_runs.call
    await call(OPERATOR, run, "open_branch", {})
    await call(OPERATOR, run, "act", {"moves": "rlrl", "branch": "explorer-1"})
    answer = await call(OPERATOR, run, "act", {"moves": "1000(rl)"})
    assert answer.text == "Played 6 of 2,000 moves.\nThe run has ended. The cap of 10 moves was reached."
    assert (answer.outcome, (await verified(runtime, run)).finished.moves) == ("out_of_budget", 6)


async def test_parallel_calls_cannot_pass_the_visitors_storage(runtime):
    visitor, call = visitor_with_room_for(150_000), runtime.external_runs.call
    runs = [await start(runtime, visitor) for _ in range(6)]
    calls = (call(visitor, run, "act", {"moves": "5000(rl)"}) for run in runs)
    for answer in await asyncio.gather(*calls, return_exceptions=True):
        assert "ARCADE_VISITOR_STORAGE_MB" in str(answer)
    assert 100_000 < await stored_bytes(runtime.store) <= 150_000
    with pytest.raises(OverLimit, match="ARCADE_VISITOR_STORAGE_MB"):
        await call(visitor, runs[0], "act", {"moves": "r"})
    assert [(await verified(runtime, run)).finished.cause for run in runs] == ["person"] * 6


async def test_a_board_that_does_not_fit_is_not_stored_and_ends_a_run_that_the_arcade_plays(runtime):
    run = await start(runtime, visitor_with_room_for(50_000), LARGE_MAZE, "planner")
    async for _ in runtime.feed.follow(run):
        pass
    end = (await verified(runtime, run)).finished
    assert (end.outcome, end.cause, "ARCADE_VISITOR_STORAGE_MB" in end.reason) == ("stopped", "service", True)
    assert await stored_bytes(runtime.store) <= 50_000


async def test_a_large_board_is_stored_once_even_across_moves_and_rebuilds(runtime):
    run, call = await start(runtime, level=LARGE_MAZE), runtime.external_runs.call
    first = await call(OPERATOR, run, "observe", {})
    before = await stored_bytes(runtime.store)
    answers = [await call(OPERATOR, run, "act", {"moves": move}) for move in "lurd"]
    rebuilt = await ExternalRuns(runtime.store, runtime.helpers, runtime.settings).call(OPERATOR, run, "observe", {})
    assert await stored_bytes(runtime.store) - before < 10_000 < 40_000 < len(first.text)
    shown = [answer.text.partition("\n\n")[2] for answer in (first, *answers, rebuilt)]
    events = with_whole_observations((await verified(runtime, run)).events)
    assert [event.text for event in events if event.type == "observed"] == shown
    assert len(set(shown)) > 1


async def test_a_run_that_an_earlier_release_let_pass_its_cap_still_opens_and_verifies(runtime):
    run = await create_run(
        runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), RunConfig(agent="external", limits={"max_moves": 2})
    )
    lead = run.branches.lead
    number = lead.begin_call(Act(moves="5(rl)").as_call())
    await lead.play("5(rl)", max_moves=10)
    lead.end_call(number, "ok", "Played.")
    await run.journal.flush()
    assert (await runtime.external_runs.call(OPERATOR, run.id, "act", {"moves": "r"})).outcome == "out_of_budget"
    assert (await verified(runtime, run.id)).finished.moves == 10


def test_the_visitor_with_most_in_the_cache_makes_room():
    cache = RunCache(100)
    assert cache.put("oldest", "light's", "light", 10) == cache.put("one", "first", "heavy", 60) == []
    assert cache.put("two", "second", "heavy", 200) == ["first"]
    assert cache.put("newest", "light's other", "light", 10) == ["second"]
    assert (cache.take("oldest"), cache.take("oldest")) == ("light's", None)
