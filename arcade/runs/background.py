"""Work that a process repeats for as long as it lives."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from arcade.errors import StorageError

Job = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


@asynccontextmanager
async def run_periodically(*jobs: tuple[Job, float]) -> AsyncIterator[None]:
    """Repeat each job while the context is open, with a pause of its seconds after each time."""
    tasks = [asyncio.create_task(_repeat(*job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(job: Job, seconds: float) -> None:
    while True:
        try:
            await job()
        except StorageError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("A background job failed, and will be tried again")
        await asyncio.sleep(seconds)
