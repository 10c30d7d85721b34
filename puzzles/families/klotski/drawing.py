"""A box of blocks as a picture."""

from PIL import Image

from puzzles.core.family import Renderer
from puzzles.core.world import Scene
from puzzles.families.klotski.perception import EMPTY, GOAL_MARK, GOAL_MARK_AT, GOAL_PIECE, colour_of, from_picture
from puzzles.grid.canvas import INK, WALL, WHITE, Canvas, numbered_canvas
from puzzles.grid.cells import Cell
from puzzles.grid.pixels import Colour

LEGEND = (
    "Each coloured block is a piece, with its letter on every cell. A lower-case letter is underlined. "
    "White squares are empty and dark ones are walls. The red block is the goal piece, and the goal cells are those "
    "with a small dark red dot, inside the dashed line."
)
LEAST_PITCH = 32
GUTTER = 0.07


def draw(scene: Scene) -> Image.Image:
    canvas = numbered_canvas(scene["rows"], scene["cols"], LEAST_PITCH)
    draw_blocks(canvas, scene, lettered=True)
    return canvas.image


def draw_blocks(canvas: Canvas, scene: Scene, *, lettered: bool) -> None:
    grid, goal = canvas.grid, scene["goal"]
    for r, c in grid.cells():
        canvas.fill_cell((r, c), WALL if scene["grid"][r][c] == "#" else EMPTY)
    for piece, corner in scene["pieces"].items():
        cells = _cells(scene, piece, corner)
        _block(canvas, cells, INK, 0)
        _block(canvas, cells, GOAL_PIECE if piece == goal["piece"] else colour_of(piece), 1 + grid.pitch // 64)
        for cell in cells if lettered else ():
            canvas.pen.ellipse(canvas.box(cell, 0.2), colour_of(piece))
            canvas.write(grid.point(cell), piece, grid.pitch * 2 // 5)
            if piece.islower():
                # Alone on a block, c looks like C and l like I.
                canvas.pen.line((grid.point(cell, 0.38, 0.76), grid.point(cell, 0.62, 0.76)), INK, 2)
    _goal(canvas, _cells(scene, goal["piece"], goal["at"]))


def _cells(scene: Scene, piece: str, corner: list[int]) -> set[Cell]:
    return {(corner[0] + dr, corner[1] + dc) for dr, dc in scene["shapes"][piece]}


def _block(canvas: Canvas, cells: set[Cell], colour: Colour, shrink: int) -> None:
    """One solid shape: each cell, joined to its neighbours across the gutters."""
    for r, c in cells:
        for dr, dc in ((0, 0), (0, 1), (1, 0), (1, 1)):
            if {(r + dr, c), (r, c + dc), (r + dr, c + dc)} <= cells:
                left, top, _, _ = canvas.box((r, c), GUTTER)
                _, _, right, bottom = canvas.box((r + dr, c + dc), GUTTER)
                canvas.pen.rectangle((left + shrink, top + shrink, right - shrink, bottom - shrink), colour)


def _goal(canvas: Canvas, cells: set[Cell]) -> None:
    """Drawn over the pieces, which cover the goal for most of a game."""
    grid, stroke = canvas.grid, max(2, canvas.grid.pitch // 24)
    for r, c in cells:
        canvas.pen.circle(grid.point((r, c), *GOAL_MARK_AT), grid.pitch // 16 + 1, GOAL_MARK, WHITE)
        left, top, right, bottom = canvas.box((r, c))
        for dash in (0.08, 0.41, 0.74):
            (x, y), (x_end, y_end) = grid.point((r, c), dash, dash), grid.point((r, c), dash + 0.18, dash + 0.18)
            sides = {
                (r - 1, c): (x, top, x_end, top + stroke - 1),
                (r + 1, c): (x, bottom - stroke + 1, x_end, bottom),
                (r, c - 1): (left, y, left + stroke - 1, y_end),
                (r, c + 1): (right - stroke + 1, y, right, y_end),
            }
            for beyond in sides.keys() - cells:
                canvas.pen.rectangle(sides[beyond], GOAL_MARK)


def renderer() -> Renderer:
    return Renderer(LEGEND, draw, from_picture)
