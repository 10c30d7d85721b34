"""One run's use of its sweep's cap and rate limit, which all processes share through the database."""

import asyncio
import random
import time
from collections.abc import Callable

from arcade.agents.budget import SharedBudget
from arcade.agents.endings import BranchEnded, RunEnded
from arcade.storage.store import Store
from arcade.storage.sweeps.trials import Balance, reserve
from arcade.storage.sweeps.workers import pause_requests, try_request
from arcade.sweeps.execution.admission import AdmissionPolicy
from arcade.sweeps.suite.plan import Entry

RETRY_SECONDS = 0.2
OUT_OF_MONEY = "The cap of its sweep was reached. The run continues if that is raised."


class SweepBudget(SharedBudget):
    def __init__(
        self, store: Store, sweep: str, run: str, entry: Entry, scope: str, policy: Callable[[], AdmissionPolicy]
    ) -> None:
        """Runs of one model share a rate limit if they have the same `scope`. `policy` gives the latest one."""
        self.exhausted = False
        self._store = store
        self._sweep = sweep
        self._run = run
        self._policy = policy
        self._rate_limit_key = f"{scope} {entry.config.base_url} {entry.config.model}"
        self._interval = 60 / entry.requests_per_minute if entry.requests_per_minute else 0

    async def wait_for_rate_limit(self) -> None:
        while seconds := await try_request(self._store, self._rate_limit_key, self._interval):  # noqa: ASYNC110
            # The jitter gives each waiting run its chance to be first.
            await asyncio.sleep(seconds + random.uniform(0, 0.02))

    async def back_off(self, seconds: float) -> None:
        await pause_requests(self._store, self._rate_limit_key, time.time() + seconds)

    async def grant(self, held: float, least: float, most: float, *, calling: bool) -> float | None:
        def decide(balance: Balance) -> float | None:
            return self._policy().grant(balance, self._run, held, least, most, calling=calling)

        if not most:
            return 0
        granted = await reserve(self._store, self._sweep, self._run, held, decide, calling=calling)
        if granted == 0:
            raise self.exhaust()
        if granted is None:
            await asyncio.sleep(RETRY_SECONDS)
        return granted

    def exhaust(self) -> BranchEnded:
        self.exhausted = True
        return RunEnded("stopped", "service", OUT_OF_MONEY)
