"""Like is compared with like, and nothing is credited that was not used."""

from arcade.runs.config import RunConfig
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.plan import Entry
from tests.support.games import WAREHOUSE, cast, open_test_runtime, scripted_runtime
from tests.support.provider import call
from tests.support.sweeps import entry, plan_of, play_sweep

MODES = ("solo", "explorers", "helpers", "team")


def by_modes(results):
    modes = {one.id: one.mode for one in results.entries}
    return {tuple(sorted((modes[one.first], modes[one.second]), key=MODES.index)): one for one in results.comparisons}


def used(result):
    figures = result.overall
    return figures.explorers_sent, figures.explorers_adopted, figures.helpers_run, figures.helper_move_share


async def test_a_win_by_a_helper_script_is_no_claim_about_explorers(tmp_path):
    scripted = cast(lead=[call("run_helper", code="print('drr')"), call("act", moves="drr")])

    def script(request):
        return scripted(request) if "run_helper" in request.tools else call("give_up", reason="No code.")

    async with scripted_runtime(tmp_path, script, "wasm") as (runtime, server):
        end = await play_sweep(
            runtime, plan_of(*(entry(server, mode=mode) for mode in MODES), levels=[WAREHOUSE]), server
        )
        results = await sweep_results(runtime.store, end.id)
    assert list(map(used, results.entries)) == [(0, 0, 0, 0)] * 2 + [(0, 0, 1, 1)] * 2
    assert [one.sandbox for one in results.entries] == [None, None, "wasm", "wasm"]
    pairs = by_modes(results)
    assert list(pairs)[:2] == [("solo", "explorers"), ("helpers", "team")]
    assert [len(one.differences) for one in pairs.values()] == [1, 1, 1, 1, 2, 2]
    for one in pairs.values():
        assert ("sent no explorer, so this says nothing" in one.sentence) == ("explorers" in one.differences)
    assert "They differ in explorers and helpers" in pairs["solo", "team"].sentence
    assert "The first ran 1 helper, which gave 3 of its 3 moves" in pairs["solo", "team"].sentence


async def test_explorers_are_counted_as_sent_and_as_adopted(tmp_path):
    team = cast(
        lead=[call("explore", questions=["Down?", "Right?"], wait_for_all=True), call("adopt", branch="explorer-1")],
        explorer_1=[call("report", summary="Yes.", moves="drr", solves=True)],
        explorer_2=[call("report", summary="No.", moves="r", solves=False)],
    )

    def script(request):
        return team(request) if {"explore", "report"} & set(request.tools) else call("act", moves="drr")

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        ways = [entry(server, mode=mode) for mode in ("solo", "explorers", "helpers")]
        end = await play_sweep(runtime, plan_of(*ways, levels=[WAREHOUSE]), server)
        results = await sweep_results(runtime.store, end.id)
    assert used(results.entries[1]) == (2, 1, 0, 0)
    assert "The second sent 2 explorers and adopted 1." in by_modes(results)["solo", "explorers"].sentence
    assert "No helper ran, so this says nothing about helpers." in by_modes(results)["solo", "helpers"].sentence


async def test_moves_that_an_explorer_took_from_a_helper_are_the_helpers(tmp_path):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        end = await play_sweep(
            runtime, plan_of(*(Entry.of(RunConfig(mode=mode)) for mode in MODES), levels=[WAREHOUSE])
        )
        results = await sweep_results(runtime.store, end.id)
    assert [used(one)[1::2] for one in results.entries] == [(0, 0), (1, 0), (0, 1), (1, 1)]
    assert ("solo", "team") not in by_modes(results)
