"""A puzzle played with a screen and a mouse: its moves are drags, and its observation is a screenshot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic

from PIL import Image, ImageDraw

from puzzles.core.blobs import Picture
from puzzles.core.world import HelperInput, IllegalMove, Move, Observation, Scene, State, World
from puzzles.cursor.drags import SCREEN, Drag, not_a_drag, parse_drags, read_drag
from puzzles.grid.canvas import INK, WHITE, raw_pixels
from puzzles.grid.pixels import Grid, Point

WIDTH, HEIGHT = SCREEN
REST = (WIDTH - 20, HEIGHT - 26)
"""Where the cursor is before the first drag, clear of every piece."""
POINTER = ((0, 0), (0, 17), (4, 13), (7, 19), (10, 18), (7, 12), (12, 12))


class CursorWorld(ABC, Generic[State]):
    """Wraps the base family's world. None of its messages names a cell or a piece.

    A drag that misses still moves the cursor, so the cursor belongs to a branch and is no part of a state.
    """

    encode: Callable[[str, Image.Image], Picture]

    def __init__(self, inner: World[State], grid: Grid) -> None:
        self.inner = inner
        self.grid = grid

    @abstractmethod
    def hit_test(self, state: State, drag: Drag) -> Move:
        """The legal base move that a drag within the screen makes, or raise `IllegalMove`."""

    @abstractmethod
    def paint(self, state: State) -> Image.Image:
        """A fresh picture of the whole screen, without the cursor."""

    @property
    def start(self) -> State:
        return self.inner.start

    @property
    def scene_pictures(self) -> tuple[Picture, ...]:
        return self.inner.scene_pictures

    def inner_move(self, state: State, move: Move) -> Move:
        """The base world's move that a drag makes, or raise `IllegalMove`."""
        drag = read_drag(move)
        if drag is None:
            raise not_a_drag(move)
        for what, point in (("began", drag.press), ("ended", drag.release)):
            if _on_screen(point) != point:
                raise IllegalMove(f"the drag {what} off the screen, which is {WIDTH} by {HEIGHT} pixels")
        return self.hit_test(state, drag)

    def parse(self, moves: str) -> list[Move]:
        return parse_drags(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return " ".join(moves)

    def apply(self, state: State, move: Move) -> State:
        return self.inner.apply(state, self.inner_move(state, move))

    def solved(self, state: State) -> bool:
        return self.inner.solved(state)

    def observe(self, state: State, cursor: Point = REST) -> Observation:
        return Observation(self.caption(state), (self.encode("Screenshot", self._screenshot(state, cursor)),))

    def caption(self, state: State) -> str:
        return f"The screenshot is {WIDTH} by {HEIGHT} pixels."

    def helper_input(self, state: State, cursor: Point = REST) -> HelperInput:
        return raw_pixels(self._screenshot(state, cursor))

    def scene(self, state: State) -> Scene:
        """The base family's scene, and `screen`: the screenshot's `width` and `height`, and where things lie in it.

        `board` is the `[x, y]` of cell 0,0, and `cell` is a cell's side. A family with a tray adds `tray`, the
        `[x, y]` of each slot, and `reference_box`, the `[x, y, width, height]` of any reference.
        """
        return {**self.inner.scene(state), "screen": self.screen()}

    def screen(self) -> dict[str, Any]:
        """Where things lie in the screenshot, for the page."""
        return {"width": WIDTH, "height": HEIGHT, "board": [self.grid.left, self.grid.top], "cell": self.grid.pitch}

    def render_text(self, state: State) -> list[str]:
        return self.inner.render_text(state)

    def _screenshot(self, state: State, cursor: Point) -> Image.Image:
        image, (x, y) = self.paint(state), _on_screen(cursor)
        ImageDraw.Draw(image).polygon([(x + dx, y + dy) for dx, dy in POINTER], fill=WHITE, outline=INK, width=2)
        return image


def base_world(world: World[Any]) -> World[Hashable]:
    """The world that plays a journal's `moved.move`. It shares its states with the one given."""
    return world.inner if isinstance(world, CursorWorld) else world


def _on_screen(point: Point) -> Point:
    return min(max(point[0], 0), WIDTH - 1), min(max(point[1], 0), HEIGHT - 1)
