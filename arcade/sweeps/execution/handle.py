"""Starts or continues the operator's sweep of a plan, and waits for its end."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from arcade.errors import StorageError
from arcade.storage.store import Store
from arcade.storage.sweeps import lifecycle, plans
from arcade.storage.sweeps.schema import SweepSummary
from arcade.sweeps.execution.entries import decide_start
from arcade.sweeps.execution.forecast import Preview, preview_start
from arcade.sweeps.execution.worker import Worker
from arcade.sweeps.suite.plan import Plan

PROGRESS_SECONDS = 0.5


@dataclass(frozen=True)
class SweepOptions:
    fresh: bool = False
    """Start a new sweep, even if the plan could continue an earlier one."""
    retry_failed: bool = False
    publish: bool = False


@dataclass
class SweepHandle:
    id: str
    plan: Plan
    """With its entries as the worker plays them."""
    preview: Preview
    _store: Store
    _worker: Worker | None
    _detached: bool = False

    async def summary(self) -> SweepSummary:
        return await lifecycle.summary(self._store, self.id)

    async def wait(self, on_progress: Callable[[SweepSummary], None] = lambda _: None) -> SweepSummary:
        """Play trials, if it has a worker, until the sweep ends or is detached. Cancelling this ends its runs."""
        watching = asyncio.create_task(self._watch(on_progress))
        try:
            if self._worker and (await self.summary()).state == "running":
                await self._worker.work_on(self.id)
            else:
                await watching
        finally:
            watching.cancel()
            await asyncio.wait([watching])
        return await self.summary()

    async def stop(self, reason: str) -> None:
        """On every machine."""
        await lifecycle.stop(self._store, self.id, reason)

    async def detach(self, reason: str) -> None:
        """Leave the sweep to its other workers. If this process was the only one, stop it for this reason."""
        if self._worker and (await self.summary()).workers <= 1:
            await self.stop(reason)
        elif self._worker:
            self._worker.leave()
        self._detached = True

    async def _watch(self, on_progress: Callable[[SweepSummary], None]) -> None:
        summary = await self.summary()
        while summary.state == "running" and not self._detached:
            on_progress(summary)
            await asyncio.sleep(PROGRESS_SECONDS)
            with suppress(StorageError):
                summary = await self.summary()


async def start_sweep(store: Store, plan: Plan, options: SweepOptions, worker: Worker | None) -> SweepHandle:
    """With no worker, other processes play it. A worker's keys are checked before anything is stored."""
    if worker:
        plan = replace(plan, entries=await worker.prepare(plan.entries))
    preview = await preview_start(store, plan, fresh=options.fresh, retry_failed=options.retry_failed)
    return SweepHandle(await save_plan(store, plan, options), plan, preview, store, worker)


async def save_plan(store: Store, plan: Plan, options: SweepOptions) -> str:
    """The id of its sweep, which is running unless nothing is left to play."""
    return await plans.start_for_operator(
        store,
        plan.name,
        lambda earlier: decide_start(plan, () if options.fresh else earlier),
        retry_failed=options.retry_failed,
        publish=options.publish,
    )
