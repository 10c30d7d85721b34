"""The maze as the arcade sees it."""

from functools import cache

from puzzles.core.family import Family, Renderer, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.core.world import Level
from puzzles.families.maze import strategies as searches
from puzzles.families.maze.world import Maze
from puzzles.planner.bundle import bundle


@cache
def levels() -> tuple[Level, ...]:
    return drawn_levels("maze", lambda board: {"rows": board.splitlines()})


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("A*", "Which route is shortest, aiming for the exit?", searches.a_star),
        bundle("Greedy", "What if we always head towards the exit?", searches.greedy),
        bundle("Depth-first", "What if we follow each corridor to its end?", searches.depth_first),
        bundle("Breadth-first", "What does flooding the maze evenly find?", searches.breadth_first),
    )


def renderer() -> Renderer:
    from puzzles.families.maze.drawing import PORTRAYAL

    return PORTRAYAL


MAZE = Family(
    name="maze",
    title="Maze",
    tagline="Find the way out, and the shortest one if you can.",
    rules=read_text("maze", "rules.txt"),
    board_guide=read_text("maze", "board.txt"),
    renderer=renderer,
    levels=levels,
    build=lambda level, seed: Maze(level),
    strategies=strategies,
    solver=lazily("puzzles.families.maze.solver:open_solver"),
    demo=lazily("puzzles.families.maze.demo:demo"),
    demo_side=75,
    extensions=("maze",),
    presets=lazily("puzzles.families.maze.generator:presets"),
    preset_named=lazily("puzzles.families.maze.generator:preset_named"),
)
