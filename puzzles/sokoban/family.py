"""Sokoban as the arcade sees it."""

from functools import cache

from puzzles.catalog import drawn_levels, read_text
from puzzles.family import Family, Portrayal, Strategy
from puzzles.lazy import lazily
from puzzles.script import strategy
from puzzles.sokoban import searches
from puzzles.sokoban.world import Sokoban
from puzzles.world import Level


@cache
def levels() -> tuple[Level, ...]:
    return drawn_levels("sokoban", lambda board: {"rows": board.splitlines()})


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        strategy("A*", "Which plan needs the fewest pushes?", searches.a_star),
        strategy("Breadth-first", "Can trying every step find the fewest moves?", searches.breadth_first),
        strategy("Greedy", "What if each push heads straight for a goal?", searches.greedy),
        strategy("Depth-first", "What if we keep pushing until we are stuck?", searches.depth_first),
    )


def portrayal() -> Portrayal:
    from puzzles.sokoban.drawing import PORTRAYAL

    return PORTRAYAL


SOKOBAN = Family(
    name="sokoban",
    title="Sokoban",
    tagline="Push every crate onto a goal. There is no pulling.",
    rules=read_text("sokoban", "rules.txt"),
    board_guide=read_text("sokoban", "board.txt"),
    portrayal=portrayal,
    levels=levels,
    build=lambda level, seed: Sokoban(level),
    strategies=strategies,
    solver=lazily("puzzles.sokoban.solver:open_solver"),
    judge=lazily("puzzles.sokoban.judge:SokobanJudge"),
    exhibit=lazily("puzzles.sokoban.exhibit:exhibit"),
    exhibit_side=20,
    extensions=("sok", "xsb", "slc"),
    presets=lazily("puzzles.sokoban.generator:presets"),
    metrics=("moves", "pushes"),
)
