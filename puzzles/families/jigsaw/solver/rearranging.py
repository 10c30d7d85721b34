"""Which tile should end in which cell.

A tile that changes cell costs a move. Tiles that wait in a ring for each other's cells cost one more, since one of
them must step out to the tray. When tiles look alike there is a choice of cells, and the choice changes both counts.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from puzzles.families.jigsaw.solver.assignment import cheapest_assignment
from puzzles.solving.budget import SearchBudget

Targets = list[int]
"""Each tile's final cell."""
Costs = list[dict[int, int]]


class Rearrangement:
    """Tiles and cells are numbered. `places` has each tile's cell or None, and `fits` the cells it may end in."""

    def __init__(self, places: Sequence[int | None], fits: Sequence[Sequence[int]], homes: Targets) -> None:
        self._places, self._fits = places, fits
        self._holder = {cell: tile for tile, cell in enumerate(places) if cell is not None}
        self.best = homes

    def length(self, targets: Targets) -> int:
        return len(self._movers(targets)) + len(self._rings(targets))

    def moves(self) -> Iterator[tuple[int, int | None]]:
        """The best plan, as tiles and where each goes."""
        holder, waiting = dict(self._holder), self._movers(self.best)
        for ring in self._rings(self.best):
            del holder[self.best[ring[-1]]]
            yield ring[0], None
        while waiting:
            tile = next(tile for tile in waiting if self.best[tile] not in holder)
            waiting.remove(tile)
            holder = {cell: other for cell, other in holder.items() if other != tile}
            yield tile, self.best[tile]

    def perfect(self, meter: SearchBudget) -> None:
        """Improve `best` until it is proved the shortest, by branching on rings as for a travelling salesman."""
        costs = [{cell: int(cell != at) for cell in cells} for at, cells in zip(self._places, self._fits, strict=True)]
        knots = self._knots()
        branches: list[Iterator[tuple[Costs, list[list[int]]]]] = [iter([(costs, [])])]
        while branches:
            if (branch := next(branches[-1], None)) is None:
                branches.pop()
                continue
            meter.expand()
            costs, kept = branch
            if (targets := cheapest_assignment(costs)) is None:
                continue
            self.best = min(self.best, self._spliced(targets), key=self.length)
            other_knots = sum(all(ring[0] not in knot for ring in kept) for knot in knots)
            if len(self._movers(targets)) + len(kept) + other_knots < self.length(self.best):
                ring = min((ring for ring in self._rings(targets) if ring not in kept), key=len)
                branches.append(self._branch(costs, kept, ring, targets))

    def _branch(
        self, costs: Costs, kept: list[list[int]], ring: list[int], targets: Targets
    ) -> Iterator[tuple[Costs, list[list[int]]]]:
        """Either some tile of the ring is the first to go elsewhere, or the ring is kept and paid for."""
        costs = list(costs)
        for tile in ring:
            elsewhere = {cell: cost for cell, cost in costs[tile].items() if cell != targets[tile]}
            yield [*costs[:tile], elsewhere, *costs[tile + 1 :]], kept
            costs[tile] = {targets[tile]: 1}
        yield costs, [*kept, ring]

    def _movers(self, targets: Targets) -> list[int]:
        return [tile for tile, cell in enumerate(targets) if cell != self._places[tile]]

    def _rings(self, targets: Targets) -> list[list[int]]:
        """Each ring starts with its lowest tile, and each tile waits for the next one's cell."""
        rings, seen = [], set()
        for first in self._movers(targets):
            ring: list[int] = []
            tile: int | None = first
            while tile is not None and tile not in seen:
                seen.add(tile)
                ring.append(tile)
                tile = self._holder.get(targets[tile])
            if ring and tile == first:
                rings.append(ring)
        return rings

    def _spliced(self, targets: Targets) -> Targets:
        """Join rings to other rings and chains, wherever two moving tiles can trade cells."""
        for ring in self._rings(targets):
            for tile, other in product(ring, self._movers(targets)):
                if other not in ring and targets[other] in self._fits[tile] and targets[tile] in self._fits[other]:
                    traded = list(targets)
                    traded[tile], traded[other] = targets[other], targets[tile]
                    return self._spliced(traded)
        return targets

    def _knots(self) -> list[set[int]]:
        """Groups of tiles that fill all the cells they fit, with one misplaced. Each must hold a ring."""
        groups: list[tuple[set[int], set[int | None]]] = []
        for tile, (place, cells) in enumerate(zip(self._places, self._fits, strict=True)):
            tiles, spots = {tile}, {place, *cells}
            for group in [group for group in groups if group[1] & spots]:
                groups.remove(group)
                tiles, spots = tiles | group[0], spots | group[1]
            groups.append((tiles, spots))
        return [
            tiles
            for tiles, spots in groups
            if None not in spots and any(self._places[tile] not in self._fits[tile] for tile in tiles)
        ]
