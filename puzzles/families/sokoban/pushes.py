"""Sokoban push by push: layouts that differ only by a walk count as one, which leaves far fewer to search."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from puzzles.families.sokoban.planner_board import Cells, Layout, Warehouse, each, shift

Push = tuple[Cells, str]
"""Where the player stands, and the step that pushes."""


class Pusher(Warehouse):
    def __init__(self, board: dict[str, Any]) -> None:
        super().__init__(board)
        self.estimate = cache(self.pushes_left)

    def pushes_left(self, crates: Cells) -> int:
        """A lower bound: every crate must reach some goal, and every goal needs some crate."""
        cells = list(each(crates))
        table = [[distance.get(cell, 999) for cell in cells] for distance in self.distances]
        return max(sum(map(min, table)), sum(map(min, zip(*table, strict=True))))

    def reach(self, cells: Cells, crates: Cells) -> Cells:
        """Where the player can walk without pushing."""
        free, width, before = self.floor & ~crates, self.width, 0
        while cells != before:
            before = cells
            cells = (cells | cells << 1 | cells >> 1 | cells << width | cells >> width) & free
        return cells

    def jammed(self, crates: Cells) -> Cells:
        """The crates off their goals in a 2x2 block of crates and walls, where none can ever move."""
        solid = crates | ~self.floor
        blocks = solid & solid >> 1 & solid >> self.width & solid >> self.width + 1
        return (blocks | blocks << 1 | blocks << self.width | blocks << self.width + 1) & crates & ~self.goals

    def pushes(self, layout: Layout) -> Iterator[tuple[Push, Layout]]:
        """Every push that the player can walk up to, except those that plainly lose."""
        crates, area = layout
        for step, offset in self.offsets.items():
            for crate in each(shift(area, offset) & crates & shift(self.live & ~crates, -offset)):
                moved = crates ^ crate ^ shift(crate, offset)
                if not self.jammed(moved):
                    yield (shift(crate, -offset), step), (moved, self.reach(crate, moved))

    def route(self, player: Cells, stand: Cells, crates: Cells) -> str:
        """A shortest walk between two cells of one area."""
        routes, queue = {player: ""}, [player]
        for cell in queue:
            if cell == stand:
                break
            for step, offset in self.offsets.items():
                if (ahead := shift(cell, offset)) & self.floor & ~crates and ahead not in routes:
                    routes[ahead] = routes[cell] + step
                    queue.append(ahead)
        return routes[stand]

    def with_walks(self, pushes: list[Push]) -> list[str]:
        """The steps that make these pushes, with a shortest walk to each."""
        crates, player, moves = self.crates, self.player, ""
        for stand, push in pushes:
            moves += self.route(player, stand, crates) + push
            player = shift(stand, self.offsets[push])
            crates ^= player | shift(player, self.offsets[push])
        return list(moves)
