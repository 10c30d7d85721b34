"""What searches have proved about levels, stored so that no restart loses it."""

import hashlib
import json

from sqlalchemy import Connection, select

from arcade.storage.database import insert_new
from arcade.storage.tables import pars, upload_levels
from arcade.storage.transaction import transaction
from puzzles.core.world import Level
from puzzles.registry import family_version

Proved = dict[str, int | None]
"""By metric, the length of a shortest solution, or None where there is no solution."""


@transaction
def save(db: Connection, level: Level, metric: str, length: int | None) -> None:
    db.execute(insert_new(db, pars), {"level": level.id, "metric": metric, "board": _board(level), "length": length})


@transaction
def of_level(db: Connection, level: Level) -> Proved:
    return {row.metric: row.length for row in db.execute(select(pars).filter_by(level=level.id, board=_board(level)))}


@transaction
def of_upload(db: Connection, upload: str) -> dict[str, Proved]:
    """By level id. An uploaded level's id is made from its board, so it needs no check of that."""
    found: dict[str, Proved] = {}
    for row in db.execute(select(pars).where(pars.c.level.in_(select(upload_levels.c.level).filter_by(upload=upload)))):
        found.setdefault(row.level, {})[row.metric] = row.length
    return found


def _board(level: Level) -> str:
    content = json.dumps(level.description, sort_keys=True) + (family_version(level.family) or "")
    return hashlib.sha256(content.encode()).hexdigest()[:20]
