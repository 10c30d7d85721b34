"""Exact distances near the goal, found by pulling crates away from it breadth first.

The table does not depend on the position asked about, so every question deepens it for the next.
"""

from collections.abc import Iterable

from puzzles.families.sokoban.solver.bitboard import Cells, Floor
from puzzles.families.sokoban.solver.budget import Meter
from puzzles.families.sokoban.solver.transposition_table import SLOT_BYTES, Ledger


class Endgames:
    def __init__(self, floor: Floor, ends: Iterable[Cells], walks_count: bool) -> None:
        """`ends` are the layouts that count as solved."""
        self._floor, self._walks_count = floor, walks_count
        self.distances = Ledger()
        self.depth = 0
        """Every position this near to the goal is in the table."""
        self.rim = [(crates, floor.cells ^ crates) for crates in ends]
        """The positions at `depth` that are yet to be pulled from. With none, all solvable ones are in the table."""
        self._beyond: dict[Cells, Cells] = {}
        for crates, cells in self.rim:
            self.distances.enter(crates, cells, 0)

    def deepen(self, meter: Meter) -> bool:
        """Finish the next layer, or as much of it as the meter allows."""
        floor, walks_count, rim, beyond = self._floor, self._walks_count, self.rim, self._beyond
        pages, enter, depth = self.distances.pages, self.distances.enter, self.depth + 1
        while rim:
            if not meter.spend():
                return False
            # It leaves the rim only when done, since the allowance may end halfway.
            crates, cells = rim[-1]
            spots = floor.pulls(crates, cells)
            if walks_count and (ring := floor.around(cells) & ~(crates | pages[crates][0])):
                spots.append((crates, ring))
            for pulled, player in spots:
                page = pages.get(pulled)
                if page is None or not page[0] & player:
                    if not walks_count:
                        player = floor.reach(pulled, player)
                    enter(pulled, player, depth)
                    beyond[pulled] = beyond.get(pulled, 0) | player
            rim.pop()
        self.rim, self._beyond, self.depth = list(beyond.items()), {}, depth
        return True

    def weigh(self) -> int:
        set_bytes = self._floor.set_bytes
        return self.distances.weigh(set_bytes) + (len(self.rim) + len(self._beyond)) * (SLOT_BYTES + 64 + set_bytes)
