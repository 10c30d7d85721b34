"""Each run's review, compressed, with the version of the method that made it."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, bindparam, delete, func, select, update

from arcade.storage.database import insert_new
from arcade.storage.tables import reviews, runs
from arcade.storage.transaction import transaction

_STORED = select(reviews.c.compressed).where(
    reviews.c.run == bindparam("run"), reviews.c.method.in_(bindparam("methods"))
)


def stored_review(db: Connection, run: str, *methods: int) -> bytes | None:
    data: bytes | None = db.scalar(_STORED, {"run": run, "methods": methods})
    return data


load_review = transaction(stored_review)


def save_review(db: Connection, run: str, method: int, data: bytes) -> None:
    """It counts in its run's size."""
    replaced = sum(db.scalars(delete(reviews).filter_by(run=run).returning(func.length(reviews.c.compressed))))
    if db.execute(update(runs).filter_by(id=run).values(size=runs.c.size + len(data) - replaced)).rowcount:
        db.execute(insert_new(db, reviews), {"run": run, "method": method, "compressed": data})


def save_missing_reviews(db: Connection, made: Iterable[tuple[str, int, bytes]], methods: Collection[int]) -> None:
    """Each is a run, a method and the data. A run that has a review of one of these `methods` keeps it."""
    for run, method, data in made:
        if stored_review(db, run, *methods) is None:
            save_review(db, run, method, data)
