"""What a service does by itself, and a command does not."""

import logging
from contextlib import AbstractAsyncContextManager

from arcade.quotas import MEGABYTE, Quotas
from arcade.runs.background import run_periodically
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.storage.retention import delete_expired, delete_sweep, expired_sweeps, stored_bytes

TIDY_SECONDS = 60

log = logging.getLogger(__name__)


def upkeep(runtime: Runtime, settings: Settings, quotas: Quotas, *, public: bool) -> AbstractAsyncContextManager[None]:
    async def mind_audience() -> None:
        await runtime.viewers.record()
        if public:
            await runtime.stop_unwatched(settings.unwatched_seconds)

    async def tidy() -> None:
        terms = settings.retention_days, settings.published_retention_days
        for sweep in await expired_sweeps(runtime.store, *terms):
            await delete_sweep(runtime.store, sweep)
        while deleted := await delete_expired(runtime.store, *terms):
            log.info("Expired runs and uploads deleted", extra={"count": deleted})
        quotas.stored_mb = await stored_bytes(runtime.store) / MEGABYTE

    return run_periodically((mind_audience, min(5, settings.unwatched_seconds / 4)), (tidy, TIDY_SECONDS))
