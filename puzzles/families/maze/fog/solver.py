"""Shortest routes for someone who could see through the fog."""

from collections.abc import Hashable
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.families.maze.fog.world import FogMaze, State
from puzzles.families.maze.solver import MazeSolver


class FogSolver:
    def __init__(self, world: FogMaze, metric: Metric) -> None:
        self._solver = MazeSolver(world.maze, metric)

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        return self._solver.solve(cast(State, state).player, limits)
