"""A service's background jobs: stopping unwatched runs, and deleting expired data."""

import logging
from contextlib import AbstractAsyncContextManager

from arcade.quotas import MEGABYTE, Quotas
from arcade.runs.background import run_periodically
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.storage.retention import delete_expired, delete_sweep, expired_sweeps, stored_bytes

EXPIRY_SECONDS = 60

log = logging.getLogger(__name__)


def maintenance_tasks(
    runtime: Runtime, settings: Settings, quotas: Quotas, *, public: bool
) -> AbstractAsyncContextManager[None]:
    async def check_viewers() -> None:
        await runtime.viewers.record()
        seconds = settings.unwatched_seconds
        for run in await runtime.viewers.unwatched(runtime.supervisor.model_runs, seconds) if public else ():
            why = f"Nobody had watched this run for {seconds:g} s, so it stopped spending. You can continue it."
            runtime.supervisor.halt(run, why)

    async def expire() -> None:
        days = settings.retention_days, settings.published_retention_days
        for sweep in await expired_sweeps(runtime.store, *days):
            await delete_sweep(runtime.store, sweep)
        while deleted := await delete_expired(runtime.store, *days):
            log.info("Expired runs and uploads deleted", extra={"count": deleted})
        quotas.stored_mb = await stored_bytes(runtime.store) / MEGABYTE

    return run_periodically((check_viewers, min(5, settings.unwatched_seconds / 4)), (expire, EXPIRY_SECONDS))
