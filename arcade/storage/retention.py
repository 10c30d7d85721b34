"""What may be published, and the deletion and expiry of runs, uploads, sweeps and memories."""

import asyncio
import time
from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, Select, Table, case, delete, exists, false, func, or_, select, update

from arcade.errors import Conflict
from arcade.settings import Retention
from arcade.storage.database import insert_new
from arcade.storage.pictures import delete_unused_pictures
from arcade.storage.runs import finished_run
from arcade.storage.store import Store
from arcade.storage.sweeps.workers import is_live_worker_of
from arcade.storage.tables import (
    AGENT_SECONDS,
    deleted_runs,
    level_pictures,
    levels,
    memories,
    paces,
    pars,
    run_pictures,
    runs,
    shared_seeds,
    sweep_pictures,
    sweeps,
    upload_levels,
    uploads,
)
from arcade.storage.transaction import transaction
from puzzles.registry import is_upload

BATCH_SIZE, BATCH_BYTES = 50, 2_000_000
"""A transaction deletes runs until it has reached either, since runs in play must wait for it."""
UPLOAD_BATCH_LEVELS = 400
"""Stored or deleted in one transaction."""
BATCH_PAUSE_SECONDS = 0.025
"""Between an upload's batches. SQLite's lock has no queue: a waiting writer polls it, and must find it free."""
DAY = 86_400
CREATED_AT: dict[Table, ColumnElement[float]] = {
    runs: func.coalesce(runs.c.imported_at, runs.c.started_at),
    uploads: uploads.c.added_at,
    sweeps: sweeps.c.started_at,
    memories: memories.c.updated_at,
}
LAST_PLAYED_AT = func.coalesce(runs.c.updated_at, runs.c.started_at)
IS_SEPARATE_RUN = runs.c.lease_until.is_(None) & ~exists().where(sweeps.c.id == runs.c.sweep)
"""Whether it can be deleted on its own: no process drives it, and no sweep counts it."""
NO_DEFAULT = Retention()


@transaction
def require_publishable(db: Connection, level_ids: Collection[str], parent: str | None = None) -> None:
    """Anyone with a link can fork a run or play its level, and must not thereby list what its owner has not."""
    in_listed_sweep = exists().where(sweeps.c.id == runs.c.sweep, sweeps.c.published)
    unlisted = select(runs.c.sweep).where(runs.c.id == parent, ~runs.c.published, ~in_listed_sweep)
    if hidden := db.execute(unlisted).first():
        first = "that run's sweep" if hidden.sweep else "that"
        raise Conflict(f"This would show the way to the unlisted run that it was forked from. Publish {first} first.")
    listed = select(upload_levels.c.level).join(uploads).where(uploads.c.published)
    for level in filter(is_upload, level_ids):
        # A cursor family plays an upload under its own name.
        same = upload_levels.c.level.endswith(f"/{level.partition('/')[2]}", autoescape=True)
        if not db.scalar(select(listed.where(same).exists())):
            raise Conflict("This would show a level from an upload that is not published. Publish the upload first.")


@transaction
def delete_run(db: Connection, run: str) -> None:
    if sweep := finished_run(db, run).sweep:
        raise Conflict(f"This run counts in the results of sweep {sweep}, and can only be deleted with it.")
    _delete_runs(db, [run])


def keep_as_operators(db: Connection, run: str) -> None:
    """It no longer expires, or is evicted, as a visitor's run would be."""
    db.execute(update(runs).filter_by(id=run).values(visitor=None))


async def delete_sweep(store: Store, sweep: str) -> bool:
    """With its runs. False if there is no such sweep."""
    found = await _delete_sweep_row(store, sweep)
    while await _delete_batch_of_runs(store, sweep):
        pass
    return found


@transaction
def _delete_sweep_row(db: Connection, sweep: str) -> bool:
    hashes = set(db.scalars(select(sweep_pictures.c.hash).where(sweep_pictures.c.sweep == sweep)))
    if db.scalar(select(exists().where(is_live_worker_of(sweep)))):
        raise Conflict("This sweep is still in play. Stop it, or wait for its end.")
    found = db.execute(delete(sweeps).where(sweeps.c.id == sweep)).rowcount
    if found:
        db.execute(delete(shared_seeds).where(shared_seeds.c.name.startswith(f"{sweep}-")))
        db.execute(delete(paces).where(paces.c.name.startswith(f"{sweep} ")))
    delete_unused_pictures(db, hashes)
    return bool(found)


@transaction
def _delete_batch_of_runs(db: Connection, sweep: str) -> int:
    ids = first_batch(db, select(runs.c.id, runs.c.size).where(runs.c.sweep == sweep))
    _delete_runs(db, list(ids))
    return len(ids)


@transaction
def expired_sweeps(db: Connection, periods: Retention, for_visitors: Retention = NO_DEFAULT) -> list[str]:
    """Those that were started over HTTP. The operator's stay until they are deleted."""
    idle = ~exists().where(is_live_worker_of(sweeps.c.id))
    old = _expired(sweeps, periods, for_visitors)
    return list(db.scalars(select(sweeps.c.id).where(old, idle, sweeps.c.owner_hash != "")))


async def delete_expired(store: Store, periods: Retention, for_visitors: Retention = NO_DEFAULT) -> int:
    """Delete a batch of expired runs, uploads and memories, and count them. A run with a lease never expires."""
    deleted, old_uploads = await _delete_expired_runs(store, periods, for_visitors)
    deleted += await delete_memories(store, _expired(memories, periods, for_visitors))
    return deleted + sum([await delete_upload(store, upload) for upload in old_uploads])


@transaction
def _delete_expired_runs(db: Connection, periods: Retention, for_visitors: Retention) -> tuple[int, list[str]]:
    """How many were deleted, and the next expired uploads."""
    old = _expired(runs, periods, for_visitors)
    old_runs = first_batch(db, select(runs.c.id, runs.c.size).where(old, IS_SEPARATE_RUN))
    old_uploads = first_batch(db, select(uploads.c.id, uploads.c.size).where(_expired(uploads, periods, for_visitors)))
    if old_runs:
        _delete_runs(db, list(old_runs))
    return len(old_runs), list(old_uploads)


@transaction
def delete_memories(db: Connection, where: ColumnElement[bool]) -> int:
    """A batch of them."""
    ids = first_batch(db, select(memories.c.id, memories.c.size).where(where))
    return db.execute(delete(memories).where(where, memories.c.id.in_(ids))).rowcount if ids else 0


def is_published(table: Table) -> ColumnElement[bool]:
    """A memory never is."""
    return false() if table is memories else table.c.published


@transaction
def stored_bytes(db: Connection) -> int:
    """Of journals, reviews, levels, memories and pictures. A picture that several share counts for each."""
    return sum(int(db.scalar(select(func.sum(table.c.size))) or 0) for table in CREATED_AT)


def first_batch(db: Connection, sizes: Select[str, int], wanted_bytes: float = BATCH_BYTES) -> dict[str, int]:
    """The query's first ids with their sizes: at least one if there is any, and no more than reach that size."""
    batch: dict[str, int] = {}
    for name, size in db.execute(sizes.limit(BATCH_SIZE)).all():
        batch[name] = int(size)
        if sum(batch.values()) >= min(wanted_bytes, BATCH_BYTES):
            break
    return batch


def _expired(table: Table, periods: Retention, for_visitors: Retention) -> ColumnElement[bool]:
    """`for_visitors` applies only to what visitors stored, and counts an unfinished game's age from its last call."""
    used_at = CREATED_AT[table]
    if table is runs:
        used_at = case((runs.c.outcome.is_(None), LAST_PLAYED_AT), else_=used_at)
    of_visitor = table.c.visitor.is_not(None) & _older(table, used_at, for_visitors)
    return _older(table, CREATED_AT[table], periods) | of_visitor


def _older(table: Table, moment: ColumnElement[float], periods: Retention) -> ColumnElement[bool]:
    kinds = [(~is_published(table), periods.days), (is_published(table), periods.published_days)]
    return or_(false(), *(kind & (moment < time.time() - days * DAY) for kind, days in kinds if days))


def _delete_runs(db: Connection, ids: Collection[str]) -> None:
    hashes = set(db.scalars(select(run_pictures.c.hash).where(run_pictures.c.run.in_(ids))))
    parts = runs.c.outcome, runs.c.moves, AGENT_SECONDS, runs.c.hinted
    result = [case((runs.c.race.is_not(None), part)) for part in parts]
    remnants = select(runs.c.id, runs.c.standing, runs.c.race, runs.c.lane, *result).where(runs.c.id.in_(ids))
    db.execute(insert_new(db, deleted_runs).from_select(deleted_runs.c.keys(), remnants))
    seeds = set(db.scalars(delete(runs).where(runs.c.id.in_(ids)).returning(runs.c.shared_seed))) - {None}
    unshared = ~exists().where(runs.c.shared_seed == shared_seeds.c.name)
    db.execute(delete(shared_seeds).where(shared_seeds.c.name.in_(seeds), ~shared_seeds.c.open, unshared))
    delete_unused_pictures(db, hashes)


async def delete_upload(store: Store, upload: str) -> bool:
    """False if there is no such upload."""
    found = await _delete_batch_of_upload(store, upload)
    while found is None:
        await asyncio.sleep(BATCH_PAUSE_SECONDS)
        found = await _delete_batch_of_upload(store, upload)
    return found


@transaction
def _delete_batch_of_upload(db: Connection, upload: str) -> bool | None:
    """None while it has more levels. It is hidden from the first batch on."""
    if not db.execute(update(uploads).filter_by(id=upload).values(count=0)).rowcount:
        return False
    first = select(upload_levels.c.number).filter_by(upload=upload).order_by("number").limit(UPLOAD_BATCH_LEVELS)
    links = delete(upload_levels).where(upload_levels.c.upload == upload, upload_levels.c.number.in_(first))
    names = db.scalars(links.returning(upload_levels.c.level)).all()
    hashes = set(db.scalars(select(level_pictures.c.hash).where(level_pictures.c.level.in_(names))))
    for table, level in ((levels, levels.c.id), (pars, pars.c.level)):
        db.execute(delete(table).where(level.in_(names), ~exists().where(upload_levels.c.level == level)))
    delete_unused_pictures(db, hashes)
    if len(names) == UPLOAD_BATCH_LEVELS:
        return None
    db.execute(delete(uploads).filter_by(id=upload))
    return True


@transaction
def delete_runs(db: Connection, where: ColumnElement[bool]) -> None:
    _delete_runs(db, db.scalars(select(runs.c.id).where(where).with_for_update()).all())
