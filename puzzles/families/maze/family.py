"""Declares the maze family."""

from functools import cache

from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.families.maze.strategies import a_star, breadth_first, depth_first, greedy
from puzzles.families.maze.world import Maze
from puzzles.planner.bundle import bundle
from puzzles.teaching.demo import side_limit

PACKAGE = "puzzles.families.maze"


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("A*", "Which route is shortest, aiming for the exit?", a_star),
        bundle("Greedy", "What if we always head towards the exit?", greedy),
        bundle("Depth-first", "What if we follow each corridor to its end?", depth_first),
        bundle("Breadth-first", "What does flooding the maze evenly find?", breadth_first),
    )


MAZE = Family(
    name="maze",
    order=2,
    title="Maze",
    tagline="Find the way out, and the shortest one if you can.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    renderer=lazily("puzzles.families.maze.drawing:renderer"),
    levels=cache(lambda: drawn_levels(PACKAGE, "maze")),
    build=lambda level, seed: Maze(level),
    strategies=strategies,
    solver=lazily("puzzles.families.maze.solver:MazeSolver"),
    demo=lazily("puzzles.families.maze.demo:demo"),
    demo_refusal=side_limit(75),
    text_format=lazily("puzzles.families.maze.parser:text_format"),
    presets=lazily("puzzles.families.maze.generator:presets"),
    preset_named=lazily("puzzles.families.maze.generator:preset_named"),
)
