"""A maze's searches, for a class to watch."""

from puzzles.exhibit import Exhibit
from puzzles.maze.searches import maze_space
from puzzles.maze.world import Maze


def exhibit(world: Maze) -> Exhibit:
    return Exhibit(
        maze_space(world.board(world.start)),
        moves=lambda cell, step: [step],
        guess="the steps to the exit if there were no walls",
        on_board=True,
    )
