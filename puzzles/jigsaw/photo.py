"""A photograph cut into equal squares, and which of them look alike."""

from functools import cached_property, lru_cache
from io import BytesIO

from PIL import Image, ImageChops

from puzzles.grid import Cell
from puzzles.pictures import Picture
from puzzles.world import BadLevel

MAX_PIXELS = 4096 * 4096
BOARD_PIXELS = 512
JPEG_BLOCK = 16
"""Tiles are whole JPEG blocks, so that on a sheet no tile bleeds into the next."""

ALIKE_RMS = 4
ALIKE_PEAK = 32
"""Look-alikes differ, out of 255, by at most ALIKE_RMS overall and ALIKE_PEAK anywhere: grain, but no feature."""


class Cut:
    """The middle of a photograph, as `rows` by `cols` square tiles."""

    def __init__(self, photo: Picture, rows: int, cols: int) -> None:
        self._source = _decode(photo)
        width, height = self._source.size
        self._source_side = min(width // cols, height // rows)
        if self._source_side == 0:
            raise BadLevel("The photograph has fewer pixels than the jigsaw has tiles.")
        left, top = (width - cols * self._source_side) // 2, (height - rows * self._source_side) // 2
        self._source = self._source.crop((left, top, left + cols * self._source_side, top + rows * self._source_side))
        self.rows, self.cols = rows, cols
        self.side = BOARD_PIXELS // max(rows, cols) // JPEG_BLOCK * JPEG_BLOCK

    @cached_property
    def whole(self) -> Image.Image:
        return self._source.resize((self.cols * self.side, self.rows * self.side), Image.Resampling.LANCZOS)

    def tile(self, home: Cell) -> Image.Image:
        return _square(self.whole, home, self.side)

    def alike(self, one: Cell, other: Cell) -> bool:
        """Whether the tiles from two cells are too alike to tell apart.

        This decides who has won, so it must come out the same wherever a trace is replayed. It uses whole numbers
        and the photograph's own pixels, never the resized ones, which depend on the imaging library's version.
        """
        squares = (_square(self._source, cell, self._source_side) for cell in (one, other))
        counts = ImageChops.difference(*squares).histogram()
        gaps = [(index % 256, count) for index, count in enumerate(counts) if count]
        squared = sum(gap * gap * count for gap, count in gaps)
        return max(gaps)[0] <= ALIKE_PEAK and squared <= ALIKE_RMS**2 * sum(counts)


@lru_cache(maxsize=16)
def cut(photo: Picture, rows: int, cols: int) -> Cut:
    """Cached, because an outside player's world is built again for every call."""
    return Cut(photo, rows, cols)


def _square(image: Image.Image, cell: Cell, side: int) -> Image.Image:
    r, c = cell
    return image.crop((c * side, r * side, (c + 1) * side, (r + 1) * side))


def _decode(photo: Picture) -> Image.Image:
    too_large = f"The photograph is too large: the limit is {MAX_PIXELS:,} pixels."
    try:
        with Image.open(BytesIO(photo.data), formats=("WEBP", "PNG", "JPEG")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise BadLevel(too_large)
            return image.convert("RGB")
    except Image.DecompressionBombError:
        raise BadLevel(too_large) from None
    except (OSError, SyntaxError):
        raise BadLevel("The photograph is not a readable WebP, PNG or JPEG image.") from None
