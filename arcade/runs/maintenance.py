"""What a service does by itself, and a command does not."""

import logging
from contextlib import AbstractAsyncContextManager

from arcade.quotas import MEGABYTE, Quotas
from arcade.runs.background import repeating
from arcade.runs.runtime import House
from arcade.settings import Settings
from arcade.storage.retention import delete_expired, delete_sweep, expired_sweeps, stored_bytes

TIDY_SECONDS = 60

log = logging.getLogger(__name__)


def upkeep(house: House, settings: Settings, quotas: Quotas, *, public: bool) -> AbstractAsyncContextManager[None]:
    async def mind_audience() -> None:
        await house.audience.record()
        if public:
            await house.stop_unwatched(settings.unwatched_seconds)

    async def tidy() -> None:
        terms = settings.retention_days, settings.published_retention_days
        for sweep in await expired_sweeps(house.store, *terms):
            await delete_sweep(house.store, sweep)
        while deleted := await delete_expired(house.store, *terms):
            log.info("Expired runs and uploads deleted", extra={"count": deleted})
        quotas.stored_mb = await stored_bytes(house.store) / MEGABYTE

    return repeating((mind_audience, min(5, settings.unwatched_seconds / 4)), (tidy, TIDY_SECONDS))
