"""What each sweep is to play: its levels, entries and trials."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, insert, select, true, update

from arcade.storage.database import insert_new
from arcade.storage.owners import token_hash
from arcade.storage.pictures import insert_pictures
from arcade.storage.sweeps.lifecycle import end, lock, ordered_entries, set_running
from arcade.storage.tables import pictures, sweep_entries, sweep_levels, sweep_pictures, sweeps, trials
from arcade.storage.transaction import transaction
from puzzles.core.blobs import read_blob
from puzzles.core.world import Level

START_LOCK = int.from_bytes(b"sweeps")

EntryTexts = Mapping[str, str]
"""A sweep's entries as JSON, by id and in order."""


class EntryRow(NamedTuple):
    id: str
    json: str
    priced: bool
    in_order: bool = False


class PlanRows(NamedTuple):
    suite: str
    name: str
    version: int
    seed_offset: int
    max_cost: float
    concurrency: int
    levels: Mapping[str, Level]
    """By board."""
    entries: Sequence[EntryRow]
    trials: Sequence[tuple[int, str, str]]
    """The repeat, board and entry id of each, in the order of play."""

    @property
    def size(self) -> int:
        """In bytes, of its levels and entries."""
        levels = self.levels.values()
        texts = [*(json.dumps(level.description) for level in levels), *(entry.json for entry in self.entries)]
        return sum(map(len, texts)) + sum(len(blob.data) for level in levels for blob in level.sealed)


class EarlierSweep(NamedTuple):
    id: str
    suite: str
    version: int
    repeats: int
    entries: EntryTexts
    orders: Sequence[Sequence[str]] = ()
    """For each entry that plays in order, its boards."""


class Start(NamedTuple):
    plan: PlanRows
    continues: str | None = None
    """An earlier sweep, which the plan is added to."""
    replacements: Mapping[str, EntryRow] = {}
    """For that sweep's entries, by their present ids."""


@transaction
def start_for_operator(
    db: Connection, name: str, decide: Callable[[Iterable[EarlierSweep]], Start], *, retry_failed: bool, publish: bool
) -> str:
    """Set a sweep running. `decide` gets the operator's sweeps of this name, newest first."""
    # Two commands that start together must get the same sweep. On SQLite, any write takes the lock.
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(START_LOCK)))
    db.execute(update(sweeps).filter_by(name=name, owner_hash="").values(state=sweeps.c.state))
    plan, continued, replacements = decide(_earlier(db, name))
    sweep = continued or _create(db, plan, "", unattended=True)
    _replace_entries(db, sweep, replacements)
    _add_trials(db, sweep, plan)
    changes = {"max_cost": plan.max_cost, "concurrency": plan.concurrency} | ({"published": True} if publish else {})
    set_running(db, sweep, retry_failed=retry_failed, **changes)
    if not db.scalar(select(exists().where(trials.c.sweep == sweep, trials.c.state.in_(("waiting", "playing"))))):
        end(db, sweep, "finished", None)
    return sweep


@transaction
def start_for_visitor(
    db: Connection, plan: PlanRows, owner_token: str, *, unattended: bool, visitor: str | None = None
) -> str:
    sweep = _create(db, plan, token_hash(owner_token), unattended=unattended)
    db.execute(update(sweeps).filter_by(id=sweep).values(visitor=visitor, size=plan.size))
    _add_trials(db, sweep, plan)
    return sweep


@transaction
def earlier_sweeps(db: Connection, name: str) -> list[EarlierSweep]:
    """The operator's of this name, newest first."""
    return list(_earlier(db, name))


def entries_of(db: Connection, sweep: str) -> EntryTexts:
    query = select(sweep_entries.c.id, sweep_entries.c.json).filter_by(sweep=sweep).order_by(sweep_entries.c.number)
    return dict(db.execute(query).all())


entries = transaction(entries_of)


@transaction
def replace_entries(db: Connection, sweep: str, choose: Callable[[EntryTexts], Mapping[str, EntryRow]]) -> EntryTexts:
    """`choose` gives replacements for entries that have not played, by their present ids. Returns all the entries."""
    lock(db, sweep)
    _replace_entries(db, sweep, choose(entries_of(db, sweep)))
    return entries_of(db, sweep)


@transaction
def latest_sweeps(db: Connection, name: str, limit: int, *, published_only: bool) -> list[str]:
    query = select(sweeps.c.id).where(sweeps.c.name == name, sweeps.c.published if published_only else true())
    return list(db.scalars(query.order_by(sweeps.c.started_at.desc()).limit(limit)))


@transaction
def level_ids(db: Connection, sweep: str) -> list[str]:
    return list(db.scalars(select(sweep_levels.c.id).filter_by(sweep=sweep)))


@transaction
def level_of(db: Connection, sweep: str, board: str) -> Level:
    row = db.execute(select(sweep_levels).filter_by(sweep=sweep, board=board)).one()
    blobs = dict(db.execute(select(pictures.c.hash, pictures.c.data).where(pictures.c.hash.in_(row.pictures))).all())
    sealed = tuple(read_blob("Photo", blobs[name]) for name in row.pictures)
    return Level(row.id, row.family, row.title, "", row.description, sealed, row.par)


@transaction
def board_by_family(db: Connection, sweep: str) -> dict[str, str]:
    """One of the sweep's boards for each of its families."""
    query = select(sweep_levels.c.family, func.min(sweep_levels.c.board)).filter_by(sweep=sweep)
    return dict(db.execute(query.group_by(sweep_levels.c.family)).all())


def _earlier(db: Connection, name: str) -> Iterator[EarlierSweep]:
    query = select(*sweeps.c["id", "suite", "version"]).filter_by(name=name, owner_hash="")
    for sweep, suite, version in db.execute(query.order_by(sweeps.c.started_at.desc())).all():
        repeats = db.scalar(select(func.max(trials.c.repeat)).filter_by(sweep=sweep)) or 0
        boards = select(trials.c.board).filter_by(sweep=sweep, repeat=1).order_by(trials.c.number)
        orders = [db.scalars(boards.filter_by(entry=entry)).all() for entry in ordered_entries(db, sweep)]
        yield EarlierSweep(sweep, suite, version, repeats, entries_of(db, sweep), orders)


def _create(db: Connection, plan: PlanRows, owner_hash: str, *, unattended: bool) -> str:
    sweep, now = f"s{secrets.token_hex(10)}", time.time()
    row = {name: getattr(plan, name) for name in ("suite", "name", "version", "seed_offset", "max_cost", "concurrency")}
    row |= {"id": sweep, "owner_hash": owner_hash, "state": "running", "out_of_money": False, "spent_usd": 0}
    row |= {"published": False, "unattended": unattended, "watched_at": now, "started_at": now}
    db.execute(insert(sweeps), row)
    rows = [
        {"sweep": sweep, "board": board, "number": number}
        | {name: getattr(level, name) for name in ("id", "family", "title", "description")}
        | {"par": dict(level.par), "pictures": [blob.hash for blob in level.sealed]}
        for number, (board, level) in enumerate(plan.levels.items(), 1)
    ]
    db.execute(insert(sweep_levels), rows)
    if blobs := {blob.hash: blob for level in plan.levels.values() for blob in level.sealed}:
        insert_pictures(db, blobs.values())
        db.execute(insert(sweep_pictures), [{"sweep": sweep, "hash": name} for name in blobs])
    return sweep


def _replace_entries(db: Connection, sweep: str, replacements: Mapping[str, EntryRow]) -> None:
    for old_id, entry in replacements.items():
        db.execute(update(sweep_entries).filter_by(sweep=sweep, id=old_id).values(entry._asdict()))
        db.execute(update(trials).filter_by(sweep=sweep, entry=old_id).values(entry=entry.id))


def _add_trials(db: Connection, sweep: str, plan: PlanRows) -> None:
    """Those that the sweep lacks, with their entries."""
    for number, entry in enumerate(plan.entries, 1):
        row = entry._asdict() | {"sweep": sweep, "number": number}
        db.execute(insert_new(db, sweep_entries), row)
        db.execute(update(sweep_entries).filter_by(sweep=sweep, id=entry.id).values(row))
    known = set(map(tuple, db.execute(select(*trials.c["repeat", "board", "entry"]).filter_by(sweep=sweep))))
    new = [trial for trial in plan.trials if trial not in known]
    rows = [
        {"sweep": sweep, "number": number, "repeat": repeat, "board": board, "entry": entry, "state": "waiting"}
        for number, (repeat, board, entry) in enumerate(new, len(known) + 1)
    ]
    if rows:
        db.execute(insert(trials), rows)
