"""`SimpleWorld`: the base class that makes a whole `World` of a few methods."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import Generic

from pydantic_core import to_jsonable_python

from puzzles.core.blobs import Picture
from puzzles.core.world import FamilyError, HelperInput, IllegalMove, Move, Observation, Scene, State
from puzzles.simple.notation import MoveList

MAX_BUTTONS = 60
BOARD_GUIDE = """- "text": the board as you see it
- "state": the same board as JSON values. Print it to see its shape.
- "legal_moves": the moves that can be played now"""


class SimpleWorld(ABC, Generic[State]):
    """The rules of one level of a puzzle that has no chance and hides nothing.

    The constructor gets the level's description as keyword arguments, and sets `start` and `moves`. A description can
    come from a stranger's file or trace, so raise `BadLevel` for one that is wrong or too large.

    A state is immutable and hashable, such as a tuple. Two states must be equal if they are the same position.
    """

    start: State
    """The opening state."""
    moves: Sequence[Move]
    """Every move that this level could ever allow, as players should write it: up to 40 characters, with no `;`."""
    scene_pictures: tuple[Picture, ...] = ()

    @abstractmethod
    def next_state(self, state: State, move: Move) -> State:
        """The state after one of `moves`. If the rules refuse it, raise `IllegalMove` with the reason."""

    @abstractmethod
    def solved(self, state: State) -> bool:
        """Whether the state is a goal."""

    @abstractmethod
    def text(self, state: State) -> str:
        """The board, as models read it and as the terminal and the page show it."""

    def candidate_moves(self, state: State) -> Iterable[Move]:
        """Optional: those of `moves` that may be legal here. Leaving out illegal ones speeds up the searches."""
        return self._move_list.index

    def scene(self, state: State) -> Scene:
        """Optional: add to `super().scene(state)` what your own drawing needs, as JSON without nulls.

        The page also gets `family`, `text_lines` and, if they are few, `legal_moves`.
        """
        self._checked(state, "a state")
        legal = self._legal_moves(state)
        return {"legal_moves": legal} if len(legal) <= MAX_BUTTONS else {}

    def helper_input(self, state: State) -> HelperInput:
        """Optional: a helper's `board`, with `text`, `state` and `legal_moves`. Describe others in `board_guide`."""
        as_json = to_jsonable_python(state, bytes_mode="hex", fallback=repr)
        return {"text": self.text(state), "state": as_json, "legal_moves": self._legal_moves(state)}

    def successors(self, state: State) -> Iterator[tuple[Move, State]]:
        """Provided: each legal move with the state that it leads to, in the order of `moves`."""
        for move in sorted(self.candidate_moves(state), key=self._move_list.index.__getitem__):
            try:
                child = self.next_state(state, move)
            except IllegalMove:
                continue
            yield move, child

    def parse(self, moves: str) -> list[Move]:
        return self._move_list.parse(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return "; ".join(moves)

    def apply(self, state: State, move: Move) -> State:
        if move not in self._move_list.index:
            raise self._move_list.not_a_move(move)
        return self._checked(self.next_state(state, move), "next_state's result")

    def observe(self, state: State) -> Observation:
        return Observation("\n".join(self.render_text(state)))

    def render_text(self, state: State) -> list[str]:
        return self.text(state).splitlines()

    def _checked(self, state: State, what: str) -> State:
        bug = f"The world {type(self).__name__} has a bug: {what}"
        if state is None:
            raise FamilyError(f"{bug} is None. To refuse a move, raise IllegalMove.")
        try:
            hash(state)
        except TypeError:
            raise FamilyError(
                f"{bug} is unhashable. Make a state of tuples and frozensets, not lists or sets."
            ) from None
        return state

    def _legal_moves(self, state: State) -> list[Move]:
        return [move for move, _ in self.successors(state)]

    @cached_property
    def _move_list(self) -> MoveList:
        # A set's order differs between processes, and a trace must replay in any.
        return MoveList(sorted(self.moves) if isinstance(self.moves, Set) else list(self.moves))
