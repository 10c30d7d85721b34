"""Whole runs in fog: what reaches each branch, and what the planner gains from explorers."""

import io
from contextlib import redirect_stdout
from statistics import fmean

import pytest

from arcade.agents.planner import turns
from arcade.errors import Conflict
from arcade.journal.totals import RunTotals
from arcade.quotas import OPERATOR
from arcade.reviews.reviewer import review
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.storage.sweeps.results import sweep_data
from arcade.sweeps.suite.plan import Entry
from puzzles.core.solver import SearchLimits
from puzzles.registry import find_level
from puzzles.solving.check import solve_level
from tests.puzzles.playing import build_world, play
from tests.support.games import cast, finish, open_test_runtime, scripted_runtime
from tests.support.provider import MODEL_IDS, call
from tests.support.sweeps import plan_of, play_sweep

LEVEL, SEED = "maze-fog/15x15@42", "secret"


def shortest(level=LEVEL, seed=SEED):
    return solve_level(find_level(level), "moves", SearchLimits(), seed=seed).text


async def begin(runtime, level=LEVEL, seed=SEED, credentials=None, **config):
    start = SeededLevel(find_level(level), seed)
    return await create_run(runtime, OPERATOR, start, RunConfig(**{"agent": "planner"} | config), credentials)


async def planned(runtime, level=LEVEL, seed=SEED, **config):
    return await finish(runtime, await begin(runtime, level, seed, **config))


@pytest.fixture
def searches_in_this_process(monkeypatch):
    """For tests of hundreds of searches, each of which takes less time than a worker needs to start."""

    async def search(visitor, script, board, waits):
        with redirect_stdout(io.StringIO()) as printed:
            exec(script, {"board": board})
        return printed.getvalue()

    monkeypatch.setattr(turns, "search_in_worker", search)


@pytest.mark.usefixtures("searches_in_this_process")
async def test_with_explorers_the_planner_takes_fewer_real_moves_and_more_in_all(tmp_path):
    levels = [f"maze-fog/{side}x{side}@{seed}" for side in (11, 15, 21) for seed in range(1, 8)]
    async with open_test_runtime(tmp_path) as runtime:
        alone, together = [
            [await planned(runtime, level, f"seed of {level}", mode=mode) for level in levels]
            for mode in ("solo", "explorers")
        ]
    assert {(game.end.outcome, len(game.of("rejected"))) for game in alone + together} == {("solved", 0)}
    pars = [len(shortest(level, f"seed of {level}")) for level in levels]
    saved = [one.end.moves - other.end.moves for one, other in zip(alone, together, strict=True)]
    assert sum(gain > 0 for gain in saved) >= 12
    assert min(saved) >= 0
    assert sum(game.end.moves for game in together) < 1.05 * sum(pars)
    # The baseline is no straw man: it stays near par, and never walks where it could have known better.
    assert sum(game.end.moves for game in alone) < 1.6 * sum(pars)
    assert not any(review(game.trace).card.branches[0].grades["wasted"] for game in alone)
    in_all = [fmean(len(game.of("moved")) for game in games) for games in (alone, together)]
    assert in_all[1] > in_all[0]


@pytest.mark.usefixtures("searches_in_this_process")
async def test_the_planner_plays_the_same_moves_with_helpers_and_from_a_picture(tmp_path):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        await runtime.sandbox.settled()
        solo, helpers, explorers, team = [
            await planned(runtime, mode=mode) for mode in ("solo", "helpers", "explorers", "team")
        ]
        pictured = await planned(runtime, mode="team", observation="picture")
    assert solo.moves() == helpers.moves() != explorers.moves() == team.moves() == pictured.moves()
    assert {game.end.outcome for game in (solo, team)} == {"solved"}
    assert {event.status for game in (helpers, team, pictured) for event in game.of("helper_finished")} == {"ok"}
    assert all(event.replay.solved == event.solves for event in team.of("branch_reported"))


@pytest.mark.usefixtures("searches_in_this_process")
@pytest.mark.parametrize(
    ("limits", "sent"),
    [({"max_explorers": 1}, 1), ({"max_explorer_turns": 3, "max_explorers": 4}, 4), ({"max_explorer_turns": 2}, 0)],
)
async def test_when_explorers_are_of_no_more_use_the_lead_goes_on_alone(tmp_path, limits, sent):
    async with open_test_runtime(tmp_path) as runtime:
        game = await planned(runtime, "maze-fog/pea-souper", mode="explorers", limits=limits)
    assert (game.end.outcome, [event.status for event in game.of("branch_reported")]) == ("solved", ["reported"] * sent)


async def test_what_an_explorer_sees_reaches_the_lead_only_by_its_report_or_its_moves(tmp_path):
    world, half = build_world(LEVEL, SEED), shortest()[:12]
    start, halfway = world.start, play(world, half)
    script = cast(
        lead=[
            call("explore", questions=["Where to?"]),
            call("observe"),
            call("adopt", branch="explorer-1"),
            call("give_up", reason="Enough."),
        ],
        explorers=[
            call("act", moves=shortest()[:-1]),
            call("reset"),
            call("report", summary="This way.", moves=half, solves=False),
        ],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        agent = f"anthropic:{MODEL_IDS['anthropic']}"
        run = await begin(runtime, credentials=server.credentials("anthropic"), agent=agent, mode="explorers")
        game = await finish(runtime, run, server)

    assert start.known != halfway.known != play(world, shortest()[:-1]).known
    seen = [event.text for event in game.of("observed", "lead")]
    assert seen == [world.observe(state).text for state in (start, start, halfway)]
    assert game.of("observed", "explorer-1")[-1].text == seen[0]
    assert (game.end.moves, len(game.of("moved"))) == (12, 12 + len(shortest()) - 1)


async def test_a_run_in_play_has_no_par_review_or_fork_and_scouting_by_rewinds_is_counted(tmp_path):
    way = shortest()
    async with open_test_runtime(tmp_path) as runtime:
        run = await begin(runtime, agent="external")

        async def use(tool, **arguments):
            return await runtime.external_runs.call(OPERATOR, run.id, tool, arguments)

        await use("act", moves=way[:-1])
        assert (await runtime.levels.par(OPERATOR, find_level(LEVEL), "moves")).status == "unknown"
        with pytest.raises(Conflict):
            await runtime.reviews.packed(OPERATOR, run.id)
        with pytest.raises(Conflict):
            await plan_fork(runtime, OPERATOR, run.id, ForkRequest(agent="planner"))
        await use("rewind", revision=0)
        await use("act", moves=way)
        game = await finish(runtime, run)
        start, config = await plan_fork(runtime, OPERATOR, run.id, ForkRequest(agent="planner", mode="solo", at=12))
        fork = await finish(runtime, await create_run(runtime, OPERATOR, start, config))

    totals, world = RunTotals(game.events), build_world(LEVEL, SEED)
    assert (totals.moves, totals.moves_in_all_branches, totals.assisted) == (len(way), 2 * len(way) - 1, True)
    assert (game.events[0].level.par, review(game.trace).card.par) == ({}, len(way))
    assert (fork.end.outcome, len(start.fork.moves)) == ("solved", 10)
    assert fork.events[0].scene == world.scene(play(world, way[:10]))


@pytest.mark.usefixtures("searches_in_this_process")
async def test_a_sweeps_entries_share_each_repeats_walls_and_are_scored_against_their_par(tmp_path):
    entries = [Entry.of(RunConfig(agent="planner", mode=mode), None) for mode in ("solo", "explorers")]
    async with open_test_runtime(tmp_path) as runtime:
        sweep = await play_sweep(runtime, plan_of(*entries, levels=["maze-fog/9x9@1"], repeats=2))
        data = await sweep_data(runtime.store, sweep.id)
        solo, team = [
            [(await runtime.store.seed(one.run), one.score.par) for one in own[data.boards[0].id]]
            for own in data.trials.values()
        ]
    assert solo == team
    assert len({seed for seed, _ in solo}) == 2
    assert all(par == len(shortest("maze-fog/9x9@1", seed)) for seed, par in solo)
