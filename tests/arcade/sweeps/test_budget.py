"""What a sweep spends, holds in reserve, and says of both beforehand."""

import json
import threading

import pytest

from arcade.journal.values import Usage
from arcade.storage.sweeps import trials
from arcade.sweeps.results.ranking import sweep_results
from tests.support.games import scripted_runtime
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, HttpFault, in_order
from tests.support.sandboxes import eventually
from tests.support.service import arcade
from tests.support.sweeps import (
    entry,
    owner_at,
    plan_of,
    play_sweep,
    rows,
    runnable,
    store_sweep,
    write_suite,
)

PRICE = {"input": 0, "output": 10}
CENT = Usage(input=10, output=1_000)


def wins_in(turns):
    """At a cent a turn."""

    def script(request):
        step = Call("act", {"moves": "rr"}) if request.turn >= turns else Call("observe")
        return Answer(calls=[step], usage=CENT)

    return script


async def test_a_stop_with_four_calls_in_flight_leaves_the_cost_of_a_solve_as_it_was(tmp_path):
    stopped = threading.Event()

    def script(request):
        return wins_in(2)(request) if stopped.is_set() or request.turn == 1 else Answer(until=threading.Event())

    async with (
        scripted_runtime(tmp_path, script, resumable=True) as (runtime, server),
        owner_at(runtime, server) as owner,
    ):
        await owner.start(plan_of(entry(server, price=PRICE), repeats=4))
        await eventually(lambda: len(server.requests) == 8)
        halfway = await owner.stop()
        stopped.set()
        await owner.resume()
        end, (result,) = await owner.end(), await owner.entries()
    reserved = pytest.approx(sum(request.max_tokens for request in server.requests if request.turn == 2) / 2 * 1e-5)
    assert (halfway.spent_usd, halfway.reserved_usd) == (0.04, reserved)
    assert (end.solved, end.spent_usd, end.reserved_usd) == (4, 0.08, reserved)
    figures = result.overall
    assert (figures.spent_usd, figures.reserved_usd, figures.lost_usd, figures.attempts) == (0.08, reserved, 0, 8)
    assert (figures.cost_per_solve_usd, figures.cost_per_run_usd) == (0.02, 0.02)
    shown = arcade(tmp_path, "results", end.id).stdout
    assert f"Spent $0.0800. Held in reserve: ${end.reserved_usd:.4f}." in shown


async def test_a_reply_with_no_usage_leaves_the_cost_of_a_solve_unknown(tmp_path):
    silent = Answer(calls=[Call("act", {"moves": "rr"})], report_usage=False)
    with FakeProvider(in_order(silent)) as server:
        suite = write_suite(tmp_path, agents=["compatible:local"])
        done = arcade(
            tmp_path,
            "bench",
            suite,
            "--base-url",
            server.base_url("compatible"),
            "--json",
            ARCADE_COMPATIBLE_KEY=CANARY_KEY,
        )
    (figures,) = [line["overall"] for line in map(json.loads, done.stdout.splitlines()) if line["type"] == "entry"]
    assert (figures["solved"], figures["spent_usd"], figures["cost_per_solve_usd"]) == (1, 0, None)
    assert figures["reserved_usd"] > 0


async def test_a_short_cap_is_spent_on_finishing_runs(tmp_path):
    async with scripted_runtime(tmp_path, wins_in(9), resumable=True) as (runtime, server):
        model = entry(server, price=PRICE)
        short = await play_sweep(runtime, plan_of(model, repeats=12, concurrency=6, max_cost=0.5), server)
        (partial,) = (await sweep_results(runtime.store, short.id)).entries
        more = await play_sweep(runtime, plan_of(model, repeats=12, concurrency=6, max_cost=0.56), server)
    assert (short.state, short.solved, short.attempts, partial.overall.stopped) == ("out_of_budget", 5, 6, 1)
    assert (more.id, more.solved) == (short.id, 6)
    assert more.spent_usd <= 0.56


async def test_runs_that_prove_far_costlier_than_the_first_take_the_cap_one_after_another(tmp_path):
    async with scripted_runtime(tmp_path, wins_in(1), resumable=True) as (runtime, server):
        model = entry(server, price=PRICE, limits={"max_reply_tokens": 1_100})
        await play_sweep(runtime, plan_of(model, max_cost=0.5), server)
        server.script = wins_in(15)
        end = await play_sweep(runtime, plan_of(model, repeats=7, concurrency=6, max_cost=0.5), server)
    assert end.state == "out_of_budget"
    assert end.attempts <= 7, "No trial is begun twice. How many begin depends on when the first prove costly."
    assert end.solved >= 3, "Shared evenly, the cap would finish none but the first."


async def test_as_many_start_as_the_cap_can_finish_and_more_once_runs_prove_cheap(tmp_path):
    async with scripted_runtime(tmp_path, wins_in(1)) as (runtime, server):
        model, store = entry(server, price=PRICE), runtime.store
        await play_sweep(runtime, plan_of(model, max_cost=2), server)
        known = await store_sweep(store, plan_of(model, repeats=20, max_cost=2))
        unknown = await store_sweep(store, plan_of(model, repeats=20, max_cost=2), fresh=True)
        found = [[trial.number for trial in await runnable(store, sweep, 8)] for sweep in (unknown, unknown, known)]
    assert found == [[1, 2, 3], [1, 2, 3], list(range(2, 10))]


async def test_a_trial_that_was_begun_is_taken_before_an_earlier_one_that_was_not(tmp_path):
    async with scripted_runtime(tmp_path, in_order(HttpFault(402))) as (runtime, server):
        store, plan = runtime.store, plan_of(entry(server), repeats=2, concurrency=1)
        sweep = await store_sweep(store, plan)
        (first,) = await runnable(store, sweep, 1)
        await trials.settle(store, first, "It could not start.")
        await play_sweep(runtime, plan, server)
        await store_sweep(store, plan, retry_failed=True)
        assert rows(store.engine.url, "SELECT run IS NULL FROM trials ORDER BY number") == [(True,), (False,)]
        assert [trial.number for trial in await runnable(store, sweep, 1)] == [2]
