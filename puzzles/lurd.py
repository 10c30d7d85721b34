"""LURD, the notation for steps on a grid: `rrd`, `3r2(dl)` or `up, left`."""

import re
from collections.abc import Sequence
from itertools import groupby

from puzzles.notation import FILLER, MAX_MOVES, check_length, quoted, too_many
from puzzles.world import IllegalMove, Move

MAX_NESTING = 10
HINT = "Write l, u, r, d for left, up, right, down; a count goes in front, as in 3r or 2(dl)"

_ARROWS = {"←": "l", "↑": "u", "→": "r", "↓": "d"}
_TOKEN = re.compile(
    rf"(?P<count>[0-9]*)(?:(?P<step>left|up|right|down|[lurd←↑→↓])|(?P<open>\())|(?P<close>\))|[{FILLER}]+"
)
# "3 right" is clear at the start of a phrase. In "up 3 right" the count could belong to either word.
_SPACED_COUNT = re.compile(r"((?:^|[,;]) ?[0-9]+) (?=[lurd])", re.MULTILINE)


def parse(text: str, limit: int = MAX_MOVES, hint: str = HINT) -> list[Move]:
    """Expand text into at most `limit` single steps. `hint` ends each error, to teach the notation."""
    check_length(text, limit)
    text = _SPACED_COUNT.sub(r"\1", text.lower())
    steps: list[Move] = []
    groups: list[tuple[int, int]] = []
    at = 0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if token is None:
            raise IllegalMove(f"{_complaint(text, at)}. {hint}")
        at = token.end()
        if token["open"]:
            if len(groups) == MAX_NESTING:
                raise IllegalMove(f"too many brackets inside each other: the limit is {MAX_NESTING}")
            groups.append((len(steps), _count(token["count"], limit, hint)))
        elif token["close"]:
            if not groups:
                raise IllegalMove(f"a ')' has no '(' before it. {hint}")
            _repeat(steps, *groups.pop(), limit)
        elif step := token["step"]:
            steps.append(_ARROWS.get(step, step[0]))
            _repeat(steps, len(steps) - 1, _count(token["count"], limit, hint), limit)
    if groups:
        raise IllegalMove(f"a '(' is never closed. {hint}")
    return steps


def spell(steps: Sequence[Move]) -> str:
    """Steps with their run lengths: `3r 2d l`."""
    runs = ((step, len(list(run))) for step, run in groupby(steps))
    return " ".join(f"{count}{step}" if count > 1 else step for step, count in runs)


def not_a_step(move: Move) -> IllegalMove:
    return IllegalMove(f"{quoted(move)} is not one step. A step is l, u, r or d")


def _count(digits: str, limit: int, hint: str) -> int:
    if len(digits) > len(str(limit)):
        raise too_many("steps", limit)
    count = int(digits or 1)
    if count == 0:
        raise IllegalMove(f"a count must be 1 or more. {hint}")
    return count


def _repeat(steps: list[Move], first: int, count: int, limit: int) -> None:
    """Make the steps from `first` on happen `count` times, checking the size before it is allocated."""
    if first + (len(steps) - first) * count > limit:
        raise too_many("steps", limit)
    if count > 1:
        steps += steps[first:] * (count - 1)


def _complaint(text: str, at: int) -> str:
    if count := re.match(r"[0-9]+(?!\w)", text[at:]):
        return f"the count {quoted(count[0])} has no direction right after it"
    first = at
    while first and text[first - 1].isalpha() and text[at].isalpha():
        first -= 1
    word = re.split(rf"[{FILLER}]", text[first:], maxsplit=1)[0]
    return f"{quoted(word)} is not a direction"
