"""Sweeps of web tasks, played on the small world that needs no browser."""

import asyncio
import csv
import io
from dataclasses import replace

import pytest

from arcade.errors import BadInput, OverLimit, SessionFailed
from arcade.quotas import Quotas, Visitor
from arcade.settings import Settings
from arcade.sweeps.data.selection import select
from arcade.sweeps.data.tables import rows_by_table
from arcade.sweeps.execution import browsers
from arcade.sweeps.execution.runner import MAX_LIVE_RETRIES
from arcade.sweeps.execution.visitors import VisitorSweeps
from arcade.sweeps.results.csv_export import results_csv
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.load import load_plan
from puzzles.registry import FAMILIES
from tests.support.games import cast, scripted_runtime
from tests.support.live import SOLUTION, TASK, WRONG_ANSWER, Counter, counters_as_web_tasks
from tests.support.scripts import act, explore, report, turn
from tests.support.service import TIMEOUT_SECONDS
from tests.support.sweeps import Owner, credentials_at, entry, plan_of, play_sweep

SOLVES = cast(lead=[turn(act(one)) for one in SOLUTION.split("; ")])
FOUR_TASKS = [f"web/click-button@{seed}" for seed in range(4)]


@pytest.fixture
def world():
    with counters_as_web_tasks() as world:
        yield world
    assert world.open_screens == 0


def planned(folder, *levels, plays_here=True, chromium=None, **keys):
    overrides = {"name": "trial", "levels": list(levels), "agents": ["planner"], "modes": ["solo"], **keys}
    settings = Settings(data=folder, chromium=chromium)
    return load_plan(None, settings, pytest.fail, overrides=overrides, plays_here=plays_here)


def test_a_suite_names_the_family_a_task_or_a_range_of_seeds_and_planning_opens_nothing(tmp_path, world):
    plan = planned(tmp_path, "web/click-button", "web/enter-text@1..2", observations=["text", "picture"])

    assert [level.id for level in plan.levels] == ["web/click-button", "web/enter-text@1", "web/enter-text@2"]
    assert plan.runs == 6
    assert planned(tmp_path, "web").runs == len(FAMILIES["web"].levels())
    assert world.screens == []


@pytest.mark.parametrize(
    ("level", "advice"),
    [
        ("web@1..3", "a seed needs a task, as in web/"),
        ("web/clik-button@1", "Did you mean click-button"),
        ("web/zzzzzz@1", "`arcade levels web` lists them"),
        ("tab", "tab has no levels"),
        ("tab/shop@1", "tab has no levels"),
    ],
)
def test_a_mistaken_task_gets_advice(tmp_path, level, advice):
    with pytest.raises(BadInput, match=advice):
        planned(tmp_path, level)


def test_planning_says_what_to_install_unless_other_machines_play(tmp_path):
    lacking = str(tmp_path / "no-chromium")
    with pytest.raises(BadInput, match=r"ARCADE_CHROMIUM|install"):
        planned(tmp_path, TASK, chromium=lacking)

    assert planned(tmp_path, TASK, chromium=lacking, plays_here=False).runs == 1
    assert planned(tmp_path, "maze/front-door", chromium=lacking).runs == 1


async def test_a_wrong_answer_is_the_agents_loss_and_is_named_in_results_and_tables(tmp_path, world):
    async with scripted_runtime(tmp_path, cast(lead=[turn(act(WRONG_ANSWER))])) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server), levels=[TASK]), server)
        results = await sweep_results(runtime.store, sweep.id)
        runs = (await select(runtime.store, sweep.id)).runs
        (row,) = (await asyncio.to_thread(rows_by_table, runtime.store, runs))["runs"]

    (one,) = results.entries
    assert (sweep.done, sweep.failed, sweep.attempts) == (1, 0, 1)
    assert (one.overall.endings, one.overall.solve_rate.value, one.overall.fatal_rate) == ({"wrong_answer": 1}, 0, 1)
    assert (one.overall.moves_over_par, one.caveat, results.grid[0].cells[one.id][0].wrong_answer) == (None, None, True)
    line = next(csv.DictReader(io.StringIO(results_csv(results))))
    assert (line["wrong_answer"], line["agent_failed"]) == ("1", "0")
    assert (row["solved"], row["fatal_kind"], row["review"], row["par"]) == (False, "wrong answer", "ungraded", None)


async def test_results_say_that_explorers_could_try_answers_on_their_copies(tmp_path, world):
    script = cast(
        lead=[turn(explore(1)), turn(act(SOLUTION))], explorers=[turn(act("click e2")), turn(report("", False))]
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        plan = plan_of(entry(server), entry(server, mode="explorers"), levels=[TASK])
        results = await sweep_results(runtime.store, (await play_sweep(runtime, plan, server)).id)

    alone, helped = results.entries
    assert (alone.caveat, alone.overall.solved, helped.overall.fatal_rate) == (None, 1, 0)
    assert "learn the checker's verdict, so a solve may not be a first try. They tried 1 wrong answer." in helped.caveat
    assert "learn the checker's verdict, which favours the second." in results.comparisons[0].sentence


async def test_a_crashed_browser_is_retried_from_the_journal_without_paying_again(tmp_path, world):
    world.crashes_at = 2
    async with scripted_runtime(tmp_path, SOLVES) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server), levels=[TASK]), server)

    assert (sweep.solved, sweep.failed, sweep.attempts, len(server.requests)) == (1, 0, 2, 3)


@pytest.mark.parametrize(("step", "attempts"), [("act", 1 + MAX_LIVE_RETRIES), ("look", 0)])
async def test_a_browser_that_keeps_failing_is_the_services_fault(tmp_path, world, monkeypatch, step, attempts):
    crashes = []

    async def crash(*_, **__):
        crashes.append(step)
        raise SessionFailed("The counter crashed.")

    monkeypatch.setattr(Counter, step, crash)
    async with scripted_runtime(tmp_path, SOLVES) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server), levels=[TASK]), server)

    assert (sweep.done, sweep.failed, sweep.attempts, len(crashes)) == (0, 1, attempts, 1 + MAX_LIVE_RETRIES)
    assert sweep.failed_holding_seeds == 0


async def test_a_sweep_keeps_few_browsers_open_whatever_its_concurrency(tmp_path, world, monkeypatch):
    monkeypatch.setattr(browsers, "MAX_BROWSERS", 1)
    at_once = []

    def script(request):
        at_once.append(world.open_screens)
        return SOLVES(request)

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server), levels=FOUR_TASKS), server)

    assert sweep.solved == 4
    assert max(at_once) <= 2  # The last run's may still be closing.


async def test_a_visitors_sweep_waits_for_a_free_browser_and_can_be_stopped_meanwhile(tmp_path, world, monkeypatch):
    visitor, asked = Visitor(Quotas(Settings(visitor_browsers=1)), "someone"), asyncio.Event()
    must_wait_for = Visitor.must_wait_for
    monkeypatch.setattr(Visitor, "must_wait_for", lambda *given: asked.set() or must_wait_for(*given))
    async with scripted_runtime(tmp_path, SOLVES) as (runtime, server), asyncio.timeout(TIMEOUT_SECONDS):
        visitors, plan = VisitorSweeps(runtime, None), plan_of(entry(server), levels=FOUR_TASKS)
        async with visitors.running():
            owner = Owner(runtime, server, visitors)
            with visitor.holding("browsers"):
                owner.sweep, _ = await visitors.start(visitor, plan, credentials_at(server), unattended=True)
                asked.clear()
                await asked.wait()
                stopped = await owner.stop()
            await visitors.resume(visitor, owner.sweep, credentials_at(server))
            end = await owner.end()

    assert (stopped.attempts, stopped.failed) == (0, 0)
    assert (end.solved, end.failed, end.attempts) == (4, 0, 4)
    assert (visitor.quotas.used("browsers"), visitor.quotas.refusals) == (0, {})


async def test_a_service_with_no_browsers_refuses_the_sweep_before_it_starts(tmp_path, world, monkeypatch):
    async with scripted_runtime(tmp_path, SOLVES) as (runtime, server):
        visitors, plan = VisitorSweeps(runtime, None), plan_of(entry(server), levels=[TASK])
        visitor = Visitor(Quotas(Settings(total_browsers=0)), "someone")
        with pytest.raises(OverLimit, match="allows no browsers"):
            await visitors.start(visitor, plan, credentials_at(server), unattended=True)
        monkeypatch.setitem(FAMILIES._loaded, "web", replace(FAMILIES["web"], problem=lambda _: "Install it."))
        with pytest.raises(BadInput, match="Install it"):
            await visitors.start(visitor, plan, credentials_at(server), unattended=True)

    assert server.requests == []
