"""Work that a process repeats for as long as it lives."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from arcade.errors import StorageError

PeriodicTask = Callable[[], Awaitable[None]]

log = logging.getLogger(__name__)


@asynccontextmanager
async def run_periodically(*chores: tuple[PeriodicTask, float]) -> AsyncIterator[None]:
    """Each with the seconds that it rests between rounds."""
    tasks = [asyncio.create_task(_repeat(*chore)) for chore in chores]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(chore: PeriodicTask, seconds: float) -> None:
    while True:
        try:
            await chore()
        except StorageError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("A chore failed, and will be tried again")
        await asyncio.sleep(seconds)
