"""The built-in jigsaws, and fresh ones: a square of a built-in photograph, perhaps mirrored.

A fresh level holds the photograph as shipped and the crop in whole pixels, because encoding or resizing it would
give other bytes under another Pillow. Any change to the choices made here changes what the ids mean.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import combinations, product
from typing import Any

from puzzles.core.blobs import Picture
from puzzles.core.family import Preset
from puzzles.core.resources import read_bytes, read_catalog
from puzzles.core.world import Level
from puzzles.generation import SeededRandom, seeded_preset

PACKAGE = "puzzles.families.jigsaw"
PHOTOS = ("astronaut", "cat", "coffee", "dandelions", "reef", "skyline")
"""Not read from the catalog: a photograph added there must not change the levels that exist."""
DIFFICULTIES = ((2, True), (3, True), (3, False), (4, True), (5, True), (4, False), (6, True), (5, False), (6, False))
"""Tiles a side, and whether the reference is shown."""
TRIES = 100
SMALLEST_CROP = 240
FAIR_MARGIN = 2
"""No two tiles are alike even at this many times the limits of the rules."""


@cache
def built_in_levels() -> tuple[Level, ...]:
    return tuple(
        _level(f"jigsaw/{name}", one["title"], one["blurb"], _photo(one["photo"]), one["size"], one["reference"])
        for name, one in read_catalog(PACKAGE)["levels"].items()
    )


def presets() -> Sequence[Preset]:
    return [seeded_preset("jigsaw", _name(*one), _blurb(*one), TRIES, partial(_attempt, *one)) for one in DIFFICULTIES]


def _name(size: int, reference: bool) -> str:
    return f"{size}x{size}{'' if reference else '-blind'}"


def _blurb(size: int, reference: bool) -> str:
    return f"{size * size} tiles, {'with the picture to copy' if reference else 'and no picture to copy'}."


@cache
def _photo(name: str) -> Picture:
    width, height = read_catalog(PACKAGE)["photos"][name]
    return Picture("Photo", "image/webp", width, height, read_bytes(PACKAGE, f"photos/{name}.webp"))


def _attempt(size: int, reference: bool, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    # Imported here so that listing the presets does not load Pillow.
    from puzzles.families.jigsaw.photo import Crop, Cut

    photo = _photo(rng.pick(PHOTOS))
    shorter = min(photo.width, photo.height)
    side = rng.pick(range(max(SMALLEST_CROP, shorter // 2), shorter + 1)) // size * size
    left, top = rng.below(photo.width - side + 1), rng.below(photo.height - side + 1)
    crop = Crop(left, top, side, side, mirror=rng.pick((False, True)))
    tiles, cells = Cut(photo, size, size, crop), list(product(range(size), range(size)))
    if any(tiles.alike(one, other, FAIR_MARGIN) for one, other in combinations(cells, 2)):
        return None
    if not reference and not tiles.seams_decide():
        return None
    title = f"{'Jigsaw' if reference else 'Blind Jigsaw'} {size}x{size} #{seed}"
    return _level(level_id, title, _blurb(size, reference), photo, size, reference, crop=crop._asdict())


def _level(level_id: str, title: str, blurb: str, photo: Picture, size: int, reference: bool, **more: Any) -> Level:
    description = {"photo": photo.hash, "rows": size, "cols": size, "reference": reference, **more}
    # Each tile must leave the tray, and one move can put it in its place.
    return Level(level_id, "jigsaw", title, blurb, description, (photo,), {"moves": size * size})
