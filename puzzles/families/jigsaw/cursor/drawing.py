"""The screen of a jigsaw. This module never learns where a tile belongs, so it cannot give that away."""

from collections.abc import Mapping

from PIL import Image

from puzzles.cursor.drags import SCREEN
from puzzles.families.jigsaw.cursor.layout import TRAY, VACANT, VACANT_RIM, ScreenLayout
from puzzles.grid.canvas import Canvas
from puzzles.grid.pixels import Point

TRAY_COLOUR = (62, 84, 78)


def paint(layout: ScreenLayout, tiles: Mapping[Point, Image.Image], reference: Image.Image | None) -> Image.Image:
    """`tiles` are by their top left on the screen. Those on the board touch, so that every seam can be seen."""
    canvas, side = Canvas(SCREEN, layout.board), layout.board.pitch
    left, top, width, height = TRAY
    canvas.pen.rectangle((left, top, left + width - 1, top + height - 1), TRAY_COLOUR)
    _heading(canvas, "Board", layout.board.left, layout.board.top)
    _heading(canvas, "Tray", left, top)
    for x, y in [*(layout.board.point(cell, 0, 0) for cell in layout.board.cells()), *layout.slots]:
        if (x, y) in tiles:
            canvas.image.paste(tiles[x, y], (x, y))
        else:
            canvas.pen.rectangle((x, y, x + side - 1, y + side - 1), VACANT, VACANT_RIM, 2)
    if layout.reference and reference:
        _heading(canvas, "Reference", layout.reference.left, layout.reference.top)
        canvas.image.paste(reference, layout.reference.point((0, 0), 0, 0))
    return canvas.image


def _heading(canvas: Canvas, text: str, left: int, top: int) -> None:
    canvas.write((left, top - 11), text, 20, anchor="ls")
