"""Reads what some sweeps of one suite have played."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select, true

from arcade.errors import NotFound
from arcade.journal.store import transaction
from arcade.journal.tables import attempts, runs, sweep_entries, sweep_levels, sweeps, trials
from arcade.sweeps.plan import Entry
from arcade.sweeps.records import UNPRICED, summary_of
from arcade.sweeps.results import SuiteSummary
from arcade.sweeps.standing import Score, SweepSummary, TrialState


@dataclass(slots=True)
class Played:
    """A trial as it stands."""

    state: TrialState
    run: str | None
    failure: str | None
    score: Score | None
    priced: bool = True
    cost_at_most: bool = False
    lost_usd: float = 0
    in_play_usd: float = 0

    @property
    def ranked_usd(self) -> float | None:
        if not self.priced:
            return None
        return self.score.cost_usd if self.score else 0

    @property
    def spent_usd(self) -> float | None:
        return None if self.ranked_usd is None else self.ranked_usd + self.lost_usd + self.in_play_usd


Trials = Mapping[str, Sequence[Played]]
"""One entry's, by board."""


@dataclass(frozen=True)
class Board:
    id: str
    level: str
    family: str
    title: str
    par: Mapping[str, int]


@dataclass(frozen=True)
class Evidence:
    suite: SuiteSummary
    sweep: SweepSummary | None
    boards: Sequence[Board]
    entries: Mapping[str, Entry]
    trials: Mapping[str, Trials]
    """By entry id."""


@transaction
def of_sweep(db: Connection, sweep: str) -> Evidence:
    return _gather(db, sweeps.c.id == sweep, summary_of(db, sweep))


@transaction
def of_suite(db: Connection, suite: str, *, published_only: bool) -> Evidence:
    return _gather(db, (sweeps.c.suite == (suite if suite.isprintable() else "")) & _listed(published_only), None)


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


def _gather(db: Connection, chosen: ColumnElement[bool], sweep: SweepSummary | None) -> Evidence:
    """Sweeps may be in play meanwhile. Trials are read first, and whatever came after them is passed over."""
    query = select(*trials.c["sweep", "number", "entry", "board", "state", "run", "failure", "score"])
    query = query.join_from(trials, sweeps).where(chosen).order_by(sweeps.c.started_at, trials.c.number)
    rows = db.execute(query).all()

    listed = select(sweep_entries).join(sweeps).where(chosen).order_by(sweeps.c.started_at, sweep_entries.c.number)
    entries = {row.id: Entry.stored(row.json) for row in db.execute(listed)}

    by_number: dict[tuple[str, int], Played] = {}
    by_entry: dict[str, dict[str, list[Played]]] = defaultdict(dict)
    for name, number, entrant, board, state, run, failure, score in rows:
        played = Played(state, run, failure, score and Score.model_validate(score))
        by_number[name, number] = played
        by_entry[entrant].setdefault(board, []).append(played)
    _add_attempts(db, chosen, by_number)

    first = select(sweeps.c.id).where(chosen).order_by(sweeps.c.started_at).limit(1).scalar_subquery()
    levels = select(*sweep_levels.c["board", "id", "family", "title", "par"]).where(sweep_levels.c.sweep == first)
    boards = [Board(*row) for row in db.execute(levels.order_by(sweep_levels.c.number))]
    if not (summaries := _suites(db, chosen)):
        raise NotFound("There is no suite with that id.")
    entries = {name: entry for name, entry in entries.items() if name in by_entry}
    return Evidence(summaries[0], sweep, boards, entries, {name: by_entry[name] for name in entries})


def _add_attempts(db: Connection, chosen: ColumnElement[bool], played: Mapping[tuple[str, int], Played]) -> None:
    """How each was priced, and the cost of those that do not rank."""
    cost = case(
        (attempts.c.settled, attempts.c.held_usd), else_=func.coalesce(runs.c.cost_usd + runs.c.estimated_usd, 0)
    )
    query = select(
        attempts.c.sweep, attempts.c.trial, runs.c.id, attempts.c.settled, cost, runs.c.cost_at_most, UNPRICED
    )
    query = query.select_from(attempts.join(sweeps).join(runs, runs.c.id == attempts.c.run)).where(chosen)
    for sweep, number, run, settled, dollars, at_most, unpriced in db.execute(query):
        if (trial := played.get((sweep, number))) is None:
            continue
        trial.priced &= not unpriced
        trial.cost_at_most |= at_most
        if run == trial.run and trial.score:
            continue
        if settled and not (run == trial.run and trial.state == "playing"):
            trial.lost_usd += dollars
        else:
            trial.in_play_usd += dollars
