"""The jigsaw by cursor as the arcade sees it."""

from typing import Any

from puzzles.cursor_family import cursor_family
from puzzles.jigsaw.family import JIGSAW
from puzzles.jigsaw_cursor.perception import by_cursor
from puzzles.world import Level, World


def build(level: Level, seed: str) -> World[Any]:
    # Imported here so that only playing pays for loading Pillow.
    from puzzles.jigsaw_cursor.world import JigsawCursor

    return JigsawCursor(level, seed)


JIGSAW_CURSOR = cursor_family(JIGSAW, "Drag the tiles into place, with a screenshot and a mouse.", build, by_cursor)
