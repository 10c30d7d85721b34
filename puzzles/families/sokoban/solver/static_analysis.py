"""What is worked out about a board's crates and goals, whatever the metric."""

from puzzles.families.sokoban.solver.bitboard import Floor
from puzzles.families.sokoban.solver.deadlocks import Deadlocks
from puzzles.families.sokoban.solver.groups import Groups
from puzzles.families.sokoban.solver.matching import Matcher


class Survey:
    def __init__(self, floor: Floor) -> None:
        deadlocks = Deadlocks(floor)
        self.live = deadlocks.live
        self.matcher = Matcher(floor, deadlocks)
        self.groups = Groups(floor, self.live)

    def weigh(self) -> int:
        return self.matcher.weigh() + self.groups.weigh()
