"""Sokoban's searches, for a class to watch. All four go push by push, so that their counts can be compared."""

from typing import Any

from puzzles.core.world import Move
from puzzles.families.sokoban.planner_board import Cells, Push, Pusher, each
from puzzles.families.sokoban.strategies import push_space
from puzzles.families.sokoban.world import Position, Sokoban
from puzzles.grid.cells import Cell
from puzzles.teaching.demo import Pruning, SearchDemo


class UnprunedPusher(Pusher):
    """Pushes crates onto dead squares too."""

    def __init__(self, board: dict[str, Any]) -> None:
        super().__init__(board)
        self.dead, self.live = self.floor & ~self.live, self.floor

    def jammed(self, crates: Cells) -> Cells:
        # A corner is a jam as well as a dead square, and would be pruned after all.
        return super().jammed(crates) & ~self.dead


def demo(world: Sokoban) -> SearchDemo:
    board = world.helper_input(world.start)
    pusher, unpruned = Pusher(board), UnprunedPusher(board)

    def bit(cell: Cell) -> Cells:
        return 1 << cell[0] * pusher.width + cell[1]

    def moves(position: Position, push: Push) -> list[Move]:
        stand, step = push
        return [*pusher.route(bit(position.player), stand, sum(map(bit, position.crates))), step]

    dead = [divmod(cell.bit_length() - 1, pusher.width) for cell in each(unpruned.dead)]
    return SearchDemo(
        push_space(pusher),
        moves,
        guess="the pushes left if no crate were in another's way",
        metric="pushes",
        pruning=Pruning(dead, push_space(unpruned), lambda layout: layout[0] & unpruned.dead),
    )
