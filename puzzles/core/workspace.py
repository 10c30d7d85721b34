"""One branch's board and its history."""

from collections import deque
from collections.abc import Hashable
from typing import Any

from puzzles.core.history import History, Position
from puzzles.core.world import IllegalMove, Move, Played, Refusal, World

MAX_REFUSALS, MAX_REFUSED_CHARACTERS = 1_000, 1_000
"""A workspace remembers the latest refusals, and the start of each one's move."""


class Workspace:
    """Every move and every rewind makes a new revision, so a revision never names two boards."""

    def __init__(self, world: World[Any], state: Hashable) -> None:
        self.world = world
        self.history = History(world, state)
        self.last_tried: Move | None = None
        """Legal or not, since a drag that misses still moves the cursor."""
        self.refusals: deque[tuple[int, Refusal]] = deque(maxlen=MAX_REFUSALS)
        """Each with the revision that it met."""
        self._rewound_solutions: list[int] = []

    @property
    def state(self) -> Hashable:
        return self.history.latest

    @property
    def revision(self) -> int:
        return len(self.history) - 1

    @property
    def memory_bytes(self) -> int:
        """An estimate, without the world."""
        return self.history.memory_bytes + MAX_REFUSED_CHARACTERS * len(self.refusals)

    @property
    def solved(self) -> bool:
        return self.world.solved(self.history.latest)

    @property
    def moves(self) -> list[Move]:
        """The moves from the start to the present board, without those that were rewound."""
        return self.history.moves_to(-1)

    @property
    def solutions(self) -> list[list[Move]]:
        """Each sequence of moves that has solved the board, earliest first, even if it was rewound."""
        revisions = [*self._rewound_solutions, self.revision] if self.solved else self._rewound_solutions
        return list(map(self.history.moves_to, revisions))

    def path(self, revision: int = -1) -> list[Position]:
        """The positions from the start to this revision, without those that were rewound."""
        return [self.history[one] for one in self.history.revisions_to(revision)]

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
            self.history.add_move(move, self.world.apply(self.history.latest, move))
        except IllegalMove as illegal:
            self.record_refusal(Refusal(move, str(illegal)))
            raise

    def record_refusal(self, refusal: Refusal) -> None:
        self.last_tried = refusal.move
        self.refusals.append((self.revision, refusal._replace(move=refusal.move[:MAX_REFUSED_CHARACTERS])))

    def rewind(self, revision: int) -> None:
        if self.solved:
            self._rewound_solutions.append(self.revision)
        self.history.add_rewind(revision)

    def fork(self, revision: int = -1) -> "Workspace":
        return Workspace(self.world, self.history.state_at(revision))
