import csv
import io
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from arcade.errors import NotFound
from arcade.runs.config import RunConfig
from arcade.storage import tables
from arcade.storage.store import open_store
from arcade.storage.sweeps import trials
from arcade.storage.sweeps.results import list_suites
from arcade.storage.sweeps.schema import Score
from arcade.sweeps.results import compare as pairs
from arcade.sweeps.results.csv_export import results_csv
from arcade.sweeps.results.ranking import suite_results, sweep_results
from arcade.sweeps.suite.plan import Entry, Plan, board_id
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE, scripted_runtime
from tests.support.postgres import Postgres, postgres_programs
from tests.support.provider import HttpFault, call, in_order
from tests.support.service import arcade, json_lines
from tests.support.sweeps import MODEL, entry, plan_of, play_sweep, runnable, store_sweep

MAZES = [find_level(f"maze/15x15@{seed}") for seed in range(1, 11)]
OTHER_MODEL = "openai:gpt-6.2-sol"
LOCAL = {"agent": "compatible:local", "base_url": "http://127.0.0.1:9/v1"}


@pytest.fixture(scope="module")
def cluster(missing):
    if not postgres_programs():
        missing("PostgreSQL is not installed.")
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite"])
async def store(request, tmp_path):
    url = request.getfixturevalue("cluster").new_database() if request.param == "postgresql" else None
    async with open_store(tmp_path, url) as opened:
        yield opened


on_both_databases = pytest.mark.parametrize("store", ["sqlite", "postgresql"], indirect=True)


def player(agent=MODEL, mode="solo", **asked):
    return Entry.of(RunConfig(agent=agent, mode=mode, **asked))


def score(solved=True, **fields):
    usual = {"outcome": "solved" if solved else "gave_up", "moves": 10, "refused": 0, "par": 10, "difficulty": None}
    return Score(**usual | {"cost_usd": 0.01, "seconds": 1, "fatal": False, "claims": 0, "true_claims": 0} | fields)


def solves(levels, **fields):
    """The first so many."""
    return lambda level, _repeat: score(level < levels, **fields)


async def scored(store, *players, levels=MAZES, repeats=1, name="trial", publish=False):
    """A new sweep. Each entry comes with what it gets on a level (from 0) and repeat (from 1)."""
    plan = Plan(name, 1, 0, levels, [one for one, _ in players], repeats, 10_000, 4)
    sweep = await store_sweep(store, plan, fresh=True, publish=publish)
    boards, scripts = list(map(board_id, levels)), {one.id: script for one, script in players}
    for trial in await runnable(store, sweep, plan.runs):
        await trials.settle(store, trial, scripts[trial.entry](boards.index(trial.board), trial.repeat))
    return sweep


async def results_of(store, *players, **asked):
    return await sweep_results(store, await scored(store, *players, **asked))


@on_both_databases
async def test_an_entry_is_summed_up_overall_and_by_family(store):
    played = [
        [score(moves=15, seconds=2, claims=3, true_claims=1), score(par=None, seconds=4, cost_usd=0.03)],
        [score(False, fatal=True, seconds=9, claims=1), "Overloaded."],
        [score(False, outcome="out_of_budget", fatal=None, cost_usd=0.05), score(seconds=30)],
    ]
    levels = [*MAZES[:2], find_level(WAREHOUSE)]
    results = await results_of(store, (player(), lambda at, repeat: played[at][repeat - 1]), levels=levels, repeats=2)
    (found,) = results.entries
    assert found.overall.solve_rate.value == 0.5
    assert found.overall.model_dump(exclude={"solve_rate"}) == {
        "levels": 3,
        "levels_done": 3,
        "partial": True,
        "runs": 6,
        "done": 5,
        "solved": 3,
        "failed": 1,
        **dict.fromkeys(("stopped", "attempts", "cut_offs", "faults", "reserved_usd"), 0),
        **dict.fromkeys(("explorers_sent", "explorers_adopted", "helpers_run", "helper_move_share")),
        "solve_rate_least": 0.5,
        "solve_rate_most": pytest.approx(2 / 3),
        "endings": {"solved": 3, "gave_up": 1, "out_of_budget": 1},
        "moves_over_par": 1.25,
        "par_runs": 2,
        "mean_moves": 11.666666666667,
        "mean_all_moves": None,
        "spent_usd": 0.11,
        "lost_usd": 0,
        "cost_per_run_usd": 0.022,
        "cost_per_solve_usd": pytest.approx(0.11 / 3),
        "cost_at_most": False,
        "median_seconds": 4,
        "fatal_rate": 0.25,
        "fatal_known": 4,
        "claims": 4,
        "true_claims": 1,
        "true_claim_rate": 0.25,
    }
    assert {name: (one.solved, one.done, one.spent_usd) for name, one in found.families.items()} == {
        "maze": (2, 3, 0.05),
        "sokoban": (1, 2, 0.06),
    }
    assert [(one.message, one.runs) for one in found.failures] == [("Overloaded.", 1)]
    cell = results.grid[1].cells[found.id]
    assert [(run.state, run.outcome, run.moves) for run in cell] == [("done", "gave_up", 10), ("failed", None, None)]


async def test_only_entries_under_equal_conditions_rank_together(store):
    players = {
        "planner": (player("planner"), solves(10)),
        "model": (player(), solves(4)),
        "rival": (player(OTHER_MODEL), solves(7)),
        "keen": (player(effort="high"), solves(7)),
        "local": (player(**LOCAL), solves(1)),
        "team": (player(mode="team"), solves(1)),
        "seeing": (player(observation="picture"), solves(1)),
        "brief": (player(limits={"max_turns": 3}), solves(1)),
        "lone planner": (player("planner", "helpers"), solves(10)),
    }
    results = await results_of(store, *players.values())
    names = {one.id: name for name, (one, _) in players.items()}
    groups = [([names[one] for one in group.entries], names.get(group.baseline)) for group in results.groups]
    assert groups == [
        (["rival", "keen", "model"], "planner"),
        (["local"], "planner"),
        *(([name], None) for name in ("team", "seeing", "brief")),
        ([], "lone planner"),
    ]
    assert [group.endpoint for group in results.groups[:2]] == ["official", LOCAL["base_url"]]
    assert [one.rank for one in results.entries] == [None, 3, 1, 1, 1, 1, 1, 1, None]
    assert len({one.label for one in results.entries}) == len(players)
    equals = {frozenset((names[one.first], names[one.second])) for one in results.comparisons if one.same_group}
    assert (len(results.comparisons), len(equals)) == (36, 7)


async def test_an_entry_that_missed_the_hard_levels_gains_nothing_by_it(store):
    lucky = player(OTHER_MODEL), lambda level, _: score() if level < 6 else "Overloaded."
    idle = player(effort="low"), lambda *_: None
    results = await results_of(store, lucky, (player(), solves(6)), idle)
    assert [(one.rank, one.overall.partial) for one in results.entries] == [(None, True), (1, False), (None, True)]
    assert results.entries[2].overall.solve_rate is None
    assert results.groups[0].entries[0] == player().id
    (comparison,) = results.comparisons
    assert (comparison.levels, comparison.solve_rate.value) == (6, 0)


@pytest.mark.parametrize(("rival_solves", "ranks"), [(2, [1, 2]), (5, [None, 1]), (8, [None, 1])])
async def test_unfinished_repeats_leave_an_entry_a_rank_only_if_no_ending_of_them_could_change_it(
    store, rival_solves, ranks
):
    halfway = player(), lambda _, repeat: score() if repeat == 1 else "Overloaded."
    results = await results_of(store, halfway, (player(OTHER_MODEL), solves(rival_solves)), repeats=2)
    assert [one.rank for one in results.entries] == ranks


async def test_a_comparison_names_no_winner_that_unfinished_runs_could_overturn(store):
    players = (player(), solves(10)), (player(OTHER_MODEL), lambda _, repeat: score(repeat == 2))
    sweep = await scored(store, *players, repeats=2)
    (before,) = (await sweep_results(store, sweep)).comparisons
    with store.engine.begin() as db:
        stopped = update(tables.trials).values(state="waiting", score=None, run="r00000000")
        db.execute(stopped.filter_by(entry=player().id, repeat=2))
    (after,) = (await sweep_results(store, sweep)).comparisons
    assert (before.solve_rate.value, after.solve_rate.value) == (0.5, 0.5)
    assert after.solve_rate.low < 0 < after.solve_rate.high
    assert after.solve_rate.low < before.solve_rate.low
    assert "any ending of 10 unfinished runs" in after.sentence


async def test_models_under_two_dollar_caps_share_one_planner_that_is_not_compared_with_itself(store):
    for agent, limits in ((MODEL, {"max_cost": 0.5}), (OTHER_MODEL, {}), (OTHER_MODEL, {"max_turns": 5})):
        await scored(store, (player(agent, limits=limits), solves(5)), (player("planner", limits=limits), solves(10)))
    (suite,) = await list_suites(store, published_only=False)
    results = await suite_results(store, suite.id, published_only=False)
    usual, brief = (one for one in results.entries if one.baseline)
    assert (usual.overall.done, brief.label) == (20, "planner (solo, max_turns 5)")
    assert [group.baseline for group in results.groups] == [usual.id, usual.id, brief.id]
    assert {usual.id, brief.id} not in [{one.first, one.second} for one in results.comparisons]


async def test_a_level_that_an_entry_cannot_see_does_not_make_it_partial(store):
    reader = player(observation="text")
    results = await results_of(store, (reader, solves(2)), (player(), solves(2)), levels=[MAZES[0], find_level(JIGSAW)])
    assert [(one.rank, list(one.families)) for one in results.entries] == [(1, ["maze"]), (1, ["maze", "jigsaw"])]
    assert reader.id not in results.grid[1].cells


async def test_explorers_are_weighed_against_their_cost(store):
    team = player(mode="explorers"), solves(10, cost_usd=0.04)
    results = await results_of(store, (player("planner"), solves(10, cost_usd=0)), (player(), solves(1)), team)
    found = results.comparisons[0]
    assert (found.first, found.second, found.same_group) == (team[0].id, player().id, False)
    assert (found.solve_rate.value, found.cost_usd.value) == (0.9, 0.03)
    assert found.sentence.startswith(f"{MODEL} (explorers) solves more than {MODEL} (solo) on 10 levels: +90.0 points")
    assert "The first costs more: +$0.0300 a run" in found.sentence


async def test_repeats_of_one_level_name_no_winner(store):
    results = await results_of(
        store, (player(), solves(1)), (player(OTHER_MODEL), solves(0)), levels=MAZES[:1], repeats=30
    )
    assert results.entries[0].overall.solve_rate.low == pytest.approx(0.025)
    assert "are not distinguishable in solve rate on 1 level" in results.comparisons[0].sentence


async def test_an_unknown_price_is_never_zero_and_a_users_price_is_marked(store):
    own = player(**LOCAL, price={"input": 1, "output": 2})
    results = await results_of(store, (player(**LOCAL), solves(5, cost_usd=None)), (own, solves(5)))
    money = [(one.overall.spent_usd, one.overall.lost_usd, one.overall.cost_per_solve_usd) for one in results.entries]
    assert money == [(None, None, None), (0.1, 0, 0.02)]
    assert [one.user_price for one in results.entries] == [False, True]
    assert [one.label for one in results.entries] == ["compatible:local (solo)", "compatible:local (solo, $1/$2)"]
    assert results.comparisons[0].cost_usd is None


async def test_a_local_models_folder_is_not_shown_and_two_of_one_name_stay_apart(store):
    players = [player(**LOCAL | {"agent": f"compatible:/home/{who}/small.gguf"}) for who in ("ann", "bob")]
    results = await results_of(store, *((one, solves(1)) for one in players), levels=MAZES[:1])
    assert "/home" not in results.model_dump_json()
    assert len({one.label for one in results.entries}) == 2


async def test_past_the_most_pairs_the_informative_ones_are_kept(store, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    players = [player("planner"), player(OTHER_MODEL), player(), player(mode="explorers")]
    results = await results_of(store, *((one, solves(1)) for one in players), levels=MAZES[:1])
    kept = [{one.first, one.second} for one in results.comparisons]
    assert (kept, results.pairs_left_out) == ([{players[2].id, players[3].id}, {players[1].id, players[2].id}], 4)


async def test_levels_are_banded_by_difficulty_within_their_family(store):
    lengths = [50, 40, 30, 20, 20, 20, 20, 20, 10, 5, None, None]
    warehouse = find_level(WAREHOUSE)
    levels = [*MAZES, warehouse, replace(find_level(JIGSAW), par={})]
    results = await results_of(store, (player(), lambda at, _: score(at > 0, difficulty=lengths[at])), levels=levels)
    mazes, warehouses, jigsaws = results.difficulty
    bands = [(band.least, band.most, band.levels, band.solve_rates[player().id].value) for band in mazes.bands]
    assert bands == [(5, 10, 2, 1), (20, 20, 5, 1), (30, 30, 1, 1), (40, 50, 2, 0.5)]
    assert (warehouses.metric, warehouses.bands[0].least) == ("pushes", warehouse.par["pushes"])
    assert (jigsaws.bands, jigsaws.unknown_levels) == ([], 1)


@on_both_databases
async def test_a_leaderboard_pools_the_sweeps_of_one_suite(store):
    await scored(store, (player(), solves(10)), publish=True)
    await scored(store, (player(), solves(5)), (player(OTHER_MODEL), solves(5)), levels=MAZES[::-1])
    await scored(store, (player(), solves(0)), levels=MAZES[:9])
    other, suite = await list_suites(store, published_only=False)
    assert await list_suites(store, published_only=False, limit=1) == [other]
    assert [(one.sweeps, one.levels, one.entries, one.done) for one in (other, suite)] == [(1, 9, 1, 9), (2, 10, 2, 30)]

    pooled = await suite_results(store, suite.id, published_only=False)
    assert [(one.overall.done, one.overall.solve_rate.value) for one in pooled.entries] == [(20, 0.75), (10, 0.5)]
    assert [run.outcome for run in pooled.grid[0].cells[player().id]] == ["solved", "gave_up"]

    shown = await suite_results(store, suite.id, published_only=True)
    assert [one.overall.solved for one in shown.entries] == [10]
    assert await list_suites(store, published_only=True) == [shown.suite]
    assert (shown.suite.sweeps, shown.suite.entries, shown.sweep) == (1, 1, None)
    for name in (other.id, "nothing", "\0"):
        with pytest.raises(NotFound):
            await suite_results(store, name, published_only=True)


async def test_a_run_that_is_resumed_after_a_failure_loses_none_of_its_money(tmp_path):
    async with scripted_runtime(
        tmp_path, in_order(call("observe"), HttpFault(400), call("act", moves="rr")), resumable=True
    ) as (
        runtime,
        server,
    ):
        plan = plan_of(entry(server), levels=[CORRIDOR])
        first = await play_sweep(runtime, plan, server)
        (before,) = (await sweep_results(runtime.store, first.id)).entries
        assert (before.overall.failed, before.overall.done, before.rank) == (1, 0, None)
        assert before.overall.spent_usd == before.overall.lost_usd == first.spent_usd > 0

        last = await play_sweep(runtime, plan, server, retry_failed=True)
        results = await sweep_results(runtime.store, last.id)
        (after,) = results.entries
        assert (after.overall.failed, after.overall.solved, after.rank, after.failures) == (0, 1, 1, [])
        assert after.overall.cost_per_solve_usd == pytest.approx(last.spent_usd)
        assert (after.overall.lost_usd, after.overall.attempts) == (0, 2)
        (run,) = results.grid[0].cells[after.id]
        assert (await runtime.store.summary(run.id)).retry_of


async def test_money_of_a_run_in_play_is_spent_but_not_lost(tmp_path):
    async with scripted_runtime(tmp_path, in_order(call("act", moves="rr"))) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server)), server)
        with runtime.store.engine.begin() as db:
            db.execute(update(tables.trials).values(state="playing", score=None))
            db.execute(update(tables.attempts).values(settled=False, held_usd=1))
            cost = db.scalar(select(tables.runs.c.cost_usd))
        figures = (await sweep_results(runtime.store, sweep.id)).entries[0].overall
    assert (figures.spent_usd, figures.lost_usd, figures.done) == (cost, 0, 0)


async def test_csv_has_a_row_for_each_entry_and_family_and_no_formula(store):
    players = (player(), solves(1)), (player(**LOCAL), solves(2, cost_usd=None))
    results = await results_of(store, *players, levels=[MAZES[0], find_level(WAREHOUSE)], name="=1+1")
    rows = list(csv.DictReader(io.StringIO(results_csv(results))))
    assert [(row["family"], row["rank"], row["solve_rate"], row["gave_up"], row["spent_usd"]) for row in rows] == [
        *[("all", "1", "0.5", "1", "0.02"), ("maze", "", "1.0", "0", "0.01"), ("sokoban", "", "0.0", "1", "0.01")],
        *[("all", "1", "1.0", "0", ""), ("maze", "", "1.0", "0", ""), ("sokoban", "", "1.0", "0", "")],
    ]
    assert {(row["name"], row["max_turns"]) for row in rows} == {("'=1+1", "100")}


async def test_the_command_shows_a_sweep_in_80_columns(store, tmp_path):
    shaky = player(OTHER_MODEL), lambda level, _: score() if level else "[red]Overloaded."
    players = (player("planner"), solves(3, cost_usd=0)), (player(), solves(2)), shaky
    levels = [*MAZES[:2], find_level("klotski-cursor/first-slide")]
    sweep = await scored(store, *players, levels=levels, name="wiped\x1b[2J")
    shown = arcade(tmp_path, "results", sweep, TTY_COMPATIBLE="1", TERM="dumb", COLUMNS="80").stdout
    assert max(map(len, shown.splitlines())) <= 80
    expected = [
        r"wiped\x1b[2J",
        f"1. {MODEL}",
        f"Unranked: {OTHER_MODEL}",
        "Baseline, no model",
        "1 x [red]Overloaded.",
    ]
    expected += ["2/3 67% (9-99) 1.00x 0.0150 1.0s 0% -", "it finished 2 of 3 levels", "not distinguishable"]
    assert [part for part in expected if part not in " ".join(shown.split())] == []


async def test_the_table_says_when_an_entry_has_repeats_left_to_play(store, tmp_path):
    sweep = await scored(store, (player(), lambda _, repeat: score() if repeat == 1 else None), repeats=3)
    assert "Not finished yet: 20 of 30 runs." in arcade(tmp_path, "results", sweep).stdout


async def test_the_command_lists_sweeps_and_finds_a_suite_by_name(store, tmp_path):
    sweep = await scored(store, (player(), solves(1)), (player(OTHER_MODEL), solves(1)), levels=MAZES[:1])
    assert [(one["type"], one["id"]) for one in json_lines(arcade(tmp_path, "results", "--json").stdout)] == [
        ("sweep", sweep)
    ]
    lines = json_lines(arcade(tmp_path, "results", "trial", "--json").stdout)
    assert [line["type"] for line in lines] == ["results", "group", "entry", "entry", "comparison", "curve", "level"]

    await scored(store, (player(), solves(1)), levels=MAZES[:2])
    unclear = arcade(tmp_path, "results", "trial")
    assert (unclear.returncode, lines[0]["suite"]["id"] in unclear.stderr) == (2, True)
