"""Fresh escape rooms. The public seed makes a scenario, and each run's secret seed fills in its codes and story.

Any change to the choices made in this package, or to the texts in `data/`, changes what the ids mean.
"""

from collections.abc import Sequence
from functools import partial

from puzzles.core.family import Preset, lazily
from puzzles.families.escape.generator.difficulties import DIFFICULTIES
from puzzles.generation import seeded_preset

TRIES = 200


def presets() -> Sequence[Preset]:
    # Listing the presets loads no texts.
    attempt = lazily("puzzles.families.escape.generator.level:attempt")
    return [seeded_preset("escape", one.name, one.blurb, TRIES, partial(attempt, one)) for one in DIFFICULTIES]
