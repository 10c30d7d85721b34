"""Every query. Several processes can share one database: a write holds only if it continues the journal's end."""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, Insert, Table, bindparam, insert, or_, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError

from arcade.errors import NotFound, StorageError
from arcade.journal import tables
from arcade.journal.database import cause_of, open_database
from arcade.journal.events import EVENT, Mode, Outcome, Record, RunStarted
from arcade.journal.tables import events, run_pictures, runs
from arcade.journal.tally import Tally
from puzzles.pictures import Picture
from puzzles.world import ObservationKind

LEASE_SECONDS = 10.0

P = ParamSpec("P")
T = TypeVar("T")


class Overtaken(StorageError):
    """Another process wrote to this journal first."""


class RunSummary(Record):
    """A run at a glance. `outcome` is null while it is in play, and a cost is null when it is unknown."""

    id: str
    level: str
    family: str
    title: str
    agent: str
    mode: Mode
    observation: ObservationKind
    base_url: str | None
    outcome: Outcome | None
    moves: int
    cost_usd: float | None
    estimated_usd: float | None
    tokens: int
    estimated_tokens: int
    started_at: datetime
    finished_at: datetime | None
    last_seq: int


@dataclass(frozen=True)
class Batch:
    """Events that follow the event numbered `after`, as JSON, with the sums that they lead to."""

    after: int
    lines: Sequence[str]
    pictures: Sequence[Picture]
    sums: dict[str, Any]

    @classmethod
    def of(cls, after: int, lines: Sequence[str], pictures: Sequence[Picture], tally: Tally) -> "Batch":
        sums: dict[str, Any] = {
            "last_seq": after + len(lines),
            "moves": tally.moves,
            "tokens": tally.usage.total,
            "cost_usd": tally.cost_usd,
            "estimated_usd": None if tally.cost_usd is None else 0,
            "estimated_tokens": 0,
        }
        if tally.outcome:
            sums |= {
                "outcome": tally.outcome,
                "estimated_usd": tally.reserved_usd,
                "estimated_tokens": tally.reserved_tokens,
                "finished_at": time.time(),
                "lease_until": None,
            }
        return cls(after, lines, pictures, sums)


def transaction(
    query: Callable[Concatenate[Connection, P], T],
) -> Callable[Concatenate["Store", P], Coroutine[Any, Any, T]]:
    """Make a method that runs the whole query on one of the store's threads, where no cancellation can split it."""

    @wraps(query)
    async def method(store: "Store", /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work() -> T:
            try:
                with store.engine.begin() as connection:
                    return query(connection, *args, **kwargs)
            except SQLAlchemyError as error:
                raise StorageError(f"The database failed: {cause_of(error)}.") from None

        return await asyncio.get_running_loop().run_in_executor(store.threads, work)

    return method


_SUMMARIES = select(*(runs.c[name] for name in RunSummary.model_fields))
_ADVANCE = update(runs).where(
    runs.c.id == bindparam("run"), runs.c.last_seq == bindparam("after"), runs.c.outcome.is_(None)
)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def insert_new(db: Connection, table: Table) -> Insert:
    """An insert that passes over rows that are already there."""
    return (sqlite.insert if db.dialect.name == "sqlite" else postgresql.insert)(table).on_conflict_do_nothing()


def keep_blobs(db: Connection, pictures: Sequence[Picture]) -> None:
    for picture in pictures:
        blob = {"hash": picture.hash, "media_type": picture.media_type, "data": picture.data}
        db.execute(insert_new(db, tables.pictures), blob)


def _keep_pictures(db: Connection, run: str, pictures: Sequence[Picture], *, sealed: bool) -> None:
    keep_blobs(db, pictures)
    for picture in pictures:
        db.execute(insert_new(db, run_pictures), {"run": run, "hash": picture.hash, "sealed": sealed})


def _append(db: Connection, run: str, batch: Batch) -> None:
    if not db.execute(_ADVANCE, {"run": run, "after": batch.after, **batch.sums}).rowcount:
        raise Overtaken("Another process wrote to this run first.")
    _keep_pictures(db, run, batch.pictures, sealed=False)
    rows = [{"run": run, "seq": seq, "json": line} for seq, line in enumerate(batch.lines, batch.after + 1)]
    db.execute(insert(events), rows)


def _create(
    db: Connection, started: RunStarted, batch: Batch, *, seed: str, owner_token: str, sealed: Sequence[Picture]
) -> None:
    row = {
        "id": started.run,
        "owner_hash": _digest(owner_token),
        "seed": seed,
        "lease_until": time.time() + LEASE_SECONDS,
        "stop_requested": False,
        "level": started.level.id,
        "family": started.level.family,
        "title": started.level.title,
        "agent": started.agent,
        "mode": started.mode,
        "observation": started.observation,
        "base_url": started.base_url,
        "started_at": started.at.timestamp(),
    }
    db.execute(insert(runs), row | batch.sums | {"last_seq": 0})
    _append(db, started.run, batch)
    _keep_pictures(db, started.run, sealed, sealed=True)


def _summary(db: Connection, run: str) -> RunSummary:
    row = db.execute(_SUMMARIES.where(runs.c.id == run)).first() if run.isprintable() else None
    if row is None:
        raise NotFound("There is no run with that id.")
    return RunSummary(**row._asdict())


def _recent(db: Connection, limit: int | None = None, before: str | None = None) -> list[RunSummary]:
    query = _SUMMARIES.order_by(runs.c.started_at.desc(), runs.c.id.desc()).limit(limit)
    if before is not None:
        start = select(runs.c.started_at).where(runs.c.id == _summary(db, before).id).correlate(None)
        query = query.where(tuple_(runs.c.started_at, runs.c.id) < tuple_(start.scalar_subquery(), before))
    return [RunSummary(**row._asdict()) for row in db.execute(query)]


def _lines(db: Connection, run: str, after: int = 0) -> list[str]:
    return list(
        db.scalars(select(events.c.json).where(events.c.run == run, events.c.seq > after).order_by(events.c.seq))
    )


def _picture(db: Connection, run: str, name: str) -> tuple[str, bytes]:
    """The media type and bytes of a picture that this run has shown, or sealed and since ended."""
    row = db.execute(
        select(tables.pictures.c.media_type, tables.pictures.c.data)
        .select_from(run_pictures.join(tables.pictures).join(runs))
        .where(run_pictures.c.run == run, run_pictures.c.hash == name)
        .where(or_(~run_pictures.c.sealed, runs.c.outcome.is_not(None)))
    ).first()
    if row is None:
        raise NotFound("This run has no such picture.")
    return row.media_type, row.data


def _owns(db: Connection, run: str, token: str) -> bool:
    return db.scalar(select(runs.c.id).where(runs.c.id == run, runs.c.owner_hash == _digest(token))) is not None


def _request_stop(db: Connection, run: str) -> None:
    db.execute(update(runs).where(runs.c.id == run, runs.c.outcome.is_(None)).values(stop_requested=True))


def _stops_requested(db: Connection, among: Collection[str]) -> list[str]:
    return list(db.scalars(select(runs.c.id).where(runs.c.id.in_(among), runs.c.stop_requested)))


def _renew_leases(db: Connection, held: Collection[str]) -> None:
    db.execute(
        update(runs)
        .where(runs.c.id.in_(held), runs.c.outcome.is_(None))
        .values(lease_until=time.time() + LEASE_SECONDS)
    )


def _end_expired(db: Connection, held: Collection[str] = ()) -> None:
    """End, as `interrupted`, each run whose driver has stopped renewing its lease."""
    expired = runs.c.lease_until < time.time()
    for run, seed in db.execute(select(runs.c.id, runs.c.seed).where(expired, runs.c.id.not_in(held))).all():
        # Taking the lease locks the row, so neither a late driver nor a second sweeper can slip in.
        if db.execute(update(runs).where(runs.c.id == run, expired).values(lease_until=None)).rowcount:
            lines = _lines(db, run)
            try:
                tally = Tally(map(EVENT.validate_json, lines))
            except ValidationError:
                # A newer release wrote it, and can end it. It must not keep this one from starting.
                db.execute(update(runs).where(runs.c.id == run).values(lease_until=time.time() + LEASE_SECONDS))
                continue
            last = tally.finish("interrupted", "The process that drove this run went away.", seed)
            tally.add(last)
            _append(db, run, Batch.of(len(lines), [last.line(len(lines) + 1)], (), tally))


class Store:
    """The database, as the event loop sees it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.threads = ThreadPoolExecutor(4, thread_name_prefix="store")

    create = transaction(_create)
    append = transaction(_append)
    summary = transaction(_summary)
    recent = transaction(_recent)
    lines = transaction(_lines)
    picture = transaction(_picture)
    owns = transaction(_owns)
    request_stop = transaction(_request_stop)
    stops_requested = transaction(_stops_requested)
    renew_leases = transaction(_renew_leases)
    end_expired = transaction(_end_expired)


@asynccontextmanager
async def open_store(folder: Path, url: str | None = None) -> AsyncIterator[Store]:
    """Open and migrate the database, and end the runs that a dead process left in play."""
    store = Store(await asyncio.to_thread(open_database, folder, url))
    try:
        await store.end_expired()
        yield store
    finally:
        store.threads.shutdown()
        store.engine.dispose()
