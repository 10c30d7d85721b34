"""Each run's review, as JSON, with the version of the method that made it."""

from sqlalchemy import Connection, delete, select

from arcade.storage.database import insert_new
from arcade.storage.tables import reviews
from arcade.storage.transaction import transaction


@transaction
def load_review(db: Connection, run: str, method: int) -> str | None:
    text: str | None = db.scalar(select(reviews.c.json).filter_by(run=run, method=method))
    return text


@transaction
def save_review(db: Connection, run: str, method: int, text: str) -> None:
    db.execute(delete(reviews).filter_by(run=run))
    db.execute(insert_new(db, reviews), {"run": run, "method": method, "json": text})
