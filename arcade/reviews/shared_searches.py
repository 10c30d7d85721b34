"""Lets one review use what the last one proved, when both are of the same board."""

from collections.abc import Hashable
from typing import Any

from arcade.traces.trace import Trace
from puzzles.core.family import Family
from puzzles.core.solver import Metric, Solver
from puzzles.core.world import World


class SharedSearches:
    """It holds one board's at a time, which bounds its memory."""

    def __init__(self) -> None:
        self._board: object = None
        self._solvers: dict[Metric, Solver] = {}
        self.fewest_moves: dict[Hashable, int | None] = {}
        """By the state that a run began in. None where the search could not prove it."""

    def solver(self, trace: Trace, family: Family, world: World[Any], metric: Metric) -> Solver:
        # An installed family may build its world from the seed without saying so.
        board = trace.started.level, (family.hides_answer or family.version) and trace.seed
        if board != self._board:
            self._board, self._solvers, self.fewest_moves = board, {}, {}
        if metric not in self._solvers:
            self._solvers[metric] = family.open_solver(world, metric)
        return self._solvers[metric]
