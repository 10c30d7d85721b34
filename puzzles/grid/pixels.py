"""Raw pictures, as a helper gets them, and the grid of cells in one. Planner scripts include this code."""

from typing import Any, NamedTuple

from puzzles.grid.cells import Cell

Pixels = dict[str, Any]
"""`width`, `height` and `rgb`: three bytes a pixel, row by row."""
Colour = tuple[int, int, int]
Point = tuple[int, int]
"""x to the right and y down, from a picture's top left."""

PAPER = (244, 241, 234)
RULER = ((70, 84, 130), (160, 174, 214))
"""A band along a board's top and left changes colour at each cell, like the border of a map."""
RULER_WIDTH = 4


class Grid(NamedTuple):
    """Where a board's square cells lie in a picture."""

    left: int
    top: int
    pitch: int
    rows: int
    cols: int

    def point(self, cell: Cell, across: float = 0.5, down: float = 0.5) -> Point:
        """A point of a cell, given in fractions of its side."""
        return (
            self.left + cell[1] * self.pitch + int(across * self.pitch),
            self.top + cell[0] * self.pitch + int(down * self.pitch),
        )

    def cell_at(self, point: Point) -> Cell | None:
        r, c = (point[1] - self.top) // self.pitch, (point[0] - self.left) // self.pitch
        return (r, c) if 0 <= r < self.rows and 0 <= c < self.cols else None

    def cells(self) -> list[Cell]:
        return [(r, c) for r in range(self.rows) for c in range(self.cols)]


def colour_at(picture: Pixels, point: Point) -> Colour:
    at = 3 * (point[1] * picture["width"] + point[0])
    red, green, blue = picture["rgb"][at : at + 3]
    return red, green, blue


def crop(picture: Pixels, corner: Point, width: int, height: int) -> Pixels:
    starts = (3 * (y * picture["width"] + corner[0]) for y in range(corner[1], corner[1] + height))
    return {"width": width, "height": height, "rgb": b"".join(picture["rgb"][at : at + 3 * width] for at in starts)}


def find_grid(picture: Pixels) -> Grid:
    """Measure the board by its ruler, whose top band is the first thing of its colour in the picture."""
    y, left = divmod(picture["rgb"].index(bytes(RULER[0]) * RULER_WIDTH) // 3, picture["width"])
    top = y + RULER_WIDTH
    across = [colour_at(picture, (x, y)) for x in range(left, picture["width"])]
    down = [colour_at(picture, (left - 1, y)) for y in range(top, picture["height"])]
    pitch = run_length(across, RULER[:1])
    return Grid(left, top, pitch, run_length(down, RULER) // pitch, run_length(across, RULER) // pitch)


def run_length(line: list[Colour], allowed: tuple[Colour, ...]) -> int:
    return next(index for index, colour in enumerate(line) if colour not in allowed)
