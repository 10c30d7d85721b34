"""A trial is waiting, then playing an attempt, and then done, failed, or waiting for another attempt.

Each change is a compare-and-swap, so a trial that two processes take gets one attempt and one result.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, exists, func, insert, select, update

from arcade.errors import Conflict
from arcade.journal.events import RunFinished, RunStarted
from arcade.journal.memory import MemoryEntry, merged
from arcade.storage.runs import NewRun, create_runs
from arcade.storage.seeds import share_seed
from arcade.storage.sweeps.lifecycle import UNFINISHED, end, lock, ordered_entries, publish_seeds
from arcade.storage.sweeps.schema import Score, TrialState
from arcade.storage.tables import attempts, events, runs, sweep_entries, sweeps, trials
from arcade.storage.transaction import transaction

HELD_UP = "A run with memory failed, and the later ones wait until it is retried or given up."


class Trial(NamedTuple):
    sweep: str
    number: int
    board: str
    entry: str
    repeat: int
    state: TrialState
    run: str | None
    """Its latest attempt."""

    @property
    def seed_name(self) -> str:
        """Of the secret seed that all entries share on this level and repeat."""
        return f"{self.sweep}-{self.board}-{self.repeat}"


class OpenAttempt(NamedTuple):
    """An attempt whose cost is not yet added to its sweep's."""

    run: str
    entry: str
    ended: bool
    cost_usd: float
    estimated_usd: float
    held_usd: float
    """Spent or reserved, as of its latest model call."""
    calling: bool
    """Whether some of that is a reservation, which may come back."""


class Balance(NamedTuple):
    available_usd: float
    """The sweep's cap, less the cost of its settled attempts."""
    attempts: Sequence[OpenAttempt]
    """Oldest first."""


_TRIALS = select(*trials.c[Trial._fields]).order_by(trials.c.number)
_OPEN_ATTEMPTS = (
    select(attempts.c.run, trials.c.entry, runs.c.outcome.is_not(None))
    .add_columns(func.coalesce(runs.c.cost_usd, 0), func.coalesce(runs.c.estimated_usd, 0))
    .add_columns(attempts.c.held_usd, attempts.c.calling)
    .join_from(attempts, runs)
    .join(trials, (trials.c.sweep == attempts.c.sweep) & (trials.c.number == attempts.c.trial))
    .where(~attempts.c.settled)
    .order_by(runs.c.started_at, runs.c.id)
)


@transaction
def runnable(
    db: Connection, sweep: str, limit: int, count_affordable: Callable[[Balance, Sequence[str]], int]
) -> list[Trial]:
    """The trials that need scoring, and up to `limit` that may start. With no work left, end the sweep.

    `count_affordable` gets the entry ids of the next paid trials, and says how many of those may start.
    """
    row = lock(db, sweep)
    if row.state != "running":
        return []
    balance, waiting = _balance(db, row), _waiting(db, sweep, limit)
    priced = dict(db.execute(select(sweep_entries.c.id, sweep_entries.c.priced).filter_by(sweep=sweep)).all())
    paid = [trial for trial in waiting if priced[trial.entry]]
    affordable = 0 if row.out_of_money else count_affordable(balance, [trial.entry for trial in paid])
    admitted = waiting
    if affordable < len(paid):
        free = [entry for entry in priced if not priced[entry]]
        admitted = paid[:affordable] + (_waiting(db, sweep, limit - affordable, free) if free else [])
    if not waiting and not balance.attempts:
        is_held_up = db.scalar(select(exists().where(trials.c.sweep == sweep, trials.c.state == "waiting")))
        end(db, sweep, "stopped" if is_held_up else "finished", HELD_UP if is_held_up else None)
    elif not admitted and not balance.attempts:
        end(db, sweep, "out_of_budget", "The sweep's cap leaves too little for another call. Raise it to continue.")
    ended = {attempt.run for attempt in balance.attempts if attempt.ended}
    playing = db.execute(_TRIALS.filter_by(sweep=sweep, state="playing")) if ended else ()
    return [Trial._make(one) for one in playing if one.run in ended] + admitted


@transaction
def seed_for(db: Connection, trial: Trial) -> tuple[str, str | None]:
    """The seed of its next attempt, and the name that it is shared under. All its attempts have the same seed."""
    if trial.run:
        seed, name = db.execute(select(runs.c.seed, runs.c.shared_seed).filter_by(id=trial.run)).one()
        with suppress(Conflict):
            return (share_seed(db, name, seed), name) if name else (seed, None)
        return seed, None
    with suppress(Conflict):
        return share_seed(db, trial.seed_name, secrets.token_hex(16)), trial.seed_name
    # The other entries' seed may be published by now.
    name = f"{trial.seed_name}-{secrets.token_hex(4)}"
    return share_seed(db, name, secrets.token_hex(16)), name


@transaction
def memory_for(db: Connection, trial: Trial) -> tuple[MemoryEntry, ...]:
    """What its entry's last finished trial recalled, and added. So no attempt that was cut short teaches anything."""
    earlier = select(trials.c.run).filter_by(sweep=trial.sweep, entry=trial.entry, state="done")
    run = db.scalar(earlier.where(trials.c.number < trial.number).order_by(trials.c.number.desc()).limit(1))
    if run is None:
        return ()
    journal = select(events.c.json).filter_by(run=run).limit(1)
    first, last = (db.execute(journal.order_by(seq)).scalar_one() for seq in (events.c.seq, events.c.seq.desc()))
    recall = RunStarted.model_validate_json(first).memory
    return merged(recall.entries if recall else (), RunFinished.model_validate_json(last).kept or ())


@transaction
def begin_attempt(db: Connection, trial: Trial, new_runs: Sequence[NewRun]) -> None:
    """Raises `Conflict` if the trial was taken, or its sweep has ended or run out of money, since it was read."""
    run, sweep = new_runs[0].started.run, lock(db, trial.sweep)
    priced = select(sweep_entries.c.priced).filter_by(sweep=trial.sweep, id=trial.entry)
    taking = update(trials).where(_unchanged(trial)).values(state="playing", run=run)
    if sweep.state != "running" or (sweep.out_of_money and db.scalar(priced)) or not db.execute(taking).rowcount:
        raise Conflict("The trial can no longer start.")
    create_runs(db, new_runs)
    db.execute(update(runs).filter_by(id=run).values(sweep=trial.sweep, retry_of=trial.run))
    attempt = {"run": run, "sweep": trial.sweep, "trial": trial.number}
    db.execute(insert(attempts), attempt | {"settled": False, "held_usd": 0, "calling": False})


@transaction
def reserve(
    db: Connection, sweep: str, run: str, held: float, grant: Callable[[Balance], float | None], *, calling: bool
) -> float | None:
    """Record an attempt's share of the cap: what it has `held`, and the dollars that `grant` adds."""
    granted = grant(_balance(db, lock(db, sweep)))
    share = {"held_usd": held + (granted or 0), "calling": calling or bool(granted)}
    db.execute(update(attempts).filter_by(run=run).values(share))
    return granted


@transaction
def mark_out_of_budget(db: Connection, trial: Trial) -> None:
    """From now on only free entries start. This trial was refused money, so its entry is not one of them."""
    db.execute(update(sweeps).filter_by(id=trial.sweep).values(out_of_money=True))
    db.execute(update(sweep_entries).filter_by(sweep=trial.sweep, id=trial.entry).values(priced=True))


@transaction
def settle(db: Connection, trial: Trial, result: Score | str | None) -> None:
    """With a score, a failure's message, or None to wait for another attempt. Only the first result counts."""
    sweep = lock(db, trial.sweep)
    changes: dict[str, Any] = {"state": "waiting"}
    if isinstance(result, Score):
        changes = {"state": "done", "score": result.model_dump(mode="json")}
    elif result is not None:
        changes = {"state": "failed", "failure": "".join(filter(str.isprintable, result))}
    if not db.execute(update(trials).where(_unchanged(trial)).values(changes)).rowcount:
        return
    if trial.state == "playing":
        cost = db.scalar(select(runs.c.cost_usd + runs.c.estimated_usd).filter_by(id=trial.run)) or 0
        db.execute(update(attempts).filter_by(run=trial.run).values(settled=True, held_usd=cost, calling=False))
        db.execute(update(sweeps).filter_by(id=sweep.id).values(spent_usd=sweep.spent_usd + cost))
    same_seed = (trials.c.sweep == trial.sweep, trials.c.board == trial.board, trials.c.repeat == trial.repeat)
    if not db.scalar(select(exists().where(*same_seed, trials.c.state.not_in(("done", "failed"))))):
        publish_seeds(db, trial.sweep, trial.seed_name)


@transaction
def finished_costs(db: Connection, sweep: str, limit: int) -> list[tuple[str, float]]:
    """The entry id and measured cost of those of the latest finished trials that cost anything."""
    query = select(trials.c.entry, trials.c.score["cost_usd"].as_float()).filter_by(sweep=sweep, state="done")
    return [(entry, cost) for entry, cost in db.execute(query.order_by(trials.c.number.desc()).limit(limit)) if cost]


@transaction
def count_by_entry(db: Connection, sweep: str, states: Collection[TrialState]) -> Counter[str]:
    query = select(trials.c.entry, func.count()).filter_by(sweep=sweep).where(trials.c.state.in_(states))
    return Counter(dict(db.execute(query.group_by(trials.c.entry)).all()))


def _waiting(db: Connection, sweep: str, limit: int, entries: Collection[str] | None = None) -> list[Trial]:
    """Those with an earlier attempt come first. It takes two queries for each to be read from an index."""
    query = _TRIALS.filter_by(sweep=sweep, state="waiting").limit(limit)
    if entries is not None:
        query = query.where(trials.c.entry.in_(entries))
    if in_order := ordered_entries(db, sweep):
        # Of such an entry, only the first trial that is not over may start.
        left = select(func.min(trials.c.number)).filter_by(sweep=sweep, abandoned=False)
        left = left.where(trials.c.entry.in_(in_order), trials.c.state.in_(UNFINISHED))
        firsts = db.scalars(left.group_by(trials.c.entry)).all()
        query = query.where(trials.c.entry.not_in(in_order) | trials.c.number.in_(firsts))
    begun, new = (db.execute(query.where(run)).all() for run in (trials.c.run.is_not(None), trials.c.run.is_(None)))
    return [Trial._make(row) for row in (*begun, *new)][:limit]


def _balance(db: Connection, sweep: Row[Any]) -> Balance:
    rows = db.execute(_OPEN_ATTEMPTS.where(attempts.c.sweep == sweep.id))
    return Balance(sweep.max_cost - sweep.spent_usd, [OpenAttempt._make(row) for row in rows])


def _unchanged(trial: Trial) -> ColumnElement[bool]:
    same = (trials.c.state == trial.state) & trials.c.run.is_not_distinct_from(trial.run)
    return (trials.c.sweep == trial.sweep) & (trials.c.number == trial.number) & same
