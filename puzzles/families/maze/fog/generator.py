"""Levels in fog, and their walls. Any change to the choices made here changes what ids and secret seeds mean.

A level is public: its size, its start, its exit and a name that is mixed into the secret seed. The walls are carved
once and never rejected, so the level says nothing about them.
"""

import json
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from puzzles.core.family import Preset
from puzzles.core.resources import read_catalog
from puzzles.core.world import BadLevel, Level
from puzzles.families.maze.generator import SIDES, carve, read_size, rows_of
from puzzles.generation import SeededRandom
from puzzles.grid.cells import Cell

FAMILY, PACKAGE = "maze-fog", "puzzles.families.maze.fog"
LISTED = (9, 11, 15, 21, 31)


class Outline(NamedTuple):
    """A level's description: all that is known of a maze before a run."""

    name: str
    size: tuple[int, int]
    """Rows and columns."""
    start: Cell
    exit: Cell


@cache
def built_in_levels() -> tuple[Level, ...]:
    return tuple(
        _level(Outline(name, one["size"], one["start"], one["exit"]), one["title"], one["blurb"])
        for name, one in read_catalog(PACKAGE)["levels"].items()
    )


def presets() -> Sequence[Preset]:
    return [_preset(side, side) for side in LISTED]


def preset_named(name: str) -> Preset | None:
    size = read_size(name)
    return _preset(*size) if size else None


def _preset(width: int, height: int) -> Preset:
    blurb = f"A maze {width} wide and {height} high, whose walls are new in each run."
    return Preset(f"{width}x{height}", blurb, partial(_fresh_level, width, height, blurb))


def _fresh_level(width: int, height: int, blurb: str, seed: int) -> Level:
    """It starts in a corner, and ends in the far third of both the rows and the columns."""
    name = f"{width}x{height}@{seed}"
    rng = SeededRandom(f"{FAMILY}/{name}")

    def ends(side: int) -> tuple[int, int]:
        lines = rng.pick((range(1, side, 2), range(side - 2, 0, -2)))
        return lines[0], rng.pick(lines[2 * len(lines) // 3 :])

    (start_row, exit_row), (start_col, exit_col) = ends(height), ends(width)
    outline = Outline(name, (height, width), (start_row, start_col), (exit_row, exit_col))
    return _level(outline, f"Maze in fog {width}x{height} #{seed}", blurb)


def _level(outline: Outline, title: str, blurb: str) -> Level:
    description = {"name": outline.name} | {key: list(getattr(outline, key)) for key in ("size", "start", "exit")}
    return Level(f"{FAMILY}/{outline.name}", FAMILY, title, blurb, description)


def read_outline(level: Level) -> Outline:
    """Checked, since it may come from someone's trace."""
    name = level.description.get("name")
    if not isinstance(name, str) or not name:
        raise BadLevel("The level has no name.")
    rows, cols = _pair(level.description, "size", SIDES, SIDES)
    start, way_out = (_pair(level.description, key, range(1, rows, 2), range(1, cols, 2)) for key in ("start", "exit"))
    if start == way_out:
        raise BadLevel("The level's start and exit are the same cell.")
    return Outline(name, (rows, cols), start, way_out)


def _pair(description: dict[str, Any], key: str, rows: range, cols: range) -> tuple[int, int]:
    match description.get(key):
        case [int(row), int(col)] if row in rows and col in cols:
            return int(row), int(col)
    raise BadLevel(f"The level's {key} must be two odd numbers, from {rows[0]} to {rows[-1]} and to {cols[-1]}.")


def secret_rows(outline: Outline, seed: str) -> list[str]:
    """The whole maze, as a run with this secret seed has it."""
    rows, cols = outline.size
    grid = carve(cols, rows, SeededRandom(json.dumps([seed, FAMILY, outline.name])))
    return rows_of(grid, cols, *(r * cols + c for r, c in (outline.start, outline.exit)))
