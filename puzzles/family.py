"""What the arcade knows of a kind of puzzle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from puzzles.world import Level, World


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
