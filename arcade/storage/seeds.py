"""Secret seeds that several runs share, and when they are published.

Such a run ends with a null `secret_seed`, and that is what stays on disk. Readers get the seed filled in once it is
closed to new runs and none of its runs is in play. Publishing is no write, so no crash or second process can miss it.
"""

from sqlalchemy import Connection, exists, or_, select, update

from arcade.errors import Conflict
from arcade.storage.database import insert_new
from arcade.storage.tables import runs, shared_seeds

FINISH_SWEEP = "Play its sweep to the end, or give up its failed runs with `arcade stop SWEEP --abandon-failed`."

_sharers = runs.alias("sharers")

PUBLISHED = runs.c.outcome.is_not(None) & or_(
    runs.c.shared_seed.is_(None),
    ~exists().where(shared_seeds.c.name == runs.c.shared_seed, shared_seeds.c.open)
    & ~exists().where(_sharers.c.shared_seed == runs.c.shared_seed, _sharers.c.outcome.is_(None)),
)
"""True of a row of `runs` whose secrets anyone may know. Once true, it stays so."""


def share_seed(db: Connection, name: str, proposal: str) -> str:
    """The seed of this name, which is the first caller's proposal."""
    db.execute(insert_new(db, shared_seeds), {"name": name, "seed": proposal, "open": True})
    # The write locks the row, so that the seed cannot close between this and the caller's new run.
    locking = update(shared_seeds).where(shared_seeds.c.name == name, shared_seeds.c.open).values(open=True)
    seed: str | None = db.scalar(locking.returning(shared_seeds.c.seed))
    if seed is None:
        raise Conflict("No more runs can share that seed.")
    return seed


def close_seed(db: Connection, name: str) -> None:
    """Record that no more runs will share it. Until then it stays secret, even with none in play."""
    db.execute(update(shared_seeds).where(shared_seeds.c.name == name).values(open=False))


def published_seed(db: Connection, run: str) -> str | None:
    seed: str | None = db.scalar(select(runs.c.seed).where(runs.c.id == run, PUBLISHED))
    return seed
