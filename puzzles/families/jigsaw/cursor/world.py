"""Turns drags into jigsaw moves."""

from functools import cached_property
from typing import Any

from PIL import Image

from puzzles.core.world import IllegalMove, Level, Move
from puzzles.cursor.drags import Drag
from puzzles.cursor.world import CursorWorld
from puzzles.families.jigsaw.cursor import drawing
from puzzles.families.jigsaw.cursor.layout import TRAY, lay_out
from puzzles.families.jigsaw.world import NOT_RIGHT, Jigsaw, Position
from puzzles.grid.canvas import jpeg
from puzzles.grid.cells import name
from puzzles.grid.pixels import Grid, Point


class JigsawCursor(CursorWorld[Position]):
    """A tile goes to the cell under the cursor, or from anywhere over the tray back to its own slot."""

    inner: Jigsaw
    encode = staticmethod(jpeg)

    def __init__(self, level: Level, seed: str) -> None:
        inner = Jigsaw(level, seed)
        self.layout = lay_out(inner.rows, inner.cols, inner.has_reference)
        super().__init__(inner, self.layout.board)

    def hit_test(self, state: Position, drag: Drag) -> Move:
        side = self.grid.pitch
        under = (index for index, at in enumerate(self._corners(state)) if _within(drag.press, (*at, side, side)))
        index = next(under, None)
        if index is None:
            raise IllegalMove(f"the drag missed: it began {self._place_of(drag.press)}")
        tile, cell = self.inner.tiles[index], self.grid.cell_at(drag.release)
        if cell is None and not _within(drag.release, TRAY):
            raise IllegalMove("the tile was dropped off the board and outside the tray, so it stays where it was")
        if cell == state[index]:
            raise IllegalMove(f"the tile was dropped {'where it already is' if cell else 'in the tray that it is in'}")
        if cell and cell in state:
            raise IllegalMove(
                "the tile was dropped on another tile. Drag that one to the tray or an empty square first"
            )
        return f"{tile}:{name(cell) if cell else 'tray'}"

    def paint(self, state: Position) -> Image.Image:
        return drawing.paint(self.layout, dict(zip(self._corners(state), self._tiles, strict=True)), self._reference)

    def caption(self, state: Position) -> str:
        wrong = all(state) and not self.solved(state)
        return f"{super().caption(state)} {NOT_RIGHT}" if wrong else super().caption(state)

    def screen(self) -> dict[str, Any]:
        tray = {tile: list(slot) for tile, slot in zip(self.inner.tiles, self.layout.slots, strict=True)}
        reference = {"reference_box": list(_box(self.layout.reference))} if self.layout.reference else {}
        return {**super().screen(), "tray": tray, **reference}

    def _corners(self, state: Position) -> list[Point]:
        return [self.grid.point(at, 0, 0) if at else slot for at, slot in zip(state, self.layout.slots, strict=True)]

    def _place_of(self, point: Point) -> str:
        if self.grid.cell_at(point):
            return "on an empty square of the board"
        if self.layout.reference and self.layout.reference.cell_at(point):
            return "on the reference, which does not move"
        return "in the tray, but not on a tile" if _within(point, TRAY) else "outside the board and the tray"

    @cached_property
    def _tiles(self) -> list[Image.Image]:
        size = (self.grid.pitch, self.grid.pitch)
        return [image.resize(size, Image.Resampling.LANCZOS) for image in self.inner.images.values()]

    @cached_property
    def _reference(self) -> Image.Image | None:
        place = self.layout.reference
        return self.inner.cut.whole.resize(_box(place)[2:], Image.Resampling.LANCZOS) if place else None


def _box(grid: Grid) -> tuple[int, int, int, int]:
    return grid.left, grid.top, grid.cols * grid.pitch, grid.rows * grid.pitch


def _within(point: Point, box: tuple[int, int, int, int]) -> bool:
    left, top, width, height = box
    return left <= point[0] < left + width and top <= point[1] < top + height
