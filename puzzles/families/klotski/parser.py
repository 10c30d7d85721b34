"""Klotski as text: a grid of letters, with `.` for empty and `#` for wall, then a line such as `goal: A 3 1`."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise, takewhile
from string import ascii_letters, ascii_uppercase, digits
from typing import Any

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel
from puzzles.families.klotski import rush_hour
from puzzles.families.klotski.notation import GOAL_EXAMPLE, read_goal
from puzzles.files.collection import Draft, make_draft
from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.formats import ForeignFormat, TextFormat, all_of
from puzzles.files.notations import Notation, cells_of, transcribe
from puzzles.files.rows import LOWER_WORD, aligned, check_rectangle, check_symbols, is_heading
from puzzles.files.text import Line, split
from puzzles.files.titles import titled
from puzzles.grid import cells

SYMBOLS = ascii_letters + ".#"
LEGEND = "a letter for each piece, . for an empty cell and # for wall"

_NUMBERS = {str(number): letter for number, letter in enumerate(ascii_uppercase[:25], 1)}
NOTATIONS = (
    Notation("Klotski in numbers", _NUMBERS | {"0": ".", "#": "#"}, digits, ("0", digits[1:])),
    Notation("Klotski in numbers", _NUMBERS | {"0": "Z", ".": ".", "_": ".", "#": "#"}, digits + "._", ("._", digits)),
    Notation(
        "Klotski in capitals",
        {symbol: symbol for symbol in ascii_uppercase + ".#"} | dict.fromkeys("0_-", "."),
        ascii_uppercase + ".0_",
        (ascii_uppercase, ".0_-"),
        distinctive=False,
    ),
)

GNOME_KLOTSKI = ForeignFormat(
    "in GNOME Klotski's format, which is not played here: only its * block may pass the - door. To play the board "
    "as Klotski, write a letter for each piece and . for an empty cell, above a line such as 'goal: A 3 1'.",
    all_of(
        r"#[a-zA-Z #.]{0,60}\*[a-zA-Z #.*-]{0,60}#",
        r"#-+#|#-+ *\.|^[ \"]{0,20}-[a-z *]+#|#[a-z *]+-|^[ \"]{0,20}\.\.",
        r"#[ *b]{0,60}[ac-nq-z][a-z *.-]{0,60}#",
    ),
)


GOAL_WEIGHT = 10
"""A goal line outweighs the rows of its grid, some of which could be another family's."""

_STEPS = "lurdLURD"
_ANY_GOAL = re.compile(
    r"^ *(?:goal|target)[ :=]+(?:piece )?['\"]?(?:[a-z]|\d\d?)\b[^\d\n]{1,12}\d+[^\d\n]{1,12}\d",
    re.IGNORECASE | re.MULTILINE,
)
_FIRST_NUMBER = re.compile(r"\d+")
_CLEAN = re.compile(r"[A-Za-z.#]+")
_SPACED_OUT = re.compile(r"\S(?:[ \t]\S)+")
_GOAL_LINE = re.compile(r"\s*(?:goal|target)(?: *[:=]|\s+[A-Za-z]\b|\s+\d+\D+\d)", re.IGNORECASE)
_NOTE = re.compile(r";|//|::|[A-Za-z -]{3,20}:|[-=*_]{3,}$")
_NAME = re.compile(r"\b[A-Z][a-z]{2}|^\W*\d+\W*$|[A-Za-z]{3} ?\d|[^\W\d_]{3} [^\W\d_]{3}")
_ONE_ROW = re.compile(r"(?=.*[A-Z])(?=.*\.)[A-Z.#]+")
_LETTER = re.compile(r"[A-Za-z]")
_CAPITALS = re.compile(r"(?=.*[AEIOUY])[A-Z]{3,}")
_DOUBLE = re.compile(r"([A-Za-z])\1")


def evidence(lines: Sequence[Line]) -> int:
    """How much of the text could only be Klotski."""
    goals = sum(1 for line in lines if _GOAL_LINE.match(line.text) and read_goal(line.text))
    rows = (row if _CLEAN.fullmatch(row := line.text.strip()) and row.strip(_STEPS) else "" for line in lines)
    return GOAL_WEIGHT * goals + sum(
        1 for a, b in pairwise(rows) if len(a) == len(b) and _DOUBLE.search(a + " " + b) and not _NAME.search(a)
    )


def find(content: str) -> list[Drawing]:
    lines = split(content)
    drawn = _grid_lines(lines)
    filled = (line for line in lines if line.text)
    before_goal = {line.number for line, following in pairwise(filled) if _GOAL_LINE.match(following.text)}
    return find_drawings(
        lines,
        is_row=lambda line: line.number in drawn,
        has_start=lambda rows: False,
        continues=_continues,
        is_board=lambda rows: rows[-1].number in before_goal or _is_grid(rows),
    )


def read(drawings: Sequence[Drawing], content: str, name: str) -> Iterator[Draft]:
    # What stands above the first of several boards with its title is meant for that board alone.
    above = [line.text for drawing in drawings[:1] for line in drawing.above]
    header = " ".join([name, *takewhile(lambda text: text, above)] if "" in above else [name])
    for (drawing, title), goals in zip(titled(drawings), _goal_lines(drawings), strict=True):
        notes = " ".join([header[:1000], title, *(line.text for line in drawing.above[-3:])])
        is_rush_hour = rush_hour.NAME.search(notes) is not None
        yield make_draft(drawing.rows[0].number, title, partial(_describe, drawing, goals, is_rush_hour))


def has_goal_line(content: str) -> bool:
    return _ANY_GOAL.search(content) is not None


def _in_letters(drawing: Drawing, notation: Notation, goals: Rows, warnings: list[str]) -> tuple[Drawing, Rows]:
    """The board and its goal lines in Klotski's own symbols."""
    written = cells_of(drawing, notation)
    rows = transcribe(written, notation)
    numbers = sorted({cell for _, row in written for cell in row if cell.isdecimal()}, key=int)
    if pieces := {number: letter for number in numbers if (letter := notation.symbols[number]) != "."}:
        if not goals:
            raise BadLevel(
                "A grid of numbers is walls and floor if it has only 0 and 1, and Klotski if a line such as "
                "'goal: 1 3 1' follows it: a piece, then the row and column for its top left. This one is neither."
            )
        empty = "0 was read as empty, and cells" if "0" in numbers and "0" not in pieces else "Cells"
        if len(pieces) > 1 and (frame := written[0][1][0]) in pieces and _is_frame(pieces[frame], rows):
            wall = pieces.pop(frame)
            rows = [Line(at, text.replace(wall, "#")) for at, text in rows]
            warnings.append(f"{frame} runs round the board, and was read as wall.")
        for number, letter in pieces.items():
            body = cells.find([row.text for row in rows], letter)
            if len(cells.region(body[0], set(body).__contains__)) < len(body):
                raise BadLevel(
                    f"The cells of {number} are not joined, so the numbers may stand for kinds of piece. "
                    "Give each piece a number or a letter of its own."
                )
        first, letter = next(iter(pieces.items()))
        warnings.append(
            f"{empty} with the same number as one piece. Pieces go by letters here: {first} is {letter}, and so on."
        )
        goals = [
            Line(at, _FIRST_NUMBER.sub(lambda found: pieces.get(found[0], found[0]), text, 1)) for at, text in goals
        ]
    below = [line for line in drawing.below if not line.text.startswith("::")]
    return Drawing(rows, drawing.above, below), goals


def _is_frame(piece: str, rows: Rows) -> bool:
    """Whether a piece has all four corners and the whole edge, but for a way out."""
    top, bottom = rows[0].text, rows[-1].text
    edge = top + bottom + "".join(row.text[0] + row.text[-1] for row in rows[1:-1])
    has_corners = {top[0], top[-1], bottom[0], bottom[-1]} == {piece}
    return has_corners and set(edge) <= {piece, "."} and 3 * edge.count(piece) > 2 * len(edge)


def _describe(drawing: Drawing, goals: Rows, is_rush_hour: bool, warnings: list[str]) -> dict[str, Any]:
    if drawing.notation:
        drawing, goals = _in_letters(drawing, drawing.notation, goals, warnings)
    rows = aligned(drawing.whole_rows())
    check_symbols(rows, SYMBOLS, LEGEND)
    check_rectangle(rows)
    rush_hour.check([row.text for row in rows], bool(goals), is_rush_hour, warnings)
    if not goals:
        raise BadLevel(f"The goal line is missing after line {rows[-1].number}. Add one such as {GOAL_EXAMPLE}.")
    if len(goals) > 1:
        raise BadLevel(f"Line {goals[1].number} is a second goal line. A board has one.")
    if (goal := read_goal(goals[0].text)) is None:
        raise BadLevel(f"Line {goals[0].number} is not a goal such as {GOAL_EXAMPLE}.")
    warnings += _title_warnings(drawing.above, [row.text for row in rows], rows[0].number)
    for number, text in drawing.below[:1]:
        if text and number < goals[0].number and not _NOTE.match(text.strip()):
            raise BadLevel(f"Line {number} is not a row, but lies between the board and its goal. Fix or remove it.")
    return {"rows": _with_empty_cells([row.text for row in rows], warnings), "goal": goal}


def _with_empty_cells(rows: list[str], warnings: list[str]) -> list[str]:
    symbols = "".join(rows)
    if "." in symbols:
        return rows
    if "o" not in symbols or not symbols.replace("o", "").isupper():
        raise BadLevel("The board has no empty cell, so no piece can move. Write . for each empty cell.")
    warnings.append("o was read as an empty cell. The board is played as Klotski: pieces slide in all four directions.")
    return [row.replace("o", ".") for row in rows]


def _title_warnings(above: Rows, rows: Sequence[str], first_line: int) -> Iterator[str]:
    """Warnings for a title that may be a row, and a row that may be a title."""
    for number, written in above[-1:]:
        text = written.strip()
        if _joins(text, rows[0]) > 1 or (_CLEAN.fullmatch(text) and (len(text) == len(rows[0]) or text.isupper())):
            yield f"Line {number}, {quoted(text)}, was read as a title and not as a row."
    named = any(line.text.lstrip().startswith(";") for line in above[-1:])
    lower_case = rows[0].islower() and "".join(rows[1:]).isupper()
    if _NAME.match(rows[0]) or lower_case or (not named and len(rows) > 1 and _is_word_in_capitals(*rows[:2])):
        yield f"Line {first_line} was read as a row. If it is a title, put ; before it."


def _is_word_in_capitals(text: str, below: str) -> bool:
    """Whether a top row could be a title such as `EASY`: no run of the alphabet, and no block with the row below."""
    if not _CAPITALS.fullmatch(text) or "".join(dict.fromkeys(text)) in ascii_letters:
        return False
    block = any(below[found.start() : found.end()] == found[0] for found in _DOUBLE.finditer(text))
    return not block and text != below


def _cells(line: Line) -> str:
    text = line.text.strip()
    return text[::2] if _SPACED_OUT.fullmatch(text[:4096]) else text


def _grid_lines(lines: Sequence[Line]) -> set[int]:
    """The numbers of the lines that are rows. Titles are letters too, so a line is classified by its paragraph."""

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
            follows_a_row = number - 1 in numbers and not (_NAME.search(text) and len(text) != len(sample))
            if follows_a_row or _is_first_row(text, below, len(sample), lower_case):
                numbers.add(number)
    return numbers


def _is_first_row(text: str, below: str, width: int, lower_case: bool) -> bool:
    """Whether a line tops a grid of this width, if only as a damaged row. `lower_case` is whether any piece is."""
    joins, fits = _joins(text, below), len(text) == width
    if joins > 1 and 2 * joins >= width and _CLEAN.fullmatch(below):
        return True
    if _NAME.search(text):
        return fits and lower_case and joins > 0
    if LOWER_WORD.search(text) and not lower_case:
        return fits and bool(joins or _DOUBLE.search(text))
    return fits or (abs(len(text) - width) <= 2 and (joins > 0 or "." in text))


def _joins(text: str, below: str) -> int:
    """How many cells match the one below. A row shares pieces with the next, and a title hardly does."""
    return sum(a == b for a, b in zip(text, below, strict=False))


def _continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
    """Whether two runs of rows would make one grid, with no letter used for two pieces."""
    if any(_GOAL_LINE.match(line.text) for line in gap):
        return False
    last, first = _cells(upper[-1]), _cells(lower[0])
    shared = set("".join(row.text for row in upper)).intersection("".join(row.text for row in lower))
    joined = {a for a, b in zip(last, first, strict=False) if a == b}
    return len(last) == len(first) and shared <= {*joined, *".# \t"}


def _is_grid(rows: Rows) -> bool:
    """Whether rows with no goal line were meant as a board. One word alone is a title, and walls alone a banner."""
    if len(rows) == 1:
        return _ONE_ROW.fullmatch(rows[0].text.strip()) is not None
    return any(_LETTER.search(row.text) for row in rows)


def _goal_lines(drawings: Sequence[Drawing]) -> list[list[Line]]:
    """Each board's goal lines. They follow their boards, unless the file has them all in front."""
    above = [[line for line in drawing.above if _GOAL_LINE.match(line.text)] for drawing in drawings]
    below = [[line for line in drawing.below if _GOAL_LINE.match(line.text)] for drawing in drawings]
    return above if drawings and above[0] and not below[-1] else below


def text_format() -> TextFormat:
    return TextFormat(
        summary="Klotski is a grid of letters above a line such as 'goal: A 3 1'",
        extensions=("klotski",),
        evidence=evidence,
        find=find,
        read=read,
        symbols={one: one for one in SYMBOLS},
        notations=NOTATIONS,
        is_declared=has_goal_line,
        takes_any_letters=True,
        foreign=(
            GNOME_KLOTSKI,
            ForeignFormat(rush_hour.REFUSAL, lambda text: rush_hour.is_in(text, has_goal_line(text))),
        ),
    )
