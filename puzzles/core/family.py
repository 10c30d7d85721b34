"""What the arcade knows of a kind of puzzle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

from puzzles.core.grading import GradingRules
from puzzles.core.solver import Metric, Solver
from puzzles.core.workspace import Workspace
from puzzles.core.world import HelperInput, Level, ObservationKind, Scene, World
from puzzles.planner.plan import PixelDecoder, Search
from puzzles.teaching.demo import SearchDemo

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Strategy:
    """One way for the planner to search.

    `script` is whole, standard-library Python. It reads the global `board` and prints a few lines for people,
    then, when it found a plan, a last line `moves: ...`.
    """

    name: str
    question: str
    script: str
    search: Search
    """The function that the script is made from."""
    max_looks: int = 2
    """How often it may ask to look again, with the first look."""
    tentative: bool = False
    """Whether its moves are tries, apart by semicolons, so that one refusal should not stop the rest."""


@dataclass(frozen=True)
class Preset:
    """A grade of fresh levels, whose ids are `family/NAME@SEED`."""

    name: str
    blurb: str
    make: Callable[[int], Level]
    """The same solvable level for a seed, on every machine and in every release, with its measured `par`."""


@dataclass(frozen=True)
class Renderer:
    """A logic puzzle as a picture."""

    legend: str
    draw: Callable[[Scene], "Image"]
    """Raises `BadLevel` for a board too large to draw legibly."""
    decoder: PixelDecoder


class Guide(Protocol):
    def narrate(self, state: Any) -> str:
        """What came of the move that led to this state."""

    def update(self, shown: Any, state: Any) -> str:
        """For a player who has seen one state: what has changed in the other, and what it can act on there."""

    def lessons(self, workspace: Workspace) -> list[str]:
        """From its refused and repeated moves, by rule."""

    def memory(self, workspace: Workspace) -> HelperInput:
        """What a helper's `board` gains from the moves so far."""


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
    levels: Callable[[], Sequence[Level]]
    """The built-in levels, easiest first."""
    build: Callable[[Level, str], World[Any]]
    """Deal a level with a secret seed."""
    strategies: Callable[[], Sequence[Strategy]]
    """Best first: a planner without explorers tries them in this order."""
    solver: Callable[[Any, Metric], Solver]
    """Opens an exact solver on an ordinary world."""
    presets: Callable[[], Sequence[Preset]]
    """The grades of fresh levels, easiest first."""
    preset_named: Callable[[str], Preset | None] = lambda _name: None
    """Any preset beyond those listed."""
    grading: Callable[[Any], GradingRules] = GradingRules
    """What grading needs to know of an ordinary world."""
    metrics: tuple[Metric, ...] = ("moves",)
    observations: tuple[ObservationKind, ...] = ("text", "picture", "both")
    """The kinds on offer, the default first."""
    renderer: Callable[[], Renderer] | None = None
    """For a family whose worlds are text. A function, so that only drawing pays for loading Pillow."""
    demo: Callable[[Any], SearchDemo] | str = "This family has no search to watch."
    """Lays out an ordinary world's search for a class to watch, or is the sentence that says why there is none."""
    demo_side: int | None = None
    """The most `rows`, and the longest, that a level may have for that."""
    extensions: tuple[str, ...] = ()
    """The usual endings of its text files. A family that has any reads them in its folder's `files.py`."""
    guide: Callable[[Any], Guide] | None = None
    """For a family whose worlds hide things, so that a board alone does not say all that a player has learnt."""
    hides_answer: bool = False
    """Whether the secret seed hides the answer, so that a try on any board can reveal some of it."""
    base: str | None = None
    """The family whose levels this one plays, if not its own."""

    @property
    def needs_vision(self) -> bool:
        return "text" not in self.observations

    def why_no_demo(self, level: Level) -> str | None:
        """Why a class cannot watch searches of a level, if it cannot."""
        if isinstance(self.demo, str):
            return self.demo
        if self.demo_side is None:
            return None
        rows = level.description["rows"]
        width, height = max(map(len, rows)), len(rows)
        if max(width, height) <= self.demo_side:
            return None
        return (
            f"This board is too large to watch a search on: it is {width} by {height}, "
            f"and the limit is {self.demo_side} a side."
        )

    def convert(self, level: Level) -> Level:
        """A level of the base family, as one of this family."""
        prefix = f"{level.family}/"
        renamed = f"{self.name}/{level.id.removeprefix(prefix)}" if level.id.startswith(prefix) else level.id
        return replace(level, id=renamed, family=self.name)


def lazily(name: str) -> Callable[..., Any]:
    """The function `module:name`."""
    return lambda *arguments: resolve_name(name)(*arguments)
