"""A sweep's stored entries, and the machine that each is tied to."""

from sqlalchemy import Connection, select, update

from arcade.storage.database import insert_new
from arcade.storage.tables import sweep_entries, trials
from arcade.sweeps.suite.plan import Entry


def read_entries(db: Connection, sweep: str) -> dict[str, Entry]:
    """By id, in order."""
    rows = db.execute(select(sweep_entries).filter_by(sweep=sweep).order_by(sweep_entries.c.number))
    return {row.id: Entry.stored(row.json) for row in rows}


def write_entry(db: Connection, sweep: str, number: int, entry: Entry) -> None:
    db.execute(insert_new(db, sweep_entries), _row(entry) | {"sweep": sweep, "number": number})
    db.execute(update(sweep_entries).filter_by(sweep=sweep, id=entry.id).values(_row(entry) | {"number": number}))


def replace_entry(db: Connection, sweep: str, name: str, entry: Entry) -> None:
    """Its trials follow it to its new id. None of them may have been played."""
    db.execute(update(sweep_entries).filter_by(sweep=sweep, id=name).values(_row(entry)))
    db.execute(update(trials).filter_by(sweep=sweep, entry=name).values(entry=entry.id))


def _row(entry: Entry) -> dict[str, object]:
    return {"id": entry.id, "json": entry.model_dump_json(ensure_ascii=True), "priced": entry.is_paid}
