"""People's own levels, kept in the database under ids made from their content."""

import hashlib
import json
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from sqlalchemy import Connection, select

from arcade.journal.database import insert_new
from arcade.journal.store import keep_blobs, transaction
from arcade.journal.tables import levels, pictures
from puzzles.lookup import UPLOAD_PREFIX
from puzzles.pictures import Picture
from puzzles.world import Level


def with_upload_id(level: Level, file_name: str) -> Level:
    """The same board and title get the same id, whatever the file is called and wherever in it they stand."""
    made_up = level.title == PurePath(file_name).stem or re.fullmatch(r"Level \d+", level.title)
    content = json.dumps([level.family, "" if made_up else level.title, level.description], sort_keys=True)
    return replace(level, id=f"{level.family}/{UPLOAD_PREFIX}{hashlib.sha256(content.encode()).hexdigest()[:20]}")


@transaction
def save(db: Connection, uploaded: Sequence[Level]) -> None:
    keep_blobs(db, [picture for level in uploaded for picture in level.pictures])
    rows = [
        {
            "id": level.id,
            "family": level.family,
            "title": level.title,
            "blurb": level.blurb,
            "description": level.description,
            "pictures": [picture.hash for picture in level.pictures],
            "par": level.par,
            "added_at": time.time(),
        }
        for level in uploaded
    ]
    db.execute(insert_new(db, levels), rows)


@transaction
def load(db: Connection, level_id: str) -> Level | None:
    row = db.execute(select(levels).where(levels.c.id == level_id)).first() if level_id.isprintable() else None
    if row is None:
        return None
    blobs = db.execute(select(pictures).where(pictures.c.hash.in_(row.pictures)))
    photos = tuple(Picture.read("Photo", one.data) for one in blobs)
    return Level(row.id, row.family, row.title, row.blurb, row.description, photos, row.par)
