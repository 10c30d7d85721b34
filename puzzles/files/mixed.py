"""Boards that are in another notation than the rest of their file. Each becomes a level or a numbered problem."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile
from operator import attrgetter

from puzzles.files.collection import Collection
from puzzles.files.drawings import Drawing, Rows, with_comments_marked
from puzzles.files.formats import TextFormat
from puzzles.files.limits import MAX_LEVELS, FileLimit
from puzzles.files.notations import Notation, find_boards
from puzzles.files.rows import LOWER_WORD, WORD
from puzzles.files.titles import solution_heading_above

_LIST_OF_ROWS = re.compile(r"""\[ *["'\[]""")

Placed = tuple[range, Drawing]
"""A board, with where its rows are among the lines."""


def may_be_mixed(boards: Sequence[Drawing]) -> bool:
    """A quick look at the text around the boards."""
    return _may_hold_a_board(boards[0].above) or any(_may_hold_a_board(board.below) for board in boards)


def with_other_notations(
    lines: Rows,
    boards: Sequence[Drawing],
    playable: Sequence[bool],
    text_format: TextFormat,
    read: Callable[[Sequence[Drawing]], Collection],
    is_own: Callable[[Drawing], bool],
) -> list[Drawing] | None:
    """The boards, and those that other notations find between the playable ones. None if they find nothing.

    A board that was unplayable gives way only to a playable one that has all its rows.
    """
    index = {id(line): at for at, line in enumerate(lines)}

    def place(board: Drawing) -> Placed:
        first, last, number = board.rows[0], board.rows[-1], attrgetter("number")
        if board.notation:
            return range(index[id(first)], index[id(last)] + 1), board
        span = range(bisect_left(lines, first.number, key=number), bisect_right(lines, last.number, key=number))
        # A list is set apart by blank lines that share its number.
        drawn = [at for at in span if lines[at].text] or span or [span.start]
        return range(drawn[0], drawn[-1] + 1), board

    placed = list(map(place, boards))
    owners = {at: one for one in placed for at in one[0]}
    claimed = {at for (span, _), is_playable in zip(placed, playable, strict=True) if is_playable for at in span}
    added: list[Placed] = []
    for before, after in pairwise([-1, *sorted(claimed), len(lines)]):
        if after - before <= 2 or not _may_hold_a_board(stretch := lines[before + 1 : after]):
            continue
        candidates = list(_candidates(stretch, text_format, read, is_own))
        for board, is_playable in sorted(candidates, key=lambda one: not one[1]):
            span, _ = one = place(board)
            covered = [owners[at][0] for at in span if at in owners]
            is_whole = all(span.start <= other.start and other.stop <= span.stop for other in covered)
            if claimed.isdisjoint(span) and (is_whole if is_playable else not covered):
                added.append(one)
                claimed.update(span)
    if not added:
        return None
    replaced = {at for span, _ in added for at in span}
    return _regrouped(lines, [one for one in placed if one[0].start not in replaced] + added)


def _candidates(
    lines: Rows,
    text_format: TextFormat,
    read: Callable[[Sequence[Drawing]], Collection],
    is_own: Callable[[Drawing], bool],
) -> Iterator[tuple[Drawing, bool]]:
    """What each notation takes for a board, and whether that is playable."""
    for notation in text_format.notations:
        boards = [one for one in find_boards(lines, notation, text_format.is_picture) if not is_own(one)]
        for board in boards:
            # What follows a board of a third notation, such as its goal line, is not this one's.
            board.below = list(takewhile(lambda line: not _may_be_a_row(line.text), board.below))
        certain = [notation.is_shown_by(one.rows) and notation.fits(one.rows) for one in boards]
        levels = [entry.level for entry in read(boards).entries] if any(certain) else [None] * len(boards)
        for board, is_certain, level in zip(boards, certain, levels, strict=True):
            if is_certain and level:
                yield board, True
            elif _was_meant_as_a_board(board, notation):
                yield board, False


def _was_meant_as_a_board(board: Drawing, notation: Notation) -> bool:
    """Whether unplayable rows are more than a banner, a title in a box or a list of moves."""
    texts = [row.text for row in board.rows]
    cells = "".join(texts)
    widths = {len(text) for text in texts}
    if len(texts) < 3 or min(len(text.replace(" ", "")) for text in (texts[0], texts[-1])) < 3:
        return False
    if solution_heading_above(board) or len(set(cells) - {" "}) < 2:
        return False
    if not notation.fits(board.rows):
        is_certain = notation.distinctive and notation.is_shown_by(board.rows)
        return is_certain and not WORD.search(cells) and (len(texts) > 3 or " " not in cells)
    has_pieces = any(notation.symbols.get(cell, " ") not in "# " for cell in set(cells))
    shows_pieces = has_pieces and notation.is_shown_by(board.rows)
    if len(widths) == 1:
        return notation.distinctive or shows_pieces
    return shows_pieces and {notation.symbols.get(cell) for cell in texts[0].replace(" ", "")} == {"#"}


def _may_hold_a_board(lines: Rows) -> bool:
    after_a_row = False
    for _, text in lines:
        is_row = _may_be_a_row(text)
        if (is_row and after_a_row) or ("[" in text and _LIST_OF_ROWS.search(text)):
            return True
        after_a_row = is_row
    return False


def _may_be_a_row(text: str) -> bool:
    return bool(text) and ":" not in text and not text.startswith((";", "//")) and not LOWER_WORD.search(text)


def _regrouped(lines: Rows, placed: Sequence[Placed]) -> list[Drawing]:
    """The boards in file order, with the text that now lies between them."""
    FileLimit(MAX_LEVELS, "levels").count(len(placed))
    placed = sorted(placed, key=lambda one: one[0].start)
    edges = [0, *(edge for span, _ in placed for edge in (span.start, span.stop)), len(lines)]
    gaps = [with_comments_marked(lines[start:stop]) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return [
        Drawing(board.rows, above, below, board.cut, board.notation)
        for (_, board), (above, below) in zip(placed, pairwise(gaps), strict=True)
    ]
