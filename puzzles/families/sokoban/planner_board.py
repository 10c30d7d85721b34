"""Sokoban for the planner: a set of cells is an integer with one bit for each, so a set moves with one shift."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

Cells = int
Layout = tuple[Cells, Cells]
"""The crates, and where the player is or can walk to."""
Push = tuple[Cells, str]
"""Where the player stands, and the step that pushes."""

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
        yield (cell := cells & -cells)
        cells ^= cell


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


class Pusher(Warehouse):
    """Searches push by push: layouts that differ only by a walk count as one, which leaves far fewer."""

    def __init__(self, board: dict[str, Any]) -> None:
        super().__init__(board)
        self.estimate = cache(self.pushes_left)

    def pushes_left(self, crates: Cells) -> int:
        """A lower bound: every crate must reach some goal, and every goal needs some crate."""
        cells = list(each(crates))
        table = [[distance.get(cell, 999) for cell in cells] for distance in self.distances]
        return max(sum(map(min, table)), sum(map(min, zip(*table, strict=True))))

    def reach(self, cells: Cells, crates: Cells) -> Cells:
        """Where the player can walk without pushing."""
        free, width, before = self.floor & ~crates, self.width, 0
        while cells != before:
            before = cells
            cells = (cells | cells << 1 | cells >> 1 | cells << width | cells >> width) & free
        return cells

    def jammed(self, crates: Cells) -> Cells:
        """The crates off their goals in a 2x2 block of crates and walls, where none can ever move."""
        solid = crates | ~self.floor
        blocks = solid & solid >> 1 & solid >> self.width & solid >> self.width + 1
        return (blocks | blocks << 1 | blocks << self.width | blocks << self.width + 1) & crates & ~self.goals

    def pushes(self, layout: Layout) -> Iterator[tuple[Push, Layout]]:
        """Every push that the player can walk up to, except those that plainly lose."""
        crates, area = layout
        for step, offset in self.offsets.items():
            for crate in each(shift(area, offset) & crates & shift(self.live & ~crates, -offset)):
                moved = crates ^ crate ^ shift(crate, offset)
                if not self.jammed(moved):
                    yield (shift(crate, -offset), step), (moved, self.reach(crate, moved))

    def route(self, player: Cells, stand: Cells, crates: Cells) -> str:
        """A shortest walk between two cells of one area."""
        routes, queue = {player: ""}, [player]
        for cell in queue:
            if cell == stand:
                break
            for step, offset in self.offsets.items():
                if (ahead := shift(cell, offset)) & self.floor & ~crates and ahead not in routes:
                    routes[ahead] = routes[cell] + step
                    queue.append(ahead)
        return routes[stand]

    def with_walks(self, pushes: list[Push]) -> list[str]:
        """The steps that make these pushes, with a shortest walk to each."""
        crates, player, moves = self.crates, self.player, ""
        for stand, push in pushes:
            moves += self.route(player, stand, crates) + push
            player = shift(stand, self.offsets[push])
            crates ^= player | shift(player, self.offsets[push])
        return list(moves)
