"""One process's work on one sweep: it plays the trials that it is handed, and keeps its lease."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial

from sqlalchemy import Connection, delete, select, update

from arcade.errors import BadInput, Conflict, NotFound, OverLimit, StorageError
from arcade.journal.values import Cause, Outcome
from arcade.process_pool import ProcessPool
from arcade.providers.credentials import Credentials
from arcade.quotas import OPERATOR, Visitor
from arcade.runs.background import run_periodically
from arcade.runs.create import create_run
from arcade.runs.resume import ResumedAttempt
from arcade.runs.run import Attempt, SeededLevel, new_run_id
from arcade.runs.runtime import POLL_SECONDS, Runtime
from arcade.storage.database import insert_new
from arcade.storage.runs import LEASE_SECONDS
from arcade.storage.tables import sweeps, workers
from arcade.storage.transaction import transaction
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution import trials
from arcade.sweeps.execution.budget import SweepBudget
from arcade.sweeps.execution.scoring import score_run
from arcade.sweeps.execution.seeds import seed_for
from arcade.sweeps.execution.trials import Trial
from arcade.sweeps.suite.plan import Entry
from arcade.traces.trace import load_trace
from puzzles.core.world import BadLevel

GIVEN_UP = 0
"""The end of a lease that cannot be renewed."""

log = logging.getLogger(__name__)


class TrialRunner:
    def __init__(
        self,
        runtime: Runtime,
        sweep: str,
        entries: Mapping[str, tuple[Entry, Credentials | None]],
        judges: ProcessPool,
        visitor: Visitor,
    ) -> None:
        """The operator's sweeps share their rate limits. A visitor's has its own key, and its own limits."""
        self.id = f"w{secrets.token_hex(8)}"
        self.sweep = sweep
        self.store = runtime.store
        self.over = asyncio.Event()
        """Set once the sweep has ended, or this process is leaving it."""
        self._runtime = runtime
        self._entries = entries
        self._judges = judges
        self._visitor = visitor
        self._purses: dict[str, SweepBudget] = {}
        """Of the runs that it has started and not yet settled."""
        self._ending: tuple[str, Outcome, Cause] | None = None

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        renew = partial(_renew, self.store, self.sweep, self.id)
        await renew()
        try:
            async with run_periodically((renew, LEASE_SECONDS / 5), (self._heed_the_sweep, POLL_SECONDS)):
                yield
        finally:
            with suppress(StorageError):
                await _give_up(self.store, self.sweep, self.id)

    def leave(
        self, reason: str = "Its worker was shut down.", outcome: Outcome = "interrupted", cause: Cause = "service"
    ) -> None:
        """End the runs in play. Their trials wait for another attempt."""
        self._ending = self._ending or (reason, outcome, cause)
        for run in self._purses:
            self._runtime.supervisor.halt(run, *self._ending)
        self.over.set()

    async def play(self, number: int) -> None:
        """Take a trial as far as one attempt goes. Doing so twice, or in two processes at once, does no harm."""
        while True:
            try:
                return await self._play(number)
            except StorageError as error:
                if self.over.is_set():
                    return None
                log.warning("%s", error)
                await asyncio.sleep(1)

    async def _play(self, number: int) -> None:
        while (trial := await trials.load(self.store, self.sweep, number)) and trial.state in ("queued", "playing"):
            try:
                if trial.run and trial.state == "playing":
                    return await self._see_out(trial, trial.run)
                if trial.entry not in self._entries:
                    self.leave()  # The sweep has grown, and its keys must be checked anew.
                if self.over.is_set():
                    return await trials.settle(self.store, trial, None)
                await self._attempt(trial)
            except (Conflict, NotFound):
                continue
            except (BadInput, BadLevel, OverLimit) as refusal:
                return await trials.settle(self.store, trial, str(refusal))
            except StorageError:
                raise
            except Exception:
                log.exception("A trial of sweep %s crashed", self.sweep)
                return await trials.settle(self.store, trial, "The arcade hit an error of its own. See its log.")
        return None

    async def _attempt(self, trial: Trial) -> None:
        entry, credentials = self._entries[trial.entry]
        sandbox = self._runtime.sandbox.status().name
        if (planned := entry.traits.get("sandbox")) and planned != sandbox:
            raise BadInput(f"This entry's sandbox is {planned}, and the arcade's has become {sandbox}.")
        level = await sweep_store.level_of(self.store, self.sweep, trial.board)
        (seed, name), takeover = await seed_for(self.store, trial.deal, trial.run), None
        if trial.run and credentials:  # The planner plays the same again, at no cost.
            takeover = await asyncio.to_thread(
                ResumedAttempt, await load_trace(self.store, trial.run, sealed=True), seed
            )
        run = new_run_id()
        pace = f"{'' if self._visitor is OPERATOR else self.sweep} {entry.config.base_url} {entry.config.model}"
        purse = SweepBudget(self.store, self.sweep, run, entry, pace)
        attempt = Attempt(run, partial(trials.begin_attempt, self.store, trial), purse, takeover)
        start = SeededLevel(level, seed, shared_as=name)
        await create_run(self._runtime, self._visitor, start, entry.config, credentials, attempt)
        self._purses[run] = purse
        if self._ending:
            self._runtime.supervisor.halt(run, *self._ending)

    async def _see_out(self, trial: Trial, run: str) -> None:
        """The run may be another process's, and end only when its lease does."""
        async for _ in self._runtime.feed.follow(run):
            pass
        purse, result = self._purses.get(run), None
        if purse and purse.withdrawn:
            await trials.run_dry(self.store, self.sweep, trial.entry)
        if (await self.store.summary(run)).outcome not in ("stopped", "interrupted"):
            trace, seed = await load_trace(self.store, run, sealed=True), await self.store.seed(run)
            result = await self._judges.run(self._visitor, score_run, trace, seed)
        await trials.settle(self.store, trial, result)
        self._purses.pop(run, None)

    async def _heed_the_sweep(self) -> None:
        if reason := await _why_over(self.store, self.sweep):
            self.leave(reason, "stopped", "person")


@transaction
def _why_over(db: Connection, sweep: str) -> str | None:
    row = db.execute(select(sweeps.c.state, sweeps.c.reason).filter_by(id=sweep)).first()
    return None if row and row.state == "running" else f"Its sweep ended. {(row and row.reason) or ''}".strip()


@transaction
def _renew(db: Connection, sweep: str, worker: str) -> None:
    """A cancelled renewal runs on in its thread, so it may come after the lease was given up."""
    until = time.time() + LEASE_SECONDS
    kept = update(workers).filter_by(sweep=sweep, id=worker).where(workers.c.lease_until != GIVEN_UP)
    if not db.execute(kept.values(lease_until=until)).rowcount:
        db.execute(insert_new(db, workers), {"sweep": sweep, "id": worker, "lease_until": until})


@transaction
def _give_up(db: Connection, sweep: str, worker: str) -> None:
    db.execute(update(workers).filter_by(sweep=sweep, id=worker).values(lease_until=GIVEN_UP))


@transaction
def departed(db: Connection, sweep: str) -> list[str]:
    """The workers that have left or died."""
    return list(db.scalars(select(workers.c.id).where(workers.c.sweep == sweep, workers.c.lease_until < time.time())))


@transaction
def forget(db: Connection, sweep: str, gone: list[str]) -> None:
    db.execute(
        delete(workers).where(workers.c.sweep == sweep, workers.c.id.in_(gone), workers.c.lease_until < time.time())
    )
