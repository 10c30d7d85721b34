"""Deadlocks among two or three crates, found for this board by solving every such group with the others removed.

Removing crates never makes a push impossible, so a position is dead if any group in it is.
"""

from itertools import combinations
from math import comb

from puzzles.families.sokoban.planner_board import each
from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Floor, Packed
from puzzles.families.sokoban.solver.budget import SampledBudget
from puzzles.families.sokoban.solver.endgames import Endgames
from puzzles.families.sokoban.solver.transposition_table import SLOT_BYTES

MAX_LOOKUPS = 120
"""Larger groups are not worth it once a pushed crate belongs to more of them than this."""


class Groups:
    def __init__(self, floor: Floor, live: Cells) -> None:
        self._floor, self._live = floor, live
        self._size = 1
        self._solvable: dict[Cells, Cells] = {}
        """For each group, the player's cells from which it can be pushed onto goals."""
        self._larger: Endgames | None = None
        self.cost = self._next_cost()
        """Roughly the nodes that groups of one more crate would take to solve."""

    def enlarge(self, budget: SampledBudget) -> bool:
        """Solve the groups of one more crate, or as many as the budget allows."""
        if self._larger is None:
            ends = map(sum, combinations(each(self._floor.goals), self._size + 1))
            self._larger = Endgames(self._floor, ends, walks_count=False)
        while self._larger.layer:
            if not self._larger.deepen(budget):
                return False
        self._solvable = {group: entry[0] for group, entry in self._larger.distances.entries.items()}
        self._size, self._larger = self._size + 1, None
        self.cost = self._next_cost()
        return True

    def without_deadlocks(self, crates: Cells, positions: list[Packed]) -> list[Packed]:
        """Those positions, each one push from `crates`, in which the pushed crate is in no dead group."""
        if self._size == 1 or not positions:
            return positions
        solvable, kept = self._solvable.get, []
        subsets = list(map(sum, combinations(each(crates), self._size - 1)))
        for position in positions:
            pushed, player = position
            landing = pushed & ~crates
            for others in subsets:
                if not (others & player or solvable(others | landing, 0) & player):
                    break
            else:
                kept.append(position)
        return kept

    def used_bytes(self) -> int:
        solved = len(self._solvable) * (SLOT_BYTES + 2 * self._floor.set_bytes)
        return solved + (self._larger.used_bytes() if self._larger else 0)

    def _next_cost(self) -> int:
        crates, size = self._floor.goals.bit_count(), self._size + 1
        if size >= crates or comb(crates - 1, size - 1) > MAX_LOOKUPS:
            return NEVER
        return comb(self._live.bit_count(), size)
