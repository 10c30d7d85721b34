"""How the players of one run see its board: as text, as a picture, as both, or as a screen."""

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from typing import Any

from puzzles.core.family import Family, Renderer, Strategy
from puzzles.core.workspace import Workspace
from puzzles.core.world import (
    BadLevel,
    HelperInput,
    Level,
    Move,
    Observation,
    ObservationKind,
    PatchingWorld,
    Scene,
    World,
)
from puzzles.cursor.drags import Drag, read_drag
from puzzles.cursor.world import REST, CursorWorld, base_world
from puzzles.grid.canvas import png, raw_pixels
from puzzles.grid.pixels import Point
from puzzles.planner.bundle import with_decoder
from puzzles.registry import family_of

AXES = "The picture of the board has column numbers on top and row numbers on the left. "
"""True of the built-in families' pictures."""
PIXELS = "three bytes a pixel, row by row: the pixel at x, y starts at index 3 * (y * width + x)"


class View:
    """The world's own observations, unchanged."""

    by_cursor = False
    gives_lessons = True

    def __init__(self, family: Family, world: World[Any], kind: ObservationKind) -> None:
        self.family = family
        self.world = world
        self.kind = kind
        self.rules = family.rules
        self.board_guide = family.board_guide
        self._guide = family.guide and family.guide(world)
        self._patching = base if isinstance(base := base_world(world), PatchingWorld) else None

    @property
    def needs_vision(self) -> bool:
        return self.kind != "text"

    def strategies(self) -> Sequence[Strategy]:
        """The planner's searches, written for this view's `board`."""
        return self.family.strategies()

    def observe(self, workspace: Workspace) -> Observation:
        return self.world.observe(workspace.state)

    def update(self, workspace: Workspace, shown: int) -> Observation:
        """For a player who has seen the board at revision `shown`. Without a guide, it is the whole board again."""
        if not self._guide:
            return self.observe(workspace)
        return Observation(self._guide.update(workspace.history.state_at(shown), workspace.state))

    def helper_input(self, workspace: Workspace) -> HelperInput:
        return self.world.helper_input(workspace.state) | (self._guide.memory(workspace) if self._guide else {})

    def narrate(self, workspace: Workspace) -> str:
        """What came of the last move, where the board does not show it."""
        return self._guide.narrate(workspace.state) if self._guide else ""

    def lessons(self, workspace: Workspace) -> list[str]:
        return self._guide.lessons(workspace) if self._guide and self.gives_lessons else []

    def move_patch(self, before: Hashable, after: Hashable) -> Scene | None:
        """What one move changes in the scene, if the world can tell without building it."""
        return self._patching.move_patch(before, after) if self._patching else None

    def ordinary_move(self, state: Hashable, move: Move) -> Move:
        """A legal move as the journal records it."""
        return move

    def drag(self, move: Move) -> Drag | None:
        return read_drag(move) if self.by_cursor else None


class IllustratedView(View):
    """A logic puzzle's text, and its picture too."""

    def __init__(self, family: Family, world: World[Any], kind: ObservationKind, renderer: Renderer) -> None:
        super().__init__(family, world, kind)
        self.renderer = renderer
        axes = "" if family.version else AXES
        self.rules += f"\n\n{axes}{renderer.legend}"
        self.board_guide += f'\n- "picture": {{"width": int, "height": int, "rgb": bytes}}, {PIXELS}'
        # A board that is too large is refused now, before there is a run.
        renderer.draw(world.scene(world.start))

    def observe(self, workspace: Workspace) -> Observation:
        image = self.renderer.draw(self.world.scene(workspace.state))
        return Observation(self.caption(workspace), (png("Board", image),))

    def caption(self, workspace: Workspace) -> str:
        return self.world.observe(workspace.state).text

    def helper_input(self, workspace: Workspace) -> HelperInput:
        return {**super().helper_input(workspace), "picture": self.pixels(workspace)}

    def pixels(self, workspace: Workspace) -> HelperInput:
        return raw_pixels(self.renderer.draw(self.world.scene(workspace.state)))


class PictureView(IllustratedView):
    """A logic puzzle's picture alone, for players and helpers alike."""

    def __init__(self, family: Family, world: World[Any], kind: ObservationKind, renderer: Renderer) -> None:
        super().__init__(family, world, kind, renderer)
        self.board_guide = (
            f'It is the picture and nothing else: "width", "height", and "rgb", which is bytes, {PIXELS}.'
        )

    def strategies(self) -> Sequence[Strategy]:
        if decoder := self.renderer.decoder:
            return [with_decoder(decoder, strategy) for strategy in super().strategies()]
        return [strategy for strategy in super().strategies() if strategy.world_search]

    def caption(self, workspace: Workspace) -> str:
        return "The picture shows the board."

    def helper_input(self, workspace: Workspace) -> HelperInput:
        return self.pixels(workspace)


class ScreenView(View):
    """Screenshots, each with the cursor where its own branch's last drag ended."""

    by_cursor = True
    world: CursorWorld[Any]

    def observe(self, workspace: Workspace) -> Observation:
        return self.world.observe(workspace.state, self._cursor(workspace))

    def helper_input(self, workspace: Workspace) -> HelperInput:
        return self.world.helper_input(workspace.state, self._cursor(workspace))

    def ordinary_move(self, state: Hashable, move: Move) -> Move:
        return self.world.inner_move(state, move)

    def _cursor(self, workspace: Workspace) -> Point:
        drag = read_drag(workspace.last_tried or "")
        return drag.release if drag else REST


def observation_kind(family: Family, kind: ObservationKind | None) -> ObservationKind:
    """That kind, or the family's default. Raises `BadLevel` when its levels cannot be shown that way."""
    kind = kind or family.observations[0]
    if kind not in family.observations:
        offered = " or ".join(map(repr, family.observations))
        raise BadLevel(f"A {family.name} level cannot be observed as {kind!r}, only as {offered}.")
    return kind


def view_of(family: Family, world: World[Any], kind: ObservationKind | None = None) -> View:
    kind = observation_kind(family, kind)
    if isinstance(world, CursorWorld):
        return ScreenView(family, world, kind)
    if family.renderer is None or kind == "text":
        return View(family, world, kind)
    return (PictureView if kind == "picture" else IllustratedView)(family, world, kind, family.renderer())


def view_of_level(level: Level, seed: str, kind: ObservationKind | None, *, lessons: bool) -> View:
    family = family_of(level)
    view = view_of(family, family.build(level, seed), kind)
    view.gives_lessons = lessons
    return view


def workspace_after(world: World[Any], moves: Iterable[Move]) -> Workspace:
    """A workspace that begins on the board that these ordinary moves lead to, as a fork's does."""
    return Workspace(world, reduce(base_world(world).apply, moves, world.start))
