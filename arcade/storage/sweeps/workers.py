"""What the processes that work on sweeps share: their leases, and rate limits."""

import time

from sqlalchemy import ColumnElement, Connection, insert, select, update

from arcade.storage.database import insert_new
from arcade.storage.runs import LEASE_SECONDS
from arcade.storage.tables import paces, workers
from arcade.storage.transaction import transaction

RELEASED = 0
"""The end of a lease that cannot be renewed."""


def is_live_worker_of(sweep: str | ColumnElement[str]) -> ColumnElement[bool]:
    return (workers.c.sweep == sweep) & (workers.c.lease_until > time.time())


@transaction
def acquire_lease(db: Connection, sweep: str, worker: str) -> None:
    db.execute(insert(workers), {"sweep": sweep, "id": worker, "lease_until": time.time() + LEASE_SECONDS})


@transaction
def renew_lease(db: Connection, sweep: str, worker: str) -> None:
    """A cancelled renewal continues in its thread, so it may come after the release."""
    lease = update(workers).filter_by(sweep=sweep, id=worker).where(workers.c.lease_until != RELEASED)
    db.execute(lease.values(lease_until=time.time() + LEASE_SECONDS))


@transaction
def release_lease(db: Connection, sweep: str, worker: str) -> None:
    db.execute(update(workers).filter_by(sweep=sweep, id=worker).values(lease_until=RELEASED))


@transaction
def live_workers(db: Connection, sweep: str) -> set[str]:
    return set(db.scalars(select(workers.c.id).where(is_live_worker_of(sweep))))


@transaction
def try_request(db: Connection, key: str, interval: float) -> float:
    """Zero if the rate limit with this key allows a request now, or else the seconds to wait before trying again."""
    next_at, now = db.scalar(select(paces.c.next_at).filter_by(name=key)) or 0, time.time()
    if next_at > now:
        return float(next_at - now)
    if not interval:
        return 0
    db.execute(insert_new(db, paces), {"name": key, "next_at": 0})
    now = time.time()
    taking = update(paces).where(paces.c.name == key, paces.c.next_at <= now).values(next_at=now + interval)
    return 0 if db.execute(taking).rowcount else interval


@transaction
def pause_requests(db: Connection, key: str, until: float) -> None:
    db.execute(insert_new(db, paces), {"name": key, "next_at": until})
    db.execute(update(paces).where(paces.c.name == key, paces.c.next_at < until).values(next_at=until))
