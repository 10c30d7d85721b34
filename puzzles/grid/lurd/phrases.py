"""Steps in words, arrows and loose counts. Text with one meaning is read, and text with two is refused."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from puzzles.core.notation import quoted, too_many
from puzzles.grid.lurd.counts import bind_counts
from puzzles.grid.lurd.tokens import Token, Unreadable, same_arrow_set, tokenize

_EDGE = Token("separator", ",")
"""Stands for the start and the end of the text."""
_RESTATED = "the same moves are written in two ways, and could be meant once or twice"


def read(text: str, limit: int) -> str:
    tokens = tokenize(text, limit)
    _check_compass(tokens)
    return _expand(tokens, limit)


def _expand(tokens: list[Token], limit: int) -> str:
    _find_linking_arrows(tokens)
    tokens = bind_counts(tokens)
    _check_links_and_verbs(tokens)
    parsed: list[tuple[Token, str]] = []
    size = since_note = since_separator = 0
    between: list[Token] = []
    links = []
    for token in tokens:
        if not token.moves:
            between.append(token)
            if token.kind == "link":
                links.append(len(parsed))
            continue
        if token.kind == "group":
            token.steps = _expand(token.inner, limit)
            token.spelling = next((one.spelling for one in _all_steps(token.inner)), "")
        if parsed and token.kind == "group" and not token.count:
            if _is_note(token, parsed, (len(parsed) - 1, since_separator, since_note)):
                since_note = since_separator = len(parsed)
                continue
        elif parsed and not any(map(_sets_apart, between)):
            _check_not_written_twice(parsed[-1][0], token)
        if between:
            since_separator, between = len(parsed), []
        # A count right in front of letters is the first letter's: `3rd` is `3r d`.
        repeated = token.steps if token.kind == "group" else token.steps[0]
        size += len(token.steps) + len(repeated) * max(token.count - 1, 0)
        if size > limit:
            raise too_many("steps", limit)
        parsed.append((token, repeated * (token.count - 1) + token.steps))
    _check_not_restated(parsed)
    if len(links) == 1:
        _check_not_spelled_out(parsed[: links[0]], parsed[links[0] :])
    return "".join(steps for _, steps in parsed)


def _all_steps(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind == "steps":
            yield token
        elif token.kind == "group":
            yield from _all_steps(token.inner)


def _sets_apart(token: Token) -> bool:
    """Whether it says that another move follows. A space, a dash or a quote can also lead to a translation."""
    return token.kind == "verb" or (token.kind == "separator" and bool(re.search(r"[,;\n.a-zA-Z]", token.text)))


def _check_compass(tokens: Sequence[Token]) -> None:
    """On a keyboard, W is up and D is right. In a maze, S and E are the start and the exit."""
    steps = [token for token in tokens if token.kind == "steps"]
    compass = "".join(token.text for token in steps if token.spelling == "compass")
    if compass and any(not token.spelling.startswith("compass") for token in steps):
        raise Unreadable("the letters n, s, e, w are mixed with other directions, so they could be keys or names")
    if "w" in compass and not {"n", "e"} & set(compass.lower()):
        raise Unreadable("'w' could be west or the key for up")


def _find_linking_arrows(tokens: list[Token]) -> None:
    """A right arrow is a step in `↓ → →` and in `up, →`. In `down → right` it only links the words."""
    steps = list(_all_steps(tokens))
    if all(token.spelling == "arrow" for token in steps) and same_arrow_set({token.text for token in steps}):
        return
    row = [_EDGE, *tokens, _EDGE]
    other_arrows = any(token.spelling == "arrow" and token.steps != "r" for token in tokens)
    links, stepping = [], []
    for before, token, after in zip(row, tokens, row[2:], strict=False):
        if token.spelling != "arrow" or token.steps not in "rd":
            continue
        explained = after.kind == "group" and [one.steps for one in after.inner] == [token.steps]
        commas = [one.kind == "separator" and bool(re.search("[,;]", one.text)) for one in (before, after)]
        alone = all(one.kind == "separator" and one.text.strip("'\"` ") for one in (before, after))
        counted = before.kind == "count" and token.touches and not after.touches
        beside_arrow = "arrow" in (before.spelling, after.spelling)
        if explained or all(commas):
            if token.steps == "r":
                stepping.append(token)
        elif token.steps == "d":
            if "\n" in before.text and "\n" in after.text:  # As in a flow chart.
                raise _step_or_link(token)
        elif other_arrows or alone or counted or beside_arrow or any(commas) or _is_connective(before):
            raise _step_or_link(token)
        else:
            links.append(token)
    if links and stepping:
        raise _step_or_link(links[0])
    for token in links:
        token.kind, token.spelling = "link", ""


def _is_connective(token: Token) -> bool:
    return token.kind == "separator" and token.text[0].isalpha()


def _step_or_link(arrow: Token) -> Unreadable:
    return Unreadable(f"{quoted(arrow.text)} could be a step, or only join the moves around it")


def _check_links_and_verbs(tokens: Sequence[Token]) -> None:
    """Each needs a move after it, or the text may hold a move that was not read."""
    row = [_EDGE, *(token for token in tokens if token.kind != "separator"), _EDGE]
    for before, token, after in zip(row, row[1:], row[2:], strict=False):
        if token.kind == "link" and not (before.moves and (after.moves or after.kind == "verb")):
            is_dash = token.text == "-"
            if not is_dash or not after.moves:
                raise Unreadable("a '-' has no move after it") if is_dash else _step_or_link(token)
    for token, after in pairwise([*tokens, _EDGE]):
        if token.kind == "verb" and not after.moves:
            raise Unreadable(f"{quoted(token.text)} has no direction right after it")


def _is_note(group: Token, parsed: Sequence[tuple[Token, str]], starts: Sequence[int]) -> bool:
    """Whether a bracket with no count only says again what stands before it, as in `d (down)`."""
    last = parsed[-1][0]
    same_spelling = last.spelling == group.spelling
    if same_spelling and last.kind == "group" and not last.count:
        return False
    # Lengths bound the work, so that a long row of brackets stays linear.
    spans = (parsed[start:] for start in starts if len(parsed) - start <= len(group.steps))
    repeats = group.steps == last.steps or any(group.steps == "".join(steps for _, steps in span) for span in spans)
    if repeats and not same_spelling:
        return True
    if not repeats and same_spelling and group.spelling == "letter" and group.steps != "lurd":
        return False
    raise Unreadable(f"the bracket after {quoted(last.text)} could be more moves or a note on those before it")


def _check_not_written_twice(first: Token, second: Token) -> None:
    if first.spelling != second.spelling and first.steps[-1:] == second.steps[:1]:
        raise Unreadable(f"{quoted(f'{first.text} {second.text}')} could be two moves, or one that is written twice")


def _check_not_restated(parsed: Sequence[tuple[Token, str]]) -> None:
    """As in `dr`, with `down, right` on the next line."""
    runs = ("".join(steps for _, steps in run) for _, run in groupby(parsed, key=lambda one: one[0].spelling))
    if any(first == second and len(first) > 1 for first, second in pairwise(runs)):
        raise Unreadable(_RESTATED)


def _check_not_spelled_out(*sides: Sequence[tuple[Token, str]]) -> None:
    """As in `3r -> rrr`."""
    first, second = ("".join(steps for _, steps in side) for side in sides)
    if first == second and len({any(token.count > 1 for token, _ in side) for side in sides}) > 1:
        raise Unreadable(_RESTATED)
