"""Shortest routes through a maze: one flood from the exit answers for every cell that it has reached."""

from collections import deque
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, Solver, SolveResult
from puzzles.core.world import Move
from puzzles.families.maze.world import Maze
from puzzles.grid.cells import Cell
from puzzles.planner.search import actions_to, best_first
from puzzles.solving.budget import SearchBudget, SearchExhausted

WALL, DRY, EXIT = b"#?E"
_TERRAIN = bytes(WALL if code == WALL else DRY for code in range(256))
_BYTES_PER_VISIT = 600
"""A visited cell's entry in the best-first search, with those of the neighbours that it queues."""


def open_solver(world: Maze, metric: Metric) -> Solver:
    if metric != "moves":
        raise ValueError(f"A maze is measured in moves, not {metric}.")
    return MazeSolver(world)


class MazeSolver:
    def __init__(self, world: Maze) -> None:
        self._width = world.cols + 1
        self._offsets = {"l": -1, "u": -self._width, "r": 1, "d": self._width}
        border = "#" * self._width
        # A byte for each cell: WALL, DRY, EXIT, or the letter of the step that leads towards the exit.
        self._signs = bytearray("#".join([border, *world.grid, border]), "ascii").translate(_TERRAIN)
        self._exit = self._index(world.exit)
        self._signs[self._exit] = EXIT
        self._shore = deque([self._exit])

    def solve(self, state: Hashable, allowance: SearchLimits) -> SolveResult:
        meter, start = SearchBudget(allowance), self._index(cast(Cell, state))
        with suppress(SearchExhausted):
            meter.allow(75)
            self._flood(start, meter)
            if self._signs[start] == DRY:
                return SolveResult("unsolvable", nodes=meter.nodes)
            route = self._follow_signs(start)
            return SolveResult("solved", True, len(route), tuple(route), meter.nodes)
        with suppress(SearchExhausted):
            meter.allow(95)
            return self._head_for_the_flood(start, meter)
        return SolveResult("unknown", nodes=meter.nodes)

    def _index(self, cell: Cell) -> int:
        return (cell[0] + 1) * self._width + cell[1] + 1

    def _flood(self, start: int, meter: SearchBudget) -> None:
        """Go on from where the last question left off, until `start` is reached or nothing more can be."""
        signs, shore = self._signs, self._shore
        steps = [(ord(step), offset) for step, offset in self._offsets.items()]
        while shore and signs[start] == DRY:
            meter.expand(len(signs))
            cell = shore.popleft()
            for sign, offset in steps:
                if signs[before := cell - offset] == DRY:
                    signs[before] = sign
                    shore.append(before)

    def _follow_signs(self, cell: int) -> list[Move]:
        route = []
        while cell != self._exit:
            route.append(step := chr(self._signs[cell]))
            cell += self._offsets[step]
        return route

    def _head_for_the_flood(self, start: int, meter: SearchBudget) -> SolveResult:
        """Any route, found greedily."""
        exit_row, exit_col = divmod(self._exit, self._width)

        def distance(cell: int) -> int:
            return abs(cell // self._width - exit_row) + abs(cell % self._width - exit_col)

        def steps(cell: int) -> Iterator[tuple[Move, int]]:
            return ((step, cell + by) for step, by in self._offsets.items() if self._signs[cell + by] != WALL)

        for cell, came_from in best_first(start, steps, lambda depth, cell: distance(cell)):
            if self._signs[cell] != DRY:
                route = actions_to(cell, came_from) + self._follow_signs(cell)
                return SolveResult("solved", len(route) == distance(start), len(route), tuple(route), meter.nodes)
            meter.expand(len(self._signs) + len(came_from) * _BYTES_PER_VISIT)
        return SolveResult("unsolvable", nodes=meter.nodes)
