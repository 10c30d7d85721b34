"""Runs and their events. Processes can share a database, since a write succeeds only at the journal's present end."""

import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from pydantic import ValidationError
from sqlalchemy import Connection, Row, bindparam, delete, exists, func, insert, select, update

from arcade.errors import BadInput, Conflict, NotFound, StorageError
from arcade.journal.agent_tokens import leaderboard_columns
from arcade.journal.events import EVENT, FORMAT, RunStarted
from arcade.journal.format1 import upgrade
from arcade.journal.memory import MemoryEntry
from arcade.journal.totals import RunTotals
from arcade.journal.values import AgentKind, Cause, Mode, Outcome, PlayedBy, Record
from arcade.storage.memories import MemoryId, add_to_memory
from arcade.storage.notify import EVENTS, STOPS, notify
from arcade.storage.owners import token_hash
from arcade.storage.pictures import delete_unused_pictures, insert_run_pictures
from arcade.storage.seeds import FINISH_SWEEP, published_seed, share_seed
from arcade.storage.tables import events, run_pictures, runs
from puzzles.core.blobs import Blob
from puzzles.core.world import ObservationKind

LEASE_SECONDS = 10.0
STOPPED = "Stopped by its owner."
MAX_NAME_BYTES = 2_000
"""Of a level's id and an agent's name together. Both are indexed, and PostgreSQL bounds an index's entries."""


class WriteConflict(StorageError):
    """Another process wrote to this journal first."""


class RunSummary(Record):
    """A run without its events. `outcome` is null while it is in play, and a cost is null when it is unknown."""

    id: str
    level: str
    family: str
    title: str
    agent: str
    agent_kind: AgentKind
    agent_name: str | None
    """What an external agent calls itself. Nobody has checked it."""
    mode: Mode
    observation: ObservationKind
    base_url: str | None
    parent: str | None
    """The run that it was forked from."""
    memory: str | None
    """The name of the memory that it recalled or inherited. Such a run does not rank with those that had none."""
    race: str | None
    sweep: str | None
    retry_of: str | None
    """In a sweep, the attempt before this one."""
    imported: bool
    published: bool
    """Whether a public service lists it."""
    unattended: bool
    """Whether it continues with nobody watching."""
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
    """Events that follow the event numbered `after`, as JSON, with the run's totals after them."""

    after: int
    lines: Sequence[str]
    pictures: Sequence[Blob]
    totals: dict[str, Any]
    kept: Sequence[MemoryEntry] = ()
    """What the run adds to its memory, if this is its last batch."""

    @classmethod
    def of(cls, after: int, lines: Sequence[str], pictures: Sequence[Blob], totals: RunTotals) -> "Batch":
        columns: dict[str, Any] = {
            "last_seq": after + len(lines),
            "updated_at": time.time(),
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
            columns |= {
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
        return cls(after, lines, pictures, columns, (end and end.kept) or ())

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
    visitor: str | None = None
    """`Visitor.key`."""
    memory_owner: str | None = None
    """Of the stored memory that it adds to. A sweep's run and an import add to none."""

    @property
    def size(self) -> int:
        return self.batch.size + sum(len(picture.data) for picture in self.sealed)


_PARENTS = runs.alias("parents")
_PARENT_STORED = exists().where(_PARENTS.c.id == runs.c.parent, _PARENTS.c.outcome.is_not(None)).label("parent_stored")
IS_BEING_IMPORTED = runs.c.imported & runs.c.outcome.is_(None)
"""An import takes many transactions, and only the last gives it an outcome. Until then nobody sees it."""
SUMMARIES = select(
    *(runs.c[name] for name in RunSummary.model_fields if name != "parent_stored"), _PARENT_STORED
).where(~IS_BEING_IMPORTED)
# The statements of every turn and every viewer are built once: building one costs more than running it.
_SUMMARY = SUMMARIES.where(runs.c.id == bindparam("run"))
_WITHHOLDS_SEED = runs.c.shared_seed.is_not(None) & runs.c.outcome.is_not(None)
LINES = (
    select(events.c.json, runs.c.format, _WITHHOLDS_SEED.label("withholds_seed"))
    .join_from(events, runs)
    .where(events.c.run == bindparam("run"), events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
)
_ADVANCE = (
    update(runs)
    .where(runs.c.id == bindparam("run"), runs.c.last_seq == bindparam("after"), runs.c.outcome.is_(None))
    .values(size=runs.c.size + bindparam("added"))
)


def append(db: Connection, run: str, batch: Batch) -> None:
    if not db.execute(_ADVANCE, {"run": run, "after": batch.after, "added": batch.size, **batch.totals}).rowcount:
        raise WriteConflict("Another process wrote to this run first.")
    insert_run_pictures(db, run, batch.pictures, sealed=False)
    if rows := [(run, seq, line) for seq, line in enumerate(batch.lines, batch.after + 1)]:
        # SQLAlchemy's handling of each row's parameters would take as long as the insert.
        marks = "?, ?, ?" if db.dialect.name == "sqlite" else "%s, %s, %s"
        db.exec_driver_sql(f"INSERT INTO events (run, seq, json) VALUES ({marks})", rows)
    if batch.kept:  # With the last event, so it happens exactly once, whichever process ends the run.
        owner, name, visitor = db.execute(select(*runs.c["memory_owner", "memory", "visitor"]).filter_by(id=run)).one()
        if owner is not None:
            add_to_memory(db, MemoryId(owner, name), visitor, batch.kept)
    if batch.after:  # A new run has no viewers yet.
        notify(db, EVENTS, run)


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
        "owner_hash": token_hash(owner_token) if owner_token else "",
        "visitor": new.visitor,
        "imported": new.imported,
        "unattended": new.unattended,
        "size": new.size - batch.size,
        "parent": started.fork and started.fork.run,
        "memory": started.memory and started.memory.name,
        "memory_owner": new.memory_owner,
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
    db.execute(insert(runs), row | batch.totals | {"last_seq": 0, "outcome": None})
    append(db, started.run, batch)
    insert_run_pictures(db, started.run, new.sealed, sealed=True)


def summary_of(db: Connection, run: str) -> RunSummary:
    row = db.execute(_SUMMARY, {"run": run}).first() if run.isprintable() else None
    if row is None:
        raise NotFound("There is no run with that id.")
    return RunSummary(**row._asdict())


def finished_run(db: Connection, run: str) -> RunSummary:
    summary = summary_of(db, run)
    if summary.outcome is None:
        # A review, a verification or a fork's solution would tell its player the answer.
        raise Conflict("This run is still in play. Stop it, or wait for its end.")
    if published_seed(db, run) is None:
        advice = FINISH_SWEEP if summary.sweep else "Stop them, or wait for them."
        raise Conflict(f"This run shares its secret seed with others that have not ended. {advice}")
    return summary


def size_of(db: Connection, run: str) -> int:
    """In bytes, with its pictures and review."""
    return int(db.scalar(select(runs.c.size).where(runs.c.id == run)) or 0)


def seed_of(db: Connection, run: str) -> str:
    return str(db.scalar(select(runs.c.seed).where(runs.c.id == run)))


def readable_lines(db: Connection, run: str, rows: Sequence[Row[str, int, bool]], *, to_end: bool) -> list[str]:
    """Rows of `LINES` as JSON in today's format. The run's last event gets a shared seed once it is published."""
    lines = [line if stored == FORMAT else upgrade(line).line() for line, stored, _ in rows]
    if to_end and rows and rows[-1].withholds_seed and (seed := published_seed(db, run)):
        lines[-1] = EVENT.validate_json(lines[-1]).model_copy(update={"secret_seed": seed}).line()
    return lines


def last_seqs(db: Connection, among: Collection[str]) -> dict[str, int]:
    """By id, for those of these runs that are in play."""
    rows = db.execute(select(runs.c.id, runs.c.last_seq, runs.c.outcome).where(runs.c.id.in_(among)))
    return {row.id: row.last_seq for row in rows if row.outcome is None}


def mark_watched(db: Connection, seen: Collection[str]) -> None:
    db.execute(update(runs).where(runs.c.id.in_(seen), runs.c.outcome.is_(None)).values(watched_at=time.time()))


def unwatched(db: Connection, among: Collection[str], since: float) -> list[str]:
    last_seen = func.coalesce(runs.c.watched_at, runs.c.started_at)
    return list(db.scalars(select(runs.c.id).where(runs.c.id.in_(among), ~runs.c.unattended, last_seen < since)))


def request_stop(db: Connection, run: str) -> None:
    in_play, ending = (runs.c.id == run) & runs.c.outcome.is_(None), _Ending(db, run)
    if db.scalar(select(runs.c.agent_kind).where(in_play)) == "external":
        ending.catch_up()
    requesting = update(runs).where(in_play).values(stop_requested=True)
    kind = db.scalar(requesting.returning(runs.c.agent_kind))
    if kind == "external":  # It has no driver to act on the request.
        ending.write("stopped", "person", STOPPED)
    elif kind:
        notify(db, STOPS, run)


def stops_requested(db: Connection, among: Collection[str]) -> list[str]:
    return list(db.scalars(select(runs.c.id).where(runs.c.id.in_(among), runs.c.stop_requested)))


def renew_leases(db: Connection, driven: Collection[str]) -> None:
    db.execute(
        update(runs)
        .where(runs.c.id.in_(driven), runs.c.outcome.is_(None))
        .values(lease_until=time.time() + LEASE_SECONDS)
    )


def end_expired(db: Connection, driven: Collection[str] = ()) -> None:
    """End, as `interrupted`, each run whose driver has stopped renewing its lease. Such an import is deleted."""
    expired = runs.c.lease_until < time.time()
    endings = []
    for run, imported in db.execute(select(runs.c.id, runs.c.imported).where(expired, runs.c.id.not_in(driven))).all():
        # A run that a newer release wrote is for that release to end, and must not keep this one from starting.
        with suppress(ValidationError):
            endings.append((run, None if imported else _Ending(db, run).catch_up()))
    for run, ending in endings:
        # Taking the lease locks the row, against both a late driver and another process that is doing this.
        taking = update(runs).where(runs.c.id == run, expired).values(lease_until=time.time() + LEASE_SECONDS)
        if not db.execute(taking).rowcount:
            continue
        if ending:
            ending.write("interrupted", "service", "The process that drove this run went away.")
        else:
            delete_import(db, run)


def delete_import(db: Connection, run: str) -> None:
    """An unfinished one. Its id stays free."""
    hashes = set(db.scalars(select(run_pictures.c.hash).where(run_pictures.c.run == run)))
    db.execute(delete(runs).where(runs.c.id == run, IS_BEING_IMPORTED))
    delete_unused_pictures(db, hashes)


class _Ending:
    """Ends a run that has no driver. Catch up before the transaction's first write, which others must wait for."""

    def __init__(self, db: Connection, run: str) -> None:
        self._db = db
        self._run = run
        self._totals = RunTotals()
        self._seq = 0
        self._digest: str | None = None

    def catch_up(self) -> Self:
        db, run = self._db, self._run
        while rows := db.execute(LINES.limit(100), {"run": run, "after": self._seq}).all():
            for event in map(EVENT.validate_json, readable_lines(db, run, rows, to_end=False)):
                self._totals.add(event)
            self._seq, self._digest = self._seq + len(rows), event.digest
        return self

    def write(self, outcome: Outcome, cause: Cause, reason: str) -> None:
        self.catch_up()
        unshared = self._db.scalar(select(runs.c.seed).where(runs.c.id == self._run, runs.c.shared_seed.is_(None)))
        last = self._totals.finish(outcome, cause, reason, unshared).chained(self._seq + 1, self._digest)
        self._totals.add(last)
        append(self._db, self._run, Batch.of(self._seq, [last.line()], (), self._totals))
