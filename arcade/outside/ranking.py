"""Outside agents' best runs, level by level. They rank apart, since nobody knows what other help they had."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from arcade.journal.events import Mode, Record
from arcade.journal.store import transaction
from arcade.journal.tables import runs
from puzzles.world import ObservationKind

LATEST_RUNS = 10_000


class BestRun(Record):
    id: str
    moves: int
    refused: int
    seconds: float


class Standing(Record):
    """One self-declared name, on one level."""

    agent_name: str
    rank: int | None
    """By fewest moves, then fewest refused, then time. Null without a solved run that ranks."""
    best: BestRun | None
    runs: int
    """All that it started here, ended or not, since an earlier try teaches the level."""
    solved: int
    """Those that rank: no move was a person's, and the real board was never rewound."""


class Contest(Record):
    """The outside agents that played one level on equal terms."""

    level: str
    family: str
    title: str
    mode: Mode
    observation: ObservationKind
    standings: list[Standing]


@transaction
def contests(db: Connection, *, published_only: bool, level: str | None = None) -> list[Contest]:
    """The most lately played first. Forks and imports take no part."""
    if not (level or "").isprintable():
        return []
    only = {"imported": False, "parent": None} | ({"published": True} if published_only else {})
    query = select(runs).filter_by(**only, **({"level": level} if level else {})).where(runs.c.agent_name > "")
    played: dict[tuple[str, ...], dict[str, list[Row[Any]]]] = defaultdict(lambda: defaultdict(list))
    for run in db.execute(query.order_by(runs.c.started_at.desc()).limit(LATEST_RUNS)):
        played[run.level, run.family, run.title, run.mode, run.observation][run.agent_name].append(run)
    return [
        Contest.model_validate(dict(zip(Contest.model_fields, (*terms, _ranked(by_name)), strict=True)))
        for terms, by_name in played.items()
    ]


def _ranked(by_name: dict[str, list[Row[Any]]]) -> list[Standing]:
    standings = [_standing(name, own) for name, own in by_name.items()]
    placed = sorted((_order(one.best), number) for number, one in enumerate(standings) if one.best)
    ranked = [standings[number].model_copy(update={"rank": rank}) for rank, (_, number) in enumerate(placed, 1)]
    return ranked + [one for one in standings if not one.best]


def _standing(name: str, own: Sequence[Row[Any]]) -> Standing:
    solved = [
        BestRun(id=run.id, moves=run.moves, refused=run.refused, seconds=round(run.finished_at - run.started_at, 3))
        for run in own
        if run.outcome == "solved" and not run.assisted
    ]
    best = min(solved, key=_order, default=None)
    return Standing(agent_name=name, rank=None, best=best, runs=len(own), solved=len(solved))


def _order(run: BestRun) -> tuple[int, int, float]:
    return run.moves, run.refused, run.seconds
