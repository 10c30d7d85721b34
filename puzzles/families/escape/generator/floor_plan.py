"""Rooms on a grid: a tree that grows from the start, and a few more doors that close loops."""

from dataclasses import dataclass
from itertools import combinations

from puzzles.families.escape.generator.writer import DoesNotFit
from puzzles.generation import SeededRandom

MAX_EXITS = 3
"""Of one room, with the way out. More would leave no wall for its furniture."""
MAX_ROWS, MAX_COLUMNS = 3, 4

Cell = tuple[int, int]


@dataclass(frozen=True)
class FloorPlan:
    """Rooms are numbered from 0, the start, and each comes after the one that leads to it."""

    cells: list[Cell]
    parents: dict[int, int]
    loops: list[tuple[int, int]]

    def exits(self, room: int) -> int:
        return sum(room in pair for pair in [*self.parents.items(), *self.loops])


def floor_plan(rng: SeededRandom, rooms: int, loops: int) -> FloorPlan:
    for _ in range(50):
        plan = _tree(rng, rooms)
        for one, other in rng.sample(list(combinations(range(rooms), 2)), rooms**2):
            is_new = plan.parents[other] != one and plan.cells[other] in _beside(plan.cells[one])
            if len(plan.loops) < loops and is_new and max(plan.exits(one), plan.exits(other)) < MAX_EXITS:
                plan.loops.append((one, other))
        rows, columns = zip(*plan.cells, strict=True)
        plan.cells[:] = [(row - min(rows), column - min(columns)) for row, column in plan.cells]
        if len(plan.loops) == loops and all(row < MAX_ROWS and column < MAX_COLUMNS for row, column in plan.cells):
            return plan
    raise DoesNotFit


def _tree(rng: SeededRandom, rooms: int) -> FloorPlan:
    plan = FloorPlan([(0, 0)], {}, [])
    for room in range(1, rooms):
        free = [
            (parent, cell)
            for parent, at in enumerate(plan.cells)
            for cell in _beside(at)
            if cell not in plan.cells and plan.exits(parent) < MAX_EXITS
        ]
        plan.parents[room], cell = rng.pick(free)
        plan.cells.append(cell)
    return plan


def _beside(cell: Cell) -> list[Cell]:
    row, column = cell
    return [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
