"""All that has been proved about one board in one metric."""

from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Floor, Spot, each
from puzzles.families.sokoban.solver.endgames import Endgames
from puzzles.families.sokoban.solver.transposition_table import Ledger


class Knowledge:
    def __init__(self, floor: Floor, walks_count: bool) -> None:
        self.floor, self.walks_count = floor, walks_count
        self.endgames = Endgames(floor, [floor.goals], walks_count)
        self.solved = Ledger()
        """Exact distances along the shortest solutions found so far."""
        self.bounds = Ledger()
        """Lower bounds from finished searches, with `NEVER` for dead positions."""

    def alike(self, crates: Cells, player: Cells) -> Cells:
        """The cells that the metric does not tell apart from the player's."""
        return player if self.walks_count else self.floor.reach(crates, player)

    def steps(self, spot: Spot, *, backward: bool) -> list[Spot]:
        """The positions one unit of the metric after this one, or before it."""
        floor, (crates, player) = self.floor, spot
        cells = self.alike(crates, player)
        spots = floor.pulls(crates, cells) if backward else floor.pushes(crates, cells, floor.cells)
        if self.walks_count:
            spots += [(crates, cell) for cell in each(floor.around(player) & ~crates)]
        return spots

    def distance(self, spot: Spot) -> int | None:
        found = self.endgames.distances.find(*spot) or self.solved.find(*spot)
        return found[1] if found else None

    def finish(self, spot: Spot) -> list[Spot]:
        """A shortest route to the goal from a position whose distance is known."""
        route = [spot]
        for left in reversed(range(self.distance(spot) or 0)):
            route.append(next(step for step in self.steps(route[-1], backward=False) if self.distance(step) == left))
        return route

    def learn_route(self, route: list[Spot]) -> None:
        """Every tail of a shortest route is a shortest route. From the goal up, so that `finish` never meets a gap."""
        for distance, (crates, player) in enumerate(reversed(route)):
            if self.distance((crates, player)) is None:
                self.solved.enter(crates, self.alike(crates, player), distance)

    def learn_bounds(self, depths: Ledger, distance: int) -> None:
        """What lies `depth` from a position is at most that much nearer to the goal, and is dead if that one is.

        Bounds raised so over a whole finished search stay consistent (Koenig and Likhachev's Adaptive A*). A search in
        moves gives one bound to all cells of a layout, so it can use only the dead positions.
        """
        if distance == NEVER or not self.walks_count:
            for crates, cells, depth in depths:
                self.bounds.lift(crates, cells, NEVER if distance == NEVER else distance - depth)

    def weigh(self) -> int:
        set_bytes = self.floor.set_bytes
        return self.endgames.weigh() + self.solved.weigh(set_bytes) + self.bounds.weigh(set_bytes)
