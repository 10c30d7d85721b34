"""LURD as solutions are published: letters, with a count in front of a letter or a bracket."""

import re

from puzzles.core.notation import too_many
from puzzles.grid.lurd.tokens import NEVER_CLOSED, NEVER_OPENED, Unreadable, check_nesting, read_count

_FLAGS = re.IGNORECASE | re.ASCII
_PLAIN = re.compile(r"""(?>(?:[lurd\s,;'"`\[\])]++|[0-9]++[lurd(]|(?<![^lurd()])\(|\.(?![.0-9]))*)""", _FLAGS)
_WRAPPED_COUNT = re.compile(r"([0-9])(?<=[lurd0-9()]{10}) *+\n *+(?=[lurd0-9(])", _FLAGS)
_COUNT_AFTER_STEP = re.compile(r"[0-9](?<=[lurd)][0-9])", _FLAGS)
_COUNT_IN_FRONT = re.compile(r"[0-9](?:(?<![lurd0-9)][0-9])|\()", _FLAGS)
_PART = re.compile(r"([0-9]*+)(?:([lurd])([lurd]*+)|(\())|\)")
_FILLER = re.compile(r"[^lurd0-9()]++")


def as_plain(text: str) -> str | None:
    """The text without its filler, or None unless it is plainly run-length LURD."""
    if "\n" in text:
        text = _WRAPPED_COUNT.sub(r"\1", text)
    if not _PLAIN.fullmatch(text) or (_COUNT_AFTER_STEP.search(text) and not _counts_go_in_front(text)):
        return None
    return _FILLER.sub("", text.lower())


def _counts_go_in_front(text: str) -> bool:
    """`D2R` could be D twice and then R. These are the marks of a published solution, whose counts go in front."""
    mixed_case = not text.islower() and not text.isupper()
    if mixed_case or _COUNT_IN_FRONT.search(text):
        return True
    letters = sum(map(str.isalpha, text))
    return letters >= 20 or (letters >= 8 and bool(re.search("[lurd]{3}", text, _FLAGS)))


def expand(plain: str, limit: int) -> str:
    parts: list[str] = []
    groups: list[tuple[int, int, int]] = []
    size = 0
    for digits, step, more, opens in _PART.findall(plain):
        count = read_count(digits, limit) if digits else 1
        if opens:
            check_nesting(len(groups))
            groups.append((len(parts), size, count))
            continue
        if step:
            size += count + len(more)
        elif groups:
            first, size_before, count = groups.pop()
            size += (size - size_before) * (count - 1)
            step = "".join(parts[first:])
            del parts[first:]
        else:
            raise Unreadable(NEVER_OPENED)
        if size > limit:
            raise too_many("steps", limit)
        parts.append(step * count + more)
    if groups:
        raise Unreadable(NEVER_CLOSED)
    return "".join(parts)
