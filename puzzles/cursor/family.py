"""Makes a cursor family out of the family whose levels it plays."""

from collections.abc import Callable
from functools import cache
from typing import Any

from puzzles.core.family import Family
from puzzles.core.resources import read_text
from puzzles.core.world import Level, World
from puzzles.planner.bundle import with_decoder
from puzzles.planner.plan import PixelDecoder


def cursor_family(
    base: Family,
    package: str,
    tagline: str,
    build: Callable[[Level, str], World[Any]],
    decoder: PixelDecoder,
    *,
    order: int,
) -> Family:
    """`package` holds its `rules.txt` and `board.txt`."""
    family: Family = Family(
        name=f"{base.name}-cursor",
        title=f"{base.title} by cursor",
        tagline=tagline,
        rules=read_text(package, "rules.txt"),
        board_guide=read_text(package, "board.txt"),
        levels=cache(lambda: tuple(map(family.convert, base.levels()))),
        build=build,
        strategies=cache(lambda: tuple(with_decoder(decoder, strategy) for strategy in base.strategies())),
        solver=base.solver,
        grading=base.grading,
        metrics=base.metrics,
        presets=base.presets,
        observations=("picture",),
        hides_answer=base.hides_answer,
        base=base.name,
        order=order,
    )
    return family
