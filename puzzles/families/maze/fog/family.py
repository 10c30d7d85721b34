"""Declares the family of mazes in fog."""

from dataclasses import replace
from functools import cache

from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import read_text
from puzzles.families.maze.fog.generator import FAMILY, PACKAGE, built_in_levels, preset_named, presets
from puzzles.families.maze.fog.strategies import find_the_way
from puzzles.planner.bundle import bundle

MAX_LOOKS = 10_000
"""As many as a run can have turns: each look shows only the next corridor."""


@cache
def strategies() -> tuple[Strategy, ...]:
    plain = bundle("Best opening", "Which opening into the fog promises the shortest way out?", find_the_way)
    return (replace(plain, max_looks=MAX_LOOKS, scouts=True),)


MAZE_FOG = Family(
    name=FAMILY,
    order=3,
    title="Maze in fog",
    tagline="Find the way out of a maze that shows only what you have seen.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    renderer=lazily(f"{PACKAGE}.drawing:renderer"),
    levels=built_in_levels,
    build=lazily(f"{PACKAGE}.world:FogMaze"),
    hides_answer=True,
    secret_layout=True,
    strategies=strategies,
    solver=lazily(f"{PACKAGE}.solver:FogSolver"),
    grading=lazily(f"{PACKAGE}.grading:FogGrading"),
    demo_refusal=lambda _level: (
        "A maze in fog has new walls in each run, so there is no map for a search to spread over."
    ),
    presets=presets,
    preset_named=preset_named,
)
