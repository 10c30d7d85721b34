"""Finds a maze's start and exit where its drawing does not mark them, and which of two digits is its wall."""

import re
from collections.abc import Sequence
from contextlib import suppress

from puzzles.files.text import Line
from puzzles.grid import Cell, find, marked, names, region
from puzzles.world import BadLevel

UNMARKED = "The maze has no start or exit. Write S in the cell where it starts, and E in the cell where it ends."

_PLACE = r"\b(?:{})\w{{0,10}}\W{{1,8}}?(\d{{1,4}})[ ,]+(\d{{1,4}})\b"
_START = re.compile(_PLACE.format("start|source|entrance|entry"), re.IGNORECASE)
_EXIT = re.compile(_PLACE.format("end|exit|goal|finish|target|dest"), re.IGNORECASE)
_SWAP = str.maketrans("# ", " #")

Grid = Sequence[str]


def given_ends(notes: Sequence[Line]) -> tuple[Cell, Cell] | None:
    """From text such as `start = (0, 1)` and `end = (4, 3)`."""
    text = " ".join(line.text[:300] for line in notes[:200])
    start, end = _START.search(text), _EXIT.search(text)
    return ((int(start[1]), int(start[2])), (int(end[1]), int(end[2]))) if start and end else None


def with_ends(grid: Grid, given: tuple[Cell, Cell] | None, corners: bool, warnings: list[str]) -> list[str]:
    """The grid with `S` and `E`. Without `corners`, only two gaps in its outer wall may stand for them."""
    if any("S" in row or "E" in row for row in grid):
        return list(grid)
    gaps = _gaps(grid)
    if given:
        ends, source = given, "from the text beside the maze, as row and column from 0"
    elif len(gaps) == 2 and _is_walled(grid):
        ends, source = (gaps[0], gaps[1]), "to be the two gaps in the outer wall"
    elif corners and len(grid) > 2 and not (gaps and _is_walled(grid)):
        inset = 0 if gaps else 1
        ends = (inset, inset), (len(grid) - 1 - inset, len(grid[0]) - 1 - inset)
        source = "to be the top left and bottom right corners"
    else:
        raise BadLevel(UNMARKED)
    if ends[0] == ends[1] or not all(r < len(grid) and grid[r][c : c + 1] == " " for r, c in ends):
        raise BadLevel(
            f"The start and exit, {names(ends)}, must be two cells of floor, as row,column from 0."
            if given
            else UNMARKED
        )
    grid = marked(grid, zip(ends, "SE", strict=True))
    if not given and not _has_route(grid):
        raise BadLevel(UNMARKED)
    warnings.append(f"No start or exit is marked. They were taken {source}. Write S and E to choose others.")
    return grid


def from_digits(ones_as_wall: Grid, given: tuple[Cell, Cell] | None, warnings: list[str]) -> list[str]:
    """1 is the wall, unless only 0 gives a route, or 0 both gives one and makes an outer wall."""
    zeros_as_wall = [row.translate(_SWAP) for row in ones_as_wall]
    readings = [("1", "0", ones_as_wall), ("0", "1", zeros_as_wall)]
    if _is_walled(zeros_as_wall):
        readings.reverse()
    for wall, floor, grid in readings:
        said = [f"{wall} was read as wall and {floor} as floor. If it is the other way round, write # for wall."]
        with suppress(BadLevel):
            if _has_route(grid := with_ends(grid, given, True, said)):
                warnings += said
                return grid
    grid = with_ends(ones_as_wall, given, True, warnings)
    warnings.append("1 was read as wall and 0 as floor. Neither that nor the other way round gives a route.")
    return grid


def _gaps(grid: Grid) -> list[Cell]:
    """The cells of the edge that are no wall, in reading order."""
    last = len(grid[0]) - 1
    edge = ((r, c) for r in range(len(grid)) for c in (range(last + 1) if r in (0, len(grid) - 1) else {0, last}))
    return sorted((r, c) for r, c in edge if grid[r][c] != "#")


def _is_walled(grid: Grid) -> bool:
    """Whether the edge is wall, but for a few gaps that are not at its corners."""
    return len(_gaps(grid)) <= 4 and {grid[r][c] for r in (0, -1) for c in (0, -1)} == {"#"}


def _has_route(grid: Grid) -> bool:
    starts, exits = find(grid, "S"), find(grid, "E")
    return bool(starts and exits) and exits[0] in region(starts[0], set(find(grid, " E")).__contains__)
