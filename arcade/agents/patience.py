"""When to try a provider again."""

import asyncio
import random
import time

from arcade.agents.endings import Ending
from arcade.journal.events import Notice
from arcade.providers.contract import ProviderError

RETRY_SECONDS = 120.0
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 20.0


class Patience:
    """Backs off from the failures of one request, until a deadline that starts with the first."""

    def __init__(self, seconds: float = RETRY_SECONDS) -> None:
        self._seconds = seconds
        self._deadline: float | None = None
        self._failures = 0
        self.pause: float | None = None
        """Before the next try, if there is to be one."""
        self.last_words = ""
        """The latest failure, or nothing while there has been none."""

    def judge(self, error: ProviderError, branch: str, call: int | None = None) -> Notice:
        """Decide what follows this failure, and say so. The notice releases the call if it cannot have been billed."""
        self._deadline = self._deadline or time.monotonic() + self._seconds
        left = self._deadline - time.monotonic()
        # The jitter keeps explorers that were turned away together from coming back together.
        pause = max(
            error.retry_after or 0, min(LONGEST_PAUSE, FIRST_PAUSE * 2**self._failures) * random.uniform(0.5, 1)
        )
        self._failures += 1
        self.last_words = str(error)
        releases = None if error.may_be_billed else call
        if error.passing and pause <= left:
            self.pause = pause
            text = f"{error} Trying again in {pause:.1f} s, and for {left:.0f} s at most."
            return Notice(branch=branch, kind="retry", text=text, releases=releases)
        self.pause = None
        if error.passing:
            self.last_words += f" It did not recover within the {self._seconds:.0f} s allowed for retries."
        return Notice(branch=branch, kind="error", text=self.last_words, releases=releases)

    async def wait(self) -> None:
        """Pause as judged, or end the branch."""
        if self.pause is None:
            raise Ending("failed", self.last_words)
        await asyncio.sleep(self.pause)
