"""Mazes drawn as text: `#` wall, space or `.` floor, `S` start, `E` or `G` exit."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from puzzles.core.world import BadLevel
from puzzles.families.maze.digits import WallDigit, from_digits, legend_in, likeliest_wall
from puzzles.families.maze.ends import Ends, with_ends
from puzzles.families.maze.line_art import TWO_MOVES
from puzzles.families.maze.notations import (
    EXITS,
    EXITS_AFTER,
    FOREIGN_FORMATS,
    LEGEND,
    NOTATIONS,
    STARTS,
    SYMBOLS,
    MazeNotation,
)
from puzzles.families.maze.stated_ends import Stated, stated_ends
from puzzles.files.collection import Draft, make_draft
from puzzles.files.drawings import Drawing, Rows, find_drawings
from puzzles.files.formats import TextFormat
from puzzles.files.notations import cells_of, transcribe
from puzzles.files.rows import (
    WORD,
    aligned,
    check_rectangle,
    check_symbols,
    is_damaged_row,
    is_empty_board,
    is_heading,
    is_solid,
    usual_width,
)
from puzzles.files.text import Line, split
from puzzles.files.titles import titled

OPEN_BORDER = "Write . for floor on an open border."
SAMPLE_MAZES = 50
"""How many mazes decide which digit is a file's wall."""

_OWN = "".join(SYMBOLS)
_CANONICAL = str.maketrans(SYMBOLS)
_WALLS_ONLY = str.maketrans("SE", "  ")
_CLEAN = re.compile(r"\s*[#.SEG][# .SEG]*")
_MARKED = re.compile(r"[# .SEGxXoO*+]+")
_MARK = re.compile(r"[xXoO*+]")
_END = re.compile(r"[SEG]")
_END_IN_ROW = re.compile(r"[\W\d_]*[SEG]{1,2}(?![^\W\d_])")


def evidence(lines: Sequence[Line]) -> int:
    """How many lines could only be a maze."""
    runs = (list(run) for marked, run in groupby(lines, lambda line: bool(_MARKED.fullmatch(line.text))) if marked)
    clean = sum(1 for _, text in lines if _END.search(text) and _CLEAN.fullmatch(text) and not _is_word(text))
    return clean + sum(len(run) for run in runs if _shows_a_path(run))


def find(content: str) -> list[Drawing]:
    lines = split(content, verbatim=set(_ending_in_floor(_as_written(content))))
    return find_drawings(lines, _is_row, _has_start, _continues, _is_board)


def read(drawings: Sequence[Drawing], content: str, name: str) -> Iterator[Draft]:
    notated = sum(drawing.notation is not None for drawing in drawings)
    written = _as_written(content) if notated < len(drawings) else []
    stated = stated_ends(drawings) if notated else [{}] * len(drawings)
    wall = _wall_digit(drawings, stated)
    for (drawing, title), ends in zip(titled(drawings), stated, strict=True):
        if isinstance(notation := drawing.notation, MazeNotation):
            wall = (notation.either_wall and legend_in(drawing.above[:200])) or wall
            describe = partial(_describe_notated, drawing, notation, ends, wall)
        else:
            describe = partial(_describe, drawing, written)
        yield make_draft(drawing.rows[0].number, title, describe)


def _as_written(content: str) -> list[str]:
    return content.removesuffix("\n").split("\n")


def _wall_digit(drawings: Sequence[Drawing], stated: Sequence[Mapping[str, Stated]]) -> WallDigit:
    """By the file's first legend, or else by its first mazes. Only another legend changes it."""
    mazes = [
        (drawing, notation, ends)
        for drawing, ends in zip(drawings, stated, strict=True)
        if isinstance(notation := drawing.notation, MazeNotation) and notation.either_wall
    ][:SAMPLE_MAZES]
    gaps = [drawings[0].above, *(drawing.above for drawing, _, _ in mazes), drawings[-1].below] if mazes else []
    if legend := legend_in(line for gap in gaps for line in gap[:200]):
        return legend
    grids = []
    for drawing, notation, ends in mazes:
        with suppress(BadLevel):
            grids.append((_squares(drawing, notation, []), Ends(ends, notation.corners)))
    return likeliest_wall(grids)


def _describe_notated(
    drawing: Drawing, notation: MazeNotation, stated: Mapping[str, Stated], wall: WallDigit, warnings: list[str]
) -> dict[str, Any]:
    grid = _squares(drawing, notation, warnings)
    ends = Ends(stated, notation.corners, TWO_MOVES in warnings)
    if notation.warning:
        warnings.append(notation.warning)
    return {
        "rows": from_digits(grid, wall, ends, warnings) if notation.either_wall else with_ends(grid, ends, warnings)
    }


def _squares(drawing: Drawing, notation: MazeNotation, warnings: list[str]) -> list[str]:
    """A full rectangle in a maze's own symbols."""
    written = {symbol: notation.symbols.get(symbol) for symbol in set("".join(row.text for row in drawing.rows))}
    start = next((one for one in STARTS if written.get(one) == "S"), "")
    end = next((one for one in EXITS if written.get(one) == "E"), "")
    if start and end and end not in EXITS_AFTER[start]:
        raise BadLevel(f"{start} and {end} are no usual pair of ends. Write S for the start and E for the exit.")
    rows = transcribe(cells_of(drawing, notation), notation)
    texts = [row.text for row in rows]
    if notation.to_squares:
        return notation.to_squares(texts, warnings)
    if notation.either_wall or any(symbol != " " == own for symbol, own in written.items()):
        check_rectangle(rows)  # Only spaces are lost from the end of a row.
    if notation.either_wall:
        return texts
    width = max(map(len, texts))
    # With no ends marked, the one short row is the way out on the right.
    if start or end or sum(len(text) < width for text in texts) != 1 or not len(texts[0]) == len(texts[-1]) == width:
        width = _width(rows, warnings)
    return _narrowed([text.ljust(width) for text in texts])


def _narrowed(grid: list[str]) -> list[str]:
    """Some programs draw each cell two characters wide, so that it looks square."""
    walls = [row.translate(_WALLS_ONLY) for row in grid]
    if any(row[::2] != row[1::2] for row in walls):
        return grid
    return ["".join(map(max, row[::2], row[1::2])) for row in grid]


def _ending_in_floor(written: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines whose last spaces, or only spaces, are floor: they fill out a rectangle exactly."""

    def width_of(line: tuple[int, str]) -> int:
        return 0 if line[1].strip(_OWN) else len(line[1])

    for width, group in groupby(enumerate(written, 1), width_of):
        block = dict(group) if width else {}
        rows = [text for text in block.values() if text.strip()]
        ends = {len(text.rstrip()) for text in rows}
        # Stray spaces after every row would leave the rows as even, or as uneven, as they are without them.
        if not (width in ends or (width - 1 in ends and len(ends) > 1)) or any("." in text for text in rows):
            continue
        wall = "#" * (width - min(len(text) - len(text.lstrip()) for text in rows))
        is_open = {number for number, text in block.items() if text.strip() and not text.endswith(wall)}
        one_maze = sum(text.count("S") for text in rows) == 1
        for blank, run in groupby(block.items(), lambda line: line[1].isspace()):
            numbers = [number for number, _ in run]
            if not blank or (one_maze and not is_open.isdisjoint((numbers[0] - 1, numbers[-1] + 1))):
                yield from numbers


def _describe(drawing: Drawing, written: Sequence[str], warnings: list[str]) -> dict[str, Any]:
    """The canonical form of a maze: a full rectangle, with spaces for floor and `E` for the exit."""
    rows = aligned(drawing.whole_rows("Fix or remove it. Write a row of floor with . for each cell."))
    check_symbols(rows, _OWN, LEGEND)
    width = _width(rows, warnings)
    for number, text in drawing.above[-1:]:
        if text.strip()[1:] == "#" * (width - 1) and width > 1:
            warnings.append(f"Line {number} was read as a comment and not as a row.")
    grid = [row.text.translate(_CANONICAL).ljust(width) for row in rows]
    if not any("." in row.text for row in rows) and _may_have_lost_floor(grid, drawing.rows, written):
        warnings.append(f"Spaces and blank lines around the maze or between its cells were left out. {OPEN_BORDER}")
    return {"rows": grid}


def _width(rows: Rows, warnings: list[str]) -> int:
    """Editors trim the floor from the end of a row. Where the maze has a right wall, an odd row is damage instead."""
    if is_solid(rows[0]) or is_solid(rows[-1]) or any("." in row.text for row in rows):
        width = usual_width(rows)
        check_rectangle([row for row in rows if len(row.text) >= width or row.text.endswith(("#", "."))])
    width = max(len(row.text) for row in rows)
    if short := [number for number, text in rows if len(text) < width]:
        warnings.append(f"Line {short[0]} is shorter than the maze is wide, and was filled up with floor.")
    return width


def _may_have_lost_floor(grid: Sequence[str], rows: Rows, written: Sequence[str]) -> bool:
    """Whether what was taken for spacing would, as floor, join two openings in the maze's edge."""

    def openings(edge: Sequence[str]) -> int:
        return sum(cell != "#" for cell in edge)

    def is_blank(number: int) -> bool:
        return 1 <= number <= len(written) and not written[number - 1].strip()

    indent = min(len(text) - len(text.lstrip()) for _, text in rows)
    end = max(len(text) for _, text in rows)
    if end - indent > len(grid[0]) and openings(grid[0]) and openings(grid[-1]):
        return True
    left = openings([row[0] for row in grid]) if indent else 0
    right = openings([row[-1] for row in grid]) if all(len(written[row.number - 1]) > end for row in rows) else 0
    top = openings(grid[0]) if is_blank(rows[0].number - 1) else 0
    bottom = openings(grid[-1]) if is_blank(rows[-1].number + 1) else 0
    return max(left, right) + max(top, bottom) > 1


def _shows_a_path(rows: Rows) -> bool:
    """Whether rows are a maze with a route marked in it, which could pass for another family's pieces."""
    text = "".join(row.text for row in rows)
    ends = sorted(_END.findall(text.translate(_CANONICAL)))
    return ends == ["E", "S"] and "#" in text and len(set(_MARK.findall(text))) == 1


def _is_word(text: str) -> bool:
    return "EE" in text or "GG" in text or text.strip().isalpha()


def _is_row(line: Line) -> bool:
    text = line.text.strip()
    if not text or _CLEAN.fullmatch(text) or ("#" in text and _MARKED.fullmatch(text) and not is_heading(text)):
        return True
    return is_damaged_row(text, _OWN) or (".." in text and " " not in text and not WORD.search(text))


def _has_start(rows: Rows) -> bool:
    return any("S" in row.text for row in rows)


def _is_board(rows: Rows) -> bool:
    return any(_END_IN_ROW.match(row.text) for row in rows) or _shows_a_path(rows) or _is_unmarked(rows)


def _is_unmarked(rows: Rows) -> bool:
    """Whether rows with no start or exit are a maze all the same. A picture has no wall along its top."""
    top = rows[0].text.strip()
    return is_empty_board(rows) and ("." in top or 3 * top.count("#") > 2 * max(len(row.text.strip()) for row in rows))


def _continues(upper: Rows, gap: Rows, lower: Rows) -> bool:
    if is_solid(upper[-1]) and is_solid(lower[0]):
        return False
    ends = ["".join(_END.findall("".join(row.text for row in half).translate(_CANONICAL))) for half in (upper, lower)]
    return len(upper[-1].text) == len(lower[0].text) or sorted(ends) == ["E", "S"]


def text_format() -> TextFormat:
    return TextFormat(
        summary="a maze has # walls, S and E",
        extensions=("maze",),
        evidence=evidence,
        find=find,
        read=read,
        symbols=SYMBOLS,
        notations=NOTATIONS,
        foreign=FOREIGN_FORMATS,
    )
