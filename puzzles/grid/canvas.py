"""What the drawings of boards share. Shapes are flat colours on whole pixels, so that they can be read back."""

from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from puzzles.core.blobs import Picture
from puzzles.core.world import BadLevel
from puzzles.grid.cells import Cell
from puzzles.grid.pixels import PAPER, RULER, RULER_WIDTH, Colour, Grid, Pixels, Point

INK = (24, 24, 28)
WHITE = (255, 255, 255)
WALL = (52, 54, 62)
SEAM = (208, 204, 194)

MAX_SIDE = 1000
"""No provider that we know takes a picture much larger without scaling it down."""
UNSCALED_SIDE = 768
"""Some OpenAI models scale the shorter side down to this, so a board goes past it only to stay legible."""
MAX_PITCH = 72
MARGIN = 36
BORDER = 12


class Canvas:
    """A picture with a ruled board on it."""

    def __init__(self, size: tuple[int, int], grid: Grid) -> None:
        self.image = Image.new("RGB", size, PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self.grid = grid
        for c in range(grid.cols):
            left, top, right, _ = self.box((0, c))
            self.pen.rectangle((left, top - RULER_WIDTH, right, top - 1), RULER[c % 2])
        for r in range(grid.rows):
            left, top, _, bottom = self.box((r, 0))
            self.pen.rectangle((left - RULER_WIDTH, top, left - 1, bottom), RULER[r % 2])

    def box(self, cell: Cell, inset: float = 0) -> tuple[int, int, int, int]:
        """A cell's first and last pixels, less a fraction of its side all round."""
        (x, y), pitch = self.grid.point(cell, 0, 0), self.grid.pitch
        gap = int(inset * pitch)
        return x + gap, y + gap, x + pitch - 1 - gap, y + pitch - 1 - gap

    def fill_cell(self, cell: Cell, colour: Colour) -> None:
        """Fill a cell, with a seam on two sides so that a run of cells can be counted."""
        left, top, right, bottom = self.box(cell)
        self.pen.rectangle((left, top, right, bottom), (96, 98, 108) if colour == WALL else SEAM)
        self.pen.rectangle((left, top, right - 1, bottom - 1), colour)

    def write(self, at: Point, text: str, size: int, colour: Colour = INK, anchor: str = "mm") -> None:
        self.pen.text(at, text, fill=colour, font=font(size), anchor=anchor)

    def player(self, cell: Cell, colour: Colour) -> None:
        self.pen.ellipse(self.box(cell, 0.16), colour)
        for across in (0.38, 0.62):
            self.pen.circle(self.grid.point(cell, across, 0.48), self.grid.pitch // 14, WHITE)


def numbered_canvas(rows: int, cols: int, least_pitch: int) -> Canvas:
    """A canvas just large enough for a board with its row and column numbers."""
    longest, frame = max(rows, cols), MARGIN + BORDER
    pitch = max(least_pitch, min(MAX_PITCH, (UNSCALED_SIDE - frame) // longest))
    if frame + longest * pitch > MAX_SIDE:
        raise BadLevel(
            f"A board of {rows} by {cols} cells is too large to draw legibly: a picture holds "
            f"{(MAX_SIDE - frame) // least_pitch} cells a side. Observe it as text."
        )
    canvas = Canvas((frame + cols * pitch, frame + rows * pitch), Grid(MARGIN, MARGIN, pitch, rows, cols))
    size, middle = min(20, pitch * 2 // 3), (MARGIN - RULER_WIDTH) // 2
    for r in range(rows):
        canvas.write((middle, canvas.grid.point((r, 0))[1]), str(r), size)
    for c in range(cols):
        canvas.write((canvas.grid.point((0, c))[0], middle), str(c), size)
    return canvas


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def png(label: str, image: Image.Image) -> Picture:
    image.save(data := BytesIO(), "PNG")
    return Picture(label, "image/png", image.width, image.height, data.getvalue())


def jpeg(label: str, image: Image.Image) -> Picture:
    # Full-resolution colour: a decoder smooths halved colour across blocks, and so across tiles.
    image.save(data := BytesIO(), "JPEG", quality=85, subsampling=0)
    return Picture(label, "image/jpeg", image.width, image.height, data.getvalue())


def raw_pixels(image: Image.Image) -> Pixels:
    return {"width": image.width, "height": image.height, "rgb": image.tobytes()}
