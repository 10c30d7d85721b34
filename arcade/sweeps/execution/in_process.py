"""Visitors' sweeps. Each is played by the process that was given its keys, and never enters the workers' queue."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress

from sqlalchemy import Connection, exists, select, update

from arcade.errors import BadInput, Conflict
from arcade.process_pool import ProcessPool
from arcade.providers.credentials import Credentials
from arcade.quotas import Visitor
from arcade.runs.background import run_periodically
from arcade.runs.runtime import POLL_SECONDS, Runtime
from arcade.storage.owners import new_token
from arcade.storage.runs import LEASE_SECONDS
from arcade.storage.tables import sweep_levels, sweeps, workers
from arcade.storage.transaction import transaction
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution import trials
from arcade.sweeps.execution.runner import TrialRunner
from arcade.sweeps.execution.status import SweepSummary
from arcade.sweeps.suite.keys import check_models
from arcade.sweeps.suite.machine import played_here
from arcade.sweeps.suite.plan import Entry, Plan
from arcade.sweeps.suite.schema import Suite

MAX_VISITOR_RUNS = 60
MAX_VISITOR_CONCURRENCY = 4
LEAVING_SECONDS = 1
SANDBOX_SECONDS = 2
"""A sweep is started without waiting longer for a sandbox that is being built. Its runs then wait."""

Keyed = dict[str, tuple[Entry, Credentials | None]]

log = logging.getLogger(__name__)


class VisitorSweeps:
    """`accesses` are by agent, for each that is a model."""

    def __init__(self, runtime: Runtime, unwatched_seconds: float | None) -> None:
        self._runtime = runtime
        self._unwatched_seconds = unwatched_seconds
        self._judges = ProcessPool(1)
        self._working: dict[asyncio.Task[None], TrialRunner] = {}

    async def admit(self, visitor: Visitor, suite: Suite) -> None:
        """Refuse what is too much, before any level is generated."""
        runs = await check_size(suite)
        visitor.check("moves", suite.limits.max_moves)
        _check_room(visitor, runs, suite.concurrency)

    async def start(
        self, visitor: Visitor, plan: Plan, accesses: Mapping[str, Credentials], *, unattended: bool
    ) -> tuple[str, str]:
        """The plan is of a suite that was admitted. Gives the new sweep's id and owner token."""
        await check_models((entry, accesses.get(entry.config.agent)) for entry in plan.entries)
        plan = plan.with_each_entry(lambda entry: entry.priced_for(accesses.get(entry.config.agent)))
        token = new_token()
        sweep = await sweep_store.enter_visitors(self._runtime.store, plan, token, unattended=unattended)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._claim(sweep, accesses), SANDBOX_SECONDS)
        self._begin(visitor, sweep, accesses)
        return sweep, token

    async def resume(
        self, visitor: Visitor, sweep: str, accesses: Mapping[str, Credentials], max_cost: float | None = None
    ) -> None:
        """Play what is left, and try again what failed. The caller has checked the owner."""
        standing = await sweep_store.summary(self._runtime.store, sweep)
        _check_room(visitor, standing.runs - standing.done, await sweep_store.concurrency(self._runtime.store, sweep))
        entries = await sweep_store.entries(self._runtime.store, sweep)
        await check_models((entry, accesses.get(entry.config.agent)) for entry in entries.values())
        await self._claim(sweep, accesses)
        await sweep_store.resume(self._runtime.store, sweep, max_cost)
        self._begin(visitor, sweep, accesses)

    async def glance(self, sweep: SweepSummary) -> None:
        """Someone is watching it. A look at one that no process plays must not keep it from being found forsaken."""
        if sweep.by_visitor and sweep.state == "running" and sweep.workers:
            await _mark_watched(self._runtime.store, sweep.id)

    def leave(self) -> None:
        """Before the house winds down, so that no new attempt follows each run that it ends."""
        for shift in self._working.values():
            shift.leave("The arcade was shut down while this run was in play.")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with run_periodically((self._stop_forsaken, min(2, (self._unwatched_seconds or 8) / 4))):
            try:
                yield
            finally:
                self.leave()
                if self._working and (late := (await asyncio.wait(self._working, timeout=LEAVING_SECONDS))[1]):
                    for task in late:
                        task.cancel()
                    await asyncio.wait(late)

    async def _claim(self, sweep: str, accesses: Mapping[str, Credentials]) -> Keyed:
        """Raises `Conflict` if this process would play an entry differently."""
        store = self._runtime.store
        stored = [
            (entry, accesses.get(entry.config.agent)) for entry in (await sweep_store.entries(store, sweep)).values()
        ]
        entries = await sweep_store.claim(store, sweep, await played_here(stored, self._runtime.sandbox))
        return {name: (entry, accesses.get(entry.config.agent)) for name, entry in entries.items()}

    def _begin(self, visitor: Visitor, sweep: str, accesses: Mapping[str, Credentials]) -> None:
        # The shift holds its lease from the start, and gets its entries once the sandbox is known.
        keyed: Keyed = {}
        shift = TrialRunner(self._runtime, sweep, keyed, self._judges, visitor)
        task = asyncio.create_task(self._work(shift, keyed, accesses))
        self._working[task] = shift
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        del self._working[task]
        if not task.cancelled() and task.exception():
            log.error("A visitor's sweep lost its worker", exc_info=task.exception())

    async def _work(self, shift: TrialRunner, keyed: Keyed, accesses: Mapping[str, Credentials]) -> None:
        seats = min(await sweep_store.concurrency(shift.store, shift.sweep), MAX_VISITOR_CONCURRENCY)
        seated: dict[int, asyncio.Task[None]] = {}

        async def fill_seats() -> None:
            if not keyed:
                try:
                    keyed.update(await self._claim(shift.sweep, accesses))
                except Conflict as refusal:
                    await sweep_store.stop(shift.store, shift.sweep, str(refusal))
                    return
            await trials.call_up(shift.store, shift.sweep, seats)
            for number in await trials.under_way(shift.store, shift.sweep):
                if len(seated) < seats and number not in seated:
                    seated[number] = jobs.create_task(take(number))

        async def take(number: int) -> None:
            await shift.play(number)
            del seated[number]

        async with shift.held(), asyncio.TaskGroup() as jobs, run_periodically((fill_seats, POLL_SECONDS)):
            await shift.over.wait()

    async def _stop_forsaken(self) -> None:
        for sweep, reason in await _forsaken(self._runtime.store, self._unwatched_seconds):
            await sweep_store.stop(self._runtime.store, sweep, reason)


async def check_size(suite: Suite) -> int:
    """Its runs, unless they are too many."""
    runs = await asyncio.to_thread(lambda: suite.max_runs)
    if runs > MAX_VISITOR_RUNS:
        raise BadInput(
            f"That is {runs:,} runs, and a sweep started here may have {MAX_VISITOR_RUNS}. "
            "Choose fewer levels, agents, modes or repeats, or use arcade bench."
        )
    return runs


def _check_room(visitor: Visitor, runs: int, concurrency: int) -> None:
    """Each run is counted as it starts. This spares the visitor a sweep that would only fail."""
    visitor.check("starts", runs)
    visitor.check("runs", min(runs, concurrency, MAX_VISITOR_CONCURRENCY))
    visitor.check("storage_mb")
    visitor.check("search_seconds")


@transaction
def level_ids(db: Connection, sweep: str) -> list[str]:
    return list(db.scalars(select(sweep_levels.c.id).filter_by(sweep=sweep)))


@transaction
def _mark_watched(db: Connection, sweep: str) -> None:
    db.execute(update(sweeps).filter_by(id=sweep).values(watched_at=time.time()))


@transaction
def _forsaken(db: Connection, seconds: float | None) -> list[tuple[str, str]]:
    """Running sweeps that have lost their process, and so their keys, or that play with nobody watching."""
    now, found = time.time(), []
    worked = exists().where(workers.c.sweep == sweeps.c.id, workers.c.lease_until > now).label("worked")
    known = exists().where(workers.c.sweep == sweeps.c.id).label("known")
    for row in db.execute(select(sweeps, worked, known).where(sweeps.c.state == "running", sweeps.c.owner_hash != "")):
        if not row.worked and (row.known or row.watched_at < now - LEASE_SECONDS):
            found.append((row.id, "The process that held its keys went away. Resume it to play on."))
        elif seconds and not row.unattended and row.watched_at < now - seconds:
            found.append((row.id, f"Nobody had watched it for {seconds:g} s, so it stopped. Resume it to play on."))
    return found
