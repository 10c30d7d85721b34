"""One run's use of its sweep's cap and rate limit, which all processes share through the database."""

import asyncio
import random
import time
from collections.abc import Callable
from typing import NamedTuple

from arcade.agents.budget import SharedBudget
from arcade.agents.endings import BranchEnded, RunEnded
from arcade.journal.values import RoleName
from arcade.runs.models import ModelChoice
from arcade.storage.store import Store
from arcade.storage.sweeps.trials import Balance, reserve
from arcade.storage.sweeps.workers import pause_requests, try_request
from arcade.sweeps.execution.admission import AdmissionPolicy
from arcade.sweeps.suite.plan import Entry

RETRY_SECONDS = 0.2
OUT_OF_MONEY = "The cap of its sweep was reached. The run continues if that is raised."


class _RateLimit(NamedTuple):
    key: str
    interval: float
    """Seconds between calls."""


def _rate_limit(entry: Entry, model: ModelChoice, scope: str) -> _RateLimit:
    is_other = model.role == "explorer" and entry.config.explorer_agent
    per_minute = entry.explorer_requests_per_minute if is_other else entry.requests_per_minute
    return _RateLimit(f"{scope} {model.base_url} {model.model}", 60 / per_minute if per_minute else 0)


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
        self._rate_limits = {model.role: _rate_limit(entry, model, scope) for model in entry.config.models}

    async def wait_for_rate_limit(self, role: RoleName) -> None:
        while seconds := await try_request(self._store, *self._rate_limits[role]):  # noqa: ASYNC110
            # The jitter gives each waiting run its chance to be first.
            await asyncio.sleep(seconds + random.uniform(0, 0.02))

    async def back_off(self, role: RoleName, seconds: float) -> None:
        await pause_requests(self._store, self._rate_limits[role].key, time.time() + seconds)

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
