"""Keeps sweeps: enters a plan, starts and ends it, and says how it stands."""

import secrets
import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, func, insert, select, update

from arcade.errors import Conflict, NotFound
from arcade.storage.owners import token_hash
from arcade.storage.pictures import insert_pictures
from arcade.storage.tables import (
    attempts,
    pictures,
    runs,
    sweep_levels,
    sweep_pictures,
    sweeps,
    trials,
    workers,
)
from arcade.storage.transaction import transaction
from arcade.sweeps.execution.entries import read_entries, replace_entry, write_entry
from arcade.sweeps.execution.seeds import publish_seeds
from arcade.sweeps.execution.status import SweepState, SweepSummary
from arcade.sweeps.suite.plan import Entry, Plan, board_id
from arcade.sweeps.suite.traits import join_names
from puzzles.core.blobs import read_blob
from puzzles.core.world import Level

PLAN_LOCK = int.from_bytes(b"sweeps")
UNPRICED = runs.c.cost_usd.is_(None) & (runs.c.agent_kind == "model")
"""A model's run that the first release had no price for."""


def lock(db: Connection, sweep: str) -> Row[Any]:
    """The sweep's row. Whatever changes a sweep takes it first, so that processes take turns."""
    row = db.execute(update(sweeps).where(sweeps.c.id == sweep).values(state=sweeps.c.state).returning(sweeps)).first()
    if row is None:
        raise NotFound("There is no sweep with that id.")
    return row


@transaction
def enter_own(db: Connection, plan: Plan, *, fresh: bool, retry_failed: bool, publish: bool) -> str:
    """Set the operator's sweep of this plan running. It goes on with an earlier one where it can."""
    # Two commands that start together must come to the same sweep. On SQLite, any write takes the lock.
    if db.dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(PLAN_LOCK)))
    db.execute(update(sweeps).where(sweeps.c.id == "").values(id=""))
    earlier = None if fresh else _earlier(db, plan)
    sweep = earlier.sweep if earlier and not earlier.obstacle else _create(db, plan, "", unattended=True)
    lock(db, sweep)
    claimed = _claim(db, sweep, plan.entries).values()
    plan = plan.with_each_entry(lambda entry: _as_claimed(entry, claimed))
    changes = {"max_cost": plan.max_cost, "concurrency": plan.concurrency} | ({"published": True} if publish else {})
    db.execute(update(sweeps).where(sweeps.c.id == sweep).values(changes))
    _add_trials(db, sweep, plan)
    _set_running(db, sweep, retry_failed=retry_failed)
    if not db.scalar(select(exists().where(trials.c.sweep == sweep, trials.c.state.not_in(("done", "failed"))))):
        end(db, sweep, "finished", None)
    return sweep


@transaction
def enter_visitors(db: Connection, plan: Plan, owner_token: str, *, unattended: bool) -> str:
    sweep = _create(db, plan, token_hash(owner_token), unattended=unattended)
    _add_trials(db, sweep, plan)
    return sweep


@transaction
def resume(db: Connection, sweep: str, max_cost: float | None) -> None:
    """Set a visitor's sweep running again, with its failed trials."""
    row = lock(db, sweep)
    if row.state == "running" or _count_workers(db, sweep):
        raise Conflict("This sweep is still in play.")
    db.execute(delete(workers).filter_by(sweep=sweep))
    db.execute(update(sweeps).where(sweeps.c.id == sweep).values(max_cost=max_cost or row.max_cost))
    _set_running(db, sweep, retry_failed=True)


@transaction
def claim(db: Connection, sweep: str, local: Sequence[Entry]) -> dict[str, Entry]:
    """The sweep's entries that have the setups of `local`, which are as this process would play them.

    Raises `Conflict` if it would play any differently. One that no process has claimed takes this one's sandbox.
    """
    lock(db, sweep)
    for stored in read_entries(db, sweep).values():
        for entry in local:
            if entry.config == stored.config and (differing := stored.differences(entry)):
                raise Conflict(
                    f"This arcade differs in {join_names(differing)} from the one that began the sweep, so its runs of "
                    f"{stored.config.agent} ({stored.config.mode}) would be another entry's. "
                    "Start a new sweep for them."
                )
    return _claim(db, sweep, local)


def _claim(db: Connection, sweep: str, local: Sequence[Entry]) -> dict[str, Entry]:
    claimed = {}
    for name, stored in read_entries(db, sweep).items():
        if (entry := _counterpart(stored, local)) and stored.sandbox is None:
            replace_entry(db, sweep, name, entry)
            claimed[entry.id] = entry
        elif entry:
            claimed[name] = stored
    return claimed


def _counterpart(entry: Entry, others: Collection[Entry]) -> Entry | None:
    same = (
        other for other in others if (other.config.agent, other.config.mode) == (entry.config.agent, entry.config.mode)
    )
    return next((other for other in same if not entry.differences(other)), None)


def _as_claimed(entry: Entry, claimed: Collection[Entry]) -> Entry:
    """A command that only queues runs leaves an entry with the machine that has claimed it."""
    if entry.sandbox is None and (stored := _counterpart(entry, claimed)):
        return entry.model_copy(update={"sandbox": stored.sandbox, "price": stored.price})
    return entry


@dataclass(frozen=True)
class Earlier:
    sweep: str
    obstacle: str | None
    """Why a plan cannot go on with it, as a clause."""


def _earlier(db: Connection, plan: Plan) -> Earlier | None:
    """The operator's latest sweep that the plan can go on with, or failing that, the latest of its name."""
    own = select(sweeps).where(sweeps.c.name == plan.name, sweeps.c.owner_hash == "")
    latest = None
    for row in db.execute(own.order_by(sweeps.c.started_at.desc())).all():
        found = Earlier(row.id, _obstacle(db, row, plan))
        if found.obstacle is None:
            return found
        latest = latest or found
    return latest


def _obstacle(db: Connection, sweep: Row[Any], plan: Plan) -> str | None:
    """None if the plan holds the sweep whole. So entries and repeats can be added."""
    if sweep.suite != plan.suite:
        return "its levels differ" if sweep.version == plan.version else "it is of another version of the suite"
    if (db.scalar(select(func.max(trials.c.repeat)).filter_by(sweep=sweep.id)) or 0) > plan.repeats:
        return "it has more repeats"
    for stored in read_entries(db, sweep.id).values():
        if not _counterpart(stored, plan.entries):
            agent, mode = stored.config.agent, stored.config.mode
            alike = [
                stored.differences(one) for one in plan.entries if (one.config.agent, one.config.mode) == (agent, mode)
            ]
            if not alike:
                return f"it has {agent} ({mode}), and this suite does not"
            differing = min(alike, key=len)
            if "version" in differing:
                return "another version of the arcade began it"
            return f"its {agent} ({mode}) differs in {join_names(differing)}"
    return None


@transaction
def runs_left(db: Connection, sweep: str, plan: Plan, *, retry_failed: bool) -> list[tuple[Entry, int]]:
    """For each entry of a plan that goes on with this sweep."""
    over = trials.c.state.in_(["done"] if retry_failed else ["done", "failed"])
    by_entry = select(trials.c.entry, func.count()).filter_by(sweep=sweep).where(over).group_by(trials.c.entry)
    done, stored = Counter(dict(db.execute(by_entry).all())), read_entries(db, sweep).values()
    return [(entry, runs - done[_as_claimed(entry, stored).id]) for entry, runs in plan.workload]


def _create(db: Connection, plan: Plan, owner_hash: str, *, unattended: bool) -> str:
    sweep, now = f"s{secrets.token_hex(10)}", time.time()
    row = {name: getattr(plan, name) for name in ("suite", "name", "version", "seed_offset", "max_cost", "concurrency")}
    row |= {"id": sweep, "owner_hash": owner_hash, "state": "running", "out_of_money": False, "spent_usd": 0}
    db.execute(
        insert(sweeps), row | {"published": False, "unattended": unattended, "watched_at": now, "started_at": now}
    )
    rows = []
    for number, level in enumerate(plan.levels, 1):
        hashes = [blob.hash for blob in level.sealed]
        named = {name: getattr(level, name) for name in ("id", "family", "title", "description")}
        place = {"sweep": sweep, "board": board_id(level), "number": number}
        rows.append(place | named | {"par": dict(level.par), "pictures": hashes})
    db.execute(insert(sweep_levels), rows)
    if shown := {blob.hash: blob for level in plan.levels for blob in level.sealed}:
        insert_pictures(db, list(shown.values()))
        db.execute(insert(sweep_pictures), [{"sweep": sweep, "hash": name} for name in shown])
    return sweep


def _add_trials(db: Connection, sweep: str, plan: Plan) -> None:
    for number, entry in enumerate(plan.entries, 1):
        write_entry(db, sweep, number, entry)
    known = set(map(tuple, db.execute(select(trials.c.repeat, trials.c.board, trials.c.entry).filter_by(sweep=sweep))))
    boards, names = [board_id(level) for level in plan.levels], [entry.id for entry in plan.entries]
    # Entries take turns on each level, so that a sweep which ends early can still compare them.
    wanted = [
        (repeat, board, name)
        for repeat in range(1, plan.repeats + 1)
        for level, board in zip(plan.levels, boards, strict=True)
        for entry, name in zip(plan.entries, names, strict=True)
        if entry.plays(level) and (repeat, board, name) not in known
    ]
    rows = [
        {"sweep": sweep, "number": number, "repeat": repeat, "board": board, "entry": name, "state": "waiting"}
        for number, (repeat, board, name) in enumerate(wanted, len(known) + 1)
    ]
    if rows:
        db.execute(insert(trials), rows)


def _set_running(db: Connection, sweep: str, *, retry_failed: bool) -> None:
    running = {"state": "running", "reason": None, "out_of_money": False, "watched_at": time.time()}
    db.execute(update(sweeps).where(sweeps.c.id == sweep).values(running))
    if retry_failed:
        db.execute(update(trials).filter_by(sweep=sweep, state="failed").values(state="waiting", failure=None))


@transaction
def stop(db: Connection, sweep: str, reason: str) -> None:
    """Whichever processes work on it then stop its runs. One that has ended stays as it is."""
    if lock(db, sweep).state == "running":
        end(db, sweep, "stopped", reason)


def end(db: Connection, sweep: str, state: SweepState, reason: str | None) -> None:
    db.execute(update(sweeps).where(sweeps.c.id == sweep).values(state=state, reason=reason))
    db.execute(update(trials).filter_by(sweep=sweep, state="queued").values(state="waiting"))
    # So that its finished runs can be reviewed, even if it is never resumed.
    publish_seeds(db, sweep)


def summary_of(db: Connection, sweep: str) -> SweepSummary:
    row = db.execute(select(sweeps).filter_by(id=sweep)).first() if sweep.isprintable() else None
    if row is None:
        raise NotFound("There is no sweep with that id.")
    by_state = select(trials.c.state, func.count()).filter_by(sweep=sweep).group_by(trials.c.state)
    states = Counter(dict(db.execute(by_state).all()))
    solved = trials.c.score["outcome"].as_string() == "solved"
    sums = (func.coalesce(func.sum(column), 0) for column in (runs.c.cost_usd, runs.c.estimated_usd))
    spent, reserved = db.execute(select(*sums).where(runs.c.sweep == sweep)).one()
    in_flight = (attempts.c.sweep == sweep) & attempts.c.calling & runs.c.outcome.is_(None)
    for held, paid in db.execute(select(attempts.c.held_usd, runs.c.cost_usd).join(runs).where(in_flight)):
        reserved += max(held - (paid or 0), 0)
    played = exists().where(runs.c.sweep == sweep)
    return SweepSummary(
        **{name: value for name, value in row._asdict().items() if name in SweepSummary.model_fields}
        | {"spent_usd": round(spent, 12), "reserved_usd": round(reserved, 12)},
        by_visitor=bool(row.owner_hash),
        runs=states.total(),
        done=states["done"],
        solved=db.execute(select(func.count()).where(trials.c.sweep == sweep, solved)).scalar_one(),
        failed=states["failed"],
        playing=states["playing"] if row.state == "running" else 0,
        attempts=db.execute(select(func.count()).where(attempts.c.sweep == sweep)).scalar_one(),
        cost_at_most=db.execute(select(played.where(runs.c.cost_at_most))).scalar_one(),
        unpriced=db.execute(select(played.where(UNPRICED))).scalar_one(),
        workers=_count_workers(db, sweep),
    )


def _count_workers(db: Connection, sweep: str) -> int:
    alive = select(func.count()).where(workers.c.sweep == sweep, workers.c.lease_until > time.time())
    return db.execute(alive).scalar_one()


summary = transaction(summary_of)
entries = transaction(read_entries)
earlier = transaction(_earlier)


@transaction
def list_sweeps(db: Connection, limit: int, *, published_only: bool, ids: Collection[str] | None) -> list[SweepSummary]:
    """Newest first. Those named by `ids` are given whether published or not."""
    query = select(sweeps.c.id).order_by(sweeps.c.started_at.desc()).limit(limit)
    if ids is not None:
        query = query.where(sweeps.c.id.in_(filter(str.isprintable, ids)))
    elif published_only:
        query = query.where(sweeps.c.published)
    return [summary_of(db, sweep) for sweep in db.scalars(query).all()]


@transaction
def concurrency(db: Connection, sweep: str) -> int:
    return int(db.execute(select(sweeps.c.concurrency).filter_by(id=sweep)).scalar_one())


@transaction
def wanting_workers(db: Connection) -> list[str]:
    """The operator's running sweeps, oldest first."""
    return list(db.scalars(select(sweeps.c.id).filter_by(state="running", owner_hash="").order_by(sweeps.c.started_at)))


@transaction
def level_of(db: Connection, sweep: str, board: str) -> Level:
    row = db.execute(select(sweep_levels).filter_by(sweep=sweep, board=board)).one()
    blobs = dict(db.execute(select(pictures.c.hash, pictures.c.data).where(pictures.c.hash.in_(row.pictures))).all())
    sealed = tuple(read_blob("Photo", blobs[name]) for name in row.pictures)
    return Level(row.id, row.family, row.title, "", row.description, sealed, row.par)
