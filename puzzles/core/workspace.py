"""One branch's board and its history."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from puzzles.core.world import IllegalMove, Move, Played, Refusal, World


class Position(NamedTuple):
    """A state, and the way that led to it."""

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
        """Whether it held or not: a drag that misses still moves the cursor."""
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
        """Each line of its history that solved the board, earliest first, even if it was rewound."""
        return [self.moves_to(at) for at, position in enumerate(self.history) if self.world.solved(position.state)]

    def moves_to(self, revision: int) -> list[Move]:
        moves, position = [], self.history[revision]
        while position.move is not None and position.previous is not None:
            moves.append(position.move)
            position = self.history[position.previous]
        return moves[::-1]

    def play(self, text: str) -> Played:
        """Play moves until one is illegal or the board is solved."""
        played = self._play(text)
        if played.refusal:
            self.note(played.refusal)
        return played

    def note(self, refusal: Refusal) -> None:
        self.last_tried = refusal.move
        self.refusals.append((self.revision, refusal))

    def _play(self, text: str) -> Played:
        try:
            moves = self.world.parse(text)
        except IllegalMove as illegal:
            return Played((), 0, Refusal(text, str(illegal)))
        if not moves:
            return Played((), 0, Refusal(text, "the text holds no move"))
        for held, move in enumerate(moves):
            if self.solved:
                return Played(tuple(moves[:held]), len(moves), None)
            try:
                self.step(move)
            except IllegalMove as illegal:
                return Played(tuple(moves[:held]), len(moves), Refusal(move, str(illegal)))
        return Played(tuple(moves), len(moves), None)

    def step(self, move: Move) -> None:
        """Play one move, or raise `IllegalMove`."""
        self.last_tried = move
        self.history.append(Position(self.world.apply(self.state, move), move, self.revision))

    def rewind(self, revision: int) -> None:
        self.history.append(self.history[revision])

    def truncate(self, revision: int) -> None:
        """Forget all that came after this revision, for a batch that was cut short there."""
        del self.history[revision + 1 :]
        self.refusals = [(met, refusal) for met, refusal in self.refusals if met < revision]
        self.last_tried = self.history[-1].move

    def fork(self, revision: int = -1) -> "Workspace":
        return Workspace(self.world, self.history[revision].state)
