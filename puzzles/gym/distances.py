"""Proved distances to the goal, for the positions of one episode."""

from collections.abc import Hashable
from typing import Any, Self

from puzzles.core.solver import Metric, SearchLimits
from puzzles.cursor.world import base_world
from puzzles.gym.board import Board
from puzzles.solving.evaluation import DEAD, Evaluation


class UnknownDistance(RuntimeError):
    """The solver could not prove a level's shortest solution, so no exact reward can be given."""


class Evaluator:
    """One solver serves the episode, so each search starts from what the earlier ones proved."""

    def __init__(self, board: Board, metric: Metric, limits: SearchLimits) -> None:
        self._board, self._metric, self._limits = board, metric, limits
        family, self._world = board.view.family, base_world(board.view.world)
        self._rules = family.grading(self._world)
        self._solver = family.open_solver(self._world, metric)
        self._known: dict[Hashable, Evaluation] = {}

    def __call__(self, state: Hashable) -> Evaluation:
        position = self._rules.position(state)
        if position not in self._known:
            self._known[position] = self._search(state)
        return self._known[position]

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        """What is proved holds for every copy of the episode."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Evaluator, (self._board, self._metric, self._limits)

    def _search(self, state: Hashable) -> Evaluation:
        if self._world.solved(state):
            return Evaluation(True, 0, 0)
        return DEAD if self._rules.deadlock(state) else Evaluation.of(self._solver.solve(state, self._limits))
