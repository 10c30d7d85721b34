"""The one reader of boards in other symbols than their family's own. Each family has a table of such notations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.rows import aligned, check_symbols
from puzzles.files.text import Line


@dataclass(frozen=True)
class Notation:
    name: str
    symbols: Mapping[str, str]
    """The family's own symbol for each of this notation's."""
    in_each_row: str
    """A row holds one of these at least, which tells it from a title or a rule."""
    in_each_board: tuple[str, ...] = ()
    """A board holds one symbol of each of these at least."""
    distinctive: bool = True
    """Whether a board in these symbols is surely meant in this notation, even when it cannot be played."""

    @cached_property
    def alphabet(self) -> str:
        return "".join(dict.fromkeys("".join(self.symbols) + " "))

    def fits(self, rows: Rows) -> bool:
        """Whether rows hold only its symbols, and one for each thing. A second one is a slip of the finger."""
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


def find_boards(lines: Sequence[Line], notation: Notation) -> list[Drawing]:
    def is_board(rows: Rows) -> bool:
        held = set("".join(row.text for row in rows))
        return len(rows) > 1 and all(held.intersection(symbols) for symbols in notation.in_each_board)

    def is_wall(row: Line) -> bool:
        cells = row.text.strip()[:: 2 if " " in row.text.strip()[1:2] else 1]
        return 3 * sum(map(cells.count, walls)) > 2 * len(cells)

    def continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
        """Whether a stray line parts a walled board, whose upper half could pass for a whole one."""
        is_closed = len(upper) > 1 and is_wall(upper[-1]) and is_wall(lower[0])
        return is_wall(upper[0]) and is_wall(lower[-1]) and not is_closed and len(upper[-1].text) == len(lower[0].text)

    walls = [symbol for symbol, own in notation.symbols.items() if own == "#"]
    rows = {id(line) for line in _rows(lines, notation)}
    return find_drawings(lines, lambda line: id(line) in rows, lambda rows: False, continues, is_board)


def cells_of(drawing: Drawing, notation: Notation) -> list[tuple[int, Sequence[str]]]:
    """Each row's line and its cells as they are written. Raises `BadLevel` for a symbol that the notation lacks."""
    spaced = [(number, text.split()) for number, text in drawing.whole_rows()]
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
    alphabet, required = notation.alphabet, set(notation.in_each_row)
    texts = ["", *(line.text for line in lines), ""]
    clean = [not text.strip().strip(alphabet) and not required.isdisjoint(text) for text in texts]
    rows = []
    for at, line in enumerate(lines, 1):
        text = line.text
        if clean[at]:
            is_number = not clean[at - 1] and text.strip().isdecimal() and len(text) <= 3 < len(texts[at + 1]) - 1
            if not is_number:
                rows.append(line)
        elif (clean[at - 1] or clean[at + 1]) and not required.isdisjoint(text):
            beside = texts[at - 1 if clean[at - 1] else at + 1]
            cells = text.replace(" ", "")
            if abs(len(text) - len(beside)) <= 1 and 3 * sum(map(cells.count, alphabet)) >= 2 * len(cells):
                rows.append(line)
    return rows
