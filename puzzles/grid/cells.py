"""Cells, directions, and boards written as text with numbered rows and columns."""

from collections.abc import Callable, Iterable, Sequence

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel, Level

Cell = tuple[int, int]

STEPS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}
WORDS = {"l": "left", "u": "up", "r": "right", "d": "down"}
AXES_NOTE = "Cells are row,col. Up is row - 1, down is row + 1, left is col - 1, right is col + 1."
MAX_SIDE = 1001
MAX_PIECES_SIDE = 128
"""For boards with pieces to move, whose worlds keep tables of their cells."""
TOO_LARGE = f"The board is too large: the limit is {MAX_PIECES_SIDE} cells a side, or {MAX_SIDE:,} with no pieces."


def name(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def names(cells: Iterable[Cell]) -> str:
    return " ".join(map(name, cells))


def find(rows: Sequence[str], symbols: str) -> list[Cell]:
    """The cells that hold any of the symbols, in reading order."""
    wanted = set(symbols)
    holding = ((r, row) for r, row in enumerate(rows) if not wanted.isdisjoint(row))
    return [(r, c) for r, row in holding for c, symbol in enumerate(row) if symbol in wanted]


def find_one(rows: Sequence[str], symbols: str, what: str) -> Cell:
    cells = find(rows, symbols)
    if len(cells) != 1:
        raise BadLevel(f"The board needs exactly one {what}, and has {len(cells)}.")
    return cells[0]


def region(start: Cell, is_open: Callable[[Cell], bool]) -> set[Cell]:
    """The cells joined to `start` through open cells."""
    seen, frontier = {start}, [start]
    for r, c in frontier:
        for cell in ((r, c - 1), (r - 1, c), (r, c + 1), (r + 1, c)):
            if cell not in seen and is_open(cell):
                seen.add(cell)
                frontier.append(cell)
    return seen


def read_rows(level: Level, symbols: str, padding: str, max_side: int = MAX_PIECES_SIDE) -> list[str]:
    """The `rows` of a description, checked, since it may come from someone's trace, and padded to one length."""
    rows = level.description.get("rows")
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows) or not any(rows):
        raise BadLevel("The level has no rows of text.")
    width = max(map(len, rows))
    if max(len(rows), width) > max_side:
        raise BadLevel(TOO_LARGE)
    for r, row in enumerate(rows):
        if unknown := set(row).difference(symbols):
            raise BadLevel(f"Row {r} holds {quoted(min(unknown))}, which is not a {level.family} symbol.")
    return [row.ljust(width, padding) for row in rows]


def marked(rows: Sequence[str], marks: Iterable[tuple[Cell, str]]) -> list[str]:
    """The rows, with a symbol written over each marked cell."""
    lines = list(rows)
    for (r, c), symbol in marks:
        lines[r] = f"{lines[r][:c]}{symbol}{lines[r][c + 1 :]}"
    return lines


class Diagram:
    """A numbered grid. What never moves is laid out once, so that drawing a state only stamps its pieces."""

    def __init__(self, rows: Sequence[str]) -> None:
        height, width = len(rows), len(rows[0])
        margin, pitch = len(str(height - 1)), len(str(width - 1)) + 1
        gap = " " * (pitch - 1)
        lines = [" " * margin + "".join(f"{c:>{pitch}}" for c in range(width))]
        lines += [gap.join((str(r).rjust(margin), *row)) for r, row in enumerate(rows)]
        self._backdrop = "\n".join(lines).encode("ascii")
        self._pitch = pitch
        self._line = len(lines[0]) + 1
        self._origin = self._line + margin + pitch - 1

    def index(self, cell: Cell) -> int:
        """Of the cell's symbol, in a drawing."""
        return self._origin + cell[0] * self._line + cell[1] * self._pitch

    def draw(self, marks: Iterable[tuple[Cell, str]]) -> str:
        text = bytearray(self._backdrop)
        for (r, c), symbol in marks:
            text[self._origin + r * self._line + c * self._pitch] = ord(symbol)
        return text.decode("ascii")
