"""All that has been proved about one board in one metric."""

from puzzles.families.sokoban.planner_board import each
from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Floor, Packed
from puzzles.families.sokoban.solver.endgames import Endgames
from puzzles.families.sokoban.solver.transposition_table import TranspositionTable


class ProofCache:
    def __init__(self, floor: Floor, walks_count: bool) -> None:
        self.floor, self.walks_count = floor, walks_count
        self.endgames = Endgames(floor, [floor.goals], walks_count)
        self.solved = TranspositionTable()
        """Exact distances along the shortest solutions found so far."""
        self.bounds = TranspositionTable()
        """Lower bounds from finished searches, with `NEVER` for dead positions."""

    def equivalent_cells(self, crates: Cells, player: Cells) -> Cells:
        """The cells that the metric does not tell apart from the player's."""
        return player if self.walks_count else self.floor.reach(crates, player)

    def steps(self, position: Packed, *, backward: bool) -> list[Packed]:
        """The positions one unit of the metric after this one, or before it."""
        floor, (crates, player) = self.floor, position
        cells = self.equivalent_cells(crates, player)
        positions = floor.pulls(crates, cells) if backward else floor.pushes(crates, cells, floor.cells)
        if self.walks_count:
            positions += [(crates, cell) for cell in each(floor.around(player) & ~crates)]
        return positions

    def distance(self, position: Packed) -> int | None:
        found = self.endgames.distances.find(*position) or self.solved.find(*position)
        return found[1] if found else None

    def finish(self, position: Packed) -> list[Packed]:
        """A shortest route to the goal from a position whose distance is known."""
        route = [position]
        for left in reversed(range(self.distance(position) or 0)):
            route.append(next(step for step in self.steps(route[-1], backward=False) if self.distance(step) == left))
        return route

    def learn_route(self, route: list[Packed]) -> None:
        """Every tail of a shortest route is a shortest route. From the goal up, so that `finish` never meets a gap."""
        for distance, (crates, player) in enumerate(reversed(route)):
            if self.distance((crates, player)) is None:
                self.solved.add(crates, self.equivalent_cells(crates, player), distance)

    def learn_bounds(self, depths: TranspositionTable, distance: int) -> None:
        """What lies `depth` from a position is at most that much nearer to the goal, and is dead if that one is.

        Bounds raised so over a whole finished search stay consistent (Koenig and Likhachev's Adaptive A*). A search in
        moves gives one bound to all cells of a layout, so it can use only the dead positions.
        """
        if distance == NEVER or not self.walks_count:
            for crates, cells, depth in depths:
                self.bounds.raise_to(crates, cells, NEVER if distance == NEVER else distance - depth)

    def used_bytes(self) -> int:
        set_bytes = self.floor.set_bytes
        return self.endgames.used_bytes() + self.solved.used_bytes(set_bytes) + self.bounds.used_bytes(set_bytes)
