"""`Family`: everything that shared code may ask of a kind of puzzle."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from puzzles.core.grading import GradingRules
from puzzles.core.notation import quoted
from puzzles.core.solver import Metric, Solver
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, HelperInput, Level, ObservationKind, Scene, World

if TYPE_CHECKING:
    from PIL.Image import Image

    from puzzles.files.formats import PhotoFormat, TextFormat
    from puzzles.planner.plan import PixelDecoder, Search
    from puzzles.teaching.demo import SearchDemo


@dataclass(frozen=True)
class Strategy:
    """One of the planner's searches.

    `script` is self-contained, standard-library Python, since it runs in a sandbox where no package is installed. It
    reads the global `board`, which is the world's `helper_input`, and prints a few lines for people, then, if it found
    a plan, a last line `moves: ...`. `question` is what an explorer with this strategy is asked.
    """

    name: str
    question: str
    script: str = ""
    """Python source."""
    search: "Search | None" = None
    """The function that the script is made from."""
    world_search: Callable[[Any, Any], str] | None = None
    """In place of a script: gets the world and a state in a worker process, and returns what a script would print."""
    max_looks: int = 2
    """How many times the script may run, each time on the board that its last plan led to."""
    tentative: bool = False
    """Whether its moves are independent tries, separated by semicolons, so that one refusal does not stop the rest."""
    scouts: bool = False
    """Whether it asks its own questions of explorers, and reads their reports. See `puzzles/planner/scouting.py`."""
    matches: bool = False
    """Whether it matches a goal's words with a screen. It gets no explorers, and says why it has no plan."""


@dataclass(frozen=True)
class Preset:
    """A generator of fresh levels of one difficulty, whose ids are `family/NAME@SEED`."""

    name: str
    blurb: str
    make: Callable[[int], Level]
    """The same solvable level for a seed, on every machine and in every release, with its measured `par`."""


@dataclass(frozen=True)
class Renderer:
    """Draws the scenes of a family whose observations are text, for models that see pictures."""

    legend: str
    """Tells a player what the picture's shapes and colours mean."""
    draw: Callable[[Scene], "Image"]
    """Makes a Pillow image of a scene. Raises `BadLevel` for a board too large to draw legibly."""
    decoder: "PixelDecoder | None" = None
    """Lets the planner's scripts work from the picture alone."""


class FileFormat(NamedTuple):
    """An installed family's level files. They are known by their extension, or by the family that the user names."""

    extension: str
    """Without the dot."""
    read: Callable[[str], Iterable[Mapping[str, Any]]]
    """Gets a file's text, and gives a description for each level, or raises `BadLevel`."""


class Guide(Protocol):
    """Reports what a player has learnt, in a world whose board alone does not show it."""

    def narrate(self, state: Any) -> str:
        """The outcome of the move that led to this state."""

    def update(self, shown: Any, state: Any) -> str:
        """What has changed since the state `shown`, and what the player can act on now."""

    def lessons(self, workspace: Workspace) -> list[str]:
        """Reminders of the player's refused and repeated moves."""

    def memory(self, workspace: Workspace) -> HelperInput:
        """The keys that a helper's `board` gains from the moves so far."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """A kind of puzzle. Its larger parts are functions, so that listing the families loads none of them."""

    name: str
    title: str
    tagline: str
    rules: str
    """The goal, the rules and the move notation, for a player."""
    build: Callable[[Level, str], World[Any]]
    """Makes a level's world from a secret seed."""
    hides_answer: bool = False
    """Whether the secret seed hides the answer, so that a try on any board can reveal some of it."""
    secret_layout: bool = False
    """Whether the secret seed decides the board itself. Then each run has a par of its own, and a level has none."""
    live: bool = False
    """Whether its levels are running programs, which only the arcade can open. Then `build` and `solver` refuse."""
    base: str | None = None
    """The family whose levels this one plays, if not its own. Without a `base_metric`, it has the same moves."""
    base_metric: Metric | None = None
    """If it adds moves to its base's: the one of its `metrics` that counts only the base's moves."""
    order: int = 0
    """Its place among the built-in families."""
    version: str | None = None
    """Set by the registry for an installed family: its package, that package's version, and a hash of its code.

    A live family's is its program, with a hash of its rules.
    """
    web: Path | None = None
    """An installed family's folder of page code. The built-in ones have theirs in `web/boards/`."""

    # Levels

    levels: Callable[[], Sequence[Level]]
    """The built-in levels, easiest first."""
    featured: str | None = None
    """The id of a built-in level that makes a good first run."""
    presets: Callable[[], Sequence[Preset]] = tuple
    """Easiest first."""
    preset_named: Callable[[str], Preset | None] = lambda _name: None
    """Any preset beyond those listed."""
    text_format: Callable[[], "TextFormat"] | None = None
    photo_format: Callable[[], "PhotoFormat"] | None = None
    file_format: FileFormat | None = None
    json_schemas: Mapping[str, Callable[[], dict[str, Any]]] = field(default_factory=dict)
    """The schemas of its JSON files, by the name that each is published under."""

    # Observations

    observations: tuple[ObservationKind, ...] = ("text", "picture", "both")
    """The kinds on offer, the default first."""
    board_guide: str
    """The keys of a helper's `board`, for a player."""
    renderer: Callable[[], Renderer] | None = None
    guide: Callable[[Any], Guide] | None = None

    # Solving

    metrics: Mapping[Metric, str] = field(default_factory=lambda: {"moves": "move"})
    """What a solution's length can be counted in, each with its singular. The last measures difficulty."""
    solver: Callable[[Any, Metric], Solver]
    """Makes an exact solver for a world and one of the `metrics`."""
    grading: Callable[[Any], GradingRules] = GradingRules
    strategies: Callable[[], Sequence[Strategy]]
    """Best first: a planner without explorers tries them in this order."""
    demo: Callable[[Any], "SearchDemo"] | None = None
    """Sets up a world's searches for a class to watch."""
    demo_refusal: Callable[[Level], str | None] = lambda _level: None
    """The family's own reason why a level has no demo."""

    @property
    def needs_vision(self) -> bool:
        return "text" not in self.observations

    def open_solver(self, world: World[Any], metric: Metric) -> Solver:
        if metric not in self.metrics:
            raise BadLevel(f"A {self.name} level has no metric {quoted(metric)}. Use {' or '.join(self.metrics)}.")
        return self.solver(world, metric)

    def why_no_demo(self, level: Level) -> str | None:
        return self.demo_refusal(level) or (None if self.demo else "This family has no search to watch.")

    def convert(self, level: Level) -> Level:
        """A level of a family that plays the same boards, as a level of this one."""
        prefix = f"{level.family}/"
        renamed = f"{self.name}/{level.id.removeprefix(prefix)}" if level.id.startswith(prefix) else level.id
        par = level.par if level.family == self.name else self.par_from_base(level.par)
        return replace(level, id=renamed, family=self.name, par=par)

    def par_from_base(self, par: Mapping[str, int]) -> Mapping[str, int]:
        return {self.base_metric: par["moves"]} if self.base_metric and "moves" in par else par


def lazily(name: str) -> Callable[..., Any]:
    """The callable `module:name`, whose module is imported on the first call."""
    return lambda *arguments: resolve_name(name)(*arguments)
