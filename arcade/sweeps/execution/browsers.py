"""Each run in a live world has a browser of its own, so a sweep's trial waits until there is room for one."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from arcade.errors import Conflict
from arcade.quotas import Visitor

MAX_BROWSERS = 8
"""Of one sweep in one process, whatever its concurrency."""
POLL_SECONDS = 0.2


class BrowserSlots:
    def __init__(self, visitor: Visitor, has_ended: Callable[[], bool]) -> None:
        self._visitor, self._has_ended = visitor, has_ended
        self._own = asyncio.Semaphore(MAX_BROWSERS)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Visitor]:
        """Gives the visitor to charge the run to. Its browser is counted from now, so that no other run can take it."""
        async with self._own:
            while self._visitor.must_wait_for("browsers") and not self._has_ended():  # noqa: ASYNC110 Quotas do not notify.
                await asyncio.sleep(POLL_SECONDS)
            if self._has_ended():
                raise Conflict("The trial can no longer start.")
            with self._visitor.reserving("browsers") as visitor:
                yield visitor
