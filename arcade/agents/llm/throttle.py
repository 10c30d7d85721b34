"""Spaces calls out, for a server that allows only so many tokens a minute."""

import asyncio
import time
from collections.abc import Callable


class Throttle:
    """A token bucket, as such servers keep. A call takes all that it may use, and gives back what it did not."""

    def __init__(self) -> None:
        self._used = 0.0
        self._at = time.monotonic()
        self._queue = asyncio.Lock()

    async def take(self, tokens: int, per_minute: int, on_wait: Callable[[float], None]) -> None:
        tokens, told = min(tokens, per_minute), False
        async with self._queue:
            while True:
                now = time.monotonic()
                self._used, self._at = max(0, self._used - (now - self._at) * per_minute / 60), now
                seconds = (self._used + tokens - per_minute) * 60 / per_minute
                if seconds <= 0:
                    break
                if not told:
                    on_wait(seconds)
                    told = True
                await asyncio.sleep(min(seconds, 1))  # A call in flight may give some back.
            self._used += tokens

    def give_back(self, tokens: int) -> None:
        self._used = max(0, self._used - tokens)
