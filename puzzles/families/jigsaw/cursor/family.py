"""The jigsaw by cursor as the arcade sees it."""

from typing import Any

from puzzles.core.world import Level, World
from puzzles.cursor.family import cursor_family
from puzzles.families.jigsaw.cursor.perception import by_cursor
from puzzles.families.jigsaw.family import JIGSAW


def build(level: Level, seed: str) -> World[Any]:
    # Imported here so that only playing pays for loading Pillow.
    from puzzles.families.jigsaw.cursor.world import JigsawCursor

    return JigsawCursor(level, seed)


JIGSAW_CURSOR = cursor_family(JIGSAW, "Drag the tiles into place, with a screenshot and a mouse.", build, by_cursor)
