"""A race is its runs, in order. It has no state of its own."""

from collections.abc import Sequence

from sqlalchemy import Connection, update

from arcade.errors import NotFound
from arcade.journal.events import Record
from arcade.journal.seeds import close_seed
from arcade.journal.store import SUMMARIES, NewRun, RunSummary, create_runs, transaction
from arcade.journal.tables import runs


class Race(Record):
    id: str
    finished: bool
    """Whether every entrant has ended, so that their seed is published."""
    entrants: list[RunSummary]


@transaction
def create_race(db: Connection, race: str, entrants: Sequence[NewRun]) -> None:
    """All or none. Their seed goes by the race's id."""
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
    return Race(id=race, finished=all(entrant.outcome for entrant in entrants), entrants=entrants)
