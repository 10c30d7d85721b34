"""Which of 0 and 1 is the wall in a file of mazes."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from puzzles.core.world import BadLevel
from puzzles.families.maze.ends import Ends, Grid, gaps, has_route, is_walled, with_ends
from puzzles.files.text import Line

_SWAP = str.maketrans("# ", " #")
_OTHER = {"0": "1", "1": "0"}
_WALL = re.compile("wall|block|obstacle|barrier|closed|impassable", re.IGNORECASE)
_FLOOR = "path|floor|open|free|empty|passage|passable|walkable|space|road|corridor"
_MEANING = rf"\b(?:{_WALL.pattern}|{_FLOOR})[a-z]{{0,3}}\b"
_DIGIT = r"(?<![\w.])([01])(?:'?s)?(?!\w|[., ]{1,3}\d)"
_MEANS = r"(?:is|are|for|as|by|with|an?|the|cells?|(?:mean|mark|represent|denote|indicate|stand)(?:s|e?d)?)\b"
_LINK = rf"[\"'` ]*(?:(?:->|=>|[=:(→\u2013—-]|{_MEANS})[\"'` ]*){{1,4}}"
_LEGEND = re.compile(f"{_DIGIT}{_LINK}{_MEANING}|{_MEANING}{_LINK}{_DIGIT}", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"\b(?:maze|level|puzzle|example|grid|no\.?) ?#?\d+", re.IGNORECASE)


class WallDigit(NamedTuple):
    digit: str
    legend: int | None = None
    """The line that says so."""


def legend_in(notes: Iterable[Line]) -> WallDigit | None:
    """From text such as `1 = path, 0 = wall` or `walls are 0`."""
    for number, text in notes:
        for found in _LEGEND.finditer(_NUMBERED_TITLE.sub("", text[:300])):
            digit, is_wall = found[1] or found[2], _WALL.search(found[0])
            # The title "1: Open Field" says nothing about digits.
            if is_wall or "=" in found[0] or not found[0].istitle():
                return WallDigit(digit if is_wall else _OTHER[digit], number)
    return None


def likeliest_wall(mazes: Sequence[tuple[Grid, Ends]]) -> WallDigit:
    """The digit that makes outer walls. Failing that it is 1, unless 0 gives more routes. Grids have `#` for 1."""

    def score(digit: str) -> tuple[int, int]:
        walled = sum(_has_outer_wall(digit, grid, ends) for grid, ends in mazes)
        return walled, sum(_gives_a_route(_with_wall(digit, grid), ends) for grid, ends in mazes)

    return WallDigit(max("10", key=score))


def from_digits(ones_as_wall: Grid, wall: WallDigit, ends: Ends, warnings: list[str]) -> list[str]:
    floor = _OTHER[wall.digit]
    if wall.legend is None and _has_outer_wall(floor, ones_as_wall, ends):
        raise BadLevel(
            f"The maze has an outer wall of {floor}, but the file's other mazes have {wall.digit} for wall. "
            "Use one digit for wall in the whole file."
        )
    why = f", as line {wall.legend} says" if wall.legend else ". If it is the other way round, write # for wall"
    warnings.append(f"{wall.digit} was read as wall and {floor} as floor{why}.")
    grid = with_ends(_with_wall(wall.digit, ones_as_wall), ends, warnings)
    if not has_route(grid) and set("SE") <= set("".join(grid)):
        warnings.append("Read in that way, the maze has no route from its start to its exit.")
    return grid


def _with_wall(digit: str, ones_as_wall: Grid) -> Grid:
    return ones_as_wall if digit == "1" else [row.translate(_SWAP) for row in ones_as_wall]


def _gives_a_route(grid: Grid, ends: Ends) -> bool:
    with suppress(BadLevel):
        return has_route(with_ends(grid, ends, []))
    return False


def _has_outer_wall(digit: str, ones_as_wall: Grid, ends: Ends) -> bool:
    """The edge of an open field with a few obstacles is one digit too, but has little of the other inside it."""
    if not is_walled(grid := _with_wall(digit, ones_as_wall)):
        return False
    if _gives_a_route(grid, ends):
        return True
    stated = [one.cell for one in ends.stated.values() if one.cell and not one.is_corner]
    if len(gaps(grid)) > 2 or any(r < len(grid) and grid[r][c : c + 1] == "#" for r, c in stated):
        return False
    inside = "".join(row[1:-1] for row in grid[1:-1])
    return (digit == "1" and "S" in inside) or (inside.count(" ") > 2 and 2 * inside.count("#") < len(inside))
