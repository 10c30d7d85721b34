"""A maze's start and exit, where the text beside it gives them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from puzzles.files.drawings import Drawing, Rows
from puzzles.files.titles import attached
from puzzles.grid.cells import Cell

_NAMES = {"S": "start|source|src|entrance|entry|begin|origin", "E": "end|exit|goal|finish|target|dest"}
_ROUTE_WORD = {"S": r"from(?=[^a-z]{4,16}to\W{1,3}\d)", "E": r"(?<=[\d)\]] )to"}
"""As in `from (0, 1) to (4, 3)`."""
_FILLER = r"(?:\W{1,3}(?:position|point|cell|square|pos|location|coordinates?|is|at|in|the)\b){0,4}\W{1,8}?"
_AXIS = r"(?:(row|col|column|[rcxy])\W{0,4}?)?"
_NUMBER = r"(?<!-)(\d{1,4})\b"
_PLACE = rf"{_AXIS}{_NUMBER}[ ,;]+(?:and )?[\"']?{_AXIS}{_NUMBER}|(top|upper|bottom|lower)[ -]?(left|right)"
_OTHER_PLACE = (
    r"[\"' ]{0,2}[:=]\W{0,4}(?:[a-z]?\d+\b(?! moves| steps)"
    r"|(?:top|bottom|left|right|north|south|east|west|cent(?:re|er)|middle)\b)"
    r"|[^.\d]{0,24}(?:[(\[{][^.\d]{0,8}\d+[ ,;]|\b(?:row|col|column) \d)"
)
_READABLE = {
    mark: re.compile(rf"\b(?:(?:{names})\w{{0,10}}|{_ROUTE_WORD[mark]}){_FILLER}(?:{_PLACE})", re.IGNORECASE)
    for mark, names in _NAMES.items()
}
_UNREADABLE = {
    mark: re.compile(rf"\b(?!source)(?:{names})\w{{0,10}}(?:{_OTHER_PLACE})", re.IGNORECASE)
    for mark, names in _NAMES.items()
}


class Stated(NamedTuple):
    words: str
    cell: Cell | None = None
    """Row and column. None if the words cannot be read."""
    is_corner: bool = False
    """Then the row and the column are each 0 for the first, or 1 for the last."""


def stated_ends(drawings: Sequence[Drawing]) -> list[dict[str, Stated]]:
    """For each maze, by `S` and `E`. Text between two mazes follows the file's convention for that end."""
    ends: list[dict[str, Stated]] = [{} for _ in drawings]
    gaps = [drawing.above for drawing in drawings[:1]] + [drawing.below for drawing in drawings]
    texts = list(map(_text, gaps))
    for mark in _NAMES:
        found = [_stated(text, mark) for text in texts]
        if not any(found):
            continue
        hanging = (_stated(_text(attached(gap)), mark) for gap in gaps[1:])
        follows = found[-1] or (not found[0] and any(hanging))
        for own, stated in zip(ends, found[1:] if follows else found[:-1], strict=True):
            if stated:
                own[mark] = stated
    return ends


def _text(notes: Rows) -> str:
    return " ".join(word for line in notes[:200] for word in line.text[:300].removeprefix("::").split())


def _stated(text: str, mark: str) -> Stated | None:
    if not (found := _READABLE[mark].search(text)):
        other = _UNREADABLE[mark].search(text)
        return other and Stated(other[0])
    axis, first, other_axis, second, height, side = (part and part.lower() for part in found.groups())
    if side:
        return Stated(found[0], (int(height in ("bottom", "lower")), int(side == "right")), True)
    column_first = (axis or "r")[0] in "cx" or (other_axis or "c")[0] in "ry"
    return Stated(found[0], (int(second), int(first)) if column_first else (int(first), int(second)))
