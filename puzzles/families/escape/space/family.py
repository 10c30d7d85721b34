"""Declares the family of escape rooms in three dimensions."""

from dataclasses import replace
from functools import cache

from puzzles.core.family import Family, Preset, Strategy, lazily
from puzzles.core.resources import read_text
from puzzles.families.escape.family import ESCAPE
from puzzles.families.escape.space.strategies import onward_first_in_space, room_by_room_in_space
from puzzles.planner.bundle import bundle

PACKAGE = "puzzles.families.escape.space"


@cache
def strategies() -> tuple[Strategy, ...]:
    searches = (onward_first_in_space, room_by_room_in_space)
    return tuple(
        replace(flat, search=search, script=bundle(flat.name, flat.question, search).script)
        for flat, search in zip(ESCAPE.strategies(), searches, strict=True)
    )


def _converted(preset: Preset) -> Preset:
    return replace(preset, make=lambda seed: ESCAPE_3D.convert(preset.make(seed)))


ESCAPE_3D: Family = Family(
    name="escape-3d",
    order=9,
    title="Escape room in 3D",
    tagline="The same rooms in first person: look about, and walk up to what you want to use.",
    rules=f"{ESCAPE.rules}\n\n{read_text(PACKAGE, 'rules.txt')}",
    board_guide=f"{ESCAPE.board_guide}\n{read_text(PACKAGE, 'board.txt')}",
    observations=ESCAPE.observations,
    base=ESCAPE.name,
    base_metric="actions",
    levels=cache(lambda: tuple(map(ESCAPE_3D.convert, ESCAPE.levels()))),
    presets=cache(lambda: tuple(map(_converted, ESCAPE.presets()))),
    build=lazily(f"{PACKAGE}.world:SpatialEscape"),
    strategies=strategies,
    metrics={"moves": "move", "actions": "action"},
    solver=lazily(f"{PACKAGE}.solver:SpatialSolver"),
    grading=lazily(f"{PACKAGE}.grading:SpatialGrading"),
    hides_answer=True,
    guide=lazily(f"{PACKAGE}.memory:SpatialGuide"),
    demo_refusal=ESCAPE.demo_refusal,
)
