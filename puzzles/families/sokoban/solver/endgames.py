"""Exact distances near the goal, found by pulling crates away from it breadth first.

The table does not depend on the position being solved, so every search deepens it for the next.
"""

from collections.abc import Iterable

from puzzles.families.sokoban.solver.bitboard import Cells, Floor
from puzzles.families.sokoban.solver.budget import SampledBudget
from puzzles.families.sokoban.solver.transposition_table import SLOT_BYTES, TranspositionTable


class Endgames:
    def __init__(self, floor: Floor, ends: Iterable[Cells], walks_count: bool) -> None:
        """`ends` are the layouts that count as solved."""
        self._floor, self._walks_count = floor, walks_count
        self.distances = TranspositionTable()
        self.depth = 0
        """Every position this near to the goal is in the table."""
        self.layer = [(crates, floor.cells ^ crates) for crates in ends]
        """The positions at `depth` that are yet to be pulled from. With none, all solvable ones are in the table."""
        self._next_layer: dict[Cells, Cells] = {}
        for crates, cells in self.layer:
            self.distances.add(crates, cells, 0)

    def deepen(self, budget: SampledBudget) -> bool:
        """Finish the next layer, or as much of it as the budget allows."""
        floor, walks_count, layer, next_layer = self._floor, self._walks_count, self.layer, self._next_layer
        entries, add, depth = self.distances.entries, self.distances.add, self.depth + 1
        while layer:
            if not budget.try_expand():
                return False
            # A position leaves the layer only when done, since the budget may run out halfway.
            crates, cells = layer[-1]
            positions = floor.pulls(crates, cells)
            if walks_count and (ring := floor.around(cells) & ~(crates | entries[crates][0])):
                positions.append((crates, ring))
            for pulled, player in positions:
                entry = entries.get(pulled)
                if entry is None or not entry[0] & player:
                    if not walks_count:
                        player = floor.reach(pulled, player)
                    add(pulled, player, depth)
                    next_layer[pulled] = next_layer.get(pulled, 0) | player
            layer.pop()
        self.layer, self._next_layer, self.depth = list(next_layer.items()), {}, depth
        return True

    def used_bytes(self) -> int:
        set_bytes, waiting = self._floor.set_bytes, len(self.layer) + len(self._next_layer)
        return self.distances.used_bytes(set_bytes) + waiting * (SLOT_BYTES + 64 + set_bytes)
