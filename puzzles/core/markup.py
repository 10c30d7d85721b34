"""Strips what players put around the moves of any family: fences, labels, lists, emphasis and typography."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from puzzles.core.notation import MAX_MOVES, check_length, next_move, quoted
from puzzles.core.world import IllegalMove

Moves = TypeVar("Moves", bound=Sequence[object])

_PLAIN_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u201a", "'"),
        **dict.fromkeys("“”„«»「」", '"'),
        **dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\u00a0\u2009\u202f\u3000", " "),
        **dict.fromkeys("\u200b\u2060\ufe0e\ufe0f\ufeff"),  # Invisible. An emoji arrow ends with one.
        **dict(zip("\uff0c\u3001\uff1b\uff1a\u3002\uff08\uff09\u00d7\u2715\u2716", ",,;:.()xxx", strict=True)),
        "\u20e3": ":",  # Turns the digit before it into a keycap emoji.
    }
)

_LABELS = "moves?|steps?|actions?|drags?|solution|answer|path|route|plan|sequence|directions?"
_LABEL = re.compile(
    rf"""[\s#"'`]*+(?:(?:here|is|are|my|the|final|next|full|best|shortest|move)[ ]){{0,4}}
    (?:(?:{_LABELS}|lurd)["']?[ ]?(?:\([0-9]+[ ][a-z]+\))?[:=] | (?:{_LABELS})(?:[ ](?:is|are)\b:?|[ ]*+\n))""",
    re.IGNORECASE | re.VERBOSE,
)
_ENCLOSED = re.compile(rf"<({_LABELS})>(?P<tagged>.*)</\1>|(?:\\boxed)?\{{(?P<braced>.*)\}}", re.IGNORECASE | re.DOTALL)
_FENCE = re.compile(r"`{3,}+|~{3,}+|^[`']{1,3}+(?=lurd\n)", re.IGNORECASE)
_TAG = re.compile(r" ?(?:([a-z]{1,20}|python3) *+\n|(lurd) )", re.IGNORECASE)
_EMPHASIS = re.compile(
    r"(?<![\w*)\]])(?:(\*{1,3}+)(?=\S)(?P<starred>[^*\n]++)(?<=\S)\1|(_{1,2}+)(?P<lined>[^_\n]++)\3)(?![\w*])"
)
_BULLET = re.compile(
    r"(?:^|(?<=;))[ \t]*+(?:[-*+]|#{1,6})[ \t]|^[ \t]*+(?:>[ \t]|(?:move|action|step):)|[•◦▪‣]",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(
    r"""
    [:(>\[][ ]?[0-9]++[ ]?,[ ]?[0-9]++  # A cell or a point, which is skipped.
    | (?<![^\s,;"'`\[])
      (?P<before>(?:step|move|action|drag|turn)[ ]?\#?|[(\[\#])? (?P<number>[0-9]{1,5}+)
      (?P<after>\.\)|\.(?![0-9])|[):\]]|[ ]?-(?=[ ])|(?=["']?[ ]))
      (?=[ \t]*+[^\s,;.])
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_marked_up(text: str, read: Callable[[str], Moves], max_moves: int = MAX_MOVES) -> Moves:
    """Call `read` on the text without its markup. The items of a list are left on lines of their own."""
    check_length(text, max_moves)
    if not text.isascii():
        text = text.translate(_PLAIN_CHARACTERS)
    text = text.replace("\\n", "\n").replace("\r\n", "\n").strip()
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(_without_emphasis, text).replace("**", " ")
    text = _without_label(_without_fence(_without_label(text), read))
    if "~~" in text:
        raise IllegalMove("text between ~~ is struck out, so it may not be meant. Send only the moves to play")
    return read(_without_numbers(_BULLET.sub("\n", text)))


def _without_emphasis(found: re.Match[str]) -> str:
    """Several words become a quotation, so that a count beside them is not taken for the nearest word's."""
    inner = found["starred"] or found["lined"]
    is_heading = inner.endswith((":", ".")) or found.string.startswith(":", found.end())
    return f'"{inner}"' if re.search("[ ,]", inner) and not is_heading else inner


def _without_label(text: str) -> str:
    if enclosed := _ENCLOSED.fullmatch(text.strip()):
        text = enclosed["tagged"] or enclosed["braced"] or ""
    label = _LABEL.match(text)
    return text[label.end() :] if label else text


def _without_fence(text: str, read: Callable[[str], Moves]) -> str:
    before, *rest = _FENCE.split(text, maxsplit=2)
    if not rest:
        return text
    body, after = (*rest, "")[:2]
    if not body.strip() and not after:
        return before
    for outside in (before, after):
        if next_move(outside, 0) < len(outside):
            raise IllegalMove(f"{quoted(outside.strip())} is outside the code fence. Send only the moves to play")
    tag = _TAG.match(body)
    if tag is None:
        return body
    if tag[2] or (tag[1].lower() != "lurd" and _is_readable(tag[1], read)):
        raise IllegalMove(f"{quoted(tag[0].strip())} could be moves or the code fence's tag. Leave out the fence")
    return body[tag.end() :]


def _is_readable(text: str, read: Callable[[str], Moves]) -> bool:
    try:
        return bool(read(text))
    except IllegalMove:
        return False


def _without_numbers(text: str) -> str:
    """A numbered list starts with its first number, keeps to one style, and counts up by one or repeats 1."""
    start = next_move(text, 0)
    first = _NUMBER.match(text, start - 1 if text[start - 1 : start] == "[" else start) or _NUMBER.match(text, start)
    if first is None or not _starts_list(first):
        return text
    marks = [mark for mark in _NUMBER.finditer(text, first.start()) if mark["number"] and _style(mark) == _style(first)]
    numbers = [int(mark["number"]) for mark in marks]
    in_order = set(numbers) == {1} or numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    next_touches_words = re.search(rf"[a-zA-Z]{numbers[-1] + 1}\.[a-zA-Z]", text)
    if next_touches_words or not in_order:
        raise IllegalMove("some of the list's numbers could be counts. Leave out the numbering")
    starts, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(text)]
    return "\n".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _style(mark: re.Match[str]) -> tuple[str, str]:
    return (mark["before"] or "").lower().strip(), mark["after"].strip()


def _starts_list(mark: re.Match[str]) -> bool:
    """`3. up` continues a list, but the number in `3: up`, `(3) up` or `move 3 up` could be a count."""
    if not mark["number"]:
        return False
    before, after = _style(mark)
    if (before.isalpha() and after in (":", ".", ")")) or (not before and after in (".", ")", ".)")):
        return True
    return int(mark["number"]) <= 1 and bool(after or before not in ("", "move", "drag", "[", "("))
