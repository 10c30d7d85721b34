"""Hints that were sent to a run. They wait in its row until the process that drives it journals them."""

from collections.abc import Collection

from sqlalchemy import Connection, select, update

from arcade.errors import Conflict
from arcade.storage.notify import STOPS, notify
from arcade.storage.tables import runs
from arcade.storage.transaction import transaction

MAX_HINTS = 20
"""For a run. A new conversation starts with them all."""


@transaction
def send_hint(db: Connection, run: str, text: str) -> list[str]:
    """Returns all of the run's hints, this one last."""
    this = update(runs).where(runs.c.id == run)
    # A write that changes nothing locks the row on both databases, so two hints cannot take one place.
    locking = this.values(sent_hints=runs.c.sent_hints)
    kind, outcome, sent = db.execute(locking.returning(runs.c.agent_kind, runs.c.outcome, runs.c.sent_hints)).one()
    hints = [*(sent or ()), text]
    if kind != "model":
        raise Conflict("Only a model that the arcade calls can take a hint.")
    if outcome:
        raise Conflict("This run has ended, so it takes no more hints.")
    if len(hints) > MAX_HINTS:
        raise Conflict(f"This run has had all of its {MAX_HINTS} hints.")
    db.execute(this.values(sent_hints=hints))
    notify(db, STOPS, run)
    return hints


@transaction
def sent_hints(db: Connection, among: Collection[str]) -> dict[str, list[str]]:
    """All that each of these runs has been sent, in order."""
    hinted = select(runs.c.id, runs.c.sent_hints).where(runs.c.id.in_(among), runs.c.sent_hints.is_not(None))
    return {row.id: row.sent_hints for row in db.execute(hinted)}
