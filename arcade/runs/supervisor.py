"""Drives this process's runs: it renews their leases, and passes on stops and hints from any process."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from arcade import pools
from arcade.agents.endings import BranchEnded
from arcade.errors import BadInput
from arcade.journal.values import Cause, Outcome
from arcade.quotas import OPERATOR, Visitor
from arcade.runs.background import run_periodically
from arcade.runs.driver import RunDriver
from arcade.runs.helpers import Helpers
from arcade.runs.run import Run
from arcade.storage.hints import send_hint, sent_hints
from arcade.storage.notify import STOPS
from arcade.storage.runs import LEASE_SECONDS, STOPPED, request_stop
from arcade.storage.store import Store
from arcade.time_slices import time_sliced

log = logging.getLogger(__name__)

MAX_EVENTS_SUMMED_HERE = 5_000
"""Stopping an external run reads all its events. A longer one is stopped by a worker process."""


class RunSupervisor:
    def __init__(self, store: Store, helpers: Helpers, silence_seconds: float) -> None:
        self.drivers: dict[str, RunDriver] = {}
        """Of the runs in play, by id."""
        self.outcomes = Counter[Outcome | None]()
        """Of the runs that have ended."""
        self._store = store
        self._helpers = helpers
        self._silence_seconds = silence_seconds
        self._tasks: set[asyncio.Task[None]] = set()
        self._notified = asyncio.Event()
        store.notifier.subscribe(STOPS, self._notify)

    @property
    def model_runs(self) -> list[str]:
        """The runs in play that call a model."""
        return [name for name, driver in self.drivers.items() if driver.run.entrant.credentials]

    def drive(self, run: Run) -> None:
        """Play the run in the background."""
        run.visitor.spend("runs", 1)
        run.visitor.spend("memory_mb", run.memory_mb)
        driver = self.drivers[run.id] = RunDriver(run, self._helpers.for_visitor(run.visitor), self._silence_seconds)
        task = asyncio.create_task(self._drive(driver))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def stop(self, run: str, visitor: Visitor = OPERATOR) -> None:
        """Stop a run, whichever process drives it. A run that has ended stays as it is."""
        if run in self.drivers:
            self.halt(run)
        elif (await self._store.last_seqs([run])).get(run, 0) > MAX_EVENTS_SUMMED_HERE:
            async with pools.FORKS.queue.turn(visitor):  # No quota may refuse a stop.
                await pools.FORKS.workers.run(self._store.blocking_job(Store.query, request_stop, run))
        else:
            async with time_sliced(visitor):  # Ending an external run reads its journal, on one of the store's threads.
                await self._store.request_stop(run)

    async def hint(self, run: str, text: str) -> int:
        """Send a run's lead a hint, whichever process drives it, and return the hint's number."""
        if run in self.drivers and self.drivers[run].run.entrant.holds_key(text):
            raise BadInput("That hint holds the run's key, and a hint is public. Nothing was sent.")
        hints = await send_hint(self._store, run, text)
        if driver := self.drivers.get(run):
            driver.take_hints(hints)
        return len(hints)

    def halt(self, run: str, reason: str = STOPPED, outcome: Outcome = "stopped", cause: Cause = "person") -> None:
        """End a run if this process is driving it."""
        if driver := self.drivers.get(run):
            driver.halt(BranchEnded(outcome, cause, reason))

    async def shutdown(self) -> None:
        """End every run in play, and wait until each has saved its last event."""
        for run in self.drivers:
            self.halt(run, "The arcade was shut down while this run was in play.", "interrupted", "service")
        await asyncio.gather(*self._tasks)

    @asynccontextmanager
    async def running(self, poll_seconds: float) -> AsyncIterator[None]:
        async with run_periodically(
            (self._apply_requests_when_notified, 0),
            (self._apply_requests, poll_seconds),
            (self._renew_leases, LEASE_SECONDS / 5),
        ):
            try:
                yield
            finally:
                await self.shutdown()

    async def _drive(self, driver: RunDriver) -> None:
        run, totals = driver.run, driver.run.journal.totals
        try:
            await driver.drive()
        finally:
            del self.drivers[run.id]
            run.visitor.spend("runs", -1)
            run.visitor.spend("memory_mb", -run.memory_mb)
            run.journal.wake_viewers()
            self.outcomes[totals.outcome] += 1
            log.info("Run ended", extra={"outcome": totals.outcome, "moves": totals.moves, "cost_usd": totals.cost_usd})

    def _notify(self, run: str | None) -> None:
        if run is None or run in self.drivers:
            self._notified.set()

    async def _apply_requests_when_notified(self) -> None:
        await self._notified.wait()
        self._notified.clear()
        await self._apply_requests()

    async def _apply_requests(self) -> None:
        """Stops are read first and applied last, so that a hint that came before one is journalled."""
        stopped = await self._store.stops_requested(list(self.drivers)) if self.drivers else []
        if model_runs := self.model_runs:
            for run, hints in (await sent_hints(self._store, model_runs)).items():
                if driver := self.drivers.get(run):
                    driver.take_hints(hints)
        for run in stopped:
            self.halt(run)

    async def _renew_leases(self) -> None:
        if self.drivers:
            await self._store.renew_leases(list(self.drivers))
        await self._store.end_expired(list(self.drivers))
