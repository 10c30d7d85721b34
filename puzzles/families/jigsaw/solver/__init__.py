"""A jigsaw in the fewest moves. Unlike a player, the solver knows where each tile was cut from."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import combinations
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.families.jigsaw.solver.rearranging import Rearrangement
from puzzles.families.jigsaw.world import Jigsaw, Position
from puzzles.grid.cells import name
from puzzles.solving.budget import SearchBudget, SearchExhausted


class JigsawSolver:
    def __init__(self, world: Jigsaw, _metric: Metric) -> None:
        self._world = world
        self._numbers = {cell: number for number, cell in enumerate(world.cells)}
        self._homes = [self._numbers[home] for home in world.homes]
        self._look_alikes = [[number] for number in range(len(world.cells))]
        self._uncompared = list(combinations(range(len(world.cells)), 2))

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        budget, world, position = SearchBudget(limits), self._world, cast(Position, state)
        if world.solved(position):
            return SolveResult("solved", True, 0)
        places = [self._numbers[cell] if cell else None for cell in position]
        plan = Rearrangement(places, [self._look_alikes[home] for home in self._homes], self._homes)
        # Every tile in the tray needs a move, whatever it looks like.
        optimal = plan.length(plan.best) == places.count(None)
        if not optimal:
            with suppress(SearchExhausted):
                self._compare_tiles(budget)
                plan.optimize(budget)
                optimal = True
        moves = tuple(
            f"{world.tiles[tile]}:{'tray' if cell is None else name(world.cells[cell])}" for tile, cell in plan.moves()
        )
        return SolveResult("solved", optimal, len(moves), moves, budget.nodes)

    def _compare_tiles(self, budget: SearchBudget) -> None:
        """Resumes where the last call stopped: on a large photograph this is most of the work."""
        cells = self._world.cells
        while self._uncompared:
            budget.check()
            one, other = self._uncompared.pop()
            if self._world.cut.alike(cells[one], cells[other]):
                self._look_alikes[one].append(other)
                self._look_alikes[other].append(one)
