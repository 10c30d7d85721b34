"""The cheapest way to give each tile a cell of its own: the Hungarian method, by shortest augmenting paths."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush


def cheapest_assignment(costs: Sequence[Mapping[int, int]]) -> list[int] | None:
    """Each tile's cell, where `costs[tile]` holds the cells that it may take. None if there is no way."""
    tile_price, cell_price = [0] * len(costs), [0] * len(costs)
    holder: dict[int, int] = {}
    cell_of = [-1] * len(costs)
    for newcomer in range(len(costs)):
        settled: dict[int, tuple[int, int]] = {}
        frontier: list[tuple[int, bool, int, int]] = []
        tile, distance = newcomer, 0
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
        tile_price[newcomer] += distance
        for passed, (reached, _) in settled.items():
            cell_price[passed] -= distance - reached
            if passed in holder:
                tile_price[holder[passed]] += distance - reached
        while cell != -1:
            taker = holder[cell] = settled[cell][1]
            cell_of[taker], cell = cell, cell_of[taker]
    return cell_of
