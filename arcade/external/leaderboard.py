"""Outside agents' best runs, level by level. They rank apart, since nobody knows what other help they had."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Row, case, func, or_, select, true

from arcade.journal.values import Mode, Record
from arcade.storage.store import transaction
from arcade.storage.tables import AGENT_SECONDS, deleted_runs, runs
from puzzles.core.world import ObservationKind
from puzzles.registry import FAMILIES

EMPTY_ROWS = 20
"""Of the rows in which no move was ever tried, only the latest are given."""

RankedBy = Literal["moves", "tries"]

_TERMS = (runs.c.level, runs.c.family, runs.c.mode, runs.c.observation, runs.c.lessons)
_RANKS = (runs.c.outcome == "solved") & ~runs.c.assisted
_PLAYED = or_(runs.c.outcome == "solved", runs.c.moves > 0, runs.c.refused > 0, runs.c.snapshot_moves > 0)


class BestRun(Record):
    id: str
    moves: int
    refused: int
    """On every board, snapshots included."""
    snapshot_moves: int
    """Played on snapshots, and not adopted."""
    tries: int
    """The three together."""
    seconds: float


class Standing(Record):
    """One owner's runs under one self-declared name, in one contest."""

    agent_name: str
    agent_id: str | None
    """Tells apart the owners who use one name. Null for runs from before owners were recorded."""
    rank: int | None
    """Null without a solved run that ranks."""
    best: BestRun | None
    runs: int
    """All that it started here, ended or not, since an earlier try teaches the level."""
    unlisted: int
    """Those among them that a public service does not list."""
    deleted: int
    """Those among them that were deleted, or expired."""
    solved: int
    """Those that rank: no move was a person's, and the real board was never rewound."""


class LevelLeaderboard(Record):
    """The outside agents that played one level on equal terms."""

    level: str
    family: str
    title: str
    mode: Mode
    observation: ObservationKind
    lessons: bool
    ranked_by: RankedBy
    """`tries` where trying reveals the answer. Ties go by refused moves, then snapshot moves, then time."""
    standings: list[Standing]


@transaction
def contests(db: Connection, *, published_only: bool, level: str | None = None) -> list[LevelLeaderboard]:
    """The most lately played first. Forks and imports take no part."""
    if not (level or "").isprintable():
        return []
    among = (runs.c.standing > "") & (runs.c.level == level if level else true())
    listed = runs.c.published if published_only else true()
    solved: dict[str, list[BestRun]] = defaultdict(list)
    figures = (runs.c.id, runs.c.moves, runs.c.refused, runs.c.snapshot_moves)
    took = AGENT_SECONDS.label("seconds")
    for run in db.execute(select(runs.c.standing, *figures, took).where(among, listed, _RANKS)):
        solved[run.standing].append(_best_run(run))
    by_terms: dict[tuple[Any, ...], list[Row[Any]]] = defaultdict(list)
    for row in _rows(db, among, listed):
        by_terms[row[: len(_TERMS)]].append(row)
    return [_contest(rows, solved) for rows in by_terms.values()]


def _rows(db: Connection, among: ColumnElement[bool], listed: ColumnElement[bool]) -> list[Row[Any]]:
    """One for each standing with a listed run: all that have played, and then a few that have not."""

    def count(condition: ColumnElement[bool]) -> ColumnElement[int]:
        return func.count(case((condition, 1)))

    keys = (*_TERMS, runs.c.standing, runs.c.agent_name, runs.c.agent_id)
    deleted = select(func.count()).where(deleted_runs.c.standing == runs.c.standing).scalar_subquery()
    sums = {"title": func.min(runs.c.title), "kept": func.count(), "listed": count(listed), "deleted": deleted}
    query = (
        select(*keys, *(value.label(name) for name, value in sums.items()))
        .where(among)
        .group_by(*keys)
        .order_by(func.max(runs.c.started_at).desc())
    )
    played = query.having(count(listed & _PLAYED) > 0)
    empty = query.having(count(listed & _PLAYED) == 0, count(listed) > 0).limit(EMPTY_ROWS)
    return [*db.execute(played), *db.execute(empty)]


def _best_run(run: Row[*tuple[Any, ...]]) -> BestRun:
    counts = {"moves": run.moves, "refused": run.refused, "snapshot_moves": run.snapshot_moves}
    return BestRun(id=run.id, **counts, tries=sum(counts.values()), seconds=round(run.seconds, 3))


def _contest(rows: Sequence[Row[Any]], solved: Mapping[str, Sequence[BestRun]]) -> LevelLeaderboard:
    first = rows[0]
    ranked_by: RankedBy = "tries" if FAMILIES[first.family].hides_answer else "moves"

    def order(run: BestRun) -> tuple[int, int, int, float]:
        return getattr(run, ranked_by), run.refused, run.snapshot_moves, run.seconds

    best = {row.standing: min(solved[row.standing], key=order) for row in rows if row.standing in solved}
    ranks = {name: rank for rank, name in enumerate(sorted(best, key=lambda name: order(best[name])), 1)}
    standings = [
        Standing(
            agent_name=row.agent_name,
            agent_id=row.agent_id,
            rank=ranks.get(row.standing),
            best=best.get(row.standing),
            runs=row.kept + row.deleted,
            unlisted=row.kept - row.listed,
            deleted=row.deleted,
            solved=len(solved.get(row.standing, ())),
        )
        for row in sorted(rows, key=lambda row: ranks.get(row.standing, len(rows) + 1))
    ]
    terms = {column.name: getattr(first, column.name) for column in _TERMS}
    return LevelLeaderboard(**terms, title=first.title, ranked_by=ranked_by, standings=standings)
