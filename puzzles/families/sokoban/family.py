"""Sokoban as the arcade sees it."""

from functools import cache

from puzzles.core.family import Family, Renderer, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.core.world import Level
from puzzles.families.sokoban import strategies as searches
from puzzles.families.sokoban.world import Sokoban
from puzzles.planner.bundle import bundle


@cache
def levels() -> tuple[Level, ...]:
    return drawn_levels("sokoban", lambda board: {"rows": board.splitlines()})


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("A*", "Which plan needs the fewest pushes?", searches.a_star),
        bundle("Breadth-first", "Can trying every step find the fewest moves?", searches.breadth_first),
        bundle("Greedy", "What if each push heads straight for a goal?", searches.greedy),
        bundle("Depth-first", "What if we keep pushing until we are stuck?", searches.depth_first),
    )


def renderer() -> Renderer:
    from puzzles.families.sokoban.drawing import PORTRAYAL

    return PORTRAYAL


SOKOBAN = Family(
    name="sokoban",
    title="Sokoban",
    tagline="Push every crate onto a goal. There is no pulling.",
    rules=read_text("sokoban", "rules.txt"),
    board_guide=read_text("sokoban", "board.txt"),
    renderer=renderer,
    levels=levels,
    build=lambda level, seed: Sokoban(level),
    strategies=strategies,
    solver=lazily("puzzles.families.sokoban.solver:open_solver"),
    grading=lazily("puzzles.families.sokoban.grading:SokobanGrading"),
    demo=lazily("puzzles.families.sokoban.demo:demo"),
    demo_side=20,
    extensions=("sok", "xsb", "slc"),
    presets=lazily("puzzles.families.sokoban.generator:presets"),
    metrics=("moves", "pushes"),
)
