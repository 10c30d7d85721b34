"""What each visitor of a public service has stored, and what is deleted when the store is nearly full."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, exists, func, select

from arcade.settings import Retention
from arcade.storage import retention
from arcade.storage.retention import CREATED_AT, IS_SEPARATE_RUN, LAST_PLAYED_AT, is_published
from arcade.storage.store import Store
from arcade.storage.sweeps.workers import is_live_worker_of
from arcade.storage.tables import memories, runs, sweeps, uploads
from arcade.storage.transaction import transaction

ABANDONED_SECONDS = 900
"""An external run that has had no call for this long may be evicted."""
MAX_VISITORS = 100
"""Considered in one step."""


class _Evictable(NamedTuple):
    table: Table
    where: ColumnElement[bool]


@transaction
def bytes_by_visitor(db: Connection, since: float = 0) -> Counter[str]:
    """By `Visitor.key`, of what was created since then. A picture that several things share counts for each."""
    found = Counter[str]()
    for table, created_at in CREATED_AT.items():
        sums = select(table.c.visitor, func.sum(table.c.size)).group_by(table.c.visitor)
        rows = db.execute(sums.where(table.c.visitor.is_not(None), created_at >= since))
        found.update({visitor: int(size) for visitor, size in rows})
    return found


async def evict(store: Store, periods: Retention, down_to_bytes: float, *, from_anyone: bool = False) -> int:
    """Delete from those who store most, and return the bytes freed.

    If they have nothing that may go, only `from_anyone` goes on to those who store less than half as much. That
    deletes nothing unless it can reach its aim.
    """
    stored, freed = await bytes_by_visitor(store), 0
    wanted = stored.total() - down_to_bytes
    if from_anyone and await _evictable_bytes(store, periods) < wanted:
        return 0
    while stored and freed < wanted:
        ranked = stored.most_common(MAX_VISITORS)
        largest = [visitor for visitor, size in ranked if 2 * size >= ranked[0][1]]
        # So that whoever then stores most is next.
        excess = min(wanted - freed, ranked[0][1] / 2)
        if not (found := await _next_to_evict(store, periods, largest, excess)):
            if not from_anyone:
                break
            for visitor in largest:
                del stored[visitor]
            continue
        (table, where), visitor, ids, size = found
        if table is sweeps:
            await retention.delete_sweep(store, ids[0])
        elif table is uploads:
            await retention.delete_upload(store, ids[0])
        elif table is memories:
            await retention.delete_memories(store, memories.c.id.in_(ids))
        else:
            await retention.delete_runs(store, where & runs.c.id.in_(ids))  # A game may have been taken up meanwhile.
        stored[visitor] -= size
        freed += size
    return freed


@transaction
def _next_to_evict(
    db: Connection, periods: Retention, visitors: Collection[str], wanted_bytes: float
) -> tuple[_Evictable, str, list[str], int] | None:
    """The oldest things of one kind, of the first of these visitors who has any, and their size."""
    for table, where in _in_order_of_eviction(periods):
        having = set(db.scalars(select(table.c.visitor).where(where, table.c.visitor.in_(visitors)).distinct()))
        if visitor := next((one for one in visitors if one in having), None):
            sizes = select(table.c.id, _size(table)).where(where, table.c.visitor == visitor)
            batch = retention.first_batch(
                db, sizes.order_by(CREATED_AT[table]), wanted_bytes if table in (runs, memories) else 0
            )
            return _Evictable(table, where), visitor, list(batch), sum(batch.values())
    return None


@transaction
def _evictable_bytes(db: Connection, periods: Retention) -> int:
    return sum(
        int(db.scalar(select(func.sum(_size(table))).where(where, table.c.visitor.is_not(None))) or 0)
        for table, where in _in_order_of_eviction(periods)
    )


def _size(table: Table) -> ColumnElement[int]:
    """A sweep is deleted with its runs."""
    of_runs = select(func.coalesce(func.sum(runs.c.size), 0)).filter_by(sweep=sweeps.c.id).scalar_subquery()
    size: ColumnElement[int] = table.c.size + of_runs if table is sweeps else table.c.size
    return size


def _in_order_of_eviction(periods: Retention) -> Iterator[_Evictable]:
    """What the operator stores indefinitely is never evicted, and nor is a game in play."""
    has_ended, is_abandoned = runs.c.outcome.is_not(None), time.time() - ABANDONED_SECONDS > LAST_PLAYED_AT
    finished = [
        (runs, IS_SEPARATE_RUN & has_ended),
        (sweeps, ~exists().where(is_live_worker_of(sweeps.c.id))),
        (uploads, uploads.c.id.is_not(None)),
        (memories, memories.c.id.is_not(None)),
    ]
    for kinds in (finished, [(runs, IS_SEPARATE_RUN & is_abandoned)]):
        for published, days in ((False, periods.days), (True, periods.published_days)):
            for table, where in kinds if days else ():
                yield _Evictable(table, where & (is_published(table) if published else ~is_published(table)))
