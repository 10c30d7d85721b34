"""The screen of a jigsaw. Nothing here is told where a tile belongs, so no screenshot can give that away."""

from collections.abc import Mapping

from PIL import Image

from puzzles.cursor.drags import SCREEN
from puzzles.families.jigsaw.cursor.layout import TRAY, VACANT, VACANT_RIM, ScreenLayout
from puzzles.grid.canvas import Canvas
from puzzles.grid.pixels import Point

FELT = (62, 84, 78)


def paint(desk: ScreenLayout, tiles: Mapping[Point, Image.Image], reference: Image.Image | None) -> Image.Image:
    """`tiles` are by their top left on the screen. Those on the board touch, so that every seam can be judged."""
    canvas, side = Canvas(SCREEN, desk.board), desk.board.pitch
    left, top, width, height = TRAY
    canvas.pen.rectangle((left, top, left + width - 1, top + height - 1), FELT)
    _heading(canvas, "Board", desk.board.left, desk.board.top)
    _heading(canvas, "Tray", left, top)
    for x, y in [*(desk.board.point(cell, 0, 0) for cell in desk.board.cells()), *desk.slots]:
        if (x, y) in tiles:
            canvas.image.paste(tiles[x, y], (x, y))
        else:
            canvas.pen.rectangle((x, y, x + side - 1, y + side - 1), VACANT, VACANT_RIM, 2)
    if desk.reference and reference:
        _heading(canvas, "Reference", desk.reference.left, desk.reference.top)
        canvas.image.paste(reference, desk.reference.point((0, 0), 0, 0))
    return canvas.image


def _heading(canvas: Canvas, text: str, left: int, top: int) -> None:
    canvas.write((left, top - 11), text, 20, anchor="ls")
