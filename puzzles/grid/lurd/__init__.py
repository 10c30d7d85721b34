"""LURD, the notation for steps on a grid: `rrd`, `3r2(dl)`, or in words, `up twice, then left`."""

import re
from collections.abc import Sequence
from itertools import groupby

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import MAX_MOVES, quoted
from puzzles.core.world import IllegalMove, Move
from puzzles.grid.cells import STEPS
from puzzles.grid.lurd import phrases, run_length
from puzzles.grid.lurd.tokens import Unreadable

HINT = "Write l, u, r, d for left, up, right, down; a count goes in front, as in 3r or 2(dl)"

_BARE = re.compile("(?!(?i:lurd) )[lurdLURD ,;]*+|[←↑→↓ ,;]*+")
_NAMED = re.compile(r"\s*(?:lurd|LURD)\s+\S")
_BARE_STEPS = str.maketrans("LURD←↑→↓", "lurdlurd", " ,;")


def parse(text: str, limit: int = MAX_MOVES) -> list[Move]:
    """Expand text into at most `limit` single steps."""
    if text in STEPS and limit:
        return [text]
    if len(text) <= limit and _BARE.fullmatch(text):  # The usual case, which needs none of the rules.
        return list(text.translate(_BARE_STEPS))
    return list(read_marked_up(text, lambda bare: read_steps(bare, limit, HINT), limit))


def read_steps(text: str, limit: int, hint: str) -> str:
    """The steps of text without markup, a letter each. `hint` ends each error, to teach the notation."""
    try:
        if _NAMED.match(text):
            raise Unreadable("'lurd' could be four steps or the notation's name")
        plain = run_length.as_plain(text)
        return phrases.read(text, limit) if plain is None else run_length.expand(plain, limit)
    except Unreadable as why:
        raise IllegalMove(f"{why}. {hint}") from None


def format_moves(steps: Sequence[Move]) -> str:
    """Steps with their run lengths: `3r 2d l`."""
    runs = ((step, len(list(run))) for step, run in groupby(steps))
    return " ".join(f"{count}{step}" if count > 1 else step for step, count in runs)


def not_a_step(move: Move) -> IllegalMove:
    return IllegalMove(f"{quoted(move)} is not one step. A step is l, u, r or d")
