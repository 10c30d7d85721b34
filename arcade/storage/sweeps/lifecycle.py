"""A sweep's state: how it starts again, stops and ends, and what it has done so far."""

import time
from collections import Counter
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, delete, exists, func, select, update

from arcade.errors import Conflict, NotFound
from arcade.storage.runs import LEASE_SECONDS
from arcade.storage.sweeps.schema import SweepState, SweepSummary, TrialState
from arcade.storage.sweeps.workers import is_live_worker_of
from arcade.storage.tables import attempts, runs, shared_seeds, sweep_entries, sweeps, trials, workers
from arcade.storage.transaction import transaction
from puzzles.registry import FAMILIES

NO_SWEEP = "There is no sweep with that id."
UNFINISHED: tuple[TrialState, ...] = ("waiting", "playing", "failed")
UNPRICED = runs.c.cost_usd.is_(None) & (runs.c.agent_kind == "model")
"""A model's run that the first release had no price for."""

_RUNNING = select(sweeps.c.id).filter_by(state="running").order_by(sweeps.c.started_at)
_BY_VISITOR = sweeps.c.owner_hash != ""


def lock(db: Connection, sweep: str) -> Row[Any]:
    """The sweep's row, which other transactions then wait for."""
    row = db.execute(update(sweeps).filter_by(id=sweep).values(state=sweeps.c.state).returning(sweeps)).first()
    if row is None:
        raise NotFound(NO_SWEEP)
    return row


def ordered_entries(db: Connection, sweep: str) -> list[str]:
    """The ids of those that play in order."""
    return list(db.scalars(select(sweep_entries.c.id).filter_by(sweep=sweep, in_order=True)))


def set_running(db: Connection, sweep: str, *, retry_failed: bool, **changes: object) -> None:
    running = {"state": "running", "reason": None, "out_of_money": False, "watched_at": time.time()}
    db.execute(update(sweeps).filter_by(id=sweep).values(**running, **changes))
    if retry_failed:
        retried = update(trials).where(trials.c.number.not_in(_failed_with_seed(sweep, is_secret=False)))
        failed = retried.filter_by(sweep=sweep, state="failed", abandoned=False)
        db.execute(failed.values(state="waiting", failure=None))


@transaction
def resume(db: Connection, sweep: str, max_cost: float | None) -> None:
    """Set a visitor's sweep running again, with its failed trials."""
    row = lock(db, sweep)
    if row.state == "running" or db.scalar(select(exists().where(is_live_worker_of(sweep)))):
        raise Conflict("This sweep is still in play.")
    db.execute(delete(workers).filter_by(sweep=sweep))
    set_running(db, sweep, retry_failed=True, max_cost=max_cost or row.max_cost)


@transaction
def stop(db: Connection, sweep: str, reason: str) -> None:
    """The processes that work on it then stop its runs. One that has ended stays as it is."""
    if lock(db, sweep).state == "running":
        end(db, sweep, "stopped", reason)


def end(db: Connection, sweep: str, state: SweepState, reason: str | None) -> None:
    db.execute(update(sweeps).filter_by(id=sweep).values(state=state, reason=reason))
    publish_seeds(db, sweep, sweep)  # So that its finished runs can be reviewed, even if it is never resumed.


def publish_seeds(db: Connection, sweep: str, prefix: str, resumable: Collection[TrialState] = UNFINISHED) -> None:
    """Those named `prefix` or `prefix-...`, unless one hides the answer from an agent whose run may be resumed."""
    held = _secret_keepers(sweep).with_only_columns(runs.c.shared_seed).where(trials.c.state.in_(resumable))
    name = shared_seeds.c.name
    named = name.startswith(f"{prefix}-") | (name == prefix)
    db.execute(update(shared_seeds).where(named, shared_seeds.c.open, name.not_in(held)).values(open=False))


@transaction
def abandon_failed(db: Connection, sweep: str) -> None:
    """Give up the failed trials that hold back a seed, or their entry's later trials. They can never be retried."""
    if lock(db, sweep).state == "running":
        raise Conflict("This sweep is still in play.")
    publish_seeds(db, sweep, sweep, ("waiting", "playing"))
    in_order = update(trials).where(trials.c.entry.in_(ordered_entries(db, sweep)))
    db.execute(in_order.filter_by(sweep=sweep, state="failed").values(abandoned=True))


def _secret_keepers(sweep: str) -> Select[Any]:
    """The numbers of the begun trials whose player could use the answer, were its seed published."""
    hiding = [name for name, family in FAMILIES.items() if family.hides_answer]
    # A live level with a seed in its id takes nothing from the secret one.
    is_fixed = runs.c.family.in_([name for name in hiding if FAMILIES[name].live]) & runs.c.level.contains("@")
    return (
        select(trials.c.number)
        .join_from(trials, runs, runs.c.id == trials.c.run)
        .where(trials.c.sweep == sweep, runs.c.shared_seed.is_not(None))
        .where(runs.c.agent_kind.in_(("model", "plugin")), runs.c.family.in_(hiding), ~is_fixed)
    )


def _failed_with_seed(sweep: str, *, is_secret: bool) -> Select[Any]:
    seeds = select(shared_seeds.c.name).filter_by(open=is_secret)
    return _secret_keepers(sweep).where(trials.c.state == "failed", runs.c.shared_seed.in_(seeds)).correlate(None)


@transaction
def end_reason(db: Connection, sweep: str) -> str | None:
    """None while it is running."""
    row = db.execute(select(sweeps.c.state, sweeps.c.reason).filter_by(id=sweep)).first()
    return None if row and row.state == "running" else f"Its sweep ended. {(row and row.reason) or ''}".strip()


def summary_of(db: Connection, sweep: str) -> SweepSummary:
    row = db.execute(select(sweeps).filter_by(id=sweep)).first() if sweep.isprintable() else None
    if row is None:
        raise NotFound(NO_SWEEP)
    by_state = select(trials.c.state, func.count()).filter_by(sweep=sweep).group_by(trials.c.state)
    states = Counter(dict(db.execute(by_state).all()))
    solved = trials.c.score["outcome"].as_string() == "solved"
    cost, estimate = (func.coalesce(func.sum(column), 0) for column in (runs.c.cost_usd, runs.c.estimated_usd))
    count = func.count()
    totals = select(cost, estimate, count, count.filter(runs.c.cost_at_most), count.filter(UNPRICED))
    spent, reserved, attempted, assumed, unpriced = db.execute(totals.where(runs.c.sweep == sweep)).one()
    in_flight = (attempts.c.sweep == sweep) & attempts.c.calling & runs.c.outcome.is_(None)
    for held, paid in db.execute(select(attempts.c.held_usd, runs.c.cost_usd).join(runs).where(in_flight)):
        reserved += max(held - (paid or 0), 0)

    def failed(numbers: Select[Any]) -> set[int]:
        return set(db.scalars(numbers)) if states["failed"] else set()

    in_order = select(sweep_entries.c.id).filter_by(sweep=sweep, in_order=True)
    of_memory = select(trials.c.number).filter_by(sweep=sweep, state="failed").where(trials.c.entry.in_(in_order))

    return SweepSummary(
        **{name: value for name, value in row._asdict().items() if name in SweepSummary.model_fields}
        | {"spent_usd": round(spent, 12), "reserved_usd": round(reserved, 12)},
        by_visitor=bool(row.owner_hash),
        runs=states.total(),
        done=states["done"],
        solved=db.execute(select(func.count()).where(trials.c.sweep == sweep, solved)).scalar_one(),
        failed=states["failed"],
        failed_holding_seeds=len(failed(_failed_with_seed(sweep, is_secret=True))),
        abandoned=len(failed(_failed_with_seed(sweep, is_secret=False)) | failed(of_memory.where(trials.c.abandoned))),
        failed_in_order=len(failed(of_memory.where(~trials.c.abandoned))),
        playing=states["playing"] if row.state == "running" else 0,
        attempts=attempted,
        cost_at_most=assumed > 0,
        unpriced=unpriced > 0,
        workers=db.execute(select(func.count()).where(is_live_worker_of(sweep))).scalar_one(),
    )


summary = transaction(summary_of)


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
def running_for_operator(db: Connection) -> list[str]:
    """Oldest first."""
    return list(db.scalars(_RUNNING.where(~_BY_VISITOR)))


@transaction
def stop_abandoned(db: Connection, unwatched_seconds: float | None) -> None:
    """Visitors' sweeps that have lost their process or their viewers. A new one has time to get its first process."""

    def stop_where(reason: str, *abandoned: ColumnElement[bool]) -> None:
        for sweep in db.scalars(_RUNNING.where(_BY_VISITOR, *abandoned)).all():
            lock(db, sweep)  # It may have been stopped and resumed since it was read.
            if db.scalar(_RUNNING.where(sweeps.c.id == sweep, *abandoned)):
                end(db, sweep, "stopped", f"{reason} Resume it to continue.")

    had_time = exists().where(workers.c.sweep == sweeps.c.id) | (sweeps.c.watched_at < time.time() - LEASE_SECONDS)
    stop_where("The process that held its keys went away.", had_time, ~exists().where(is_live_worker_of(sweeps.c.id)))
    if seconds := unwatched_seconds:
        unwatched = ~sweeps.c.unattended & (sweeps.c.watched_at < time.time() - seconds)
        stop_where(f"Nobody had watched it for {seconds:g} s, so it stopped.", unwatched)


@transaction
def mark_watched(db: Connection, sweep: str) -> None:
    db.execute(update(sweeps).filter_by(id=sweep).values(watched_at=time.time()))
