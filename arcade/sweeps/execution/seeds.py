"""The secret seed of each attempt, and when it is published.

A seed's name starts with its sweep's id. Rivals on one level and repeat share a name, and so a deal.
"""

import secrets
from contextlib import suppress

from sqlalchemy import Connection, select, update

from arcade.errors import Conflict
from arcade.storage.seeds import share_seed
from arcade.storage.tables import runs, shared_seeds, trials
from arcade.storage.transaction import transaction
from puzzles.registry import FAMILIES


@transaction
def seed_for(db: Connection, deal: str, earlier: str | None) -> tuple[str, str | None]:
    """The seed of an attempt, and the name that it is shared under. An attempt keeps that of the run before it."""
    if earlier:
        seed, name = db.execute(select(runs.c.seed, runs.c.shared_seed).filter_by(id=earlier)).one()
        with suppress(Conflict):
            return (share_seed(db, name, seed), name) if name else (seed, None)
        return seed, None
    with suppress(Conflict):
        return share_seed(db, deal, secrets.token_hex(16)), deal
    # The rivals' seed may be published by now.
    name = f"{deal}-{secrets.token_hex(4)}"
    return share_seed(db, name, secrets.token_hex(16)), name


def publish_seeds(db: Connection, sweep: str, deal: str | None = None) -> None:
    """Those of a sweep, or of one deal. A seed stays secret while it hides the answer from a model that may play on."""
    hiding = [name for name, family in FAMILIES.items() if family.hides_answer]
    unfinished = (
        select(runs.c.shared_seed)
        .join_from(trials, runs, runs.c.id == trials.c.run)
        .where(trials.c.sweep == sweep, trials.c.state != "done", runs.c.shared_seed.is_not(None))
        .where(runs.c.agent_kind == "model", runs.c.family.in_(hiding))
    )
    name = shared_seeds.c.name
    named = name.startswith(f"{deal or sweep}-") | (name == deal)
    db.execute(update(shared_seeds).where(named, shared_seeds.c.open, name.not_in(unfinished)).values(open=False))
