"""The order in which a search expands its nodes: for a shortest solution, or for any."""

from collections import deque
from collections.abc import Container, Iterator
from heapq import heapify, heappop, heappush
from typing import Protocol

from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Floor
from puzzles.families.sokoban.solver.transposition_table import SLOT_BYTES

Node = tuple[Cells, Cells, int, int]
"""The crates, the player's cells, their depth, and a lower bound on what is left."""

MAX_CRATES_FOR_ROOMS = 32
"""With more crates than this, a node has too many pushes to count the rooms after each."""


class Frontier(Protocol):
    def add(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None: ...

    def least(self) -> int:
        """A solution of this length or less ends the search. `NEVER` when no node is left."""

    def pop(self) -> Node:
        """The next node, after `least` has shown that there is one."""

    def among(self, layouts: Container[Cells]) -> Iterator[Node]: ...

    def raise_bounds(self, bound: int) -> None:
        """Assume that every node has at least this much left."""

    def used_bytes(self) -> int: ...


class AStarFrontier:
    """The order of A*. Nodes of the same depth and bound share a bucket, where those of the same layout merge."""

    def __init__(self, floor: Floor, walks_count: bool) -> None:
        self._walks_count, self._node_bytes = walks_count, SLOT_BYTES + 2 * floor.set_bytes
        self._buckets: dict[tuple[int, int], dict[Cells, Cells]] = {}
        self._order: list[tuple[int, int, tuple[int, int]]] = []
        self._waiting = self._lowest_bound = 0

    def add(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        nodes = self._buckets.get((depth, bound))
        if nodes is None:
            nodes = self._buckets[depth, bound] = {}
            heappush(self._order, self._rank(depth, bound))
        if crates in nodes:
            nodes[crates] |= cells
        else:
            nodes[crates] = cells
            self._waiting += 1

    def least(self) -> int:
        while self._order:
            least, _, bucket = self._order[0]
            if self._buckets[bucket]:
                return least
            del self._buckets[heappop(self._order)[2]]
        return NEVER

    def pop(self) -> Node:
        self._waiting -= 1
        bucket = self._order[0][2]
        return self._buckets[bucket].popitem() + bucket

    def among(self, layouts: Container[Cells]) -> Iterator[Node]:
        for bucket, nodes in self._buckets.items():
            for crates in filter(layouts.__contains__, nodes):
                yield crates, nodes[crates], *bucket

    def raise_bounds(self, bound: int) -> None:
        self._lowest_bound = bound
        self._order = [self._rank(*bucket) for bucket in self._buckets]
        heapify(self._order)

    def used_bytes(self) -> int:
        return self._waiting * self._node_bytes + len(self._buckets) * 500

    def _rank(self, depth: int, bound: int) -> tuple[int, int, tuple[int, int]]:
        lowest = self._lowest_bound
        if self._walks_count:
            # Shallow first, so that all cells of a node have gathered before it is expanded.
            return depth + max(bound, lowest), depth, (depth, bound)
        # The bound has the parity of the true number of pushes.
        return depth + max(bound, lowest + (lowest - bound) % 2), -depth, (depth, bound)


class GreedyFrontier:
    """Nearest to the goal first, but by turns among kinds of position, so that one dead end cannot take all the time.

    A kind is a count of crates on goals and of rooms that the crates cut the floor into, as in Shoham and Schaeffer's
    feature space search.
    """

    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._kinds: dict[tuple[int, int], list[tuple[int, int, Node]]] = {}
        self._turns: deque[tuple[int, int]] = deque()
        self._added = self._waiting = 0
        self._best_bound = NEVER
        self._counts_rooms = floor.goals.bit_count() <= MAX_CRATES_FOR_ROOMS

    def add(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        rooms = sum(1 for _ in self._floor.rooms(crates)) if self._counts_rooms else 0
        kind = (crates & self._floor.goals).bit_count(), rooms
        if kind not in self._kinds:
            self._kinds[kind] = []
            self._turns.appendleft(kind)
        elif bound < self._best_bound:
            # While it makes progress, the search keeps the turn.
            self._turns.remove(kind)
            self._turns.appendleft(kind)
        self._best_bound = min(self._best_bound, bound)
        self._added += 1
        self._waiting += 1
        heappush(self._kinds[kind], (bound, -self._added, (crates, cells, depth, bound)))

    def least(self) -> int:
        return NEVER - 1 if self._turns else NEVER

    def pop(self) -> Node:
        self._waiting -= 1
        kind = self._turns.popleft()
        *_, node = heappop(self._kinds[kind])
        if self._kinds[kind]:
            self._turns.append(kind)
        else:
            del self._kinds[kind]
        return node

    def among(self, layouts: Container[Cells]) -> Iterator[Node]:
        return (node for queue in self._kinds.values() for _, _, node in queue if node[0] in layouts)

    def raise_bounds(self, bound: int) -> None:
        """Raising all alike would only blur the order."""

    def used_bytes(self) -> int:
        return self._waiting * (220 + 2 * self._floor.set_bytes)
