"""A maze's searches, for a class to watch."""

from puzzles.families.maze.strategies import maze_space
from puzzles.families.maze.world import Maze
from puzzles.teaching.demo import SearchDemo


def demo(world: Maze) -> SearchDemo:
    return SearchDemo(
        maze_space(world.helper_input(world.start)),
        moves=lambda cell, step: [step],
        guess="the steps to the exit if there were no walls",
        on_board=True,
    )
