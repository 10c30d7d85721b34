"""Klotski by cursor as the arcade sees it."""

from typing import Any

from puzzles.cursor_family import cursor_family
from puzzles.klotski.family import KLOTSKI
from puzzles.klotski_cursor.perception import by_cursor
from puzzles.world import Level, World


def build(level: Level, seed: str) -> World[Any]:
    # Imported here so that only playing pays for loading Pillow.
    from puzzles.klotski_cursor.world import KlotskiCursor

    return KlotskiCursor(level)


KLOTSKI_CURSOR = cursor_family(KLOTSKI, "Slide the blocks with a screenshot and a mouse.", build, by_cursor)
