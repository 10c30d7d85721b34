"""Drags as text: `120,80>120,210` presses at x 120, y 80 and releases at x 120, y 210."""

import re
from typing import NamedTuple

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import ARROW, MAX_MOVES, next_move, quoted, too_many
from puzzles.core.world import IllegalMove, Move
from puzzles.grid.pixels import Point

SCREEN = (1000, 750)
"""The width and height of every screenshot."""
HINT = "Write a drag as FROM_X,FROM_Y>TO_X,TO_Y in whole pixels"
MAX_COORDINATE = 999_999
"""Greater coordinates are clamped to this, which is off the screen too."""

_POINT = r"[(\[]?(-?[0-9]++) ?, ?(-?[0-9]++)(?!\.[0-9])[)\]]?"
_DRAG = re.compile(rf"(?:drag:? ?)?(?:from )?{_POINT} ?(?:{ARROW}|,|to) ?{_POINT}", re.IGNORECASE)
_ARROW = re.compile(ARROW)


class Drag(NamedTuple):
    from_x: int
    from_y: int
    to_x: int
    to_y: int

    @property
    def press(self) -> Point:
        return self.from_x, self.from_y

    @property
    def release(self) -> Point:
        return self.to_x, self.to_y


def write_drag(press: Point, release: Point) -> Move:
    return f"{press[0]},{press[1]}>{release[0]},{release[1]}"


def read_drag(text: str) -> Drag | None:
    """None unless the text is exactly one drag."""
    written = _DRAG.fullmatch(text)
    return Drag(*map(_coordinate, written.groups())) if written else None


def parse_drags(text: str) -> list[Move]:
    return read_marked_up(text, _read_drags)


def _read_drags(text: str) -> list[Move]:
    moves: list[Move] = []
    end = 0
    while (at := next_move(text, end)) < len(text):
        written = _DRAG.match(text, at)
        if written is None:
            raise not_a_drag(text[at:].split()[0])
        if moves and text[end:at].strip() in _ARROW.findall(written[0]):
            raise IllegalMove(f"points joined by one kind of arrow could be one path or several drags. {HINT}")
        if len(moves) == MAX_MOVES:
            raise too_many("drags")
        drag = Drag(*map(_coordinate, written.groups()))
        moves.append(write_drag(drag.press, drag.release))
        end = written.end()
    return moves


def _coordinate(number: str) -> int:
    # Through `float`, since `int` refuses thousands of digits.
    return int(max(-MAX_COORDINATE, min(float(number), MAX_COORDINATE)))


def not_a_drag(text: str) -> IllegalMove:
    return IllegalMove(f"{quoted(text)} is not a drag. {HINT}")
