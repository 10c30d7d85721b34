"""A search from one position until it meets what is known, taking turns with the table of endgames.

A node is a layout of crates with a set of player's cells. In pushes, the set is the area that the player can walk in.
In moves, it is all the cells first reached after the same number of moves, which take their next step together.
"""

from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Spot
from puzzles.families.sokoban.solver.budget import Meter
from puzzles.families.sokoban.solver.corrals import urgent_cells
from puzzles.families.sokoban.solver.frontiers import Frontier
from puzzles.families.sokoban.solver.proof_cache import Knowledge
from puzzles.families.sokoban.solver.static_analysis import Survey
from puzzles.families.sokoban.solver.transposition_table import Ledger

PULLS_PER_NODE = 2
"""A node of the table is this much cheaper than one of the search, so the two get about the same time."""

CROWD = 12
"""Beyond this many crates the table stays too shallow to help, and its share dwindles."""

GROUP_PATIENCE = 2
"""Groups are solved once a question has cost this many times their price, so that easy ones never pay for them."""


class Search:
    def __init__(self, start: Spot, frontier: Frontier, knowledge: Knowledge, survey: Survey, meter: Meter) -> None:
        self.knowledge, self._frontier, self._meter = knowledge, frontier, meter
        self._matcher, self._groups, self._live = survey.matcher, survey.groups, survey.live
        self.depths = Ledger()
        """The nodes expanded so far."""
        self.length = NEVER
        """Of the best solution so far."""
        self._meeting = (start, 0)
        self._credit = 0.0
        self._pay = PULLS_PER_NODE * min(1, CROWD / start[0].bit_count()) ** 3
        if (distance := knowledge.distance(start)) is not None:
            self.length = distance
        elif knowledge.endgames.rim:
            self._offer(*start, 0, self._matcher.match(start[0])[0])

    def run(self) -> bool:
        """Search on until the meter says no, or until `length` is final, which gives true."""
        endgames, frontier, meter = self.knowledge.endgames, self._frontier, self._meter
        self._take_stock()
        while endgames.rim and frontier.least() < self.length:
            if meter.nodes >= GROUP_PATIENCE * self._groups.price:
                if not self._groups.enlarge(meter):
                    return False
            elif self._credit >= len(endgames.rim):
                # Only a whole layer raises the bound, so the table waits until it has earned one.
                self._credit -= len(endgames.rim)
                if not endgames.deepen(meter):
                    return False
                self._take_stock()
            elif meter.spend():
                self._credit += self._pay
                self._expand(*frontier.pop())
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
        return self.depths.weigh(self.knowledge.floor.set_bytes) + self._frontier.weigh()

    def _take_stock(self) -> None:
        """The table has grown: a waiting node either meets it now, or lies beyond it."""
        endgames = self.knowledge.endgames
        for crates, cells, depth, _ in self._frontier.among(endgames.distances.pages):
            self._meet(endgames.distances, crates, cells, depth)
        self._frontier.raise_bounds(endgames.depth + 1)

    def _expand(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        floor, pages = self.knowledge.floor, self.depths.pages
        if (matched := self._matcher.settle(crates)) > bound:
            self._offer(crates, cells, depth, matched)
            return
        # The bounds are consistent, so the first visit of A* to a position is by a shortest route.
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
        spots = self.knowledge.floor.pushes(crates, cells, onto)
        fresh = [spot for spot in spots if not ((page := pages.get(spot[0])) and page[0] & spot[1])]
        for pushed, player in self._groups.survivors(crates, fresh):
            bound = matching[0] if (matching := matcher.known.get(pushed)) else matcher.estimate(crates, pushed)
            if bound < NEVER:
                self._offer(pushed, player, depth, bound)

    def _offer(self, crates: Cells, cells: Cells, depth: int, bound: int) -> None:
        """Queue a node, unless it cannot lead to a better solution."""
        knowledge = self.knowledge
        if crates in knowledge.endgames.distances.pages:
            self._meet(knowledge.endgames.distances, crates, cells, depth)
        if crates in knowledge.solved.pages:
            self._meet(knowledge.solved, crates, cells, depth)
        if crates in knowledge.bounds.pages and (learnt := knowledge.bounds.find(crates, cells)):
            bound = max(bound, learnt[1]) if learnt[0] == cells else bound
        if depth + bound < self.length:
            self._frontier.add(crates, cells, depth, bound)

    def _meet(self, distances: Ledger, crates: Cells, cells: Cells, depth: int) -> None:
        if found := distances.find(crates, cells):
            cells, distance = found
            if depth + distance < self.length:
                self.length, self._meeting = depth + distance, ((crates, cells & -cells), depth)
