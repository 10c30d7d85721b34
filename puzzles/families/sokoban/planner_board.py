"""Sokoban for searching: a set of cells is an integer with one bit for each, so a whole set moves with one shift."""

from collections.abc import Iterable, Iterator
from typing import Any

Cells = int
Layout = tuple[Cells, Cells]
"""The crates, and where the player is or can walk to."""

MAX_TABLE_BITS = 400_000_000


def too_large(board: dict[str, Any]) -> bool:
    """Each goal has a table of the floor's cells, and each cell is a number with as many bits as the board."""
    cells: int = board["rows"] * board["cols"]
    if len(board["goals"]) * (cells - len(board["walls"])) * cells <= MAX_TABLE_BITS:
        return False
    print("No plan: the board has too much floor and too many crates for this search.")
    return True


def shift(cells: Cells, offset: int) -> Cells:
    return cells << offset if offset > 0 else cells >> -offset


def each(cells: Cells) -> Iterator[Cells]:
    while cells:
        yield cells & -cells
        cells &= cells - 1


class Warehouse:
    def __init__(self, board: dict[str, Any]) -> None:
        def bits(cells: Iterable[list[int]]) -> Cells:
            return sum(1 << r * board["cols"] + c for r, c in cells)

        self.width: int = board["cols"]
        self.offsets = {"l": -1, "u": -self.width, "r": 1, "d": self.width}
        self.floor: Cells = (1 << board["rows"] * self.width) - 1 - bits(board["walls"])
        self.goals, self.crates, self.player = bits(board["goals"]), bits(board["crates"]), bits([board["player"]])
        self.distances = [self.pushes_to(goal) for goal in each(self.goals)]
        # A crate anywhere else can never reach a goal.
        self.live = sum({cell for table in self.distances for cell in table})

    def pushes_to(self, goal: Cells) -> dict[Cells, int]:
        """The pushes that a lone crate needs from each cell, found by pulling it away from the goal."""
        distance, queue = {goal: 0}, [goal]
        for cell in queue:
            for offset in self.offsets.values():
                before = shift(cell, offset) & self.floor
                if shift(before, offset) & self.floor and before not in distance:
                    distance[before] = distance[cell] + 1
                    queue.append(before)
        return distance
