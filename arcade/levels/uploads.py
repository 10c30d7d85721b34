"""The id of an uploaded level, and the space that it takes."""

import hashlib
import json
import re
import unicodedata
from dataclasses import replace
from pathlib import PurePath

from puzzles.core.world import Level
from puzzles.files import Entry
from puzzles.registry import UPLOAD_PREFIX

ROW_BYTES = 300
"""What a level's rows and index entries take beside its text."""


def with_upload_id(level: Level, file_name: str, salt: str) -> Level:
    """The same board and title get the same id, whatever the file is called. A salt makes the id a secret."""
    stem = unicodedata.normalize("NFC", PurePath(file_name).stem)
    is_default_title = level.title == stem or re.fullmatch(r"Level \d+", level.title)
    content = salt + json.dumps(
        [level.family, "" if is_default_title else level.title, level.description], sort_keys=True
    )
    return replace(level, id=f"{level.family}/{UPLOAD_PREFIX}{hashlib.sha256(content.encode()).hexdigest()[:20]}")


def size_of(entry: Entry) -> int:
    notes = len(entry.problem or "") + sum(map(len, entry.warnings))
    if (level := entry.level) is None:
        return ROW_BYTES + notes
    text = json.dumps([level.title, level.blurb, level.description])
    return ROW_BYTES + notes + len(text) + sum(len(blob.data) for blob in level.sealed)
