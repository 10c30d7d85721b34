"""The life of a trial: waiting, queued, playing, and then done, failed, or waiting again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, func, insert, select, update

from arcade.errors import Conflict
from arcade.storage.runs import NewRun, create_runs
from arcade.storage.tables import attempts, runs, sweep_entries, sweeps, trials
from arcade.storage.transaction import transaction
from arcade.sweeps.execution.admission import next_trials
from arcade.sweeps.execution.seeds import publish_seeds
from arcade.sweeps.execution.status import Score, TrialState
from arcade.sweeps.execution.store import end, lock


@dataclass(frozen=True)
class Trial:
    sweep: str
    number: int
    board: str
    entry: str
    repeat: int
    state: TrialState
    run: str | None
    """Its latest attempt."""

    @property
    def deal(self) -> str:
        """The name of the secret seed that all entries get on this level and repeat."""
        return f"{self.sweep}-{self.board}-{self.repeat}"


def _this(trial: Trial) -> ColumnElement[bool]:
    """The trial, if it still stands as it did."""
    same = (trials.c.state == trial.state) & trials.c.run.is_not_distinct_from(trial.run)
    return (trials.c.sweep == trial.sweep) & (trials.c.number == trial.number) & same


def _costs_money(sweep: str) -> ColumnElement[bool]:
    return trials.c.entry.in_(select(sweep_entries.c.id).filter_by(sweep=sweep, priced=True))


@transaction
def load(db: Connection, sweep: str, number: int) -> Trial | None:
    columns = [trials.c[name] for name in Trial.__dataclass_fields__]
    row = db.execute(select(*columns).filter_by(sweep=sweep, number=number)).first()
    return Trial(*row) if row else None


@transaction
def call_up(db: Connection, sweep: str, most: int) -> list[int]:
    """Mark waiting trials as queued, until so many are. End the sweep if nothing is left to do."""
    row = lock(db, sweep)
    if row.state != "running":
        return []
    queued = db.execute(select(func.count()).select_from(trials).filter_by(sweep=sweep, state="queued")).scalar_one()
    waiting = select(trials.c.number).filter_by(sweep=sweep, state="waiting")
    numbers = next_trials(db, row, most - queued)
    if numbers:
        db.execute(update(trials).where(trials.c.sweep == sweep, trials.c.number.in_(numbers)).values(state="queued"))
    elif not _under_way(db, sweep):
        if db.scalar(select(waiting.exists())):
            end(db, sweep, "out_of_budget", "The sweep's cap leaves too little for another call. Raise it to go on.")
        else:
            end(db, sweep, "finished", None)
    return numbers


def _under_way(db: Connection, sweep: str) -> list[int]:
    open_ = trials.c.state.in_(("queued", "playing"))
    return sorted(db.scalars(select(trials.c.number).where(trials.c.sweep == sweep, open_)))


under_way = transaction(_under_way)


@transaction
def run_dry(db: Connection, sweep: str, entry: str) -> None:
    """From now on only the entries that cost nothing start. This one was refused money, whatever its plan said."""
    lock(db, sweep)
    db.execute(update(sweep_entries).filter_by(sweep=sweep, id=entry).values(priced=True))
    db.execute(update(sweeps).filter_by(id=sweep).values(out_of_money=True))
    db.execute(update(trials).filter_by(sweep=sweep, state="queued").where(_costs_money(sweep)).values(state="waiting"))


@transaction
def begin_attempt(db: Connection, trial: Trial, new_runs: Sequence[NewRun]) -> None:
    """Raises `Conflict` if the trial is no longer this caller's to play."""
    run = new_runs[0].started.run
    lock(db, trial.sweep)
    if not db.execute(update(trials).where(_this(trial)).values(state="playing", run=run)).rowcount:
        raise Conflict("The trial has moved on.")
    create_runs(db, new_runs)
    db.execute(update(runs).filter_by(id=run).values(sweep=trial.sweep, retry_of=trial.run))
    named = {"run": run, "sweep": trial.sweep, "trial": trial.number}
    db.execute(insert(attempts), named | {"settled": False, "held_usd": 0, "calling": False})


@transaction
def settle(db: Connection, trial: Trial, result: Score | str | None) -> None:
    """With a score, with the words of a failure, or with nothing, to be tried again. Only the first counts."""
    sweep = lock(db, trial.sweep)
    changes: dict[str, Any] = {"state": "waiting"}
    if isinstance(result, Score):
        changes = {"state": "done", "score": result.model_dump(mode="json")}
    elif result is not None:
        changes = {"state": "failed", "failure": "".join(filter(str.isprintable, result))}
    if not db.execute(update(trials).where(_this(trial)).values(changes)).rowcount:
        return
    if trial.state == "playing":
        cost = db.scalar(select(runs.c.cost_usd + runs.c.estimated_usd).filter_by(id=trial.run)) or 0
        db.execute(update(attempts).filter_by(run=trial.run).values(settled=True, held_usd=cost, calling=False))
        db.execute(update(sweeps).filter_by(id=sweep.id).values(spent_usd=sweep.spent_usd + cost))
    rivals = (trials.c.sweep == trial.sweep, trials.c.board == trial.board, trials.c.repeat == trial.repeat)
    if not db.scalar(select(exists().where(*rivals, trials.c.state.not_in(("done", "failed"))))):
        publish_seeds(db, trial.sweep, trial.deal)
