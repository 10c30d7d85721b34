"""When to try a provider again."""

import asyncio
import random
from collections import Counter

from arcade.agents.endings import BranchEnded, RunEnded
from arcade.journal.events import Notice
from arcade.journal.values import Cause, Fault
from arcade.providers.protocol import ProviderError
from arcade.text import format_duration

RETRY_SECONDS = 120.0
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 20.0
MOST_TRIES: dict[Fault, int] = {"silent": 2, "garbled": 4}
MODELS_OWN: dict[Fault, Cause] = {"context_full": "limit", "no_vision": "agent"}
"""A provider reports these, but the model would meet them anywhere, so they count against it."""


class Backoff:
    """Backs off from the failures of one request. Only pauses count, since a failed call may have run for minutes."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = RETRY_SECONDS if seconds is None else seconds
        self._paused = 0.0
        self.failures = Counter[Fault]()
        self.pause: float | None = None
        """Before the next try, if there is to be one."""
        self.error: ProviderError | None = None
        """The latest failure."""

    def record_failure(self, error: ProviderError, branch: str, call: int | None = None) -> Notice:
        """Decide what follows this failure, and say so. The notice releases the call if it cannot have been billed."""
        left = self._seconds - self._paused
        # The jitter keeps explorers that were turned away together from coming back together.
        backoff = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** self.failures.total()) * random.uniform(0.5, 1)
        pause = max(error.retry_after or 0, backoff)
        self.failures[error.fault] += 1
        self.error = error
        if error.retryable and pause <= left and self.failures[error.fault] != MOST_TRIES.get(error.fault):
            self.pause, text = pause, f"{error.message} Trying again in {pause:.1f} s."
        else:
            self.pause, text = None, self.ending().reason
        return Notice(
            branch=branch,
            kind="error" if self.pause is None else "retry",
            text=text,
            failed_call=call,
            fault=error.fault,
            releases=None if error.may_be_billed else call,
        )

    async def wait(self) -> None:
        """Pause as judged, or end the branch."""
        if self.pause is None:
            raise self.ending()
        self._paused += self.pause
        await asyncio.sleep(self.pause)

    def ending(self, why: str = "") -> BranchEnded:
        """The latest failure as the branch's end. `why` is any other reason that there is no further try."""
        assert self.error is not None
        error, tries = self.error, self.failures.total()
        parts = [error.message]
        if error.retryable and error.retry_after and error.retry_after >= 1:
            parts.append(f"It asked for a wait of {error.retry_after:.0f} s.")
        if tries > 1 and error.retryable:
            parts.append(f"It was tried {tries} times, with {format_duration(self._paused)} of pauses.")
        kind = RunEnded if error.fault == "too_long" else BranchEnded
        reason = " ".join(filter(None, [*parts, why, error.advice]))
        return kind("failed", MODELS_OWN.get(error.fault, "provider"), reason, error.fault, error.retry_after)
