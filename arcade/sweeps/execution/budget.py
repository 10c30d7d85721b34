"""A sweep as the sponsor of one run: one cap and one rate limit, kept in the database for all its processes."""

import asyncio
import random
import time
from itertools import takewhile

from sqlalchemy import Connection, select, update

from arcade.agents.budget import SharedBudget
from arcade.agents.endings import BranchEnded, RunEnded
from arcade.storage.database import insert_new
from arcade.storage.store import Store
from arcade.storage.tables import attempts, paces
from arcade.storage.transaction import transaction
from arcade.sweeps.execution.admission import in_play, starves
from arcade.sweeps.execution.store import lock
from arcade.sweeps.suite.plan import Entry

ASK_AGAIN_SECONDS = 0.2
OUT_OF_MONEY = "The cap of its sweep was reached. The run goes on if that is raised."


class SweepBudget(SharedBudget):
    def __init__(self, store: Store, sweep: str, run: str, entry: Entry, pace: str) -> None:
        """All runs that name the same `pace` share a rate limit."""
        self._store = store
        self._sweep = sweep
        self._run = run
        self._run_cap = entry.config.limits.max_cost
        self._pace = pace
        self._interval = 60 / entry.requests_per_minute if entry.requests_per_minute else 0
        self.withdrawn = False

    async def wait_for_rate_limit(self) -> None:
        while seconds := await _take_turn(self._store, self._pace, self._interval):  # noqa: ASYNC110 (other processes)
            # The jitter gives each waiting run its chance to be first.
            await asyncio.sleep(seconds + random.uniform(0, 0.02))

    async def back_off(self, seconds: float) -> None:
        await _put_off(self._store, self._pace, time.time() + seconds)

    async def grant(self, held: float, least: float, most: float, *, calling: bool) -> float | None:
        if not most:
            return 0
        granted = await _draw(self._store, self._sweep, self._run, self._run_cap, held, least, most, calling)
        if granted == 0:
            raise self.exhaust()
        if granted is None:
            await asyncio.sleep(ASK_AGAIN_SECONDS)
        return granted

    def exhaust(self) -> BranchEnded:
        self.withdrawn = True
        return RunEnded("stopped", "service", OUT_OF_MONEY)


@transaction
def _draw(
    db: Connection, sweep: str, run: str, run_cap: float, held: float, least: float, most: float, calling: bool
) -> float | None:
    """Zero when the sweep is dry, and None while calls in flight or earlier runs may yet leave room."""
    row = lock(db, sweep)
    room, more_may_come = row.max_cost - row.spent_usd - held, calling
    unsettled = in_play(db, sweep)
    for other in unsettled:
        if other.run != run:
            room -= (other.cost_usd or 0) + (other.estimated_usd or 0) if other.outcome else other.held_usd
            more_may_come |= other.calling and not other.outcome
    granted = most if room >= most else None if more_may_come else room if room >= least else 0
    earlier = list(takewhile(lambda other: other.run != run, unsettled))
    if granted and starves(db, sweep, earlier, room - granted, run_cap):
        granted = None
    share = {"held_usd": held + (granted or 0), "calling": calling or bool(granted)}
    db.execute(update(attempts).filter_by(run=run).values(share))
    return granted


@transaction
def _take_turn(db: Connection, pace: str, interval: float) -> float:
    """Zero if the caller may go, or else the seconds until it is worth asking again."""
    next_at, now = db.scalar(select(paces.c.next_at).filter_by(name=pace)) or 0, time.time()
    if next_at > now:
        return float(next_at - now)
    if not interval:
        return 0
    db.execute(insert_new(db, paces), {"name": pace, "next_at": 0})
    now = time.time()
    taking = update(paces).where(paces.c.name == pace, paces.c.next_at <= now).values(next_at=now + interval)
    return 0 if db.execute(taking).rowcount else interval


@transaction
def _put_off(db: Connection, pace: str, until: float) -> None:
    db.execute(insert_new(db, paces), {"name": pace, "next_at": until})
    db.execute(update(paces).where(paces.c.name == pace, paces.c.next_at < until).values(next_at=until))
