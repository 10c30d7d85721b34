"""Declares the jigsaw family, and its cursor variant."""

from functools import cache

from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import read_text
from puzzles.cursor.family import cursor_family
from puzzles.families.jigsaw.cursor.perception import by_cursor
from puzzles.families.jigsaw.generator import PACKAGE, built_in_levels, presets
from puzzles.families.jigsaw.strategies import middle_out, row_by_row, surest_first
from puzzles.planner.bundle import bundle


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("Surest first", "What if the clearest matches go down first?", surest_first),
        bundle("Row by row", "Can plain colours fill it in reading order?", row_by_row),
        bundle("Middle out", "Does building outwards from the middle work?", middle_out),
    )


JIGSAW = Family(
    name="jigsaw",
    order=5,
    title="Jigsaw",
    tagline="Put a photograph back together, by sight alone.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    observations=("both",),
    levels=built_in_levels,
    build=lazily("puzzles.families.jigsaw.world:Jigsaw"),
    strategies=strategies,
    solver=lazily("puzzles.families.jigsaw.solver:JigsawSolver"),
    hides_answer=True,
    grading=lazily("puzzles.families.jigsaw.grading:JigsawGrading"),
    demo_refusal=lambda _level: (
        "A jigsaw has no route to search for: any tile can go straight to any cell, so the work is in comparing "
        "pictures."
    ),
    photo_format=lazily("puzzles.families.jigsaw.parser:photo_format"),
    presets=presets,
)
JIGSAW_CURSOR = cursor_family(
    JIGSAW,
    "puzzles.families.jigsaw.cursor",
    "Drag the tiles into place, with a screenshot and a mouse.",
    lazily("puzzles.families.jigsaw.cursor.world:JigsawCursor"),
    by_cursor,
    order=7,
)
