"""A photograph cut into equal squares, and which of them look alike."""

from functools import cache, cached_property, lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageChops

from puzzles.core.blobs import Picture
from puzzles.core.world import BadLevel, Level
from puzzles.grid.cells import Cell

MAX_PIXELS = 4096 * 4096
CACHED_PIXELS = 1024 * 1024
BOARD_PIXELS = 512
JPEG_BLOCK = 16
"""Tiles are whole JPEG blocks, so that on a sheet no tile bleeds into the next."""

ALIKE_RMS = 4
ALIKE_PEAK = 32
"""Look-alikes differ, out of 255, by at most ALIKE_RMS overall and ALIKE_PEAK anywhere: grain, but no feature."""

SIDES = range(2, 7)


class Crop(NamedTuple):
    """A part of a photograph, in its own pixels. Cropping and mirroring copy pixels, so they are exact everywhere."""

    left: int
    top: int
    width: int
    height: int
    mirror: bool


class Cut:
    """The middle of a photograph, or of a crop of it, as `rows` by `cols` square tiles."""

    def __init__(self, photo: Picture, rows: int, cols: int, crop: Crop | None = None) -> None:
        decoded = (_cached_decode if _is_small(photo) else _decode)(photo)
        self._source = decoded if crop is None else _cropped(decoded, crop)
        width, height = self._source.size
        self._source_side = min(width // cols, height // rows)
        if self._source_side == 0:
            raise BadLevel("The photograph has fewer pixels than the jigsaw has tiles.")
        left, top = (width - cols * self._source_side) // 2, (height - rows * self._source_side) // 2
        self._source = self._source.crop((left, top, left + cols * self._source_side, top + rows * self._source_side))
        self.rows, self.cols = rows, cols
        self.side = BOARD_PIXELS // max(rows, cols) // JPEG_BLOCK * JPEG_BLOCK
        self._brightness = cache(self._colour_sum)

    @cached_property
    def whole(self) -> Image.Image:
        return self._source.resize((self.cols * self.side, self.rows * self.side), Image.Resampling.LANCZOS)

    def tile(self, home: Cell) -> Image.Image:
        return _square(self.whole, home, self.side)

    def alike(self, one: Cell, other: Cell, margin: int = 1) -> bool:
        """Whether the tiles from two cells are too alike to tell apart, with the limits `margin` times as wide.

        This decides who has won, so it must come out the same wherever a trace is replayed. It uses whole numbers
        and the photograph's own pixels, never the resized ones, which depend on the imaging library's version.
        """
        # The mean difference is never above the root mean square, and settles most pairs at once.
        if abs(self._brightness(one) - self._brightness(other)) > margin * ALIKE_RMS * 3 * self._source_side**2:
            return False
        squares = (_square(self._source, cell, self._source_side) for cell in (one, other))
        counts = ImageChops.difference(*squares).histogram()
        gaps = [(index % 256, count) for index, count in enumerate(counts) if count]
        squared = sum(gap * gap * count for gap, count in gaps)
        return max(gaps)[0] <= margin * ALIKE_PEAK and squared <= (margin * ALIKE_RMS) ** 2 * sum(counts)

    def seams_decide(self) -> bool:
        """Whether each two neighbours meet more smoothly than either would with any other tile, in exact pixels."""
        from puzzles.families.jigsaw.fairness import seams_decide

        return seams_decide(self._source, self.rows, self.cols)

    def _colour_sum(self, cell: Cell) -> int:
        counts = _square(self._source, cell, self._source_side).histogram()
        return sum(index % 256 * count for index, count in enumerate(counts))


_cached_cut = lru_cache(maxsize=16)(Cut)


def cut(photo: Picture, rows: int, cols: int, crop: Crop | None = None) -> Cut:
    """Cached, since a level's world is built again for each run and preview. A trace's photograph may be too large."""
    return (_cached_cut if _is_small(photo) else Cut)(photo, rows, cols, crop)


def read_cut(level: Level) -> tuple[Cut, bool]:
    """The tiles that a level describes, and whether it shows the reference. It may come from someone's trace."""
    match level.description:
        case {"photo": str(photo), "rows": int(rows), "cols": int(cols), "reference": bool(reference)}:
            if rows not in SIDES or cols not in SIDES:
                raise BadLevel(f"A jigsaw has {SIDES[0]} to {SIDES[-1]} rows and columns.")
            for picture in (blob for blob in level.sealed if isinstance(blob, Picture)):
                if picture.hash == photo:
                    return cut(picture, rows, cols, _read_crop(level)), reference
            raise BadLevel("The level's photograph is missing.")
    raise BadLevel("A jigsaw's description needs photo, rows, cols and reference.")


def _read_crop(level: Level) -> Crop | None:
    match level.description.get("crop"):
        case None:
            return None
        case {"left": int(left), "top": int(top), "width": int(width), "height": int(height), "mirror": bool(mirror)}:
            return Crop(left, top, width, height, mirror)
    raise BadLevel("A jigsaw's crop needs left, top, width, height and mirror.")


def _cropped(image: Image.Image, crop: Crop) -> Image.Image:
    right, bottom = crop.left + crop.width, crop.top + crop.height
    if not (0 <= crop.left < right <= image.width and 0 <= crop.top < bottom <= image.height):
        raise BadLevel("The crop does not lie within the photograph.")
    part = image.crop((crop.left, crop.top, right, bottom))
    return part.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if crop.mirror else part


def _square(image: Image.Image, cell: Cell, side: int) -> Image.Image:
    r, c = cell
    return image.crop((c * side, r * side, (c + 1) * side, (r + 1) * side))


def _is_small(photo: Picture) -> bool:
    return photo.width * photo.height <= CACHED_PIXELS


@lru_cache(maxsize=6)
def _cached_decode(photo: Picture) -> Image.Image:
    """Every fresh level is cut from one of six photographs."""
    return _decode(photo)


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
