"""A lower bound on pushes: the cheapest way to give each crate a goal of its own, as if no crate were in the way.

One push lowers it by one at most, which makes it consistent. It is odd exactly when the true number is, since each
push moves one crate between the colours of a chessboard.
"""

from collections import defaultdict
from operator import sub

from puzzles.families.sokoban.planner_board import each
from puzzles.families.sokoban.solver.bitboard import NEVER, Cells, Floor
from puzzles.families.sokoban.solver.deadlocks import Deadlocks
from puzzles.families.sokoban.solver.transposition_table import SLOT_BYTES

Matching = tuple[int, tuple[int, ...], tuple[int, ...], Cells]
"""The pushes in all, each goal's crate (as a bit length; 0 for none), each goal's price, and the frozen crates."""

Rows = dict[int, list[int]]
"""The pushes that a lone crate needs from some cells to each goal."""

LOST: Matching = (NEVER, (), (), 0)

MAX_CRATES_MATCHED_AT_ONCE = 16
"""With more crates than this, most layouts are never expanded, so matching waits until one is."""

MAX_CRATES_AS_WALLS = 24
"""With more crates than this, measuring the board again whenever one freezes on a goal costs more than it saves."""


class Matcher:
    """The Hungarian method, updated push by push. A crate that is frozen on a goal counts as a wall."""

    def __init__(self, floor: Floor, deadlocks: Deadlocks) -> None:
        self._floor, self._deadlocks = floor, deadlocks
        self._goals: dict[int, int] = {}
        for goal in each(floor.goals):
            floor.check()
            self._goals[goal.bit_length()] = len(self._goals)
        self._may_be_walls = floor.goals if len(self._goals) <= MAX_CRATES_AS_WALLS else 0
        self._rows: defaultdict[Cells, Rows] = defaultdict(dict)
        self._measured = 0
        self._deferred: dict[Cells, Cells] = {}
        self.known: dict[Cells, Matching] = {}

    def match(self, crates: Cells) -> Matching:
        """Match a layout from nothing."""
        if crates not in self.known:
            frozen, nothing = self._deadlocks.frozen(crates), (0,) * len(self._goals)
            matching = LOST if frozen & ~self._floor.goals else (0, nothing, nothing, frozen & self._may_be_walls)
            for crate in each(crates):
                if matching is not LOST:
                    total, owners, prices, walls = matching
                    matching = self._assign(crate.bit_length(), total, list(owners), prices, walls)
            self.known[crates] = matching
        return self.known[crates]

    def estimate(self, before: Cells, crates: Cells) -> int:
        """A lower bound for a layout that is one push from a known one. `full_bound` may raise it."""
        if len(self._goals) <= MAX_CRATES_MATCHED_AT_ONCE:
            return self._rematch(before, crates)[0]
        self._deferred[crates] = before
        total, owners, prices, walls = self.known[before]
        rows, left, landing = self._rows[walls], (before & ~crates).bit_length(), (crates & ~before).bit_length()
        goal = owners.index(left)
        # The total can fall only if the crate now has some goal for less, at these prices, than it paid for its own.
        cheapest: int = min(map(sub, rows.get(landing) or self._measure(landing, walls), prices))
        return total - 1 if total and cheapest < rows[left][goal] - prices[goal] else total + 1

    def full_bound(self, crates: Cells) -> int:
        """The full bound of a layout that was matched or estimated."""
        return (self.known.get(crates) or self._rematch(self._deferred[crates], crates))[0]

    def _rematch(self, before: Cells, crates: Cells) -> Matching:
        """Match a layout that is one push from a known one: only the crate that moved needs a goal."""
        frozen = self._deadlocks.frozen(crates)
        total, owners, prices, walls = self.known[before]
        if frozen & ~self._floor.goals:
            matching = LOST
        elif frozen & self._may_be_walls != walls:
            matching = self._rematch_walled(before, crates, frozen)
        else:
            left = (before & ~crates).bit_length()
            goal = owners.index(left)
            new_owners = list(owners)
            new_owners[goal] = 0
            total -= self._rows[walls][left][goal]
            matching = self._assign((crates & ~before).bit_length(), total, new_owners, prices, walls)
        self.known[crates] = matching
        return matching

    def used_bytes(self) -> int:
        goals, set_bytes = len(self._goals), self._floor.set_bytes
        return (
            len(self.known) * (SLOT_BYTES + set_bytes + 160 + 16 * goals)
            + len(self._deferred) * (SLOT_BYTES + set_bytes)
            + len(self._rows) * (SLOT_BYTES + set_bytes + 240)
            + self._measured * (SLOT_BYTES + 100 + 8 * goals)
        )

    def _rematch_walled(self, before: Cells, crates: Cells, walls: Cells) -> Matching:
        """New walls only lengthen ways, so the prices hold, and a crate whose way is no longer keeps its goal."""
        _, owners, prices, old_walls = self.known[before]
        left, rows, old_rows = (before & ~crates).bit_length(), self._rows[walls], self._rows[old_walls]
        total, new_owners, unassigned = 0, [0] * len(owners), [(crates & ~before).bit_length()]
        for goal, crate in enumerate(owners):
            if crate != left:
                pushes = (rows.get(crate) or self._measure(crate, walls))[goal]
                if pushes == old_rows[crate][goal]:
                    total, new_owners[goal] = total + pushes, crate
                else:
                    unassigned.append(crate)
        matching = (total, tuple(new_owners), prices, walls)
        for crate in unassigned:
            if matching is not LOST:
                matching = self._assign(crate, matching[0], list(matching[1]), matching[2], walls)
        return matching

    def _assign(self, crate: int, total: int, owners: list[int], prices: tuple[int, ...], walls: Cells) -> Matching:
        """Give one more crate a goal, along the cheapest chain of crates that give up theirs (Dijkstra's search)."""
        rows, check = self._rows[walls], self._floor.check
        costs = list(map(sub, rows.get(crate) or self._measure(crate, walls), prices))
        sources = [-1] * len(costs)
        # A free goal comes first, to win ties and end the search sooner.
        pending = list(range(len(costs)))
        pending.insert(0, pending.pop(owners.index(0)))
        settled = []
        while True:
            check()
            goal = min(pending, key=costs.__getitem__)
            cost = costs[goal]
            if cost > NEVER // 2:
                return LOST
            if not owners[goal]:
                break
            pending.remove(goal)
            settled.append(goal)
            row = rows[owners[goal]]
            base = cost - row[goal] + prices[goal]
            for other in pending:
                if (through := base + row[other] - prices[other]) < costs[other]:
                    costs[other], sources[other] = through, goal
        total += cost + prices[goal]
        if settled:
            lowered = list(prices)
            for other in settled:
                lowered[other] += costs[other] - cost
            prices = tuple(lowered)
        while (source := sources[goal]) >= 0:
            owners[goal], goal = owners[source], source
        owners[goal] = crate
        return total, tuple(owners), prices, walls

    def _measure(self, crate: int, walls: Cells) -> list[int]:
        """The pushes that a lone crate needs from one cell to each goal."""
        floor = self._floor
        stands = 0 if walls >> crate - 1 & 1 else floor.cells ^ walls
        row = [NEVER] * len(self._goals)
        ring, unseen, pushes = 1 << crate - 1, self._deadlocks.live & stands, 0
        while ring:
            floor.check()
            for goal in each(ring & floor.goals):
                row[self._goals[goal.bit_length()]] = pushes
            unseen &= ~ring
            ahead = 0
            for offset in 1, floor.width:
                ahead |= (ring & stands << offset) << offset | (ring & stands >> offset) >> offset
            ring, pushes = ahead & unseen, pushes + 1
        self._rows[walls][crate] = row
        self._measured += 1
        return row
