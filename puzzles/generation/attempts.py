"""Trial and error with an end, for generators."""

from collections.abc import Callable

from puzzles.core.world import Level
from puzzles.generation.seeded_random import SeededRandom


def first_success(level_id: str, tries: int, attempt: Callable[[str, SeededRandom], Level | None]) -> Level:
    """The first level that an attempt makes for an id.

    A seed that is unlucky `tries` times running gets the puzzle of seed 0, which is known to work, so the search is
    bounded. Choose `tries` to make that rarer than one seed in a million.
    """
    for stream in (level_id, f"{level_id.partition('@')[0]}@0"):
        rng = SeededRandom(stream)
        for _ in range(tries):
            if level := attempt(level_id, rng):
                return level
    raise AssertionError(f"Seed 0 no longer gives a level for {level_id}.")
