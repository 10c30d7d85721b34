"""Sweeps for tests: played in this process with no queue, or by the real commands."""

import asyncio
import json
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace

from sqlalchemy import create_engine, text

from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.storage.sweeps import lifecycle, trials
from arcade.sweeps.execution.admission import AdmissionPolicy
from arcade.sweeps.execution.entries import on_this_machine
from arcade.sweeps.execution.handle import SweepOptions, save_plan
from arcade.sweeps.execution.runner import TrialRunner
from arcade.sweeps.execution.visitors import VisitorSweeps
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.plan import Entry, Plan
from puzzles.registry import find_level
from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY
from tests.support.service import ARCADE, TIMEOUT_SECONDS, environment

MODEL = "anthropic:claude-haiku-5-5"
OPENAI_MODEL = "openai:gpt-6-luna"
"""For tests that start processes and need no particular provider. Anthropic's SDK takes a second longer to load."""


def entry(server, requests_per_minute=None, **asked):
    config = RunConfig(**{"agent": MODEL, "mode": "solo", "base_url": server.base_url("anthropic")} | asked)
    return Entry.of(config, requests_per_minute)


def plan_of(*entries, levels=(CORRIDOR,), repeats=1, max_cost=5, concurrency=4):
    return Plan("trial", 1, 0, [find_level(name) for name in levels], entries, repeats, max_cost, concurrency)


def credentials_at(server):
    return lambda model: server.credentials(model.provider)


async def store_sweep(store, plan, **options):
    return await save_plan(store, plan, SweepOptions(**options))


async def play_sweep(runtime, plan, server=None, *, runners=1, **options):
    """The runners share only the database."""
    plan = replace(plan, entries=await on_this_machine(plan.entries, credentials_at(server), runtime.sandbox))
    sweep = await store_sweep(runtime.store, plan, **options)
    async with asyncio.timeout(TIMEOUT_SECONDS):
        await asyncio.gather(*(runner_of(runtime, sweep, server).run() for _ in range(runners)))
    return await lifecycle.summary(runtime.store, sweep)


def runner_of(runtime, sweep, server=None):
    return TrialRunner(runtime, sweep, credentials_at(server))


async def prepared_runner(runtime, sweep, server=None):
    """One that plays only the trials that the test gives it."""
    runner = runner_of(runtime, sweep, server)
    await runner.prepare()
    return runner


async def runnable(store, sweep, limit):
    return await trials.runnable(store, sweep, limit, (await AdmissionPolicy.load(store, sweep)).count_affordable)


class Owner:
    """Starts, stops and resumes a visitor's sweep, which this process plays as the service does."""

    def __init__(self, runtime, server, visitors):
        self.store, self.sweep = runtime.store, None
        self._visitors, self._credentials_of = visitors, credentials_at(server)

    async def start(self, plan):
        self.sweep, _ = await self._visitors.start(OPERATOR, plan, self._credentials_of, unattended=True)

    async def resume(self, max_cost=None):
        await self._visitors.resume(OPERATOR, self.sweep, self._credentials_of, max_cost)

    async def stop(self):
        await lifecycle.stop(self.store, self.sweep, "Its owner stopped it.")
        return await self.end()

    async def end(self, unless=lambda: False):
        """Its summary, once it has ended and no run is in play."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while True:
                now = await lifecycle.summary(self.store, self.sweep)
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
    env = environment(data, "off", **dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY"), CANARY_KEY) | variables)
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
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        for process in processes:
            assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
