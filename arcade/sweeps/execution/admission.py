"""A short cap is spent on finishing runs: a run neither starts nor spends if that could starve an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from arcade.storage.tables import attempts, runs, sweep_entries, trials
from arcade.sweeps.execution.entries import read_entries
from arcade.sweeps.execution.forecast import finished_costs, guessed_cost

MARGIN = 2
"""A run is expected to cost up to this many times the most that its entry has been seen to, or else the guess."""
RECENT_RUNS = 200


@dataclass(frozen=True)
class Allowances:
    """What is set aside for a paid run to reach its end. Both tables are by entry id."""

    caps: dict[str, float]
    dearest: dict[str, float]

    @classmethod
    def of(cls, db: Connection, sweep: str) -> "Allowances":
        dearest: dict[str, float] = {}
        for entry, cost in finished_costs(db, sweep, RECENT_RUNS):
            dearest[entry] = max(cost, dearest.get(entry, 0))
        entries = read_entries(db, sweep).items()
        guesses = {name: guessed_cost(entry) for name, entry in entries}
        return cls({name: entry.config.limits.max_cost for name, entry in entries if entry.is_paid}, guesses | dearest)

    def for_run(self, entry: str, spent: float = 0) -> float:
        """What it is expected to cost, or its whole cap once it has proved dearer than that."""
        cap, expected = self.caps.get(entry, 0), MARGIN * self.dearest.get(entry, 0)
        return min(cap, expected) if spent < expected else cap


def in_play(db: Connection, sweep: str) -> Sequence[Row[Any]]:
    """The attempts that are not settled, the earliest begun first."""
    joined = attempts.join(runs).join(
        trials, (trials.c.sweep == attempts.c.sweep) & (trials.c.number == attempts.c.trial)
    )
    query = select(attempts, trials.c.entry, *runs.c["outcome", "cost_usd", "estimated_usd"]).select_from(joined)
    return db.execute(
        query.where(attempts.c.sweep == sweep, ~attempts.c.settled).order_by(runs.c.started_at, runs.c.id)
    ).all()


def starves(db: Connection, sweep: str, earlier: Sequence[Row[Any]], left: float, run_cap: float) -> bool:
    """Whether so much money is too little for these attempts, from `in_play`, to end. Each has this cap."""
    playing = [one for one in earlier if not one.outcome]
    if not playing or left >= run_cap * len(playing):
        return False
    allowances = Allowances.of(db, sweep)
    owed = sum(max(allowances.for_run(one.entry, one.cost_usd or 0) - one.held_usd, 0) for one in playing)
    return owed > 0 and left < owed


def next_trials(db: Connection, sweep: Row[Any], most: int) -> list[int]:
    """Up to `most` waiting trials, those that were begun first. The caller holds the sweep's lock."""
    if most <= 0:
        return []
    paid = set(db.scalars(select(sweep_entries.c.id).filter_by(sweep=sweep.id, priced=True)))
    waiting = select(trials.c.number, trials.c.entry).filter_by(sweep=sweep.id, state="waiting")
    waiting = waiting.order_by(trials.c.run.is_(None), trials.c.number).limit(most)
    first = db.execute(waiting).all()
    wanting = [trial for trial in first if trial.entry in paid]
    admitted = _affordable(db, sweep, [trial.entry for trial in wanting]) if wanting else 0
    if admitted == len(wanting):
        return [trial.number for trial in first]
    free = db.execute(waiting.where(trials.c.entry.not_in(paid)))
    return [trial.number for trial in (*wanting[:admitted], *free)][:most]


def _affordable(db: Connection, sweep: Row[Any], wanting: list[str]) -> int:
    """How many of these entries' runs fit beside those under way. With none under way, one always does."""
    if sweep.out_of_money:
        return 0
    allowances = Allowances.of(db, sweep.id)
    queued = db.scalars(select(trials.c.entry).filter_by(sweep=sweep.id, state="queued"))
    set_aside = sum(map(allowances.for_run, queued))
    set_aside += sum(allowances.for_run(one.entry, one.cost_usd or 0) for one in in_play(db, sweep.id))
    room = sweep.max_cost - sweep.spent_usd - set_aside
    for number, entry in enumerate(wanting):
        room -= allowances.for_run(entry)
        if room < -1e-9:
            return number if set_aside else max(number, 1)
    return len(wanting)
