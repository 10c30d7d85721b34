"""A person's photograph, made fit to be a jigsaw: upright, sRGB, square, small, and with no metadata."""

from contextlib import suppress
from io import BytesIO
from itertools import combinations, product

from PIL import ExifTags, Image, ImageChops, ImageCms, ImageFile, JpegImagePlugin, PngImagePlugin, WebPImagePlugin

from puzzles.documents import Blob
from puzzles.files.collection import Draft
from puzzles.files.limits import MAX_PHOTO_PIXELS
from puzzles.jigsaw.photo import ALIKE_RMS, BOARD_PIXELS, SIDES
from puzzles.pictures import Picture
from puzzles.world import BadLevel, Level

KEPT_PIXELS = 768
"""The side of the square that is kept: more than a board shows, and small enough to travel in a trace."""
MIN_TILE_PIXELS = 32
FAIR_RMS = 2 * ALIKE_RMS
GLANCE_PIXELS = 24
"""Tiles are compared at this size, where grain has averaged out and only what a player can use is left."""

# Not `Image.open`, whose own guard on pixels is a process-wide setting, and warns below our limit.
_OPENERS: dict[str, type[ImageFile.ImageFile]] = {
    "JPEG": JpegImagePlugin.JpegImageFile,
    "PNG": PngImagePlugin.PngImageFile,
    "WebP": WebPImagePlugin.WebPImageFile,
}
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read(data: bytes, kind: str, size: int, reference: bool) -> Draft:
    try:
        square = _square(data, kind)
    except BadLevel:
        raise
    except Exception:  # Pillow's decoders raise many types on damaged data.
        raise BadLevel(f"The {kind} photograph is damaged or cut short. Save or copy it again.") from None
    encoded = BytesIO()
    # Only the pixels are copied, so no metadata can follow them.
    Image.frombytes("RGB", square.size, square.tobytes()).save(encoded, "WEBP", quality=90)
    photo = Picture("Photo", "image/webp", square.width, square.height, encoded.getvalue())
    return _cut(photo, square, size, reference)


def cut_again(level: Level, size: int, reference: bool) -> Draft:
    """The photograph of a level that `read` made, in another cut."""
    (photo,) = level.sealed
    with Image.open(BytesIO(photo.data), formats=("WEBP",)) as square:
        return _cut(photo, square.convert("RGB"), size, reference)


def _cut(photo: Blob, square: Image.Image, size: int, reference: bool) -> Draft:
    if size not in SIDES:
        raise BadLevel(f"A jigsaw has {SIDES[0]} to {SIDES[-1]} tiles a side.")
    description = {"photo": photo.hash, "rows": size, "cols": size, "reference": reference}
    return Draft(1, "", description, warnings=_warnings(square, size), sealed=(photo,), par={"moves": size * size})


def _square(data: bytes, kind: str) -> Image.Image:
    with _OPENERS[kind](BytesIO(data)) as image:
        if image.width * image.height > MAX_PHOTO_PIXELS:
            raise BadLevel(
                f"The photograph is too large: it is {image.width:,} by {image.height:,}, "
                f"and the limit is {MAX_PHOTO_PIXELS:,} pixels. Scale it down."
            )
        image.draft(None, (KEPT_PIXELS, KEPT_PIXELS))  # A JPEG is then decoded at as little as an eighth of its size.
        side = min(image.size)
        left, top = (image.width - side) // 2, (image.height - side) // 2
        image.load()
        kept = min(side, KEPT_PIXELS)
        box = (left, top, left + side, top + side)
        small = _eight_bit(image).resize((kept, kept), Image.Resampling.LANCZOS, box, reducing_gap=2)
        turn = _turn(image)
        return _srgb(small if turn is None else small.transpose(turn), image.info.get("icc_profile"))


def _turn(image: Image.Image) -> Image.Transpose | None:
    """What sets the image upright. Like a viewer, take it as it is when its EXIF cannot be read."""
    try:
        return _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow raises many types on damaged data.
        return None


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image in a mode that can be scaled smoothly."""
    if image.mode.startswith("I"):
        # A plain conversion would clip 16-bit grey to white.
        return image.point(lambda value: value / 257).convert("L")
    if image.has_transparency_data:
        return image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The colours that a viewer would show, on white where the image is transparent."""
    alpha = image.getchannel("A") if image.mode in ("RGBA", "LA") else None
    colours = image.convert(image.mode.removesuffix("A"))
    if profile:
        # Viewers, too, show a photograph whose profile is damaged or is for another mode.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            colours = ImageCms.profileToProfile(colours, BytesIO(profile), srgb, outputMode="RGB") or colours
    flat = Image.new("RGB", image.size, "white")
    flat.paste(colours.convert("RGB"), mask=alpha)
    return flat


def _warnings(square: Image.Image, size: int) -> tuple[str, ...]:
    warnings = []
    if square.width < size * MIN_TILE_PIXELS:
        warnings.append(
            f"The photograph is tiny: {square.width} pixels on its short side, so the tiles will be blurred. "
            f"{BOARD_PIXELS} or more is best."
        )
    if alike := _count_alike(square, size):
        warnings.append(
            f"{alike} of the {size * size} tiles are too alike to be fair. Use fewer tiles, or a busier photograph."
        )
    return tuple(warnings)


def _count_alike(square: Image.Image, size: int) -> int:
    glance = square.resize((size * GLANCE_PIXELS,) * 2, Image.Resampling.BOX)
    starts = range(0, glance.width, GLANCE_PIXELS)
    tiles = [glance.crop((x, y, x + GLANCE_PIXELS, y + GLANCE_PIXELS)) for x, y in product(starts, starts)]
    alike: set[int] = set()
    for one, other in combinations(range(len(tiles)), 2):
        counts = ImageChops.difference(tiles[one], tiles[other]).histogram()
        if sum((index % 256) ** 2 * count for index, count in enumerate(counts)) <= FAIR_RMS**2 * sum(counts):
            alike |= {one, other}
    return len(alike)
