"""A jigsaw in the fewest moves. Unlike a player, the solver is told where each tile was cut from."""

from collections.abc import Hashable
from contextlib import suppress
from itertools import combinations
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, Solver, SolveResult
from puzzles.families.jigsaw.solver.rearranging import Rearrangement
from puzzles.families.jigsaw.world import Jigsaw, Position
from puzzles.grid.cells import name
from puzzles.solving.budget import SearchBudget, SearchExhausted


def open_solver(world: Jigsaw, metric: Metric) -> Solver:
    if metric != "moves":
        raise ValueError(f"A jigsaw is measured in moves, not {metric}.")
    return JigsawSolver(world)


class JigsawSolver:
    def __init__(self, world: Jigsaw) -> None:
        self._world = world
        self._numbers = {cell: number for number, cell in enumerate(world.cells)}
        self._homes = [self._numbers[home] for home in world.homes]
        self._look_alikes = [[number] for number in range(len(world.cells))]
        self._uncompared = list(combinations(range(len(world.cells)), 2))

    def solve(self, state: Hashable, allowance: SearchLimits) -> SolveResult:
        meter, world, position = SearchBudget(allowance), self._world, cast(Position, state)
        if world.solved(position):
            return SolveResult("solved", True, 0)
        places = [self._numbers[cell] if cell else None for cell in position]
        plan = Rearrangement(places, [self._look_alikes[home] for home in self._homes], self._homes)
        # Every tile in the tray needs a move, whatever it looks like.
        optimal = plan.length(plan.best) == places.count(None)
        if not optimal:
            with suppress(SearchExhausted):
                self._compare_tiles(meter)
                plan.perfect(meter)
                optimal = True
        moves = tuple(
            f"{world.tiles[tile]}:{'tray' if cell is None else name(world.cells[cell])}" for tile, cell in plan.moves()
        )
        return SolveResult("solved", optimal, len(moves), moves, meter.nodes)

    def _compare_tiles(self, meter: SearchBudget) -> None:
        """Go on from where the last question left off: on a large photograph this is most of the work."""
        cells = self._world.cells
        while self._uncompared:
            meter.check()
            one, other = self._uncompared.pop()
            if self._world.cut.alike(cells[one], cells[other]):
                self._look_alikes[one].append(other)
                self._look_alikes[other].append(one)
