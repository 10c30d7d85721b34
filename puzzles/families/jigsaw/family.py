"""The jigsaw as the arcade sees it."""

from functools import cache
from typing import Any

from puzzles.core.blobs import Picture
from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import folder, read_catalog, read_text
from puzzles.core.world import Level, World
from puzzles.families.jigsaw import strategies as searches
from puzzles.planner.bundle import bundle


@cache
def levels() -> tuple[Level, ...]:
    catalog = read_catalog("jigsaw")
    photos = {
        name: Picture("Photo", "image/webp", width, height, (folder("jigsaw") / "photos" / f"{name}.webp").read_bytes())
        for name, (width, height) in catalog["photos"].items()
    }
    return tuple(_level(name, entry, photos[entry["photo"]]) for name, entry in catalog["levels"].items())


def _level(name: str, entry: dict[str, Any], photo: Picture) -> Level:
    description = {"photo": photo.hash, "rows": entry["size"], "cols": entry["size"], "reference": entry["reference"]}
    par = {"moves": entry["size"] ** 2}
    return Level(f"jigsaw/{name}", "jigsaw", entry["title"], entry["blurb"], description, (photo,), par)


def build(level: Level, seed: str) -> World[Any]:
    # Imported here so that only playing a jigsaw pays for loading Pillow.
    from puzzles.families.jigsaw.world import Jigsaw

    return Jigsaw(level, seed)


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("Surest first", "What if the clearest matches go down first?", searches.surest_first),
        bundle("Row by row", "Can plain colours fill it in reading order?", searches.row_by_row),
        bundle("Middle out", "Does building outwards from the middle work?", searches.middle_out),
    )


JIGSAW = Family(
    name="jigsaw",
    title="Jigsaw",
    tagline="Put a photograph back together, by sight alone.",
    rules=read_text("jigsaw", "rules.txt"),
    board_guide=read_text("jigsaw", "board.txt"),
    observations=("both",),
    levels=levels,
    build=build,
    strategies=strategies,
    solver=lazily("puzzles.families.jigsaw.solver:open_solver"),
    hides_answer=True,
    grading=lazily("puzzles.families.jigsaw.grading:JigsawGrading"),
    demo=(
        "A jigsaw has no route to search for: any tile can go straight to any cell, so the work is in comparing "
        "pictures. Choose a maze, Sokoban or Klotski level."
    ),
    presets=lazily("puzzles.families.jigsaw.generator:presets"),
)
