"""Mazes whose walls are lines between the cells. Each cell, wall and corner becomes a square of the grid."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from math import gcd

from puzzles.core.world import BadLevel

TWO_MOVES = "Each wall between two cells has a square of its own, so going to the next cell takes 2 moves."
BOX_DRAWING = "".join(chr(code) for code in range(0x2500, 0x2580) if "DIAGONAL" not in unicodedata.name(chr(code)))


def _with_arm(*words: str) -> frozenset[str]:
    return frozenset(symbol for symbol in BOX_DRAWING if set(words) & set(unicodedata.name(symbol).split()))


_UP, _DOWN = _with_arm("UP", "VERTICAL"), _with_arm("DOWN", "VERTICAL")
_UPRIGHT = _UP | _DOWN | set("+|")
_ACROSS = _with_arm("LEFT", "RIGHT", "HORIZONTAL") | set("+-")
_CORNERS = _UPRIGHT | _with_arm("LEFT", "RIGHT")
_IN_A_ROW_OF_CORNERS = _ACROSS | (_UP ^ _DOWN)
_STROKES = _UPRIGHT | _ACROSS


def from_lines(rows: Sequence[str], warnings: list[str]) -> list[str]:
    """`+--+` art of any cell size, or box drawing."""
    width = max(map(len, rows))
    rows = [row.ljust(width) for row in rows]
    columns = sorted({c for row in rows for c, symbol in enumerate(row) if symbol in _CORNERS})
    lines = [r for r, row in enumerate(rows) if not _IN_A_ROW_OF_CORNERS.isdisjoint(row)]
    if len(columns) < 2 or len(lines) < 2 or (lines[0], lines[-1]) != (0, len(rows) - 1):
        raise BadLevel("The maze's lines do not make a frame. Draw all four sides.")
    across, down = _spans(columns, width), _spans(lines, len(rows))
    is_compact = gcd(*lines) == 1
    if is_compact and _STROKES.union(" ").issuperset("".join(rows)) and _DOWN.intersection(rows[0]):
        rows = _with_cell_rows(rows)
        down = [slice(r, r + 1) for r in range(len(rows))]
    elif is_compact or not _is_regular(rows, across[1:-1], down):
        warnings.append("The maze's lines make no even cells, so each character was read as a square.")
        return ["".join(map(_square, row)) for row in rows]
    warnings.append(TWO_MOVES)
    return ["".join(_square("".join(row[span] for row in rows[band])) for span in across) for band in down]


def _is_regular(rows: Sequence[str], across: Sequence[slice], down: Sequence[slice]) -> bool:
    """Whether each wall runs the whole length of its cell, so that one square can stand for it."""
    walls = ["".join("#" if symbol in _STROKES else " " for symbol in row) for row in rows]
    whole_height = all(len(set(walls[band])) == 1 for band in down)
    return whole_height and all(row[span] == row[span][::-1] for row in walls for span in across)


def from_underscores(rows: Sequence[str], warnings: list[str]) -> list[str]:
    """Each line holds a row of cells: `|` is the wall beside a cell, and `_` the wall below it."""
    width = max(map(len, rows)) | 1
    if "|" in rows[0] or any("|" in row[1::2] for row in rows):
        raise BadLevel("The maze's | and _ are not in step. Give each cell two characters.")
    grid = []
    for row in (row.ljust(width) for row in rows):
        grid.append("".join("#" if symbol == "|" else " " for symbol in row))
        grid.append("".join("#" if c % 2 == 0 or symbol == "_" else " " for c, symbol in enumerate(row)))
    warnings.append(TWO_MOVES)
    return grid[1:]


def _spans(walls: Sequence[int], length: int) -> list[slice]:
    """The characters of each wall and each cell along one side. A mark outside the frame counts as on it."""
    first, last = walls[0], walls[-1]
    pitch = gcd(*(at - first for at in walls))
    edges = sorted({at + past for at in range(first, last + 1, pitch) for past in (0, 1)})
    return [slice(start, stop) for start, stop in pairwise([0, *edges[1:-1], length])]


def _with_cell_rows(rows: Sequence[str]) -> list[str]:
    """Compact box drawing has only the rows of corners."""
    spread = [rows[0]]
    for upper, lower in pairwise(rows):
        spread += ["".join("|" if a in _DOWN or b in _UP else " " for a, b in zip(upper, lower, strict=True)), lower]
    return spread


def _square(drawn: str) -> str:
    symbols = {"#" if symbol in _STROKES else symbol for symbol in drawn} - {" "}
    if len(symbols) > 1:
        raise BadLevel("The start or the exit shares its place with a wall or with the other. Give each a cell.")
    return symbols.pop() if symbols else " "
