"""A lower bound on pushes: the cheapest way to give each crate a goal of its own, as if no crate were in the way.

One push lowers it by one at most, which makes it consistent. It is odd exactly when the true number is, since each
push moves one crate between the colours of a chessboard.
"""

from operator import sub

from puzzles.sokoban.solver.deadlocks import Deadlocks
from puzzles.sokoban.solver.floor import NEVER, Cells, Floor, each
from puzzles.sokoban.solver.ledger import SLOT_BYTES

Matching = tuple[int, tuple[int, ...], tuple[int, ...]]
"""The pushes in all, each goal's crate (as a bit length; 0 for none), and each goal's price in the Hungarian method."""

LOST: Matching = (NEVER, (), ())


class Matcher:
    def __init__(self, floor: Floor, deadlocks: Deadlocks) -> None:
        self._floor, self._deadlocks = floor, deadlocks
        self._goals: dict[int, int] = {}
        for goal in each(floor.goals):
            floor.check()
            self._goals[goal.bit_length()] = len(self._goals)
        self._rows: dict[int, list[int]] = {}
        self.known: dict[Cells, Matching] = {}

    def match(self, crates: Cells) -> Matching:
        """Match a layout from nothing."""
        if crates not in self.known:
            nothing = (0,) * len(self._goals)
            matching = LOST if self._frozen_off_goal(crates) else (0, nothing, nothing)
            for crate in each(crates):
                if matching is not LOST:
                    matching = self._seat(crate.bit_length(), matching[0], list(matching[1]), matching[2])
            self.known[crates] = matching
        return self.known[crates]

    def rematch(self, before: Cells, crates: Cells) -> Matching:
        """Match a layout that is one push from a known one: only the crate that moved needs a goal."""
        matching = LOST
        if not self._frozen_off_goal(crates):
            total, owners, prices = self.known[before]
            left = (before & ~crates).bit_length()
            goal = owners.index(left)
            seats = list(owners)
            seats[goal] = 0
            matching = self._seat((crates & ~before).bit_length(), total - self._rows[left][goal], seats, prices)
        self.known[crates] = matching
        return matching

    def weigh(self) -> int:
        goals = len(self._goals)
        each_layout = SLOT_BYTES + self._floor.set_bytes + 160 + 16 * goals
        return len(self.known) * each_layout + len(self._rows) * (SLOT_BYTES + 100 + 8 * goals)

    def _frozen_off_goal(self, crates: Cells) -> bool:
        return bool(self._deadlocks.frozen(crates) & ~self._floor.goals)

    def _seat(self, crate: int, total: int, owners: list[int], prices: tuple[int, ...]) -> Matching:
        """Give one more crate a goal, along the cheapest chain of crates that give up theirs (Dijkstra's search)."""
        rows, check = self._rows, self._floor.check
        costs = list(map(sub, rows.get(crate) or self._measure(crate), prices))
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
        return total, tuple(owners), prices

    def _measure(self, crate: int) -> list[int]:
        """The pushes that a lone crate needs from one cell to each goal."""
        floor = self._floor
        row = [NEVER] * len(self._goals)
        ring, unseen, pushes = 1 << crate - 1, self._deadlocks.live, 0
        while ring:
            floor.check()
            for goal in each(ring & floor.goals):
                row[self._goals[goal.bit_length()]] = pushes
            unseen &= ~ring
            ahead = 0
            for offset in 1, floor.width:
                ahead |= (ring & floor.cells << offset) << offset | (ring & floor.cells >> offset) >> offset
            ring, pushes = ahead & unseen, pushes + 1
        self._rows[crate] = row
        return row
