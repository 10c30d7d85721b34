"""Every query. Several processes can share one database: a write holds only if it continues the journal's end."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic import ValidationError
from sqlalchemy import Connection, Engine, Select, bindparam, exists, insert, or_, select, update
from sqlalchemy.exc import SQLAlchemyError

from arcade.errors import BadInput, Conflict, NotFound, StorageError
from arcade.journal.agent_tokens import leaderboard_columns
from arcade.journal.events import EVENT, FORMAT, RunStarted
from arcade.journal.format1 import upgrade
from arcade.journal.totals import RunTotals
from arcade.journal.values import AgentKind, Cause, Mode, Outcome, PlayedBy, Record
from arcade.storage import tables
from arcade.storage.database import cause_of, insert_new, open_database
from arcade.storage.notify import EVENTS, STOPS, Notifier, announce, announcements
from arcade.storage.owners import digest, require_owner
from arcade.storage.seeds import PUBLISHED, published_seed, share_seed
from arcade.storage.tables import events, run_pictures, runs
from puzzles.core.blobs import Blob
from puzzles.core.world import ObservationKind

LEASE_SECONDS = 10.0
STOPPED = "Stopped by its owner."
MAX_NAME_BYTES = 2_000
"""Of a level's id and an agent's name together. Both are indexed, and PostgreSQL bounds an index's entries."""

P = ParamSpec("P")
T = TypeVar("T")


class WriteConflict(StorageError):
    """Another process wrote to this journal first."""


class RunSummary(Record):
    """A run at a glance. `outcome` is null while it is in play, and a cost is null when it is unknown."""

    id: str
    level: str
    family: str
    title: str
    agent: str
    agent_kind: AgentKind
    agent_name: str | None
    """What an outside agent calls itself. Nobody has checked it."""
    mode: Mode
    observation: ObservationKind
    base_url: str | None
    parent: str | None
    """The run that it was forked from."""
    race: str | None
    sweep: str | None
    retry_of: str | None
    """In a sweep, the attempt before this one."""
    imported: bool
    published: bool
    """Whether a public service lists it."""
    unattended: bool
    """Whether it plays on with nobody watching."""
    outcome: Outcome | None
    cause: Cause | None
    """Null while it is in play, and for a run of trace format 1, as `cut_offs` and `faults` are."""
    moves: int
    hinted: bool
    """Whether a person sent it a hint, so that it does not rank."""
    cut_offs: int | None
    faults: int | None
    """Requests to the provider that failed."""
    cost_usd: float | None
    carried_usd: float | None
    """In a sweep, the cost of the play that it took over. That is in earlier attempts' `cost_usd`, not in its own."""
    cost_at_most: bool
    """Whether the cost rests on an assumed price."""
    estimated_usd: float | None
    tokens: int
    estimated_tokens: int
    started_at: datetime
    finished_at: datetime | None
    last_seq: int
    played_by: PlayedBy | None
    """Null unless it is an external run."""
    parent_stored: bool
    """False if it has no parent, or its parent was deleted or never imported."""


@dataclass(frozen=True)
class Batch:
    """Events that follow the event numbered `after`, as JSON, with the sums that they lead to."""

    after: int
    lines: Sequence[str]
    pictures: Sequence[Blob]
    sums: dict[str, Any]

    @classmethod
    def of(cls, after: int, lines: Sequence[str], pictures: Sequence[Blob], totals: RunTotals) -> "Batch":
        sums: dict[str, Any] = {
            "last_seq": after + len(lines),
            "moves": totals.moves,
            "played_by": totals.played_by,
            "hinted": totals.hints > 0,
            "tokens": totals.usage.total,
            "cost_usd": totals.cost_usd,
            "carried_usd": totals.carried_usd,
            "cost_at_most": totals.cost_at_most,
            "estimated_usd": None if totals.cost_usd is None else 0,
            "estimated_tokens": 0,
        }
        if end := totals.end:
            sums |= {
                "outcome": end.outcome,
                "cause": end.cause,
                "seconds": end.seconds,
                "cut_offs": end.cut_offs,
                "faults": end.faults,
                "estimated_usd": totals.reserved_usd,
                "estimated_tokens": totals.reserved_tokens,
                "refused": totals.refused,
                "snapshot_moves": totals.snapshot_moves,
                "assisted": totals.assisted,
                "finished_at": totals.latest.timestamp(),
                "lease_until": None,
            }
        return cls(after, lines, pictures, sums)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(map(len, self.lines)) + sum(len(picture.data) for picture in self.pictures)


@dataclass(frozen=True)
class NewRun:
    started: RunStarted
    batch: Batch
    seed: str = field(repr=False)
    owner_token: str | None = field(default=None, repr=False)
    sealed: Sequence[Blob] = ()
    shared_as: str | None = None
    """The name under which other runs share its seed."""
    imported: bool = False
    unattended: bool = False
    agent_token: str | None = field(default=None, repr=False)

    @property
    def size(self) -> int:
        return self.batch.size + sum(len(picture.data) for picture in self.sealed)


def transaction(
    query: Callable[Concatenate[Connection, P], T],
) -> Callable[Concatenate["Store", P], Coroutine[Any, Any, T]]:
    """Make a method that runs the whole query on one of the store's threads, where no cancellation can split it."""

    @wraps(query)
    async def method(store: "Store", /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work() -> T:
            try:
                with store.engine.begin() as connection:
                    announced = announcements(connection)
                    answer = query(connection, *args, **kwargs)
            except SQLAlchemyError as error:
                raise StorageError(f"The database failed: {cause_of(error)}.") from None
            store.news.spread(announced)
            return answer

        return await asyncio.get_running_loop().run_in_executor(store.threads, work)

    return method


_PARENT_STORED = exists().where(runs.alias("parents").c.id == runs.c.parent).label("parent_stored")
SUMMARIES = select(*(runs.c[name] for name in RunSummary.model_fields if name != "parent_stored"), _PARENT_STORED)
# The statements of every turn and every viewer are built once: building one costs more than running it.
_SUMMARY = SUMMARIES.where(runs.c.id == bindparam("run"))
_WITHHOLDS_SEED = runs.c.shared_seed.is_not(None) & runs.c.outcome.is_not(None)
_LINES = (
    select(events.c.json, runs.c.format, _WITHHOLDS_SEED.label("withholds_seed"))
    .join_from(events, runs)
    .where(events.c.run == bindparam("run"), events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
)
_ADD_EVENTS = insert(events)
_ADVANCE = (
    update(runs)
    .where(runs.c.id == bindparam("run"), runs.c.last_seq == bindparam("after"), runs.c.outcome.is_(None))
    .values(size=runs.c.size + bindparam("added"))
)


def keep_blobs(db: Connection, pictures: Sequence[Blob]) -> None:
    for picture in pictures:
        blob = {"hash": picture.hash, "media_type": picture.media_type, "data": picture.data}
        db.execute(insert_new(db, tables.pictures), blob)


def _keep_pictures(db: Connection, run: str, pictures: Sequence[Blob], *, sealed: bool) -> None:
    keep_blobs(db, pictures)
    for picture in pictures:
        db.execute(insert_new(db, run_pictures), {"run": run, "hash": picture.hash, "sealed": sealed})


def _append(db: Connection, run: str, batch: Batch) -> None:
    if not db.execute(_ADVANCE, {"run": run, "after": batch.after, "added": batch.size, **batch.sums}).rowcount:
        raise WriteConflict("Another process wrote to this run first.")
    _keep_pictures(db, run, batch.pictures, sealed=False)
    rows = [{"run": run, "seq": seq, "json": line} for seq, line in enumerate(batch.lines, batch.after + 1)]
    db.execute(_ADD_EVENTS, rows)
    if batch.after:  # A new run has no viewers yet.
        announce(db, EVENTS, run)


def create_runs(db: Connection, new_runs: Sequence[NewRun]) -> None:
    for new in new_runs:
        if new.shared_as and share_seed(db, new.shared_as, new.seed) != new.seed:
            raise Conflict("Another seed is shared under that name.")
        _create(db, new)


def _create(db: Connection, new: NewRun) -> None:
    started, batch, owner_token = new.started, new.batch, new.owner_token
    if len(f"{started.level.id}{started.agent}".encode(errors="replace")) > MAX_NAME_BYTES:
        raise BadInput(f"The level's id and the agent's name take more than {MAX_NAME_BYTES:,} bytes.")
    row = {
        "id": started.run,
        "owner_hash": digest(owner_token) if owner_token else "",
        "imported": new.imported,
        "unattended": new.unattended,
        "size": new.size - batch.size,
        "parent": started.fork and started.fork.run,
        "seed": new.seed,
        "shared_seed": new.shared_as,
        "lease_until": None if started.agent_kind == "external" else time.time() + LEASE_SECONDS,
        "stop_requested": False,
        "level": started.level.id,
        "family": started.level.family,
        "title": started.level.title,
        "agent": started.agent,
        "agent_kind": started.agent_kind,
        "format": FORMAT,
        "agent_name": started.agent_name,
        "mode": started.mode,
        "observation": started.observation,
        "base_url": started.base_url,
        # A trace's own clock can say anything, and must not keep it at the top of the list.
        "started_at": min(started.at.timestamp(), time.time()),
        "imported_at": time.time() if new.imported else None,
    }
    if started.agent_name and not (started.fork or new.imported):
        row |= leaderboard_columns(started, new.agent_token)
    db.execute(insert(runs), row | batch.sums | {"last_seq": 0, "outcome": None})
    _append(db, started.run, batch)
    _keep_pictures(db, started.run, new.sealed, sealed=True)


def summary_of(db: Connection, run: str) -> RunSummary:
    row = db.execute(_SUMMARY, {"run": run}).first() if run.isprintable() else None
    if row is None:
        raise NotFound("There is no run with that id.")
    return RunSummary(**row._asdict())


def finished_run(db: Connection, run: str) -> RunSummary:
    summary = summary_of(db, run)
    if summary.outcome is None:
        # A grade, a verdict or a fork's solution would tell its player the answer.
        raise Conflict("This run is still in play. Stop it, or wait for its end.")
    if published_seed(db, run) is None:
        advice = "Play its sweep to the end." if summary.sweep else "Stop them, or wait for them."
        raise Conflict(f"This run shares its secret seed with others that have not ended. {advice}")
    return summary


def _seed(db: Connection, run: str) -> str:
    return str(db.scalar(select(runs.c.seed).where(runs.c.id == run)))


def lines_of(db: Connection, run: str, after: int = 0) -> list[str]:
    """In today's format, and with a shared seed once it is published."""
    rows = db.execute(_LINES, {"run": run, "after": after}).all()
    lines = [line if stored == FORMAT else upgrade(line).line() for line, stored, _ in rows]
    if rows and rows[-1].withholds_seed and (seed := published_seed(db, run)):
        lines[-1] = EVENT.validate_json(lines[-1]).model_copy(update={"secret_seed": seed}).line()
    return lines


def _pictures_of(run: str, *, sealed: bool) -> Select[str, str, bytes]:
    """Those that this run has shown, or sealed and since published."""
    query = select(tables.pictures).select_from(run_pictures.join(tables.pictures).join(runs)).where(runs.c.id == run)
    return query if sealed else query.where(or_(~run_pictures.c.sealed, PUBLISHED))


def _picture(db: Connection, run: str, name: str) -> tuple[str, bytes]:
    row = db.execute(_pictures_of(run, sealed=False).where(run_pictures.c.hash == name)).first()
    if row is None:
        raise NotFound("This run has no such picture.")
    return row.media_type, row.data


def _pictures(db: Connection, run: str, *, sealed: bool) -> dict[str, bytes]:
    return {row.hash: row.data for row in db.execute(_pictures_of(run, sealed=sealed))}


def _request_stop(db: Connection, run: str) -> None:
    asking = update(runs).where(runs.c.id == run, runs.c.outcome.is_(None)).values(stop_requested=True)
    kind = db.scalar(asking.returning(runs.c.agent_kind))
    if kind == "external":  # It has no driver to hear the request.
        _end(db, run, "stopped", "person", STOPPED)
    elif kind:
        announce(db, STOPS, run)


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
    for run in db.scalars(select(runs.c.id).where(expired, runs.c.id.not_in(held))).all():
        # Taking the lease locks the row, so neither a late driver nor a second sweeper can slip in.
        taking = update(runs).where(runs.c.id == run, expired).values(lease_until=time.time() + LEASE_SECONDS)
        if db.execute(taking).rowcount:
            # A run that a newer release wrote is for that release to end, and must not keep this one from starting.
            with suppress(ValidationError):
                _end(db, run, "interrupted", "service", "The process that drove this run went away.")


def _end(db: Connection, run: str, outcome: Outcome, cause: Cause, reason: str) -> None:
    earlier = [EVENT.validate_json(line) for line in lines_of(db, run)]
    totals = RunTotals(earlier)
    unshared = db.scalar(select(runs.c.seed).where(runs.c.id == run, runs.c.shared_seed.is_(None)))
    last = totals.finish(outcome, cause, reason, unshared).chained(len(earlier) + 1, earlier[-1].digest)
    totals.add(last)
    _append(db, run, Batch.of(len(earlier), [last.line()], (), totals))


class Store:
    """The database, as the event loop sees it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.news = Notifier(engine)
        self.threads = ThreadPoolExecutor(4, thread_name_prefix="store")

    create = transaction(create_runs)
    append = transaction(_append)
    summary = transaction(summary_of)
    finished = transaction(finished_run)
    seed = transaction(_seed)
    pictures = transaction(_pictures)
    lines = transaction(lines_of)
    picture = transaction(_picture)
    require_owner = transaction(require_owner)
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
