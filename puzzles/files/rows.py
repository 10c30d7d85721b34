"""The rows of one board: aligning them, and naming the line where they are damaged."""

import re
from collections import Counter
from collections.abc import Sequence

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel
from puzzles.files.text import UNREADABLE, Line
from puzzles.grid.cells import MAX_SIDE, TOO_LARGE

WORD = re.compile(r"[^\W\d_]{3}")
LOWER_WORD = re.compile(r"[a-z]{3}")

_HEADING = re.compile(r"(?:#{1,6} +|#)[^#]*[^\W_][^#]*|#+ [^#]*[^\W\d_]{3}[^#]* #+|#{1,6} +[^\W\d_]{3}.*[^#]")
_SPACED_OUT = re.compile(r".(?: .)*")


def is_heading(text: str) -> bool:
    """Whether a line that is no clean row is a title such as `# Easy`, `#12` or `## Easy ##`."""
    return len(text) <= 200 and _HEADING.fullmatch(text) is not None


def is_damaged_row(text: str, symbols: str) -> bool:
    """Whether a line that is no clean row was still meant as a row of a walled board."""
    if "#" not in text or text.startswith((";", "::", "//")) or is_heading(text):
        return False
    if text.startswith("#"):
        return True
    return not WORD.search(text) and 2 * sum(map(text.count, symbols)) > len(text) and text.count("#") > 1


def is_solid(row: Line) -> bool:
    return not row.text.strip().strip("#")


def is_empty_board(rows: Sequence[Line]) -> bool:
    """Whether rows with no piece are a board all the same. A banner has words in or between its rows."""
    unbroken = rows[-1].number - rows[0].number == len(rows) - 1
    return len(rows) > 2 and unbroken and not any(WORD.search(row.text) for row in rows)


def aligned(rows: Sequence[Line]) -> list[Line]:
    """The rows without the indentation that they share, or the spaces of a board typed as `# # #`."""
    indents = [row.text[: len(row.text) - len(row.text.lstrip())] for row in rows if row.text]
    first, last = min(indents, default=""), max(indents, default="")
    shared = next((at for at, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    rows = [Line(number, text[shared:]) for number, text in rows] if shared else list(rows)
    if len(rows) > MAX_SIDE or any(len(row.text) > 2 * MAX_SIDE for row in rows):
        raise BadLevel(TOO_LARGE)
    if all(_SPACED_OUT.fullmatch(row.text) for row in rows):
        return [Line(number, text[::2]) for number, text in rows]
    return rows


def check_symbols(rows: Sequence[Line], symbols: str, legend: str) -> None:
    for number, text in rows:
        if rest := text.lstrip(symbols):
            if rest[0] == "\t":
                raise BadLevel(f"Line {number} holds a tab, which has no fixed width. Use one character for each cell.")
            if rest[0] == UNREADABLE:
                raise BadLevel(f"Line {number} holds a cell that cannot be read, such as -1 or a word. Use {legend}.")
            raise BadLevel(f"Line {number} holds {quoted(rest[0])}, which is not a symbol of the board. Use {legend}.")
        if len(text) > MAX_SIDE:
            raise BadLevel(TOO_LARGE)


def usual_width(rows: Sequence[Line]) -> int:
    widths = Counter(len(row.text) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def check_rectangle(rows: Sequence[Line]) -> None:
    width = usual_width(rows)
    for number, text in rows:
        if len(text) != width:
            raise BadLevel(
                f"Line {number} is {len(text)} wide, where other rows are {width}. "
                "Make the rows equally long, with # for wall and . for an empty cell."
            )
