"""`LiveFamily`: a family whose levels are running programs. Listing the families loads this, so it imports little."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

from puzzles.core.family import Family
from puzzles.core.solver import Metric, Solver
from puzzles.core.world import BadLevel, Level, Move, World
from puzzles.registry import FAMILIES

if TYPE_CHECKING:
    from arcade.live.world import LiveWorld
    from arcade.quotas import Visitor
    from arcade.settings import Settings


def _no_rules(*_: object) -> NoReturn:
    raise BadLevel("This level is a running program, with no rules that could be searched. Play it in a run.")


@dataclass(frozen=True, kw_only=True)
class LiveFamily(Family):
    live: bool = True
    build: Callable[[Level, str], World[Any]] = _no_rules
    solver: Callable[[Any, Metric], Solver] = _no_rules

    program: str
    """What its levels run, with the version that decides what they are."""
    world: Callable[[Level, str, "Settings", "Visitor"], "LiveWorld"]
    """Gets the secret seed too, and starts nothing. Raises `BadLevel` for a level that it cannot play."""
    parse: Callable[[str], Sequence[Move]]
    """Splits a player's text into one or more moves in their canonical form, or raises `IllegalMove`."""
    has_snapshots: bool = True
    """Whether the same moves lead a new copy to the same state, as explorers, forks and rewinds need."""
    checker: str | None
    """Who judges a run, as in "the task's own checker". With none, the agent can only claim that it is done."""
    runs_by_itself: bool = False
    """Whether it changes between moves."""
    text_name: str = "text"
    """What the page calls a screen's text, such as "tree"."""
    problem: Callable[["Settings"], str | None] = lambda _settings: None
    """One sentence on what to install, if its levels cannot run here."""

    def __post_init__(self) -> None:
        texts = hashlib.sha256(f"{self.rules}\0{self.board_guide}".encode()).hexdigest()[:16]
        object.__setattr__(self, "version", f"{self.program}, rules {texts}")

    def open_world(self, level: Level, seed: str, settings: "Settings", visitor: "Visitor") -> "LiveWorld":
        if problem := self.problem(settings):
            raise BadLevel(problem)
        return self.world(level, seed, settings, visitor)

    @staticmethod
    def format_moves(moves: Sequence[Move]) -> str:
        return "; ".join(moves)


def live_family(name: str) -> LiveFamily | None:
    family = FAMILIES.get(name)
    return family if isinstance(family, LiveFamily) else None
