"""Binds each count to its direction, and refuses a count that could belong to either of two."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from puzzles.core.notation import quoted
from puzzles.grid.lurd.tokens import Token, Unreadable

_EDGE = Token("separator", "")


def bind_counts(tokens: Sequence[Token]) -> list[Token]:
    """The tokens without their counts, which are set on the steps and groups that they repeat."""
    _check_not_numbering(tokens)
    _check_not_totals(tokens)
    row = [_EDGE, *tokens, _EDGE]
    loose = []
    for at, token in enumerate(row):
        if token.kind == "count_after":
            _bind_backward(row, at)
        elif token.kind == "count":
            touches_before = token.touches and row[at - 1].moves
            touches_after = row[at + 1].touches and row[at + 1].moves
            if touches_before == touches_after:
                loose.append(at)
            else:
                (_bind_backward if touches_before else _bind_forward)(row, at)
    for chain in _chains(row, loose):
        # In `3 up 2 left` and `up 3 left 2` one end decides for all. In `up 2 left` neither does.
        free_before, free_after = _is_free(row[chain[0] - 1]), _is_free(row[chain[-1] + 1])
        if free_before and free_after:
            count = quoted(row[chain[0]].text)
            raise Unreadable(f"the count {count} could belong to the direction before it or the one after it")
        for at in chain:
            (_bind_backward if free_before else _bind_forward)(row, at)
    return [token for token in tokens if token.kind not in ("count", "count_after")]


def _is_free(token: Token) -> bool:
    return token.moves and not token.count


def _chains(row: Sequence[Token], counts: Sequence[int]) -> Iterator[list[int]]:
    """Counts that compete for the directions between them."""
    chain: list[int] = []
    for at in counts:
        if chain and not (at == chain[-1] + 2 and _is_free(row[at - 1])):
            yield chain
            chain = []
        chain.append(at)
    if chain:
        yield chain


def _bind_forward(row: Sequence[Token], at: int) -> None:
    count, target = row[at], row[at + 1]
    if not _is_free(target):
        raise Unreadable(f"the count {quoted(count.text)} has no direction right after it")
    if not (target.touches and count.text.isdigit()):
        _check_one_step(target, count)
    target.count = count.count


def _bind_backward(row: Sequence[Token], at: int) -> None:
    count, target = row[at], row[at - 1]
    # `D2` is also a cell's name, and a half turn of a cube.
    if count.kind == "count" and count.touches and target.spelling in ("letter", "compass"):
        raise Unreadable(f"the count {quoted(count.text)} has no direction right after it")
    if not _is_free(target):
        raise Unreadable(f"the count {quoted(count.text)} has no direction of its own right before it")
    _check_one_step(target, count)
    repeats = count.text.lower().rstrip(")").endswith(("times", "twice", "thrice"))
    if repeats and row[at - 2].text.lower() == "and" and _is_free(row[at - 3]):
        raise Unreadable(f"{quoted(count.text)} could repeat both moves around 'and', or only the last")
    target.count = count.count


def _check_one_step(target: Token, count: Token) -> None:
    if len(target.steps) > 1:
        raise Unreadable(f"the count {quoted(count.text)} could repeat all of {quoted(target.text)} or one step of it")


def _check_not_numbering(tokens: Sequence[Token]) -> None:
    """Refuses `1 down 2 right`, which could be a numbered list."""
    first = next((token for token in tokens if token.moves or token.kind == "count"), _EDGE)
    numbers = [
        token.count for token, after in pairwise(tokens) if token.text.isdigit() and after.moves and not after.touches
    ]
    if first.text == "1" and len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)):
        raise Unreadable("the numbers 1, 2 could number a list or count steps")


def _check_not_totals(tokens: Sequence[Token]) -> None:
    """Refuses `down, down, right (3 steps)`, where the count could be a total."""
    row = [token for token in tokens if token.moves or token.kind == "count_after"]
    moves = 0
    for token in row:
        if token.moves:
            moves += 1
            continue
        ends_text = token is row[-1] and moves == len(row) - 1 and not re.search("[x*]|time", token.text.lower())
        if token.text[0] in "(:" and moves > 1 and (ends_text or token.count <= moves):
            raise Unreadable(f"{quoted(token.text)} could repeat the last step, or be about all those before it")
        moves = 0
