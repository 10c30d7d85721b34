"""Which tile should end in which cell.

A tile that changes cell costs a move. Tiles that wait in a cycle for each other's cells cost one more, since one of
them must step out to the tray. When tiles look alike there is a choice of cells, and the choice changes both counts.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import product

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
        return len(self._movers(targets)) + len(self._cycles(targets))

    def moves(self) -> Iterator[tuple[int, int | None]]:
        """The best plan, as tiles and where each goes."""
        holder, waiting = dict(self._holder), self._movers(self.best)
        for cycle in self._cycles(self.best):
            del holder[self.best[cycle[-1]]]
            yield cycle[0], None
        while waiting:
            tile = next(tile for tile in waiting if self.best[tile] not in holder)
            waiting.remove(tile)
            holder = {cell: other for cell, other in holder.items() if other != tile}
            yield tile, self.best[tile]

    def optimize(self, budget: SearchBudget) -> None:
        """Improve `best` until it is proved the shortest, by branching on cycles as for a travelling salesman."""
        costs = [{cell: int(cell != at) for cell in cells} for at, cells in zip(self._places, self._fits, strict=True)]
        groups = self._closed_groups()
        branches: list[Iterator[tuple[Costs, list[list[int]]]]] = [iter([(costs, [])])]
        while branches:
            if (branch := next(branches[-1], None)) is None:
                branches.pop()
                continue
            budget.expand()
            costs, kept = branch
            if (targets := cheapest_assignment(costs)) is None:
                continue
            self.best = min(self.best, self._spliced(targets), key=self.length)
            other_groups = sum(all(cycle[0] not in group for cycle in kept) for group in groups)
            if len(self._movers(targets)) + len(kept) + other_groups < self.length(self.best):
                cycle = min((cycle for cycle in self._cycles(targets) if cycle not in kept), key=len)
                branches.append(self._branch(costs, kept, cycle, targets))

    def _branch(
        self, costs: Costs, kept: list[list[int]], cycle: list[int], targets: Targets
    ) -> Iterator[tuple[Costs, list[list[int]]]]:
        """Either some tile of the cycle is the first to go elsewhere, or the cycle is kept and paid for."""
        costs = list(costs)
        for tile in cycle:
            elsewhere = {cell: cost for cell, cost in costs[tile].items() if cell != targets[tile]}
            yield [*costs[:tile], elsewhere, *costs[tile + 1 :]], kept
            costs[tile] = {targets[tile]: 1}
        yield costs, [*kept, cycle]

    def _movers(self, targets: Targets) -> list[int]:
        return [tile for tile, cell in enumerate(targets) if cell != self._places[tile]]

    def _cycles(self, targets: Targets) -> list[list[int]]:
        """Each cycle starts with its lowest tile, and each tile waits for the next one's cell."""
        cycles, seen = [], set()
        for first in self._movers(targets):
            cycle: list[int] = []
            tile: int | None = first
            while tile is not None and tile not in seen:
                seen.add(tile)
                cycle.append(tile)
                tile = self._holder.get(targets[tile])
            if cycle and tile == first:
                cycles.append(cycle)
        return cycles

    def _spliced(self, targets: Targets) -> Targets:
        """Join cycles to other cycles and chains, wherever two moving tiles can trade cells."""
        for cycle in self._cycles(targets):
            for tile, other in product(cycle, self._movers(targets)):
                if other not in cycle and targets[other] in self._fits[tile] and targets[tile] in self._fits[other]:
                    traded = list(targets)
                    traded[tile], traded[other] = targets[other], targets[tile]
                    return self._spliced(traded)
        return targets

    def _closed_groups(self) -> list[set[int]]:
        """Groups of tiles that fill all the cells they fit, with one misplaced. Each must hold a cycle."""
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


def cheapest_assignment(costs: Sequence[Mapping[int, int]]) -> list[int] | None:
    """Each tile's cell by the Hungarian method, or None. `costs[tile]` holds the cells that a tile may take."""
    tile_price, cell_price = [0] * len(costs), [0] * len(costs)
    holder: dict[int, int] = {}
    cell_of = [-1] * len(costs)
    for new_tile in range(len(costs)):
        settled: dict[int, tuple[int, int]] = {}
        frontier: list[tuple[int, bool, int, int]] = []
        tile, distance = new_tile, 0
        while True:
            for cell, cost in costs[tile].items():
                if cell not in settled:
                    reduced = cost - tile_price[tile] - cell_price[cell]
                    heappush(frontier, (distance + reduced, cell in holder, cell, tile))
            while frontier and frontier[0][2] in settled:
                heappop(frontier)
            if not frontier:
                return None
            distance, taken, cell, taker = heappop(frontier)
            settled[cell] = distance, taker
            if not taken:
                break
            tile = holder[cell]
        tile_price[new_tile] += distance
        for passed, (reached, _) in settled.items():
            cell_price[passed] -= distance - reached
            if passed in holder:
                tile_price[holder[passed]] += distance - reached
        while cell != -1:
            taker = holder[cell] = settled[cell][1]
            cell_of[taker], cell = cell, cell_of[taker]
    return cell_of
