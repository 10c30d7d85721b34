"""Sweeps for tests: played in this process with no queue, or by the real commands."""

import asyncio
import json
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace

from sqlalchemy import create_engine, text

from arcade.process_pool import ProcessPool
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution import trials
from arcade.sweeps.execution.in_process import VisitorSweeps
from arcade.sweeps.execution.runner import TrialRunner
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.machine import played_here
from arcade.sweeps.suite.plan import Entry, Plan
from puzzles.registry import find_level
from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY
from tests.support.service import ARCADE, PATIENCE, environment

MODEL = "anthropic:claude-haiku-5-5"


def entry(server, requests_per_minute=None, **asked):
    config = RunConfig(**{"agent": MODEL, "mode": "solo", "base_url": server.base_url("anthropic")} | asked)
    return Entry.of(config, requests_per_minute)


def plan_of(*entries, levels=(CORRIDOR,), repeats=1, max_cost=5, concurrency=4):
    return Plan("trial", 1, 0, [find_level(name) for name in levels], entries, repeats, max_cost, concurrency)


def keyed(entries, server):
    return [(one, server.credentials("anthropic") if one.config.provider else None) for one in entries]


async def play_sweep(runtime, plan, server=None, *, retry_failed=False, fresh=False, shifts=1):
    plan = replace(plan, entries=await played_here(keyed(plan.entries, server), runtime.sandbox))
    sweep = await sweep_store.enter_own(runtime.store, plan, fresh=fresh, retry_failed=retry_failed, publish=False)
    return await work_through(runtime, sweep, server, shifts=shifts)


async def work_through(runtime, sweep, server=None, *, shifts=1):
    """Every trial at once, dealt out among so many shifts, which share only the database."""
    store = runtime.store
    local = await played_here(keyed((await sweep_store.entries(store, sweep)).values(), server), runtime.sandbox)
    entries, concurrency = await sweep_store.claim(store, sweep, local), await sweep_store.concurrency(store, sweep)
    playable = dict(zip(entries, keyed(entries.values(), server), strict=True))
    crew = [TrialRunner(runtime, sweep, playable, ProcessPool(1), OPERATOR) for _ in range(shifts)]
    while numbers := await trials.call_up(store, sweep, concurrency):
        await asyncio.gather(*(crew[number % shifts].play(number) for number in numbers))
    return await sweep_store.summary(store, sweep)


class Owner:
    """Starts, stops and resumes a visitor's sweep, which this process plays as the service does."""

    def __init__(self, runtime, server, visitors):
        self.store, self.sweep = runtime.store, None
        self._visitors, self._accesses = visitors, {MODEL: server.credentials("anthropic")}

    async def start(self, plan):
        self.sweep, _ = await self._visitors.start(plan, self._accesses, unattended=True)

    async def resume(self, max_cost=None):
        await self._visitors.resume(self.sweep, self._accesses, max_cost)

    async def stop(self):
        await sweep_store.stop(self.store, self.sweep, "Its owner stopped it.")
        return await self.end()

    async def end(self, unless=lambda: False):
        """Its summary, once it has ended and no run is in play."""
        async with asyncio.timeout(PATIENCE):
            while True:
                now = await sweep_store.summary(self.store, self.sweep)
                if unless() or not (now.state == "running" or now.workers):
                    return now
                await asyncio.sleep(0.02)

    async def entries(self):
        return (await sweep_results(self.store, self.sweep)).entries


@asynccontextmanager
async def owner_at(runtime, server):
    visitors = VisitorSweeps(runtime, None)
    async with visitors.running():
        yield Owner(runtime, server, visitors)


def write_suite(folder, **keys):
    lines = {"name": "trial", "levels": [CORRIDOR], "agents": [MODEL], "modes": ["solo"]} | keys
    (file := folder / "suite.toml").write_text(
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in lines.items())
    )
    return file


@contextmanager
def command(data, *arguments, **variables):
    """In the background, with the scripted provider's key."""
    env = environment(data, "off", **{"ANTHROPIC_API_KEY": CANARY_KEY} | variables)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ARCADE, *map(str, arguments)], env=env, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def rows(url, query):
    engine = create_engine(str(url).replace("postgresql:", "postgresql+psycopg:"))
    try:
        with engine.connect() as db:
            return db.execute(text(query)).all()
    finally:
        engine.dispose()


def until(condition, *processes):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
