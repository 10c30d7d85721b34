"""The rows that results are computed from."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from arcade.errors import NotFound
from arcade.journal.values import Cause, Outcome
from arcade.storage.sweeps.lifecycle import UNPRICED, summary_of
from arcade.storage.sweeps.plans import EntryTexts
from arcade.storage.sweeps.schema import Score, SuiteSummary, SweepSummary, TrialState
from arcade.storage.sweeps.workers import is_live_worker_of
from arcade.storage.tables import attempts, runs, sweep_entries, sweep_levels, sweeps, trials
from arcade.storage.transaction import transaction


class SuiteLevel(NamedTuple):
    id: str
    """Of its board."""
    level: str
    family: str
    title: str
    par: Mapping[str, int]


class TrialRow(NamedTuple):
    sweep: str
    number: int
    entry: str
    board: str
    state: TrialState
    run: str | None
    failure: str | None
    score: Score | None


class AttemptRow(NamedTuple):
    sweep: str
    trial: int
    unpriced: bool
    id: str
    cost_usd: float | None
    estimated_usd: float | None
    cost_at_most: bool
    cut_offs: int | None
    faults: int | None
    outcome: Outcome | None
    cause: Cause | None
    tokens: int


class ResultRows(NamedTuple):
    suite: SuiteSummary
    sweep: SweepSummary | None
    levels: Sequence[SuiteLevel]
    entries: EntryTexts
    trials: Sequence[TrialRow]
    attempts: Sequence[AttemptRow]
    active: Collection[str]
    """The running sweeps that have a worker."""


@transaction
def sweep_rows(db: Connection, sweep: str) -> ResultRows:
    return _rows(db, sweeps.c.id == sweep, summary_of(db, sweep))


@transaction
def suite_rows(db: Connection, suite: str, *, published_only: bool) -> ResultRows:
    asked = suite if suite.isprintable() else ""
    present = db.scalar(select(sweeps.c.suite).filter_by(former_suite=asked).limit(1)) or asked
    return _rows(db, (sweeps.c.suite == present) & _listed(published_only), None)


@transaction
def list_suites(db: Connection, *, published_only: bool) -> list[SuiteSummary]:
    """The most recently played first."""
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


def _rows(db: Connection, chosen: ColumnElement[bool], sweep: SweepSummary | None) -> ResultRows:
    """Sweeps may be in play meanwhile. Trials are read first, so each one's entry and attempts are found."""
    query = select(*trials.c[TrialRow._fields]).join_from(trials, sweeps).where(chosen)
    played = [
        TrialRow._make((*columns, score and Score.model_validate(score)))
        for *columns, score in db.execute(query.order_by(sweeps.c.started_at, trials.c.number))
    ]
    listed = select(sweep_entries.c.id, sweep_entries.c.json).join(sweeps).where(chosen)
    entries = dict(db.execute(listed.order_by(sweeps.c.started_at, sweep_entries.c.number)).all())
    has_worker = exists().where(is_live_worker_of(sweeps.c.id))
    active = set(db.scalars(select(sweeps.c.id).where(chosen, sweeps.c.state == "running", has_worker)))
    query = select(attempts.c.sweep, attempts.c.trial, UNPRICED, *runs.c[AttemptRow._fields[3:]]).where(chosen)
    query = query.select_from(attempts.join(sweeps).join(runs, runs.c.id == attempts.c.run))
    tried = [AttemptRow._make(row) for row in db.execute(query)]
    first = select(sweeps.c.id).where(chosen).order_by(sweeps.c.started_at).limit(1).scalar_subquery()
    query = select(*sweep_levels.c["board", "id", "family", "title", "par"]).where(sweep_levels.c.sweep == first)
    levels = [SuiteLevel._make(row) for row in db.execute(query.order_by(sweep_levels.c.number))]
    if not (suites := _suites(db, chosen)):
        raise NotFound("There is no suite with that id.")
    return ResultRows(suites[0], sweep, levels, entries, played, tried, active)
