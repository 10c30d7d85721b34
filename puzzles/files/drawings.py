"""Finding the boards that are drawn in a text, among titles, comments and solutions."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING

from puzzles.core.world import BadLevel
from puzzles.files.limits import MAX_LEVELS, FileLimit
from puzzles.files.text import Line

if TYPE_CHECKING:
    from puzzles.files.notations import Notation

COMMENT = ":: "
"""Put before text that is neither a row nor a title."""

_COMMENT_START = re.compile(r"\s*comments?:", re.IGNORECASE)
_COMMENT_END = re.compile(r"\s*comments?[-_ ]end:?", re.IGNORECASE)


@dataclass
class Drawing:
    """A run of rows, with the lines of text between it and its neighbours."""

    rows: list[Line]
    above: list[Line]
    below: list[Line] = field(default_factory=list)
    cut: Line | None = None
    """The first line that interrupts the rows."""
    notation: "Notation | None" = None
    """None for a family's own symbols."""

    def whole_rows(self, advice: str = "Fix or remove it.") -> list[Line]:
        if self.cut is None:
            return self.rows
        what = "is not a row, but lies" if self.cut.text else "is blank,"
        raise BadLevel(f"Line {self.cut.number} {what} in the middle of the board. {advice}")


Rows = Sequence[Line]


def find_drawings(
    lines: Sequence[Line],
    is_row: Callable[[Line], bool],
    has_start: Callable[[Rows], bool],
    continues: Callable[[Rows, Rows, Rows], bool],
    is_board: Callable[[Rows], bool],
) -> list[Drawing]:
    """The boards, in order.

    A stray line must not make two levels out of one, which would shift the later numbers. So a run of rows is joined
    to the one before when it `continues` that one across the gap, unless each `has_start` or a paragraph of text
    separates them. What is then no board, such as a banner, is skipped.
    """

    def is_drawn(line: Line) -> bool:
        return bool(line.text) and not line.text.startswith(COMMENT) and is_row(line)

    drawings: list[Drawing] = []
    limit = FileLimit(MAX_LEVELS, "levels")
    gap: list[Line] = []
    previous: Rows = ()
    started = False
    for drawn, group in groupby(with_comments_marked(lines), is_drawn):
        run = list(group)
        if not drawn:
            gap = run
            continue
        starts = has_start(run)
        if previous and not (started and starts) and _is_stray(gap) and continues(previous, gap, run):
            drawings[-1].rows += run
            drawings[-1].cut = drawings[-1].cut or gap[0]
            started |= starts
        else:
            limit.count()
            drawings.append(Drawing(run, gap))
            started = starts
        previous, gap = run, []
    return _boards(drawings, gap, is_board)


def _is_stray(gap: Rows) -> bool:
    """Whether a gap could be an accident: blank lines alone, or a few lines of text alone."""
    return len(gap) == 1 or (len(gap) <= 3 and all(line.text for line in gap))


def _boards(drawings: Iterable[Drawing], last_gap: list[Line], is_board: Callable[[Rows], bool]) -> list[Drawing]:
    boards: list[Drawing] = []
    gap: list[Line] = []
    for drawing in drawings:
        gap += drawing.above
        if is_board(drawing.rows):
            drawing.above, gap = gap, drawing.below
            boards.append(drawing)
        else:
            gap += drawing.rows
    gap += last_gap
    return boards


def with_comments_marked(lines: Rows) -> list[Line]:
    """What lies between `Comment:` and `Comment-End:` gets `COMMENT` before it: a board there is an illustration."""
    marked = list(lines)
    opened = None
    for at, line in enumerate(lines):
        if _COMMENT_START.match(line.text):
            opened = at
        elif opened is not None and _COMMENT_END.match(line.text):
            marked[opened + 1 : at + 1] = [Line(number, COMMENT + text) for number, text in lines[opened + 1 : at + 1]]
            opened = None
    return marked
