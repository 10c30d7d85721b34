"""Tells a Rush Hour board, whose cars move only along their length, from a Klotski board."""

from collections.abc import Sequence

from puzzles.files.other_formats import RUSH_HOUR
from puzzles.grid import find
from puzzles.world import BadLevel

WARNING = (
    "The board looks like Rush Hour, but is played as Klotski: every piece slides in all four directions, "
    "so its par is not Rush Hour's."
)


def check(rows: Sequence[str], has_goal: bool, warnings: list[str]) -> None:
    """Refuses a board in Rush Hour's own notation, with `o` for empty and `x` for wall. Warns of one like it."""
    cells = "".join(rows)
    pieces = set(cells) - set(".#")
    cars = pieces - set("ox")
    in_capitals = "".join(cars).isupper()
    if (in_capitals or has_goal) and "." not in cells and cells.count("o") > 2:
        raise BadLevel(f"The board is {RUSH_HOUR}")
    if min(len(rows), len(rows[0])) < 4 or not cars or not all(2 <= cells.count(piece) <= 4 for piece in cars):
        return
    if not all(_is_straight(rows, piece) for piece in cars):
        return
    if (len(rows), len(rows[0])) == (6, 6) and (not has_goal or (in_capitals and "x" in pieces)):
        raise BadLevel(f"The board is {RUSH_HOUR}")
    warnings.append(WARNING)


def _is_straight(rows: Sequence[str], piece: str) -> bool:
    return any(len(set(along)) == 1 for along in zip(*find(rows, piece), strict=True))
