"""The maze as the arcade sees it."""

from functools import cache

from puzzles.catalog import drawn_levels, read_text
from puzzles.family import Family, Portrayal, Strategy
from puzzles.lazy import lazily
from puzzles.maze import searches
from puzzles.maze.world import Maze
from puzzles.script import strategy
from puzzles.world import Level


@cache
def levels() -> tuple[Level, ...]:
    return drawn_levels("maze", lambda board: {"rows": board.splitlines()})


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        strategy("A*", "Which route is shortest, aiming for the exit?", searches.a_star),
        strategy("Greedy", "What if we always head towards the exit?", searches.greedy),
        strategy("Depth-first", "What if we follow each corridor to its end?", searches.depth_first),
        strategy("Breadth-first", "What does flooding the maze evenly find?", searches.breadth_first),
    )


def portrayal() -> Portrayal:
    from puzzles.maze.drawing import PORTRAYAL

    return PORTRAYAL


MAZE = Family(
    name="maze",
    title="Maze",
    tagline="Find the way out, and the shortest one if you can.",
    rules=read_text("maze", "rules.txt"),
    board_guide=read_text("maze", "board.txt"),
    portrayal=portrayal,
    levels=levels,
    build=lambda level, seed: Maze(level),
    strategies=strategies,
    solver=lazily("puzzles.maze.solver:open_solver"),
    exhibit=lazily("puzzles.maze.exhibit:exhibit"),
    exhibit_side=75,
    extensions=("maze",),
    presets=lazily("puzzles.maze.generator:presets"),
    preset_named=lazily("puzzles.maze.generator:preset_named"),
)
