"""What every generator provides."""

from collections.abc import Callable
from dataclasses import dataclass

from puzzles.core.world import Level

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Preset:
    """A grade of fresh levels, whose ids are `family/NAME@SEED`."""

    name: str
    blurb: str
    make: Callable[[int], Level]
    """The same solvable level for a seed, on every machine and in every release, with its measured `par`."""
