"""Boards that were saved from a program or a spreadsheet: nested lists, lists of strings, and delimited cells."""

import re
from collections.abc import Iterator

from puzzles.files.drawings import COMMENT
from puzzles.files.limits import MAX_LINES, FileLimit
from puzzles.files.text import UNREADABLE, Line, split

_INNERMOST = re.compile(r"[\[{(]([^\[\]{}()]{5,})[\]})]")
_STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_BETWEEN_ROWS = re.compile(r"[\s,;]*(?:(?:#|//)[^\n]*\s*)?")
_ESCAPE = re.compile(r"\\u(2[2-9a-fA-F][0-9a-fA-F]{2}|00[bB]7)")
"""How JSON spells a block or a tick."""
_CODE = re.compile(r"[\[\]{}]|= ?\(?$|^\W{0,9}(?:start|end|exit|available moves) ?[:=]", re.IGNORECASE)
_DELIMITER = re.compile(r"[,;\t]")
_WHOLE_FLOAT = re.compile(r"(?<=\d)\.0*(?:[eE][+-]?0+)?(?=[\s,;]|$)|(?<=\d)[eE][+-]?0+\b")
_TWO_NUMBERS = re.compile(r"\d+,\d+,")
_NEGATIVE = re.compile(r"-\d\d?")
_FLOATS = re.compile(r" *\d\.[\d.eE+ ]{6,}")


def grid_lines(content: str) -> list[Line]:
    """The lines, with each row of a list or table as a line of its cells. Rows that shared a line share its number."""
    lines: list[Line] = []
    rows = FileLimit(MAX_LINES, "lines")
    number, end = 1, 0
    for found in _INNERMOST.finditer(content):
        if not (listed := _listed_rows(found[1])):
            continue
        rows.count(len(listed))
        between = content[end : found.start()]
        if not (end and len(listed) == 1 and _BETWEEN_ROWS.fullmatch(between)):
            lines += _text_lines(between, number)
        number += between.count("\n")
        lines += [Line(number + below, row) for below, row in listed]
        number, end = number + found[0].count("\n"), found.end()
    return lines + list(_text_lines(content[end:], number))


def _listed_rows(items: str) -> list[tuple[int, str]]:
    """The rows in one pair of brackets, each with how many lines it lies below the first. Other lists have none."""
    items = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), items)
    strings = [found[1] or found[2] or "" for found in _STRING.finditer(items)]
    if len(strings) > 1 and min(map(len, strings)) > 2 and not _STRING.sub("", items).strip(", \t\n"):
        first, step = items[: len(items) - len(items.lstrip())].count("\n"), "\n" in items.strip()
        return [(first + step * at, row.rstrip()) for at, row in enumerate(strings)]
    items = _WHOLE_FLOAT.sub("", items).strip().removesuffix(",")
    row = _joined(items.split("," if "," in items else None))
    return [] if row is None else [(0, row)]


def _text_lines(text: str, first: int) -> Iterator[Line]:
    """Code around a list is marked as a comment, so that it is no title."""
    yield Line(first, "")
    for number, line in split(text):
        row = _delimited_row(line)
        yield Line(first + number - 1, COMMENT + row if _CODE.search(row) else row)
    yield Line(first + text.count("\n"), "")


def _delimited_row(line: str) -> str:
    if _FLOATS.fullmatch(line):
        return _WHOLE_FLOAT.sub("", line)
    if not _DELIMITER.search(line) or _TWO_NUMBERS.fullmatch(line):
        return line.strip('"') if line.startswith('"') else line
    cells = _DELIMITER.split(_WHOLE_FLOAT.sub("", line.strip()))
    row = _joined(cells)
    if row is not None:
        return row
    # A spreadsheet fills out a title's row with empty cells.
    is_padded = line.startswith('"') or line.endswith((",,", ";;"))
    return line.rstrip(",;").strip('"') if is_padded else line


def _joined(cells: list[str]) -> str | None:
    """None unless three cells or more, and most, are a symbol, a number up to 99 or empty. Any other is damage."""
    cells = [cell.strip().strip("\"'") or " " for cell in cells]
    long = {cell for cell in cells if len(cell) > 1}
    damaged = {cell for cell in long if not (len(cell) == 2 and cell.isdecimal())}
    words = {cell for cell in damaged if not _NEGATIVE.fullmatch(cell)}
    sound = sum(cell not in words for cell in cells) if words else len(cells)
    if sound < 3 or 3 * sound < 2 * len(cells) or (words and words >= set(cells) - {" "}):
        return None
    return (" " if long - damaged else "").join(UNREADABLE if cell in damaged else cell for cell in cells).rstrip()
