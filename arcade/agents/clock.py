"""The time that a run, or a part of it, has left."""

import asyncio
import math
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from arcade.journal.delays import Delays

SHORTEST_WAIT = 0.02
"""Seconds. The time left stands still during a delay, so a wait for exactly that long could spin."""


@dataclass(frozen=True)
class Clock:
    seconds: float = math.inf
    """From `began`, not counting the time that `delays` records as lost."""
    delays: Delays = field(default_factory=Delays)
    began: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> float:
        return self.began + self.seconds + self.delays.seconds - time.monotonic()

    def reserving(self, share: float) -> "Clock":
        """A clock that runs out early, leaving this share of the time that is left now."""
        return replace(self, seconds=self.seconds - self.left * share) if self.seconds < math.inf else self

    async def wait(self, futures: Collection["asyncio.Future[Any]"]) -> None:
        """Until one of them is done, or the time has run out."""
        while (left := self.left) > 0 or self.delays.pending_calls:
            timeout = min(max(left, SHORTEST_WAIT), 86_400)
            if (await asyncio.wait(futures, timeout=timeout, return_when=asyncio.FIRST_COMPLETED))[0]:
                return
