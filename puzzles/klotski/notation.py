"""Klotski as text: moves such as `B:dl`, and boards with a goal line."""

import re
from collections.abc import Collection
from typing import Any

from puzzles import lurd
from puzzles.notation import FILLER, MAX_MOVES, check_length, quoted, too_many
from puzzles.world import BadLevel, IllegalMove, Move

HINT = "Write a piece, a colon and its path in l, u, r, d, as in B:dl for B down then left"
GOAL_EXAMPLE = "'goal: A 3 1': a piece, then the row and column for its top left, from 0"

_PIECE = re.compile(r"(?<![^\W_])([A-Za-z])['\"]? ?:")
_BLANK = re.compile(rf"[{FILLER}]*")
_GOAL = re.compile(
    r"(?:goal|target)[\s:=]+(?:piece )?['\"]?([a-z])['\"]?(?:[\s,:=@(\[→]|->|at\b|to\b)+(?:row[\s=]*)?([0-9]{1,4})"
    r"[\s,;]+(?:col(?:umn)?[\s=]*)?([0-9]{1,4})[\s)\].]*(?:\s(?:[;#]|//).*)?",
    re.IGNORECASE | re.ASCII,
)


def parse(text: str, pieces: Collection[str]) -> list[Move]:
    """Split text into moves. A letter in the wrong case is forgiven when it can mean only one of the `pieces`."""
    check_length(text)
    before, *parts = _PIECE.split(text)
    if not _BLANK.fullmatch(before):
        raise IllegalMove(f"{quoted(before.strip())} is not a move. {HINT}")
    moves = []
    steps = 0
    for piece, written in zip(parts[::2], parts[1::2], strict=True):
        path = lurd.parse(written, hint=HINT)
        if not path:
            raise IllegalMove(f"{piece} has no path. {HINT}")
        steps += len(path)
        if steps > MAX_MOVES:
            raise too_many("steps")
        meant = piece.swapcase() if piece not in pieces and piece.swapcase() in pieces else piece
        moves.append(f"{meant}:{''.join(path)}")
    return moves


def describe(board: str) -> dict[str, Any]:
    """The description of a board drawn as a grid of letters above a line such as `goal: A 3 1`."""
    *rows, last = board.strip().splitlines() or [""]
    goal = read_goal(last)
    if goal is None:
        raise BadLevel("The last line must give the goal, such as 'goal: A 3 1'.")
    return {"rows": rows, "goal": goal}


def read_goal(line: str) -> dict[str, Any] | None:
    """The goal in a line such as `goal: A 3 1` or `Goal = A at (3, 1)`."""
    goal = _GOAL.fullmatch(line.strip())
    return {"piece": goal[1], "at": [int(goal[2]), int(goal[3])]} if goal else None
