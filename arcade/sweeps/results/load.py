"""Reads what some sweeps of one suite have played."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from arcade.errors import NotFound
from arcade.storage.tables import attempts, runs, sweep_entries, sweep_levels, sweeps, trials, workers
from arcade.storage.transaction import transaction
from arcade.sweeps.execution.status import Score, SweepSummary, TrialState
from arcade.sweeps.execution.store import UNPRICED, summary_of
from arcade.sweeps.results.schema import SuiteSummary
from arcade.sweeps.suite.plan import Entry


@dataclass(slots=True)
class TrialResult:
    """A trial as it stands."""

    state: TrialState
    run: str | None
    failure: str | None
    score: Score | None
    stopped: bool
    """Whether it is begun, and nobody is playing it on."""
    attempts: int = 0
    cut_offs: int | None = 0
    faults: int | None = 0
    priced: bool = True
    cost_at_most: bool = False
    ended_usd: float = 0
    """Measured, over the attempts that have ended."""
    in_play_usd: float = 0
    reserved_usd: float = 0

    @property
    def is_open(self) -> bool:
        """Begun, and not finished."""
        return self.state != "done" and self.run is not None

    @property
    def play_usd(self) -> float | None:
        """What its finished play cost, however many attempts it took."""
        return self.score.cost_usd if self.score and self.priced and not self.score.unmeasured else None

    @property
    def lost_usd(self) -> float:
        return max(self.ended_usd - self._scored_usd, 0)

    @property
    def spent_usd(self) -> float | None:
        if not self.priced or (self.score and self.score.cost_usd is None):
            return None
        return self._scored_usd + self.lost_usd + self.in_play_usd

    @property
    def _scored_usd(self) -> float:
        return (self.score.cost_usd or 0) if self.score else 0


Trials = Mapping[str, Sequence[TrialResult]]
"""One entry's, by board."""


@dataclass(frozen=True)
class SuiteLevel:
    id: str
    level: str
    family: str
    title: str
    par: Mapping[str, int]


@dataclass(frozen=True)
class SweepData:
    suite: SuiteSummary
    sweep: SweepSummary | None
    boards: Sequence[SuiteLevel]
    entries: Mapping[str, Entry]
    trials: Mapping[str, Trials]
    """By entry id."""


@transaction
def of_sweep(db: Connection, sweep: str) -> SweepData:
    return _gather(db, sweeps.c.id == sweep, summary_of(db, sweep))


@transaction
def of_suite(db: Connection, suite: str, *, published_only: bool) -> SweepData:
    asked = suite if suite.isprintable() else ""
    present = db.scalar(select(sweeps.c.suite).filter_by(former_suite=asked).limit(1)) or asked
    return _gather(db, (sweeps.c.suite == present) & _listed(published_only), None)


@transaction
def suites(db: Connection, *, published_only: bool) -> list[SuiteSummary]:
    return _suites(db, _listed(published_only))


def _listed(published_only: bool) -> ColumnElement[bool]:
    return sweeps.c.published if published_only else true()


def _suites(db: Connection, chosen: ColumnElement[bool]) -> list[SuiteSummary]:
    def counted(what: ColumnElement[Any], source: Any, *where: ColumnElement[bool]) -> dict[str, int]:
        query = select(sweeps.c.suite, what).join_from(source, sweeps).where(chosen, *where).group_by(sweeps.c.suite)
        return defaultdict(int, db.execute(query).all())

    named = (sweeps.c.suite, sweeps.c.name, sweeps.c.version)
    latest = func.max(sweeps.c.started_at)
    query = select(*named, func.min(sweeps.c.seed_offset), func.count(), latest).where(chosen).group_by(*named)
    found = db.execute(query.order_by(latest.desc())).all()
    levels = counted(func.count(sweep_levels.c.board.distinct()), sweep_levels)
    entries = counted(func.count(sweep_entries.c.id.distinct()), sweep_entries)
    done = counted(func.count(), trials, trials.c.state == "done")
    return [
        SuiteSummary(
            id=suite,
            name=name,
            version=version,
            seed_offset=offset,
            levels=levels[suite],
            entries=entries[suite],
            sweeps=count,
            done=done[suite],
            latest_at=started,
        )
        for suite, name, version, offset, count, started in found
    ]


def _gather(db: Connection, chosen: ColumnElement[bool], sweep: SweepSummary | None) -> SweepData:
    """Sweeps may be in play meanwhile. Trials are read first, and whatever came after them is passed over."""
    query = select(*trials.c["sweep", "number", "entry", "board", "state", "run", "failure", "score"])
    query = query.join_from(trials, sweeps).where(chosen).order_by(sweeps.c.started_at, trials.c.number)
    rows = db.execute(query).all()

    listed = select(sweep_entries).join(sweeps).where(chosen).order_by(sweeps.c.started_at, sweep_entries.c.number)
    entries = {row.id: Entry.stored(row.json) for row in db.execute(listed)}

    worked = exists().where(workers.c.sweep == sweeps.c.id, workers.c.lease_until > time.time())
    live = set(db.scalars(select(sweeps.c.id).where(chosen, sweeps.c.state == "running", worked)))
    by_number: dict[tuple[str, int], TrialResult] = {}
    by_entry: dict[str, dict[str, list[TrialResult]]] = defaultdict(dict)
    unfinished = {(row.sweep, row.entry) for row in rows if row.state != "done"}
    complete = {row.entry for row in rows if (row.sweep, row.entry) not in unfinished}
    for name, number, entrant, board, state, run, failure, score in rows:
        # Once an entry has finished one sweep, the runs that another never began are not waited for.
        if run is None and state != "done" and entrant in complete:
            continue
        stopped = run is not None and state not in ("done", "failed") and name not in live
        played = TrialResult(state, run, failure, score and Score.model_validate(score), stopped)
        by_number[name, number] = played
        by_entry[entrant].setdefault(board, []).append(played)
    _add_attempts(db, chosen, by_number)

    first = select(sweeps.c.id).where(chosen).order_by(sweeps.c.started_at).limit(1).scalar_subquery()
    levels = select(*sweep_levels.c["board", "id", "family", "title", "par"]).where(sweep_levels.c.sweep == first)
    boards = [SuiteLevel(*row) for row in db.execute(levels.order_by(sweep_levels.c.number))]
    if not (summaries := _suites(db, chosen)):
        raise NotFound("There is no suite with that id.")
    entries = {name: entry for name, entry in entries.items() if name in by_entry}
    return SweepData(summaries[0], sweep, boards, entries, {name: by_entry[name] for name in entries})


def _add_attempts(db: Connection, chosen: ColumnElement[bool], played: Mapping[tuple[str, int], TrialResult]) -> None:
    """What each trial took, over all its attempts."""
    sums = runs.c["id", "cost_usd", "estimated_usd", "cost_at_most", "cut_offs", "faults", "outcome", "cause", "tokens"]
    query = select(*attempts.c["sweep", "trial"], *sums, UNPRICED.label("unpriced"))
    query = query.select_from(attempts.join(sweeps).join(runs, runs.c.id == attempts.c.run)).where(chosen)
    for run in db.execute(query):
        if (trial := played.get((run.sweep, run.trial))) is None:
            continue
        trial.attempts += 1
        # A failure can be brought about as a stop can, and long games meet more of them.
        trial.stopped |= trial.state == "failed" and bool(run.cause and run.tokens)
        if run.outcome:
            trial.cut_offs = _add(trial.cut_offs, run.cut_offs)
            trial.faults = _add(trial.faults, run.faults)
        trial.priced &= not run.unpriced
        trial.cost_at_most |= run.cost_at_most
        trial.reserved_usd += run.estimated_usd or 0
        if run.id == trial.run and trial.state == "playing":
            trial.in_play_usd += run.cost_usd or 0
        else:
            trial.ended_usd += run.cost_usd or 0


def _add(total: int | None, more: int | None) -> int | None:
    return None if total is None or more is None else total + more
