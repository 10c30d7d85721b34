"""What a reader of many runs must know of each before it opens one."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from arcade.journal.values import Outcome
from arcade.storage.seeds import PUBLISHED
from arcade.storage.tables import reviews, runs
from arcade.storage.transaction import transaction


class Attempt(NamedTuple):
    id: str
    retry_of: str | None
    outcome: Outcome | None
    size: int
    """In bytes."""
    is_open: bool
    """Whether its seed is published, so that anyone may know its grades."""
    is_reviewed: bool


@transaction
def find_attempts(
    db: Connection, methods: Collection[int], *, sweeps: Collection[str] = (), run: str = ""
) -> dict[str, Attempt]:
    """By id: those of these sweeps, and that run. A review counts if one of the `methods` made it."""
    reviewed = exists().where(reviews.c.run == runs.c.id, reviews.c.method.in_(methods))
    query = select(*runs.c["id", "retry_of", "outcome", "size"], PUBLISHED, reviewed)
    return {
        row.id: Attempt._make(row) for row in db.execute(query.where(runs.c.sweep.in_(sweeps) | (runs.c.id == run)))
    }
