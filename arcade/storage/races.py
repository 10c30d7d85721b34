"""A race is its runs, in order, and the results of those that were deleted. It has no state of its own."""

from collections.abc import Sequence

from sqlalchemy import Connection, false, func, literal, null, select, update

from arcade.errors import NotFound
from arcade.journal.values import Outcome, Record
from arcade.storage.runs import SUMMARIES, NewRun, RunSummary, create_runs
from arcade.storage.seeds import close_seed
from arcade.storage.tables import AGENT_SECONDS, deleted_runs, runs
from arcade.storage.transaction import transaction

FEWEST_ENTRANTS = 2


class LaneResult(Record):
    """An entrant's result, which outlasts its run. It is null if the run was deleted before results were stored."""

    number: int
    """From 1."""
    deleted: bool = True
    run: str | None = None
    outcome: Outcome | None = None
    moves: int | None = None
    seconds: float | None = None
    """On the agent's clock, once it has ended."""
    hinted: bool = False
    """Whether a person sent it a hint, so that it gets no place."""


class Race(Record):
    id: str
    finished: bool
    """Whether every entrant has ended, so that their seed is published."""
    entrants: list[RunSummary]
    """Those whose runs are still here."""
    lanes: list[LaneResult]
    """All that started, in order. Places are computed from these."""


@transaction
def create_race(db: Connection, race: str, entrants: Sequence[NewRun]) -> None:
    """All or none. Their shared seed is named by the race's id."""
    create_runs(db, entrants)
    for lane, entrant in enumerate(entrants, 1):
        db.execute(update(runs).where(runs.c.id == entrant.started.run).values(race=race, lane=lane))
    close_seed(db, race)


@transaction
def find_race(db: Connection, race: str) -> Race:
    rows = db.execute(SUMMARIES.where(runs.c.race == race).order_by(runs.c.lane)) if race.isprintable() else ()
    entrants = [RunSummary(**row._asdict()) for row in rows]
    if not entrants:
        raise NotFound("There is no race with that id.")
    finished = all(entrant.outcome for entrant in entrants)
    return Race(id=race, finished=finished, entrants=entrants, lanes=_lanes(db, race))


def _lanes(db: Connection, race: str) -> list[LaneResult]:
    stored, deleted = (
        select(
            table.c.lane.label("number"),
            literal(table is deleted_runs).label("deleted"),
            (runs.c.id if table is runs else null()).label("run"),
            table.c.outcome,
            table.c.moves,
            (AGENT_SECONDS if table is runs else table.c.seconds).label("seconds"),
            func.coalesce(table.c.hinted, false()).label("hinted"),
        ).where(table.c.race == race)
        for table in (runs, deleted_runs)
    )
    known = {row.number: LaneResult(**row._asdict()) for row in db.execute(stored.union_all(deleted))}
    return [known.get(number) or LaneResult(number=number) for number in range(1, max([FEWEST_ENTRANTS, *known]) + 1)]
