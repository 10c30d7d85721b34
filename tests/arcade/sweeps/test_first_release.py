"""A sweep that the first release played and stored. The ids here are that release's own output."""

import shutil
from pathlib import Path

import pytest
from sqlalchemy import update

from arcade.errors import Conflict
from arcade.runs.config import RunConfig
from arcade.storage import tables
from arcade.sweeps.execution.entries import bind_to, load_entries
from arcade.sweeps.results.ranking import suite_results, sweep_results
from arcade.sweeps.suite.plan import Entry
from tests.support.games import open_test_runtime
from tests.support.service import arcade
from tests.support.sweeps import plan_of, play_sweep

STORED = Path(__file__).parents[2] / "fixtures" / "format-1" / "sweep" / "arcade.db"
SWEEP = "s032b1927e7b210d559e3"
IDS = ["4d70a209ae4881544e11", "27db098815edbec926b7", "fc246667264908bcfe4a"]


@pytest.fixture
async def runtime(tmp_path):
    shutil.copy(STORED, tmp_path)
    async with open_test_runtime(tmp_path) as opened:
        yield opened


async def test_it_opens_whole_with_what_it_never_recorded_unknown(runtime, tmp_path):
    results = await sweep_results(runtime.store, SWEEP)
    assert [(one.id, one.overall.solved, one.overall.attempts) for one in results.entries] == list(
        zip(IDS, (2, 1, 2), (2, 2, 2), strict=True)
    )
    assert [(group.entries, group.baseline) for group in results.groups] == [([IDS[1]], IDS[0]), ([IDS[2]], None)]
    team = results.entries[2]
    assert (team.limits.max_turns, team.limits.max_reply_tokens) == (40, 16_000)
    assert {team.arcade_version, team.prompts_hash, team.sandbox} == {None}
    figures = team.overall
    assert {figures.explorers_sent, figures.explorers_adopted, figures.helper_move_share, figures.faults} == {None}
    shown = arcade(tmp_path, "results", SWEEP).stdout
    assert "sandbox unknown, arcade version unknown" in shown
    assert "Explorers sent unknown, adopted unknown. Moves from helpers unknown." in shown
    assert "Whether any explorer was sent is unknown." in shown


async def test_its_estimates_are_taken_out_of_what_it_spent(runtime):
    results = await sweep_results(runtime.store, SWEEP)
    solo = results.entries[1].overall
    assert (results.sweep.spent_usd, results.sweep.reserved_usd) == (0.00024, 0.00851525)
    assert (solo.spent_usd, solo.reserved_usd, solo.lost_usd) == (0.00012, 0.00851525, 0.00006)
    assert solo.cost_per_solve_usd == 0.00006


async def test_the_same_setup_today_is_another_entry_in_another_sweep(runtime):
    stored = await load_entries(runtime.store, SWEEP)
    today = await play_sweep(runtime, plan_of(Entry.of(stored[IDS[0]].config), repeats=2))
    pooled = await suite_results(runtime.store, today.suite, published_only=False)
    planners = [one for one in pooled.entries if one.baseline]
    assert today.id != SWEEP
    assert [one.overall.done for one in planners] == [2, 2]
    assert [one.label for one in planners] == [
        "planner (solo, version unknown)",
        f"planner (solo, version {Entry.of(RunConfig()).version})",
    ]
    assert {one.id for one in planners} not in [{one.first, one.second} for one in pooled.comparisons]


async def test_it_is_not_played_on_with_todays_prompts(runtime):
    local = [one.on_machine("none", None) for one in (await load_entries(runtime.store, SWEEP)).values()]
    with pytest.raises(Conflict, match=r"differs in version.*Start a new sweep"):
        await bind_to(runtime.store, SWEEP, local)


async def test_runs_that_had_no_price_are_not_shown_as_free(runtime):
    with runtime.store.engine.begin() as db:
        db.execute(update(tables.runs).values(cost_usd=None, estimated_usd=None))
    results = await sweep_results(runtime.store, SWEEP)
    figures = results.entries[2].overall
    assert (results.sweep.unpriced, figures.spent_usd, figures.cost_per_solve_usd) == (True, None, None)
