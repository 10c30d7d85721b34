"""When to call a provider: backoff after a failure, and throttling to an allowance for a minute."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Callable

from arcade.agents.endings import BranchEnded, RunEnded
from arcade.journal.events import Notice
from arcade.journal.values import Cause, Fault
from arcade.providers.protocol import ProviderError
from arcade.text import format_duration

RETRY_SECONDS = 120.0
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 20.0
MAX_TRIES: dict[Fault, int] = {"silent": 2, "garbled": 4}
MODEL_FAULTS: dict[Fault, Cause] = {"context_full": "limit", "no_vision": "agent"}
"""A provider reports these, but the model would meet them anywhere, so they count against it."""


class Backoff:
    """Backs off from the failures of one request. Only pauses count, since a failed call may have run for minutes."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = RETRY_SECONDS if seconds is None else seconds
        self._paused = 0.0
        self.failures = Counter[Fault]()
        self.pause: float | None = None
        """Before the next try, if there is to be one."""
        self.last_error: ProviderError | None = None

    def record_failure(self, error: ProviderError, branch: str, call: int | None = None) -> Notice:
        """Decide whether to retry. The notice says which, and releases the call if it cannot have been billed."""
        left = self._seconds - self._paused
        # The jitter keeps explorers that were refused together from retrying together.
        backoff = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** self.failures.total()) * random.uniform(0.5, 1)
        pause = max(error.retry_after or 0, backoff)
        self.failures[error.fault] += 1
        self.last_error = error
        if error.retryable and pause <= left and self.failures[error.fault] != MAX_TRIES.get(error.fault):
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
        """Pause before the retry, or end the branch if there is to be none."""
        if self.pause is None:
            raise self.ending()
        self._paused += self.pause
        await asyncio.sleep(self.pause)

    def ending(self, other_reason: str = "") -> BranchEnded:
        """The latest failure as the branch's end. `other_reason` says what else rules out a retry."""
        assert self.last_error is not None
        error, tries = self.last_error, self.failures.total()
        parts = [error.message]
        if error.retryable and error.retry_after and error.retry_after >= 1:
            parts.append(f"It asked for a wait of {error.retry_after:.0f} s.")
        if tries > 1 and error.retryable:
            parts.append(f"It was tried {tries} times, with {format_duration(self._paused)} of pauses.")
        kind = RunEnded if error.fault == "too_long" else BranchEnded
        reason = " ".join(filter(None, [*parts, other_reason, error.advice]))
        return kind("failed", MODEL_FAULTS.get(error.fault, "provider"), reason, error.fault, error.retry_after)


class Throttle:
    """A token bucket, like the server's own. A call takes all that it may use, and gives back what it did not."""

    def __init__(self) -> None:
        self._used = 0.0
        self._updated_at = time.monotonic()
        self._queue = asyncio.Lock()

    async def take(self, tokens: int, per_minute: int, on_wait: Callable[[float], None]) -> int:
        """Return how many were taken, which is at most the whole allowance."""
        tokens, announced = min(tokens, per_minute), False
        async with self._queue:
            while True:
                now = time.monotonic()
                self._used, self._updated_at = max(0, self._used - (now - self._updated_at) * per_minute / 60), now
                seconds = (self._used + tokens - per_minute) * 60 / per_minute
                if seconds <= 0:
                    self._used += tokens
                    return tokens
                if not announced:
                    on_wait(seconds)
                    announced = True
                await asyncio.sleep(min(seconds, 1))  # A call in flight may give some back.

    def give_back(self, tokens: int) -> None:
        self._used = max(0, self._used - tokens)
