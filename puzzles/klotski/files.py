"""Klotski as text: a grid of letters, with `.` for empty and `#` for wall, then a line such as `goal: A 3 1`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise
from string import ascii_letters
from typing import Any

from puzzles.files.collection import Draft, draft
from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.rows import aligned, check_rectangle, check_symbols, is_heading
from puzzles.files.text import Line
from puzzles.files.titles import titled
from puzzles.klotski.notation import GOAL_EXAMPLE, read_goal
from puzzles.notation import quoted
from puzzles.world import BadLevel

SYMBOLS = ascii_letters + ".#"
LEGEND = "a letter for each piece, . for an empty cell and # for wall"
GOAL_WEIGHT = 10
"""A goal line outweighs the rows of its grid, some of which could be another family's."""

_CLEAN = re.compile(r"[A-Za-z.#]+")
_SPACED_OUT = re.compile(r"\S(?:[ \t]\S)+")
_GOAL_LINE = re.compile(r"\s*(?:goal|target)(?: *[:=]|\s+[A-Za-z]\b|\s+\d+\D+\d)", re.IGNORECASE)
_NOTE = re.compile(r";|//|::|[A-Za-z -]{3,20}:|[-=*_]{3,}$")
_LOWER_WORD = re.compile(r"[a-z]{3}")
_NAME = re.compile(r"\b[A-Z][a-z]{2}|^\W*\d+\W*$|[A-Za-z]{3} ?\d|[^\W\d_]{3} [^\W\d_]{3}")
_DOUBLE = re.compile(r"([A-Za-z])\1")


def evidence(lines: Sequence[Line]) -> int:
    """How much of the text could only be Klotski."""
    goals = sum(1 for line in lines if _GOAL_LINE.match(line.text) and read_goal(line.text))
    rows = (row if _CLEAN.fullmatch(row := line.text.strip()) else "" for line in lines)
    return GOAL_WEIGHT * goals + sum(
        1 for a, b in pairwise(rows) if len(a) == len(b) and _DOUBLE.search(a + " " + b) and not _NAME.search(a)
    )


def read(lines: Sequence[Line]) -> Iterator[Draft]:
    grid = _grid_lines(lines)
    drawings = find_drawings(lines, lambda line: line.number in grid, lambda rows: False, _continues, bool)
    goals = _goal_lines(drawings)
    boards = [(drawing, goal) for drawing, goal in zip(drawings, goals, strict=True) if goal or _is_grid(drawing.rows)]
    for (drawing, title), (_, goal) in zip(titled([drawing for drawing, _ in boards]), boards, strict=True):
        yield draft(drawing.rows[0].number, title, partial(_describe, drawing, goal))


def _describe(drawing: Drawing, goals: Rows, warnings: list[str]) -> dict[str, Any]:
    rows = aligned(drawing.whole_rows())
    check_symbols(rows, SYMBOLS, LEGEND)
    check_rectangle(rows)
    if not goals:
        raise BadLevel(f"The goal line is missing after line {rows[-1].number}. Add one such as {GOAL_EXAMPLE}.")
    if len(goals) > 1:
        raise BadLevel(f"Line {goals[1].number} is a second goal line. A board has one.")
    if (goal := read_goal(goals[0].text)) is None:
        raise BadLevel(f"Line {goals[0].number} is not a goal such as {GOAL_EXAMPLE}.")
    for number, text in drawing.above[-1:]:
        if _CLEAN.fullmatch(text := text.strip()) and (len(text) == len(rows[0].text) or text.isupper()):
            warnings.append(f"Line {number}, {quoted(text)}, was read as a title and not as a row.")
    if _NAME.match(rows[0].text):
        warnings.append(f"Line {rows[0].number} was read as a row. If it is a title, put ; before it.")
    for number, text in drawing.below[:1]:
        if text and number < goals[0].number and not _NOTE.match(text.strip()):
            raise BadLevel(f"Line {number} is not a row, but lies between the board and its goal. Mend or remove it.")
    return {"rows": [row.text for row in rows], "goal": goal}


def _cells(line: Line) -> str:
    text = line.text.strip()
    return text[::2] if _SPACED_OUT.fullmatch(text[:4096]) else text


def _grid_lines(lines: Sequence[Line]) -> set[int]:
    """The numbers of the lines that are rows. Titles are letters too, so a line is judged by its paragraph."""

    def is_apart(line: Line) -> bool:
        text = line.text.strip()
        heading = is_heading(text) and not _CLEAN.fullmatch(_cells(line))
        return not text or heading or bool(_NOTE.match(text) or _GOAL_LINE.match(text))

    numbers = set()
    for apart, group in groupby(lines, is_apart):
        paragraph = [] if apart else [(line.number, _cells(line)) for line in group]
        clean = [text for _, text in paragraph if _CLEAN.fullmatch(text)]
        if not clean:
            continue
        sample = max(clean[-2:][::-1], key=lambda text: not _NAME.search(text))
        lower_case = any(text != text.upper() for text in clean[1:] or clean if not _NAME.search(text))
        for (number, text), (_, below) in pairwise([*paragraph, (0, "")]):
            if _is_row(text, below, len(sample), lower_case) or (number - 1 in numbers and not _NAME.search(text)):
                numbers.add(number)
    return numbers


def _is_row(text: str, below: str, width: int, lower_case: bool) -> bool:
    if _CLEAN.fullmatch(text) and len(text) == width and lower_case:
        return True
    if _NAME.search(text) or (_LOWER_WORD.search(text) and not lower_case):
        return False
    joined = any(a == b for a, b in zip(text, below, strict=False))
    return len(text) == width or (abs(len(text) - width) <= 2 and (joined or "." in text))


def _continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
    """Whether two runs of rows would make one grid, with no letter used for two pieces."""
    if any(_GOAL_LINE.match(line.text) for line in gap):
        return False
    last, first = _cells(upper[-1]), _cells(lower[0])
    shared = set("".join(row.text for row in upper)).intersection("".join(row.text for row in lower))
    joined = {a for a, b in zip(last, first, strict=False) if a == b}
    return len(last) == len(first) and shared <= {*joined, *".# \t"}


def _is_grid(rows: Rows) -> bool:
    return (
        len(rows) > 1 or "." in rows[0].text.rstrip(".") or bool(re.search(r"([A-Z])\1.*\.|^\s*\w\.\.", rows[0].text))
    )


def _goal_lines(drawings: Sequence[Drawing]) -> list[list[Line]]:
    """Each board's goal lines. They follow their boards, unless the file has them all in front."""
    above = [[line for line in drawing.above if _GOAL_LINE.match(line.text)] for drawing in drawings]
    below = [[line for line in drawing.below if _GOAL_LINE.match(line.text)] for drawing in drawings]
    return above if drawings and above[0] and not below[-1] else below
