"""Distinguishes a Rush Hour board, whose cars move only along their length, from a Klotski board."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from math import isqrt

from puzzles.core.world import BadLevel
from puzzles.grid.cells import find

REFUSAL = (
    "Rush Hour, which is not played here: its cars move only along their length, and Klotski's pieces slide in all "
    "four directions. To play it as Klotski, draw it as a grid with . for an empty cell and # for wall, above a line "
    "such as 'goal: A 2 4'."
)
WARNING = (
    "The board looks like Rush Hour, but is played as Klotski: every piece slides in all four directions, "
    "so its par is not Rush Hour's."
)
NAME = re.compile(r"rush[ _-]?hour", re.IGNORECASE)
SIDE = 6

_TABLE_HEADER = re.compile(r'^[ "]{0,20}car\W+orientation\W', re.IGNORECASE | re.MULTILINE)
_ONE_LINE = re.compile(r"(?<![\w.])(?:[A-Za-z.]{36}|[A-Za-z.]{49}|[A-Za-z.]{64})(?![\w.])")
_FRAMED_ROW = re.compile(r"[#|│║]?([A-Za-z.]{6})[#|│║.>=-]{0,3}")


def check(rows: Sequence[str], has_goal: bool, is_named: bool, warnings: list[str]) -> None:
    """Refuses a board in Rush Hour's own notation, with `o` for empty and `x` for wall. Warns of one like it."""
    cells = "".join(rows)
    if cars := _cars(rows):
        has_walls = "x" in cells and cars.isupper()
        if _empty(cells) != "." or ((len(rows), len(rows[0])) == (SIDE, SIDE) and (not has_goal or has_walls)):
            raise BadLevel(f"The board is {REFUSAL}")
    if cars or is_named:
        warnings.append(WARNING)


def is_in(text: str, has_goal: bool) -> bool:
    """Whether a text has cars in a form that Klotski never takes: a table, one line, `o`, or no goal line."""
    if _TABLE_HEADER.search(text):
        return True
    lines = map(_squared, _ONE_LINE.findall(text))
    grids = (rows for rows in _grids(text) if not (has_goal and "." in "".join(rows)))
    return any(_cars(rows) and _empty(cells := "".join(rows)) in cells for rows in chain(lines, grids))


def _squared(cells: str) -> list[str]:
    side = isqrt(len(cells))
    return [cells[at : at + side] for at in range(0, len(cells), side)]


def _grids(text: str) -> Iterator[list[str]]:
    rows: list[str] = []
    for line in text.split("\n"):
        row = _FRAMED_ROW.fullmatch(line.replace(" ", ""))
        rows = [*rows[1 - SIDE :], row[1]] if row else []
        if len(rows) == SIDE:
            yield rows


def _empty(cells: str) -> str:
    """The symbol of an empty cell. `O` is also a usual name for a lorry."""
    if "." not in cells and "o" in cells:
        return "o"
    return "O" if "." not in cells and cells.count("O") > 4 else "."


def _cars(rows: Sequence[str]) -> str:
    """The pieces, if all of them are cars."""
    cells = "".join(rows)
    sizes = {piece: size for piece, size in Counter(cells).items() if piece not in "#ox" + _empty(cells)}
    if min(len(rows), len(rows[0])) < 4 or not all(2 <= size <= 4 for size in sizes.values()):
        return ""
    return "".join(sizes) if all(_is_straight(rows, piece) for piece in sizes) else ""


def _is_straight(rows: Sequence[str], piece: str) -> bool:
    return any(len(set(along)) == 1 for along in zip(*find(rows, piece), strict=True))
