"""A* from one position until it meets what is known, taking turns with the table of endgames.

A node is a layout of crates with a set of player's cells. In pushes, the set is the area that the player can walk in.
In moves, it is all the cells first reached after the same number of moves, which take their next step together.
"""

from heapq import heapify, heappop, heappush

from puzzles.sokoban.solver.corrals import urgent_cells
from puzzles.sokoban.solver.floor import NEVER, Cells, Spot
from puzzles.sokoban.solver.knowledge import Knowledge
from puzzles.sokoban.solver.ledger import SLOT_BYTES, Ledger
from puzzles.sokoban.solver.matching import Matcher
from puzzles.sokoban.solver.meter import Meter

Shelf = tuple[int, int]
"""The depth of some nodes, and a lower bound on what they have left."""

PULLS_PER_NODE = 2
"""A node of the table is this much cheaper than one of the search, so the two get about the same time."""


class Search:
    def __init__(self, start: Spot, knowledge: Knowledge, matcher: Matcher, live: Cells, meter: Meter) -> None:
        self.knowledge, self._matcher, self._live, self._meter = knowledge, matcher, live, meter
        self.depths = Ledger()
        """The nodes expanded so far."""
        self.length = NEVER
        """Of the best solution so far."""
        self._meeting = (start, 0)
        self._shelves: dict[Shelf, dict[Cells, Cells]] = {}
        self._order: list[tuple[int, int, Shelf]] = []
        self._waiting = self._credit = 0
        if (distance := knowledge.distance(start)) is not None:
            self.length = distance
        elif knowledge.endgames.rim:
            self._offer(*start, 0, matcher.match(start[0])[0])

    def run(self) -> bool:
        """Search on until the meter says no, or until `length` is final, which gives true."""
        endgames, shelves, meter = self.knowledge.endgames, self._shelves, self._meter
        self._take_stock()
        while endgames.rim and (order := self._order):
            least, _, shelf = order[0]
            nodes = shelves[shelf]
            if not nodes:
                del shelves[heappop(order)[2]]
            elif self._settled(least):
                break
            elif self._credit >= len(endgames.rim):
                # Only a whole layer raises the bound, so the table waits until it has earned one.
                self._credit -= len(endgames.rim)
                if not endgames.deepen(meter):
                    return False
                self._take_stock()
            elif meter.spend():
                self._credit += PULLS_PER_NODE
                self._waiting -= 1
                self._expand(*nodes.popitem(), *shelf)
            else:
                return False
        return True

    def route(self) -> list[Spot]:
        """The positions along the best solution so far."""
        spot, depth = self._meeting
        route = [spot]
        for earlier in reversed(range(depth)):
            steps = self.knowledge.steps(route[-1], backward=True)
            route.append(next(step for step in steps if self.depths.find(*step) == (step[1], earlier)))
        return route[:0:-1] + self.knowledge.finish(spot)

    def weigh(self) -> int:
        set_bytes = self.knowledge.floor.set_bytes
        return self.depths.weigh(set_bytes) + self._waiting * (SLOT_BYTES + 2 * set_bytes) + len(self._shelves) * 500

    def _settled(self, least: int) -> bool:
        return least >= self.length

    def _rank(self, shelf: Shelf) -> tuple[int, int, Shelf]:
        """The shortest solution that could pass through a shelf, and a tie-break."""
        depth, bound = shelf
        # A node that has not met the table lies beyond it.
        beyond = self.knowledge.endgames.depth + 1
        if self.knowledge.walks_count:
            # Shallow first, so that all cells of a node have gathered before it is expanded.
            return depth + max(bound, beyond), depth, shelf
        # The bound has the parity of the true number of pushes.
        return depth + max(bound, beyond + (beyond - bound) % 2), -depth, shelf

    def _take_stock(self) -> None:
        """The table has grown: see which waiting nodes it holds now, and rank the rest again."""
        table = self.knowledge.endgames.distances
        for (depth, _), nodes in self._shelves.items():
            for crates in filter(table.pages.__contains__, nodes):
                self._meet(table, crates, nodes[crates], depth)
        self._order = [self._rank(shelf) for shelf in self._shelves]
        heapify(self._order)

    def _expand(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        floor, pages = self.knowledge.floor, self.depths.pages
        # With consistent bounds, the first visit to a position is by a shortest route.
        if page := pages.get(crates):
            cells &= ~page[0]
        if not self.knowledge.walks_count:
            while cells:
                area = floor.reach(crates, cells & -cells)
                cells &= ~area
                self.depths.enter(crates, area, depth)
                self._push(crates, area, urgent_cells(floor, self._live, crates, area), depth + 1)
        elif cells:
            self.depths.enter(crates, cells, depth)
            if ring := floor.around(cells) & ~(crates | pages[crates][0]):
                self._offer(crates, ring, depth + 1, bound)
            self._push(crates, cells, self._live, depth + 1)

    def _push(self, crates: Cells, cells: Cells, onto: Cells, depth: int) -> None:
        pages, matcher = self.depths.pages, self._matcher
        for pushed, player in self.knowledge.floor.pushes(crates, cells, onto):
            page = pages.get(pushed)
            if page is None or not page[0] & player:
                bound = (matcher.known.get(pushed) or matcher.rematch(crates, pushed))[0]
                if bound < NEVER:
                    self._offer(pushed, player, depth, bound)

    def _offer(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        """Shelve a node, unless it cannot lead to a better solution."""
        knowledge = self.knowledge
        if crates in knowledge.endgames.distances.pages:
            self._meet(knowledge.endgames.distances, crates, cells, depth)
        if crates in knowledge.solved.pages:
            self._meet(knowledge.solved, crates, cells, depth)
        if crates in knowledge.bounds.pages and (learnt := knowledge.bounds.find(crates, cells)):
            bound = max(bound, learnt[1])
        if depth + bound >= self.length:
            return
        nodes = self._shelves.get((depth, bound))
        if nodes is None:
            nodes = self._shelves[depth, bound] = {}
            heappush(self._order, self._rank((depth, bound)))
        if crates in nodes:
            nodes[crates] |= cells
        else:
            nodes[crates] = cells
            self._waiting += 1

    def _meet(self, distances: Ledger, crates: Cells, cells: Cells, depth: int) -> None:
        if found := distances.find(crates, cells):
            cells, distance = found
            if depth + distance < self.length:
                self.length, self._meeting = depth + distance, ((crates, cells & -cells), depth)


class GreedySearch(Search):
    """Heads for whatever looks nearest to the goal, and takes the first solution. Finding none is still a proof."""

    def _settled(self, least: int) -> bool:
        return self.length < NEVER

    def _rank(self, shelf: Shelf) -> tuple[int, int, Shelf]:
        depth, bound = shelf
        return bound, depth, shelf
