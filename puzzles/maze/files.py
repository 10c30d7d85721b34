"""Mazes drawn as text: `#` wall, space or `.` floor, `S` start, `E` or `G` exit."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from puzzles.files.collection import Draft, draft
from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.rows import (
    aligned,
    check_rectangle,
    check_symbols,
    is_damaged_row,
    is_solid,
    is_unfurnished,
    usual_width,
)
from puzzles.files.text import Line
from puzzles.files.titles import titled

SYMBOLS = "# .SEG"
LEGEND = "# for wall, a space or . for floor, S for the start and E or G for the exit"

_CANONICAL = str.maketrans(".G", " E")
_CLEAN = re.compile(r"\s*[#.SEG][# .SEG]*")
_END = re.compile(r"[SEG]")
_END_IN_ROW = re.compile(r"[\W\d_]*[SEG]{1,2}(?![^\W\d_])")
_WORD = re.compile(r"[^\W\d_]{3}")


def evidence(lines: Sequence[Line]) -> int:
    """How many lines could only be a maze."""
    return sum(1 for _, text in lines if _END.search(text) and _CLEAN.fullmatch(text) and not _is_word(text))


def read(lines: Sequence[Line]) -> Iterator[Draft]:
    for drawing, title in titled(find_drawings(lines, _is_row, _has_start, _continues, _is_board)):
        yield draft(drawing.rows[0].number, title, partial(_describe, drawing))


def _describe(drawing: Drawing, warnings: list[str]) -> dict[str, Any]:
    """The one spelling of a maze: a full rectangle, with spaces for floor and `E` for the exit."""
    rows = aligned(drawing.whole_rows())
    check_symbols(rows, SYMBOLS, LEGEND)
    # Editors trim the floor from the end of a row. Where the maze has a right wall, an odd row is damage instead.
    if is_solid(rows[0]) or is_solid(rows[-1]) or any("." in row.text for row in rows):
        width = usual_width(rows)
        check_rectangle([row for row in rows if len(row.text) >= width or row.text.endswith(("#", "."))])
    width = max(len(row.text) for row in rows)
    if short := [number for number, text in rows if len(text) < width]:
        warnings.append(f"Line {short[0]} is shorter than the maze is wide, and was filled up with floor.")
    for number, text in drawing.above[-1:]:
        if text.strip()[1:] == "#" * (width - 1) and width > 1:
            warnings.append(f"Line {number} was read as a comment and not as a row.")
    return {"rows": [row.text.translate(_CANONICAL).ljust(width) for row in rows]}


def _is_word(text: str) -> bool:
    return "EE" in text or "GG" in text or text.strip().isalpha()


def _is_row(line: Line) -> bool:
    text = line.text.strip()
    if _CLEAN.fullmatch(text):
        return True
    return is_damaged_row(text, SYMBOLS) or (".." in text and " " not in text and not _WORD.search(text))


def _has_start(rows: Rows) -> bool:
    return any("S" in row.text for row in rows)


def _is_board(rows: Rows) -> bool:
    return any(_END_IN_ROW.match(row.text) for row in rows) or is_unfurnished(rows)


def _continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
    return len(upper[-1].text) == len(lower[0].text) and not (is_solid(upper[-1]) and is_solid(lower[0]))
