"""Declares the Sokoban family."""

from functools import cache

from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.families.sokoban.strategies import a_star, breadth_first, depth_first, greedy
from puzzles.families.sokoban.world import Sokoban
from puzzles.planner.bundle import bundle
from puzzles.teaching.demo import side_limit

PACKAGE = "puzzles.families.sokoban"


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("A*", "Which plan needs the fewest pushes?", a_star),
        bundle("Breadth-first", "Can trying every step find the fewest moves?", breadth_first),
        bundle("Greedy", "What if each push heads straight for a goal?", greedy),
        bundle("Depth-first", "What if we keep pushing until we are stuck?", depth_first),
    )


SOKOBAN = Family(
    name="sokoban",
    order=1,
    title="Sokoban",
    tagline="Push every crate onto a goal. There is no pulling.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    renderer=lazily("puzzles.families.sokoban.drawing:renderer"),
    levels=cache(lambda: drawn_levels(PACKAGE, "sokoban")),
    featured="sokoban/loading-dock",
    build=lambda level, seed: Sokoban(level),
    strategies=strategies,
    solver=lazily("puzzles.families.sokoban.solver:SokobanSolver"),
    grading=lazily("puzzles.families.sokoban.grading:SokobanGrading"),
    demo=lazily("puzzles.families.sokoban.demo:demo"),
    demo_refusal=side_limit(20),
    text_format=lazily("puzzles.families.sokoban.parser:text_format"),
    presets=lazily("puzzles.families.sokoban.generator:presets"),
    metrics={"moves": "move", "pushes": "push"},
)
