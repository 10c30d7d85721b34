"""Scheduling: leases, stale jobs, and sweeps that a library call plays."""

import asyncio
import logging
import os
import shutil
import signal
import sqlite3
import threading
from contextlib import closing

from pydantic import SecretStr

from arcade.runs.config import RunConfig
from arcade.storage.sweeps import lifecycle, trials, workers
from arcade.sweeps.execution.handle import SweepOptions, start_sweep
from arcade.sweeps.execution.worker import Worker
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.plan import Entry
from tests.arcade.sweeps.test_first_release import STORED, SWEEP
from tests.support.games import open_test_runtime, scripted_runtime
from tests.support.provider import CANARY_KEY, Answer, call, in_order
from tests.support.sandboxes import eventually
from tests.support.sweeps import entry, plan_of, prepared_runner, runnable, store_sweep

PLANNER = Entry.of(RunConfig(mode="solo"))
SOLVE = call("act", moves="rr")


async def start_here(runtime, plan, server):
    keyring = Keyring({"anthropic": SecretStr(CANARY_KEY)}, {"anthropic": [server.base_url("anthropic")]})
    return await start_sweep(runtime.store, plan, SweepOptions(), Worker(runtime, keyring, print, use_queue=False))


def process_state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    return handlers, dict(os.environ), logging.root.level, list(logging.root.handlers)


async def test_a_renewal_that_lands_after_the_release_does_not_bring_a_worker_back(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        store = runtime.store
        sweep = await store_sweep(store, plan_of(PLANNER))
        await workers.acquire_lease(store, sweep, "w1")
        assert await workers.live_workers(store, sweep) == {"w1"}
        await workers.release_lease(store, sweep, "w1")
        await workers.renew_lease(store, sweep, "w1")
        assert (await lifecycle.summary(store, sweep)).workers == 0


async def test_a_stale_job_starts_nothing_that_the_cap_or_a_stop_rules_out(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE)) as (runtime, server):
        store, model = runtime.store, entry(server, price={"input": 0, "output": 10})
        sweep = await store_sweep(store, plan_of(model, repeats=3, max_cost=0.7))
        runner = await prepared_runner(runtime, sweep, server)
        await runner.play(2)
        await lifecycle.stop(store, sweep, "Enough.")
        await runner.play(1)
        end = await lifecycle.summary(store, sweep)
    assert (end.attempts, end.failed, server.requests) == (0, 0, [])


async def test_a_stop_just_before_an_attempt_is_saved_prevents_it(tmp_path, monkeypatch):
    async def stop_and_seed(store, trial, seed_for=trials.seed_for):
        await lifecycle.stop(store, trial.sweep, "Enough.")
        return await seed_for(store, trial)

    monkeypatch.setattr(trials, "seed_for", stop_and_seed)
    async with open_test_runtime(tmp_path) as runtime:
        sweep = await store_sweep(runtime.store, plan_of(PLANNER))
        await (await prepared_runner(runtime, sweep)).play(1)
        end = await lifecycle.summary(runtime.store, sweep)
    assert (end.state, end.attempts, end.failed) == ("stopped", 0, 0)


async def test_a_trial_in_play_is_not_offered_to_other_workers(tmp_path):
    release = threading.Event()
    async with scripted_runtime(tmp_path, in_order(Answer(calls=SOLVE.calls, until=release))) as (runtime, server):
        sweep = await store_sweep(runtime.store, plan_of(entry(server), repeats=2))
        playing = asyncio.create_task((await prepared_runner(runtime, sweep, server)).play(1))
        await eventually(lambda: server.requests)
        offered = await runnable(runtime.store, sweep, 5)
        release.set()
        await playing
    assert [trial.number for trial in offered] == [2]


async def test_sweeps_run_side_by_side_and_in_turn_in_one_process_and_leave_it_as_it_was(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE)) as (runtime, server):
        before, plans = process_state(), [plan_of(entry(server)), plan_of(PLANNER)]
        ends = await asyncio.gather(*[(await start_here(runtime, plan, server)).wait() for plan in plans])
        grown = await start_here(runtime, plan_of(entry(server), repeats=2), server)
        ends.append(await grown.wait())
        assert process_state() == before
    assert [(end.state, end.solved) for end in ends] == [("finished", 1), ("finished", 1), ("finished", 2)]
    assert (grown.id, grown.preview.continues) == (ends[0].id, ends[0].id)
    assert list(tmp_path.glob("*queue*")) == []


async def test_cancelling_the_wait_ends_the_runs_and_the_same_plan_continues(tmp_path):
    script = in_order(Answer(until=threading.Event()), SOLVE)
    async with scripted_runtime(tmp_path, script, resumable=True) as (runtime, server):
        plan = plan_of(entry(server))
        first = await start_here(runtime, plan, server)
        waiting = asyncio.create_task(first.wait())
        await eventually(lambda: server.requests)
        waiting.cancel()
        await asyncio.wait([waiting])
        assert (runtime.supervisor.drivers, (await first.summary()).workers) == ({}, 0)
        end = await (await start_here(runtime, plan, server)).wait()
    assert (end.id, end.solved, end.attempts) == (first.id, 1, 2)


async def test_a_trial_that_an_earlier_release_left_queued_is_waiting(tmp_path):
    shutil.copy(STORED, tmp_path)
    with closing(sqlite3.connect(tmp_path / "arcade.db")) as db, db:
        db.execute("UPDATE sweeps SET state = 'running'")
        db.execute("UPDATE trials SET state = 'queued', score = NULL WHERE number = 1")
    async with open_test_runtime(tmp_path) as runtime:
        assert [(trial.number, trial.state) for trial in await runnable(runtime.store, SWEEP, 5)] == [(1, "waiting")]
        assert (await sweep_results(runtime.store, SWEEP)).entries[0].overall.partial
