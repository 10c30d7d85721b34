"""Sweeps that play in order with a memory."""

import pytest

from arcade.cli.render.learning_plot import learning_plot
from arcade.errors import BadInput
from arcade.storage import memories
from arcade.storage.sweeps import lifecycle, trials
from arcade.storage.sweeps.schema import Score
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.plan import board_id
from arcade.sweeps.suite.schema import read_suite
from arcade.traces.stored import trace_in_memory
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, WAREHOUSE, scripted_runtime
from tests.support.learner import LESSON, learner, remember
from tests.support.provider import Answer, Call, HttpFault, call, in_order
from tests.support.sweeps import MODEL, entry, plan_of, play_sweep, runnable, store_sweep

NO_REASONING = "anthropic:claude-haiku-4-5"
"""So that the server takes a resumed conversation as it was."""


async def recalled(store, curve):
    traces = [await trace_in_memory(store, step.run, sealed=True) for step in curve.steps]
    return [[one.text for one in trace.started.memory.entries] for trace in traces]


async def test_an_entry_learns_in_order_from_its_own_runs_alone_and_ranks_apart(tmp_path):
    async with scripted_runtime(tmp_path, learner) as (runtime, server):
        entries = entry(server, remember="sweep"), entry(server, remember="sweep", effort="low"), entry(server)
        plan = plan_of(*entries, levels=[WAREHOUSE], repeats=2)
        sweep = await play_sweep(runtime, plan, server, runners=2)
        calls = len(server.requests)
        assert (await play_sweep(runtime, plan, server)).id == sweep.id
        assert len(server.requests) == calls
        results = await sweep_results(runtime.store, sweep.id)
        assert await memories.list_memories(runtime.store, "") == []
    own, other, plain = results.entries
    assert [[step.solved for step in curve.steps] for curve in results.learning] == [[False, True]] * 2
    assert own.group == other.group != plain.group
    assert (own.label, plain.overall.solved) == (f"{MODEL} (solo, with memory)", 0)
    curve, uncontrolled = results.learning
    assert [(step.efficiency, step.plain_efficiency) for step in curve.steps] == [(0, 0), (1, 0)]
    assert "50% (efficiency 50%), against 0% (efficiency 0%) on the same levels without" in curve.sentence
    assert "not independent" in curve.sentence
    assert "Levels differ in difficulty" in uncontrolled.sentence
    assert list(learning_plot(curve))[:3] == ["Solved", " 100% |       M", "   0% |   *   o"]
    (pair,) = (one for one in results.comparisons if one.differences == ["memory"])
    assert (pair.solve_rate.verdict, pair.solve_rate.low, pair.cost_usd) == ("not_distinguishable", -1, None)
    assert "gives no verdict" in pair.sentence


async def test_efficiency_is_in_actions_in_3d_and_a_level_with_no_par_has_none_even_for_a_loss(tmp_path):
    moves = (
        "look around; go to doormat; inspect doormat; search doormat; take brass-key; go to door; unlock door; escape"
    )
    async with scripted_runtime(tmp_path, in_order(call("act", moves=moves))) as (runtime, server):
        store, ways = runtime.store, (entry(server, remember="sweep"), entry(server))
        played = await play_sweep(runtime, plan_of(ways[0], levels=["escape-3d/the-spare-key"]), server)
        results = await sweep_results(store, played.id)
        assert [(step.moves, step.efficiency) for step in results.learning[0].steps] == [(10, 0.8)]
        assert results.entries[0].economy.actions == 5

        sweep = await store_sweep(store, plan_of(*ways, levels=[CORRIDOR, WAREHOUSE]))
        while waiting := await runnable(store, sweep, 4):
            for trial in waiting:
                has_par = trial.board == board_id(find_level(CORRIDOR))
                outcome = "solved" if has_par or trial.entry == ways[0].id else "gave_up"
                counts = {"moves": 4, "length": 4, "par": 2 if has_par else None, "difficulty": None, "refused": 0}
                rest = {"cost_usd": 0, "seconds": 1, "fatal": False, "claims": 0, "true_claims": 0}
                await trials.settle(store, trial, Score(outcome=outcome, **counts, **rest))
        (curve,) = (await sweep_results(store, sweep)).learning
    assert [(step.efficiency, step.plain_efficiency) for step in curve.steps] == [(0.5, 0.5), (None, None)]
    assert "solved 100% (efficiency 50% in the 1 with a par), against 50% (efficiency 50% in" in curve.sentence


@pytest.mark.parametrize("gives_up", [False, True])
async def test_later_trials_wait_for_a_failed_one_whose_lesson_counts_once_or_never(tmp_path, gives_up):
    script = in_order(Answer(calls=[remember(), Call("act", {"moves": "r"})]), HttpFault(400), call("act", moves="rr"))
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        store, plan = runtime.store, plan_of(entry(server, agent=NO_REASONING, remember="sweep"), repeats=2)
        for _ in range(2):
            sweep = await play_sweep(runtime, plan, server)
            assert (sweep.state, sweep.failed_in_order, sweep.attempts) == ("stopped", 1, 1)
        if gives_up:
            await lifecycle.abandon_failed(store, sweep.id)
        sweep = await play_sweep(runtime, plan, server, retry_failed=True)
        assert (sweep.state, sweep.done, sweep.abandoned) == ("finished", 2 - gives_up, gives_up)
        (curve,) = (await sweep_results(store, sweep.id)).learning
        assert await recalled(store, curve) == [[], [] if gives_up else [LESSON, "Solved after 2 moves."]]


async def test_another_order_of_the_levels_is_another_sweep(tmp_path):
    async with scripted_runtime(tmp_path, in_order(call("give_up", reason="No."))) as (runtime, server):
        plans = [plan_of(entry(server, remember="sweep"), levels=[CORRIDOR, WAREHOUSE][::way]) for way in (1, -1, 1)]
        first, second, again = [(await play_sweep(runtime, plan, server)).id for plan in plans]
    assert first == again != second


def test_a_suite_gives_memory_to_those_who_can_use_it():
    def ways(**keys):
        suite = read_suite(None, {"name": "s", "levels": [CORRIDOR], "agents": [MODEL, "planner"]} | keys)
        return [(one.config.agent, bool(one.config.remember)) for one in suite.entries()]

    assert ways(remember=True) == [(MODEL, True), ("planner", False)]
    assert ways(remember=[False, True]) == [(MODEL, False), (MODEL, True), ("planner", False)]
    assert ways(variants=[{"name": "v", "agent": MODEL, "remember": True}])[-1] == (MODEL, True)
    with pytest.raises(BadInput, match="the planner keeps no memory"):
        ways(remember=True, agents=["planner"])
    with pytest.raises(BadInput, match="true or false, and no name"):
        ways(remember="mine")
