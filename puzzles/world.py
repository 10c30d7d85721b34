"""What every puzzle family provides: pure rules over frozen states, and the views of a state."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from puzzles.pictures import Picture

Move = str
Scene = dict[str, Any]
"""What the page draws. JSON without nulls, so that a merge patch can carry any change."""
Board = dict[str, Any]
"""The observation as a helper gets it: JSON values, and `bytes` for raw RGB."""

State = TypeVar("State", bound=Hashable)


class IllegalMove(Exception):
    """A move that the rules refuse, or text that is no move. The message says why, to the player."""


class BadLevel(ValueError):
    """A level that does not exist or cannot be played. The message names the cause."""


@dataclass(frozen=True)
class Observation:
    """All that a player may know about a state."""

    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Level:
    """One puzzle. `description` is JSON that, with the `pictures` it names by hash, is enough to rebuild it.

    The description is public from a run's start. The pictures can be the answer, and stay hidden until its end.
    """

    id: str
    family: str
    title: str
    blurb: str
    description: dict[str, Any]
    pictures: tuple[Picture, ...] = ()


class World(Protocol[State]):
    """The rules of one level, dealt with one secret seed."""

    @property
    def start(self) -> State: ...

    @property
    def scene_pictures(self) -> tuple[Picture, ...]:
        """The pictures that scenes name by hash."""

    def parse(self, moves: str) -> list[Move]:
        """Split a player's text into single moves in their one spelling, or raise `IllegalMove`."""

    def spell(self, moves: Sequence[Move]) -> str:
        """Write moves as text that `parse` reads back."""

    def apply(self, state: State, move: Move) -> State:
        """The state after one move, or raise `IllegalMove`."""

    def solved(self, state: State) -> bool: ...

    def observe(self, state: State) -> Observation: ...

    def board(self, state: State) -> Board: ...

    def scene(self, state: State) -> Scene: ...

    def sketch(self, state: State) -> list[str]:
        """The board for a terminal: lines of text, with `#` for wall."""


@dataclass(frozen=True)
class Strategy:
    """One way for the planner to search.

    `script` is whole, standard-library Python. It reads the global `board` and prints a few lines for people,
    then, when it found a plan, a last line `moves: ...`.
    """

    name: str
    question: str
    script: str


@dataclass(frozen=True)
class Family:
    """A kind of puzzle."""

    name: str
    title: str
    tagline: str
    rules: str
    """The goal, the rules and the move notation, for a player."""
    board_guide: str
    """The keys of a helper's `board`, for a player."""
    needs_vision: bool
    levels: Callable[[], Sequence[Level]]
    """The built-in levels, easiest first."""
    build: Callable[[Level, str], World[Any]]
    """Deal a level with a secret seed."""
    strategies: Callable[[], Sequence[Strategy]]
    """Best first: a planner without explorers tries them in this order."""
