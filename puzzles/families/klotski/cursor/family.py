"""Klotski by cursor as the arcade sees it."""

from typing import Any

from puzzles.core.world import Level, World
from puzzles.cursor.family import cursor_family
from puzzles.families.klotski.cursor.perception import by_cursor
from puzzles.families.klotski.family import KLOTSKI


def build(level: Level, seed: str) -> World[Any]:
    # Imported here so that only playing pays for loading Pillow.
    from puzzles.families.klotski.cursor.world import KlotskiCursor

    return KlotskiCursor(level)


KLOTSKI_CURSOR = cursor_family(KLOTSKI, "Slide the blocks with a screenshot and a mouse.", build, by_cursor)
