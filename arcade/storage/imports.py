"""Imported runs, which bring their own ids."""

from sqlalchemy import Connection, exists, select

from arcade.storage.runs import NewRun, create_runs
from arcade.storage.tables import deleted_runs, sweeps, uploads
from arcade.storage.transaction import transaction


class IdTaken(Exception):
    """By a stored run, or else by a deleted run, an upload or a sweep."""

    def __init__(self, *, by_run: bool) -> None:
        self.by_run = by_run


def _require_unused_id(db: Connection, run: str) -> None:
    if any(db.scalar(select(exists().where(table.c.id == run))) for table in (deleted_runs, uploads, sweeps)):
        raise IdTaken(by_run=False)


require_unused_id = transaction(_require_unused_id)


@transaction
def create_imported(db: Connection, new: NewRun) -> None:
    create_runs(db, [new])
    _require_unused_id(db, new.started.run)  # After the insert, which waits for a deletion that is under way.
