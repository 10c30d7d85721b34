"""The one reader of boards in other symbols than their family's own. Each family has a table of such notations."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.rows import LOWER_WORD, aligned, check_symbols
from puzzles.files.text import UNREADABLE, Line

_SIZE = re.compile(r" *(\d{1,4})(?:[ ,x\N{MULTIPLICATION SIGN}]+(\d{1,4}),?)?")


@dataclass(frozen=True)
class Notation:
    name: str
    symbols: Mapping[str, str]
    """The family's own symbol for each of this notation's."""
    in_each_row: str
    """A row holds one of these at least, which distinguishes it from a title or a rule."""
    in_each_board: tuple[str, ...] = ()
    """A board shows that a file is in this notation if it holds one symbol of each of these."""
    distinctive: bool = True
    """Whether a board in these symbols is surely meant in this notation, even when it cannot be played."""

    @cached_property
    def alphabet(self) -> str:
        return "".join(dict.fromkeys("".join(self.symbols) + " "))

    def is_shown_by(self, rows: Rows) -> bool:
        present = set("".join(row.text for row in rows))
        return all(present.intersection(symbols) for symbols in self.in_each_board)

    def fits(self, rows: Rows) -> bool:
        """Whether rows hold only its symbols, and one for each thing. A second one is a typo."""
        texts = [row.text.strip() for row in rows]
        used = set("".join(texts))
        if not used.issubset(self.alphabet):
            return False
        if all(cell in self.symbols for text in texts for cell in text.split()):
            used = {cell for text in texts for cell in text.split()}
        meanings = [self.symbols[symbol] for symbol in used if symbol in self.symbols]
        return len(set(meanings)) == len(meanings)


def table(**meanings: tuple[str, str]) -> dict[str, str]:
    """`wall=("+", "#")` says that each symbol of the first text stands for the second. The keyword only labels it."""
    return {symbol: own for written, own in meanings.values() for symbol in written}


def find_boards(lines: Rows, notation: Notation, is_picture: Callable[[Rows], bool] = lambda _: False) -> list[Drawing]:
    """Also those that lack a piece which the notation is known by, so that no board goes without a number."""

    def is_board(rows: Rows) -> bool:
        return len(rows) > 1 and (notation.is_shown_by(rows) or (_is_grid(rows) and not is_picture(rows)))

    def is_wall(row: Line) -> bool:
        cells = row.text.strip()[:: 2 if " " in row.text.strip()[1:2] else 1]
        return 3 * sum(map(cells.count, walls)) > 2 * len(cells)

    def continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
        """Whether a stray line splits a walled board, whose upper half could pass for a whole one."""
        is_closed = len(upper) > 1 and is_wall(upper[-1]) and is_wall(lower[0])
        return is_wall(upper[0]) and is_wall(lower[-1]) and not is_closed and len(upper[-1].text) == len(lower[0].text)

    walls = [symbol for symbol, own in notation.symbols.items() if own == "#"]
    rows = {id(line) for line in _rows(lines, notation)}
    boards = (
        find_drawings(lines, lambda line: id(line) in rows, lambda rows: False, continues, is_board) if rows else []
    )
    for board in boards:
        board.notation = notation
    return boards


def _is_grid(rows: Rows) -> bool:
    """Whether rows are more than a rule, a banner or a list of coordinates."""
    cells = [row.text.replace(" ", "") for row in rows]
    if max(map(len, cells)) < 3 or any(LOWER_WORD.search(row.text) for row in rows):
        return False
    if len(rows) > 2:
        return rows[-1].number - rows[0].number < len(rows) or len({len(row.text) for row in rows}) == 1
    return len(rows[0].text) == len(rows[1].text) and len(set("".join(cells))) > 1


def cells_of(drawing: Drawing, notation: Notation) -> list[tuple[int, Sequence[str]]]:
    """Each row's line and its cells as they are written. Raises `BadLevel` for a symbol that the notation lacks."""
    spaced = [(number, text.split()) for number, text in drawing.whole_rows()]
    if any(len(cell) > 1 and cell in notation.symbols for _, cells in spaced if len(cells) > 1 for cell in cells):
        # Only the rows of a list that have a number past 9 are spaced out.
        spaced = [(number, cells if len(cells) > 1 else list(cells[0])) for number, cells in spaced]
    if len({len(cells) for _, cells in spaced}) == 1 and all(
        notation.symbols.keys() >= set(cells) for _, cells in spaced
    ):
        return list(spaced)
    rows = aligned(drawing.rows)
    singles = "".join(symbol for symbol in notation.symbols if len(symbol) == 1)
    check_symbols(rows, singles, f"only the symbols of {notation.name}")
    return [(number, text) for number, text in rows]


def transcribe(rows: Sequence[tuple[int, Sequence[str]]], notation: Notation) -> list[Line]:
    return [Line(number, "".join(map(notation.symbols.__getitem__, cells))) for number, cells in rows]


def _rows(lines: Sequence[Line], notation: Notation) -> list[Line]:
    """A damaged row is one too, so that its board is refused and not cut short. A number above a board is none."""
    alphabet, required = notation.alphabet + UNREADABLE, set(notation.in_each_row + UNREADABLE)
    texts = ["", *(line.text for line in lines), ""]
    clean = [not text.strip().strip(alphabet) and not required.isdisjoint(text) for text in texts]
    rows = []
    for at, line in enumerate(lines, 1):
        text = line.text
        if not clean[at - 1] and clean[at + 1] and _is_number_above(text, texts[at + 1]):
            continue
        if clean[at]:
            rows.append(line)
        elif (clean[at - 1] or clean[at + 1]) and not required.isdisjoint(text):
            beside = texts[at - 1 if clean[at - 1] else at + 1]
            cells = text.replace(" ", "")
            if abs(len(text) - len(beside)) <= 1 and 3 * sum(map(cells.count, alphabet)) >= 2 * len(cells):
                rows.append(line)
    return rows


def _is_number_above(text: str, row: str) -> bool:
    """Whether a line is a board's number, or its size such as `11 9`, and not its first row."""
    if not (size := _SIZE.fullmatch(text)):
        return False
    width = len(row.split()) if " " in row.strip() else len(row.strip())
    if size[2] is None and len(text) <= 3 < len(row) - 1 and len(text) != width:
        return True
    return width > 2 and str(width) in size.groups()
