"""Finds a maze's start and exit where its drawing does not mark them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel
from puzzles.families.maze.stated_ends import Stated
from puzzles.grid.cells import Cell, find, marked, names, region

UNMARKED = "The maze has no start or exit. Write S in the cell where it starts, and E in the cell where it ends."

_NAMES = {"S": "start", "E": "exit"}

Grid = Sequence[str]


class Ends(NamedTuple):
    """What may stand for marks."""

    stated: Mapping[str, Stated]
    corners: bool
    """Without it, only two gaps in the outer wall may stand for ends that are not stated."""
    wall_squares: bool = False
    """Whether each wall between two cells has a square of its own, which a stated place does not count."""


def with_ends(grid: Grid, ends: Ends, warnings: list[str]) -> list[str]:
    """The grid with `S` and `E`."""
    unmarked = [mark for mark in _NAMES if not any(mark in row for row in grid)]
    for mark, stated in ends.stated.items():
        if mark not in unmarked and stated.cell and _cell(grid, stated, ends) not in find(grid, mark):
            warnings.append(f"The {_NAMES[mark]} is where the maze marks it. {quoted(stated.words, 40)} was left out.")
    if any(mark in ends.stated for mark in unmarked):
        return _with_stated_ends(grid, unmarked, ends, warnings)
    if len(unmarked) < 2:
        return list(grid)
    openings = gaps(grid)
    if len(openings) == 2 and is_walled(grid):
        cells, source = openings, "the two gaps in the outer wall"
    elif ends.corners and len(grid) > 2 and not (openings and is_walled(grid)):
        cells, source = [_corner(grid, (0, 0)), _corner(grid, (1, 1))], "the top left and bottom right corners"
    else:
        raise BadLevel(UNMARKED)
    if not _are_floor(grid, cells) or not has_route(chosen := marked(grid, zip(cells, "SE", strict=True))):
        raise BadLevel(UNMARKED)
    warnings.append(f"No start or exit is marked. They were taken to be {source}. Write S and E to choose others.")
    return chosen


def _with_stated_ends(grid: Grid, marks: Sequence[str], ends: Ends, warnings: list[str]) -> list[str]:
    cells = []
    # Words that cannot be read are the likelier cause of an end that seems to be missing.
    for mark in sorted(marks, key=lambda mark: mark not in ends.stated):
        advice = f"Write {mark} in its cell, or a line such as '{_NAMES[mark]} = (0, 1)', as row and column from 0."
        if not (stated := ends.stated.get(mark)):
            raise BadLevel(f"The text beside the maze gives one end, but not the {_NAMES[mark]}. {advice}")
        if (cell := _cell(grid, stated, ends)) is None:
            raise BadLevel(f"The {_NAMES[mark]} cannot be read from {quoted(stated.words, 40)}. {advice}")
        cells.append(cell)
    what, places = " and ".join(_NAMES[mark] for mark in marks), names(cells)
    if ends.wall_squares:
        places = names([(r // 2, c // 2) for r, c in cells])
    if not _are_floor(grid, cells):
        floor = "two cells" if len(marks) > 1 else "a cell"
        raise BadLevel(f"The {what}, {places}, must be {floor} of floor, as row,column from 0.")
    lead = "No start or exit is marked. They were" if len(marks) > 1 else f"No {what} is marked. It was"
    warnings.append(
        f"{lead} taken from the text beside the maze: {places}, as row and column from 0. "
        "Write S and E to choose others."
    )
    return marked(grid, zip(cells, marks, strict=True))


def _cell(grid: Grid, stated: Stated, ends: Ends) -> Cell | None:
    if stated.cell is None:
        return None
    if stated.is_corner:
        return _corner(grid, stated.cell)
    r, c = stated.cell
    return (2 * r + 1, 2 * c + 1) if ends.wall_squares else (r, c)


def _corner(grid: Grid, corner: Cell) -> Cell:
    """Inside the outer wall, if there is one."""
    inset = int(is_walled(grid))
    return (inset, len(grid) - 1 - inset)[corner[0]], (inset, len(grid[0]) - 1 - inset)[corner[1]]


def _are_floor(grid: Grid, cells: Sequence[Cell]) -> bool:
    return len(set(cells)) == len(cells) and all(r < len(grid) and grid[r][c : c + 1] == " " for r, c in cells)


def gaps(grid: Grid) -> list[Cell]:
    """The cells of the edge that are no wall, in reading order."""
    last = len(grid[0]) - 1
    edge = ((r, c) for r in range(len(grid)) for c in (range(last + 1) if r in (0, len(grid) - 1) else {0, last}))
    return sorted((r, c) for r, c in edge if grid[r][c] != "#")


def is_walled(grid: Grid) -> bool:
    """Whether the edge is wall, but for a few gaps that are not at its corners."""
    return {grid[r][c] for r in (0, -1) for c in (0, -1)} == {"#"} and len(gaps(grid)) <= 4


def has_route(grid: Grid) -> bool:
    starts, exits = find(grid, "S"), find(grid, "E")
    return bool(starts and exits) and exits[0] in region(starts[0], set(find(grid, " E")).__contains__)
