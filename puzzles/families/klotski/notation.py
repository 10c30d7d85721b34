"""Klotski as text: moves such as `B:dl`, and boards with a goal line."""

import re
from collections.abc import Collection
from typing import Any

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import CONNECTIVE, FILLER, MAX_MOVES, RIGHT_ARROWS, TYPED_ARROW, next_move, quoted, too_many
from puzzles.core.world import BadLevel, IllegalMove, Move
from puzzles.grid.lurd import read_steps
from puzzles.grid.lurd.tokens import ARROWS, WORD

HINT = "Write a piece, a colon and its path in l, u, r, d, as in B:dl for B down then left"
GOAL_EXAMPLE = "'goal: A 3 1': a piece, then the row and column for its top left, from 0"

_NAME = r"""(?<![^\W_])(?:(?:move|slide|push|shift) )?(?:(?:the )?(?:piece|block) )?['"]?([a-z])['"]?"""
_PIECE = re.compile(rf"{_NAME} ?:", re.IGNORECASE | re.ASCII)
_BARE_PIECE = re.compile(
    rf"{_NAME}(?: ?{TYPED_ARROW}| ?[{RIGHT_ARROWS}](?= ?{WORD})| )(?= ?\S)", re.IGNORECASE | re.ASCII
)
_STARTS_WITH_WORD = re.compile(rf" ?(?:[0-9]+ )?{WORD}", re.IGNORECASE)
_LONE_LETTER = re.compile(r"(?<![^\W_])[A-Za-z](?![^\W_])")
_STEP = re.compile(rf"[^\W\d_]|[{''.join(ARROWS)}]")
_ARROW_STEP = re.compile(rf"[{''.join(ARROWS)}]")
# This one is matched against the reversed path, which keeps the search linear.
_LAST_ARROW = re.compile(rf"[{FILLER}]*+(?:(?P<typed>>[-=]*+|-++)|[{RIGHT_ARROWS}](?P<spaced>\s)?)")
_CONNECTIVE = re.compile(rf"(?<![a-z]){CONNECTIVE}", re.IGNORECASE)
_GOAL = re.compile(
    r"(?:goal|target)[\s:=]+(?:piece )?['\"]?([a-z])['\"]?(?:[\s,:=@(\[→]|->|at\b|to\b)+(?:row[\s=]*)?([0-9]{1,4})"
    r"[\s,;]+(?:col(?:umn)?[\s=]*)?([0-9]{1,4})[\s)\].]*(?:\s(?:[;#]|//).*)?",
    re.IGNORECASE | re.ASCII,
)


def parse(text: str, pieces: Collection[str]) -> list[Move]:
    """Split text into moves. A letter in the wrong case is accepted when it can mean only one of the `pieces`."""
    return read_marked_up(text, lambda bare: _read_moves(bare, pieces))


def _read_moves(text: str, pieces: Collection[str]) -> list[Move]:
    before, *parts = _PIECE.split(text) if ":" in text else _split_without_colons(text, pieces)
    if next_move(before, 0) < len(before):
        raise IllegalMove(f"{quoted(before.strip())} is not a move. {HINT}")
    moves = []
    steps = 0
    for piece, written in zip(parts[::2], _without_joining_arrows(parts[1::2]), strict=True):
        path = read_steps(written, MAX_MOVES, HINT)
        if not path:
            raise IllegalMove(f"{piece} has no path. {HINT}")
        _check_names_no_piece(written, pieces)
        steps += len(path)
        if steps > MAX_MOVES:
            raise too_many("steps")
        meant = piece.swapcase() if piece not in pieces and piece.swapcase() in pieces else piece
        moves.append(f"{meant}:{path}")
    return moves


def _split_without_colons(text: str, pieces: Collection[str]) -> list[str]:
    """`A down, D left`, split as `_PIECE` would split it. A letter that is also a step needs a word after it."""
    parts, end = [], 0
    for name in _BARE_PIECE.finditer(text):
        could_be_path = end and name[1].lower() in "lurdnsewx"
        if not could_be_path or (name[1] in pieces and _STARTS_WITH_WORD.match(text, name.end())):
            parts += [text[end : name.start()], name[1]]
            end = name.end()
    return [*parts, text[end:]]


def _without_joining_arrows(paths: list[str]) -> list[str]:
    """In `A:rr → B:r` the arrow joins two moves, and in `A:→→ B:↓` it is a step."""
    bare, joined, like_a_step = [], False, False
    for path in paths[:-1]:
        text = _CONNECTIVE.sub(";", path)
        arrow = _LAST_ARROW.match(text[::-1])
        rest = text[: -arrow.end()] if arrow else ""
        if arrow and (arrow["typed"] or (_STEP.search(rest) and (arrow["spaced"] or not _ARROW_STEP.search(rest)))):
            if not arrow["typed"]:
                joined = True
                # In `A:r, → B:d` and `A:r 2→ B:d`, the arrow is written as a step would be.
                like_a_step |= rest.rstrip().endswith((",", ";")) or (rest[-1].isdigit() and not arrow["spaced"])
            path = rest
        bare.append(path)
    bare += paths[-1:]
    has_arrow_steps = (_ARROW_STEP.search(path) and not re.search("[A-Za-z]{2}", path) for path in bare)
    if like_a_step or (joined and any(has_arrow_steps)):
        raise IllegalMove(f"an arrow before a piece could be a step right, or only lead to the next move. {HINT}")
    return bare


def _check_names_no_piece(path: str, pieces: Collection[str]) -> None:
    """In `A:r D left`, D could be a step down or the piece D."""
    first = _STEP.search(path)
    for letter in _LONE_LETTER.finditer(path, first.end() if first else 0):
        name = letter[0]
        if (name in pieces or (name.swapcase() in pieces and _STARTS_WITH_WORD.match(path, letter.end()))) and (
            _STEP.search(path, letter.end()) and not path.startswith(")", letter.end())
        ):
            raise IllegalMove(f"{quoted(name)} could be a step or a piece. {HINT}")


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
