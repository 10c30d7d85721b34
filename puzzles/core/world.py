"""What every puzzle family provides: pure rules over frozen states, and the views of a state."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

from puzzles.core.blobs import Blob, Picture

Move = str
Scene = dict[str, Any]
"""What the page draws. JSON without nulls, so that a merge patch can carry any change."""
HelperInput = dict[str, Any]
"""The observation as a helper gets it: JSON values, and `bytes` for raw RGB."""
ObservationKind = Literal["text", "picture", "both"]

State = TypeVar("State", bound=Hashable)


class IllegalMove(Exception):
    """A move that the rules refuse, or text that is no move. The message says why, to the player."""


class BadLevel(ValueError):
    """A level that does not exist or cannot be played. The message names the cause."""


class FamilyError(BadLevel):
    """An installed family's own code raised. The message names the family."""


class MissingFamily(BadLevel):
    """A stored level's family is not installed, or is broken. The message names it."""


class Refusal(NamedTuple):
    move: str
    reason: str


@dataclass(frozen=True)
class Played:
    """The result of a batch of moves."""

    moves: tuple[Move, ...]
    """Those that were played."""
    requested: int
    refusal: Refusal | None


@dataclass(frozen=True)
class Observation:
    """All that a player may know about a state."""

    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class Level:
    """One puzzle. `description` is JSON that, with the blobs it names by hash, is enough to rebuild it.

    The description is public from a run's start. `sealed` blobs can give the answer away, so they stay hidden until
    the run ends.
    """

    id: str
    family: str
    title: str
    blurb: str
    description: dict[str, Any]
    sealed: tuple[Blob, ...] = ()
    par: Mapping[str, int] = field(default_factory=dict)
    """The proven shortest solutions that are known without a search, by metric."""
    earlier: tuple[dict[str, Any], ...] = field(default=(), compare=False)
    """The descriptions that a built-in level had in earlier releases. Their traces still verify."""


class World(Protocol[State]):
    """The rules of one level, under one secret seed."""

    @property
    def start(self) -> State: ...

    @property
    def scene_pictures(self) -> tuple[Picture, ...]:
        """The pictures that scenes name by hash."""

    def parse(self, moves: str) -> list[Move]:
        """Split a player's text into single moves in their canonical form, or raise `IllegalMove`."""

    def format_moves(self, moves: Sequence[Move]) -> str:
        """Write moves as text that `parse` reads back."""

    def apply(self, state: State, move: Move) -> State:
        """The state after one move, or raise `IllegalMove`."""

    def solved(self, state: State) -> bool: ...

    def observe(self, state: State) -> Observation: ...

    def helper_input(self, state: State) -> HelperInput: ...

    def scene(self, state: State) -> Scene: ...

    def render_text(self, state: State) -> list[str]:
        """The board for a terminal: lines of text, with `#` for wall."""


@runtime_checkable
class PatchingWorld(Protocol):
    """A world whose boards can be too large to build a scene for every move."""

    def move_patch(self, before: Any, after: Any) -> Scene:
        """The smallest JSON merge patch from the scene before one move to the scene after it."""
