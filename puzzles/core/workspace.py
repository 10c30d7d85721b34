"""One branch's board and its history."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from puzzles.core.world import IllegalMove, Move, Played, Refusal, World


class Position(NamedTuple):
    """A state, and the move that led to it."""

    state: Hashable
    move: Move | None = None
    previous: int | None = None
    """The revision that `move` was played from."""


class Workspace:
    """Every move and every rewind makes a new revision, so a revision never names two boards."""

    def __init__(self, world: World[Any], state: Hashable) -> None:
        self.world = world
        self.history = [Position(state)]
        self.last_tried: Move | None = None
        """Legal or not, since a drag that misses still moves the cursor."""
        self.refusals: list[tuple[int, Refusal]] = []
        """Each with the revision that it met."""

    @property
    def state(self) -> Hashable:
        return self.history[-1].state

    @property
    def revision(self) -> int:
        return len(self.history) - 1

    @property
    def solved(self) -> bool:
        return self.world.solved(self.state)

    @property
    def moves(self) -> list[Move]:
        """The moves from the start to the present board, without those that were rewound."""
        return self.moves_to(self.revision)

    @property
    def solutions(self) -> list[list[Move]]:
        """Each sequence of moves that has solved the board, earliest first, even if it was rewound."""
        return [self.moves_to(at) for at, position in enumerate(self.history) if self.world.solved(position.state)]

    def moves_to(self, revision: int) -> list[Move]:
        return [position.move for position in self.path(revision) if position.move is not None]

    def path(self, revision: int = -1) -> list[Position]:
        """The positions from the start to this revision, without those that were rewound."""
        path = [self.history[revision]]
        while (previous := path[-1].previous) is not None:
            path.append(self.history[previous])
        return path[::-1]

    def play(self, text: str) -> Played:
        """Play moves until one is illegal or the board is solved."""
        try:
            moves = tuple(self.parse(text))
        except IllegalMove as illegal:
            return Played((), 0, Refusal(text, str(illegal)))
        for count, move in enumerate(moves):
            if self.solved:
                return Played(moves[:count], len(moves), None)
            try:
                self.step(move)
            except IllegalMove as illegal:
                return Played(moves[:count], len(moves), Refusal(move, str(illegal)))
        return Played(moves, len(moves), None)

    def parse(self, text: str) -> list[Move]:
        """Split text into one or more moves, or record a refusal and raise `IllegalMove`."""
        try:
            if moves := self.world.parse(text):
                return moves
            raise IllegalMove("the text holds no move")
        except IllegalMove as illegal:
            self.record_refusal(Refusal(text, str(illegal)))
            raise

    def step(self, move: Move) -> None:
        """Play one move, or record a refusal and raise `IllegalMove`."""
        self.last_tried = move
        try:
            self.history.append(Position(self.world.apply(self.state, move), move, self.revision))
        except IllegalMove as illegal:
            self.record_refusal(Refusal(move, str(illegal)))
            raise

    def record_refusal(self, refusal: Refusal) -> None:
        self.last_tried = refusal.move
        self.refusals.append((self.revision, refusal))

    def rewind(self, revision: int) -> None:
        self.history.append(self.history[revision])

    def fork(self, revision: int = -1) -> "Workspace":
        return Workspace(self.world, self.history[revision].state)
