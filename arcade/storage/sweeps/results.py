"""What results are computed from: the trials of one suite by entry and board, with their attempts' totals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, exists, func, select, true

from arcade.errors import NotFound
from arcade.storage.sweeps.lifecycle import UNPRICED, summary_of
from arcade.storage.sweeps.plans import EntryTexts
from arcade.storage.sweeps.schema import Score, SuiteSummary, SweepSummary, TrialState
from arcade.storage.sweeps.workers import is_live_worker_of
from arcade.storage.tables import attempts, runs, sweep_entries, sweep_levels, sweeps, trials
from arcade.storage.transaction import transaction

_ATTEMPTS = (
    select(attempts.c.sweep, attempts.c.trial, UNPRICED.label("unpriced"))
    .add_columns(*runs.c["id", "outcome", "cause", "cut_offs", "faults", "tokens", "shared_seed"])
    .add_columns(*runs.c["cost_usd", "estimated_usd", "cost_at_most"])
    .select_from(attempts.join(sweeps).join(runs, runs.c.id == attempts.c.run))
)


class SuiteLevel(NamedTuple):
    id: str
    """Of its board."""
    level: str
    family: str
    title: str
    par: Mapping[str, int]


@dataclass(slots=True)
class TrialResult:
    """A trial, with the totals of its attempts."""

    state: TrialState
    run: str | None
    failure: str | None
    score: Score | None
    stopped: bool
    """Whether it is begun, and no process is playing it."""
    sweep: str = ""
    repeat: int = 1
    number: int = 0
    """Its place in its sweep's order of play."""
    attempts: int = 0
    cut_offs: int | None = 0
    faults: int | None = 0
    priced: bool = True
    cost_at_most: bool = False
    ended_usd: float = 0
    """Measured, over the attempts that have ended."""
    in_play_usd: float = 0
    reserved_usd: float = 0
    seed_name: str | None = None
    """Trials with the same one had the same secret seed."""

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


class SweepData(NamedTuple):
    suite: SuiteSummary
    sweep: SweepSummary | None
    boards: Sequence[SuiteLevel]
    entries: EntryTexts
    trials: Mapping[str, Trials]
    """By entry id."""

    @property
    def sweep_ids(self) -> set[str]:
        return {trial.sweep for boards in self.trials.values() for repeats in boards.values() for trial in repeats}


@transaction
def sweep_data(db: Connection, sweep: str) -> SweepData:
    return _load(db, sweeps.c.id == sweep, summary_of(db, sweep))


@transaction
def suite_data(db: Connection, suite: str, *, published_only: bool) -> SweepData:
    asked = suite if suite.isprintable() else ""
    present = db.scalar(select(sweeps.c.suite).filter_by(former_suite=asked).limit(1)) or asked
    return _load(db, (sweeps.c.suite == present) & _listed(published_only), None)


@transaction
def list_suites(db: Connection, *, published_only: bool, limit: int | None = None) -> list[SuiteSummary]:
    """The most recently played first."""
    latest = select(sweeps.c.suite).where(_listed(published_only)).group_by(sweeps.c.suite).correlate(None)
    latest = latest.order_by(func.max(sweeps.c.started_at).desc()).limit(limit)
    return _suites(db, _listed(published_only) & sweeps.c.suite.in_(latest))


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


def _load(db: Connection, chosen: ColumnElement[bool], sweep: SweepSummary | None) -> SweepData:
    """Sweeps may be in play meanwhile. Trials are read first, so each one's entry is found."""
    played = _trials(db, chosen)
    listed = select(sweep_entries.c.id, sweep_entries.c.json).join(sweeps).where(chosen)
    entries = dict(db.execute(listed.order_by(sweeps.c.started_at, sweep_entries.c.number)).all())
    first = select(sweeps.c.id).where(chosen).order_by(sweeps.c.started_at).limit(1).scalar_subquery()
    query = select(*sweep_levels.c["board", "id", "family", "title", "par"]).where(sweep_levels.c.sweep == first)
    levels = [SuiteLevel._make(row) for row in db.execute(query.order_by(sweep_levels.c.number))]
    if not (suites := _suites(db, chosen)):
        raise NotFound("There is no suite with that id.")
    entries = {name: text for name, text in entries.items() if name in played}
    return SweepData(suites[0], sweep, levels, entries, {name: played[name] for name in entries})


def _trials(db: Connection, chosen: ColumnElement[bool]) -> Mapping[str, Trials]:
    query = select(*trials.c["sweep", "number", "entry", "board", "state", "run", "failure", "score"]).where(chosen)
    query = query.add_columns(trials.c.repeat)
    rows = db.execute(query.join_from(trials, sweeps).order_by(sweeps.c.started_at, trials.c.number)).all()
    has_worker = exists().where(is_live_worker_of(sweeps.c.id))
    active = set(db.scalars(select(sweeps.c.id).where(chosen, sweeps.c.state == "running", has_worker)))
    unfinished = {(sweep, entry) for sweep, _, entry, _, state, *_ in rows if state != "done"}
    complete = {entry for sweep, _, entry, *_ in rows if (sweep, entry) not in unfinished}
    by_number: dict[tuple[str, int], TrialResult] = {}
    by_entry: dict[str, dict[str, list[TrialResult]]] = defaultdict(dict)
    for sweep, number, entry, board, state, run, failure, score, repeat in rows:
        # Once an entry has finished one sweep, the runs that another never began are not waited for.
        if run is None and state != "done" and entry in complete:
            continue
        stopped = run is not None and state not in ("done", "failed") and sweep not in active
        score = score and Score.model_validate(score)
        by_number[sweep, number] = TrialResult(state, run, failure, score, stopped, sweep, repeat, number)
        by_entry[entry].setdefault(board, []).append(by_number[sweep, number])
    for attempt in db.execute(_ATTEMPTS.where(chosen)):
        if trial := by_number.get((attempt.sweep, attempt.trial)):
            _add_attempt(trial, attempt)
    return by_entry


def _add_attempt(trial: TrialResult, run: Row[Any]) -> None:
    trial.attempts += 1
    trial.seed_name = trial.seed_name or run.shared_seed
    # Like a stop, a failure can be caused on purpose, and long games meet more of them.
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
