"""Visitors' sweeps. Each is played by the process that was given its keys, and never enters the workers' queue."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from arcade.errors import BadInput, Conflict, StorageError
from arcade.levels.sizes import level_bytes
from arcade.live.family import live_family
from arcade.quotas import MEGABYTE, Visitor
from arcade.runs.background import run_periodically
from arcade.runs.entrant import CredentialSource
from arcade.runs.runtime import Runtime
from arcade.storage.owners import new_token
from arcade.storage.sweeps import lifecycle, plans
from arcade.storage.sweeps.schema import SweepSummary
from arcade.sweeps.execution.entries import bind_entries, load_entries
from arcade.sweeps.execution.runner import TrialRunner, wait_or_cancel
from arcade.sweeps.suite.levels import install_problem
from arcade.sweeps.suite.model_checks import check_models
from arcade.sweeps.suite.plan import Plan
from arcade.sweeps.suite.schema import Suite
from puzzles.core.world import Level

MAX_VISITOR_RUNS = 60
MAX_VISITOR_CONCURRENCY = 4
MAX_VISITOR_LEVEL_BYTES = 4 * MEGABYTE
"""Of a sweep's boards, which are stored in one transaction. Sixteen of the largest fresh mazes fit."""
EXIT_SECONDS = 1
SANDBOX_SECONDS = 2
"""A sweep is started without waiting longer for a sandbox that is being built. Its runs then wait."""

log = logging.getLogger(__name__)


class VisitorSweeps:
    def __init__(self, runtime: Runtime, unwatched_seconds: float | None) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._unwatched_seconds = unwatched_seconds
        self._runners: dict[asyncio.Task[None], TrialRunner] = {}

    async def start(
        self, visitor: Visitor, plan: Plan, credentials_of: CredentialSource, *, unattended: bool
    ) -> tuple[str, str]:
        """The new sweep's id and owner token. The caller has passed its suite to `check_suite`."""
        families = {level.family for level in plan.levels}
        if problem := await asyncio.to_thread(install_problem, families, self._runtime.settings):
            raise BadInput(problem)
        if any(map(live_family, families)) and not visitor.must_wait_for("browsers"):
            visitor.check("browsers", 1)  # The service may allow none.
        await check_models(plan.entries, credentials_of)
        plan, token = plan.with_each_entry(lambda entry: entry.priced_for(credentials_of)), new_token()
        rows = await asyncio.to_thread(plan.rows)
        visitor.take("storage_mb", rows.size / MEGABYTE)
        sweep = await plans.start_for_visitor(self._store, rows, token, unattended=unattended, visitor=visitor.key)
        with suppress(TimeoutError):
            # Binding can change an entry's id, so it is best done before the sweep is first shown.
            await asyncio.wait_for(bind_entries(self._runtime, sweep, credentials_of), SANDBOX_SECONDS)
        self._start_runner(visitor, sweep, credentials_of)
        return sweep, token

    async def resume(
        self, visitor: Visitor, sweep: str, credentials_of: CredentialSource, max_cost: float | None = None
    ) -> None:
        """Play what is left, and try again what failed. The caller has checked the owner."""
        summary = await lifecycle.summary(self._store, sweep)
        _check_quotas(visitor, summary.runs - summary.done, await lifecycle.concurrency(self._store, sweep))
        await check_models((await load_entries(self._store, sweep)).values(), credentials_of)
        await bind_entries(self._runtime, sweep, credentials_of)
        await lifecycle.resume(self._store, sweep, max_cost)
        self._start_runner(visitor, sweep, credentials_of)

    async def mark_viewed(self, sweep: SweepSummary) -> None:
        """Not if it has no worker, since that would delay its being found abandoned."""
        if sweep.by_visitor and sweep.state == "running" and sweep.workers:
            await lifecycle.mark_watched(self._store, sweep.id)

    def leave(self) -> None:
        """Call it before the supervisor's shutdown, so that no new attempt follows each run that it ends."""
        for runner in self._runners.values():
            runner.leave("The arcade was shut down while this run was in play.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        stop_abandoned = partial(lifecycle.stop_abandoned, self._store, self._unwatched_seconds)
        async with run_periodically((stop_abandoned, min(2, (self._unwatched_seconds or 8) / 4))):
            try:
                yield
            finally:
                self.leave()
                await wait_or_cancel(self._runners, EXIT_SECONDS)

    def _start_runner(self, visitor: Visitor, sweep: str, credentials_of: CredentialSource) -> None:
        runner = TrialRunner(self._runtime, sweep, credentials_of, visitor, MAX_VISITOR_CONCURRENCY)
        task = asyncio.create_task(self._run(runner))
        self._runners[task] = runner
        task.add_done_callback(self._runners.pop)

    async def _run(self, runner: TrialRunner) -> None:
        try:
            await runner.run()
        except Conflict as error:
            with suppress(StorageError):  # It is then found abandoned.
                await lifecycle.stop(self._store, runner.sweep, str(error))
        except Exception:
            log.exception("A visitor's sweep lost its worker")


async def check_suite(visitor: Visitor, suite: Suite) -> None:
    """Refuse a suite that is too large, before any level is generated."""
    runs = await check_size(suite)
    visitor.check("moves", max(one.options["limits"].get("max_moves", suite.limits.max_moves) for one in suite.setups))
    _check_quotas(visitor, runs, suite.concurrency)


async def find_levels(runtime: Runtime, visitor: Visitor, suite: Suite) -> list[Level]:
    """None is generated once they have passed their limit."""
    levels, size = [], 0
    for name in suite.level_names():
        levels.append(level := await runtime.levels.find(visitor, name))
        if (size := size + level_bytes(replace(level, sealed=()))) > MAX_VISITOR_LEVEL_BYTES:
            raise BadInput(
                f"The boards of a sweep started here may have {MAX_VISITOR_LEVEL_BYTES // MEGABYTE} MB in all. "
                "Choose fewer or smaller levels, or use arcade bench."
            )
    return levels


async def check_size(suite: Suite) -> int:
    """Its runs, unless they are too many."""
    runs = await asyncio.to_thread(lambda: suite.max_runs)
    if runs > MAX_VISITOR_RUNS:
        raise BadInput(
            f"That is {runs:,} runs, and a sweep started here may have {MAX_VISITOR_RUNS}. "
            "Choose fewer levels, agents, variants, modes or repeats, or use arcade bench."
        )
    return runs


def _check_quotas(visitor: Visitor, runs: int, concurrency: int) -> None:
    """Each run is counted as it starts. This spares the visitor a sweep that would only fail."""
    visitor.check("starts", runs)
    visitor.check("runs", min(runs, concurrency, MAX_VISITOR_CONCURRENCY))
    visitor.check("storage_mb")
    visitor.check("search_seconds")
