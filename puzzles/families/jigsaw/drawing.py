"""The pictures of a jigsaw. This module never learns where a tile belongs, so it cannot give that away."""

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from puzzles.core.blobs import Picture
from puzzles.grid.canvas import INK, font, jpeg
from puzzles.grid.cells import Cell, name
from puzzles.grid.pixels import PAPER

EMPTY = (214, 210, 200)
FAINT = (112, 108, 100)
MARGIN = 32
GAP = 12
CAPTION = 28


def board(placed: Mapping[Cell, Image.Image], rows: int, cols: int, side: int) -> Picture:
    """Placed tiles touch and carry no label, so that every seam can be seen."""
    canvas = Image.new("RGB", (MARGIN + cols * side + GAP, MARGIN + rows * side + GAP), PAPER)
    pen = ImageDraw.Draw(canvas)
    for c in range(cols):
        _write(pen, (MARGIN + c * side + side // 2, MARGIN // 2), str(c), INK)
    for r in range(rows):
        _write(pen, (MARGIN // 2, MARGIN + r * side + side // 2), str(r), INK)
        for c in range(cols):
            x, y = MARGIN + c * side, MARGIN + r * side
            if (r, c) in placed:
                canvas.paste(placed[r, c], (x, y))
            else:
                pen.rectangle((x + 2, y + 2, x + side - 3, y + side - 3), fill=EMPTY)
                _write(pen, (x + side // 2, y + side // 2), name((r, c)), FAINT)
    return jpeg("Board", canvas)


def tray(tiles: Mapping[str, Image.Image], cols: int, side: int) -> Picture:
    """Each tile is a card with its id on a band above it."""
    across, down = side + GAP, CAPTION + side + GAP
    rows = -(-len(tiles) // cols)
    canvas = Image.new("RGB", (GAP + min(cols, len(tiles)) * across, GAP + rows * down), PAPER)
    pen = ImageDraw.Draw(canvas)
    for index, (tile, image) in enumerate(tiles.items()):
        x, y = GAP + index % cols * across, GAP + index // cols * down
        pen.rectangle((x, y, x + side - 1, y + CAPTION - 3), fill=INK)
        _write(pen, (x + side // 2, y + CAPTION // 2 - 1), tile, PAPER)
        canvas.paste(image, (x, y + CAPTION))
    return jpeg("Tray", canvas)


def sheet(tiles: Sequence[Image.Image], rows: int, cols: int, side: int) -> Picture:
    """One sprite picture for the page: the tiles in the order given, with no gaps or labels."""
    canvas = Image.new("RGB", (cols * side, rows * side))
    for index, image in enumerate(tiles):
        canvas.paste(image, (index % cols * side, index // cols * side))
    return jpeg("Tiles", canvas)


def _write(pen: ImageDraw.ImageDraw, centre: tuple[int, int], text: str, colour: tuple[int, int, int]) -> None:
    pen.text(centre, text, fill=colour, font=font(22), anchor="mm")
