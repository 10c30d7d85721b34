"""Splits loosely written steps into directions, counts, brackets and separators."""

import re
from dataclasses import dataclass, field
from typing import Literal

from puzzles.core.notation import CONNECTIVE, FILLER, RIGHT_ARROWS, TYPED_ARROW, quoted, too_many
from puzzles.core.world import IllegalMove

MAX_NESTING = 10
NEVER_CLOSED = "a '(' is never closed"
NEVER_OPENED = "a ')' has no '(' before it"

_ARROW_SETS = ("←↑→↓", "⬅⬆➡⬇", "⬅⬆⮕⬇", "⇐⇑⇒⇓", "⇦⇧⇨⇩", "◀▲▶▼", "◄▲►▼", "◀🔼▶🔽", "👈👆👉👇")
ARROWS = dict.fromkeys(RIGHT_ARROWS, "r") | {
    arrow: step for arrows in _ARROW_SETS for arrow, step in zip(arrows, "lurd", strict=True)
}
_WORDS = dict(zip(("left", "up", "right", "down", "west", "north", "east", "south"), "lurdlurd", strict=True))
WORD = f"(?:{'|'.join(_WORDS)})"
_COMPASS = str.maketrans("wnes", "lurd")
_NUMBER_WORDS = {"once": 1, "twice": 2, "thrice": 3} | {
    word: number
    for number, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"), 1)
}
_ORDINARY_WORD = re.compile(
    r"dull|dud|lull|url|urdu|upright|downright|new(?:s|ness)?|see[ns]?|sew[ns]?|we(?:e|en|n)?s?|ewes?|senses?"
    r"|e[ns]s?|ew+|nee|ness"
)
_DIAGONAL = re.compile(r"(?:up|down|north|south)[-_](?:left|right|east|west)|(?:north|south)(?:east|west)|[ns][ew]")

_END = r"(?![^\W\d_])"
_VERB = r"(?:move|go|walk|push|slide|head|press|step(?![ ]?[0-9]))"
_OBJECT = r"(?:[ _](?:the[ ])?(?:box|crate|player|it)(?![ ]?[0-9]))?"
_AMOUNT = rf"(?:[0-9]++|(?:{'|'.join(_NUMBER_WORDS)})(?![a-z]))"
_UNIT = rf"(?:[ ]?(?:times?|steps?|cells?|squares?|spaces?|tiles?){_END}|[ ]?[x*](?![ ]?[0-9]))"
_TOKEN = re.compile(
    rf"""[ \t_]*+(?:
      (?P<direction>(?>(?:(?:arrow)?{WORD}(?:wards?)?)+)|[lurd]++|[nsew]++)(?:{_END}|(?=x[ ]?[0-9]))
    | (?P<arrow>[{"".join(ARROWS)}])
    | (?P<count_after>(?:[x*:]|by|for)[ ]?{_AMOUNT}{_UNIT}?|\((?:[x*][ ]?)?{_AMOUNT}{_UNIT}?\))
    | (?P<count>{_AMOUNT}{_UNIT}?)(?!\.[0-9]|,[0-9]{{3}})
    | (?P<note>\({_VERB}{_OBJECT}\)|to[ ]the(?=[ ]{WORD})|\Z)
    | (?P<verb>{_VERB}{_OBJECT}){_END}
    | (?P<link>{TYPED_ARROW}|-(?![0-9])|(?<=[a-z])-)
    | (?P<separator>(?>(?:(?!\.\.)[{FILLER}])+)|{CONNECTIVE})
    | (?P<open>\() | (?P<close>\))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED_WORD = re.compile(rf"""(?<!\w)(["'`])([a-z]++|[{"".join(ARROWS)}])\1(?!\w)""", re.IGNORECASE)
_HYPHENATED = re.compile(r"(?<![\w-])[a-z]++[-_][a-z]++(?![\w-])", re.IGNORECASE)

Kind = Literal["steps", "group", "count", "count_after", "verb", "link", "separator"]


class Unreadable(Exception):
    """Text with no meaning or two. The caller adds its notation's hint."""


@dataclass(slots=True)
class Token:
    kind: Kind
    text: str
    touches: bool = False
    """Whether it follows the token before with no space between."""
    steps: str = ""
    spelling: str = ""
    """Of steps: `word`, `letter`, `compass word`, `compass` or `arrow`."""
    count: int = 0
    """A count's value, or the count given to steps or a group. 0 if they have none."""
    inner: list["Token"] = field(default_factory=list)

    @property
    def moves(self) -> bool:
        return self.kind in ("steps", "group")


def tokenize(text: str, limit: int) -> list[Token]:
    """What stands in brackets is one token, with the rest inside it."""
    text = _QUOTED_WORD.sub(lambda found: f",{found[2]}," if found[2] in ARROWS else f" {found[2]} ", text)
    for pair in _HYPHENATED.findall(text):
        _check_not_diagonal(pair)
    levels: list[list[Token]] = [[]]
    at = 0
    while at < len(text):
        found = _TOKEN.match(text, at)
        if found is None or found.lastgroup is None:
            raise Unreadable(f"{quoted(_word_at(text, at))} is not a direction")
        kind = found.lastgroup
        written, touches, at = found[kind], found.start(kind) == at, found.end()
        match kind:
            case "direction":
                levels[-1].append(Token("steps", written, touches, *_direction(written)))
            case "arrow":
                levels[-1].append(Token("steps", written, touches, ARROWS[written], "arrow"))
            case "count" | "count_after":
                levels[-1].append(Token(kind, written, touches, count=_amount(written, limit)))
            case "verb" | "link" | "separator":
                levels[-1].append(Token(kind, written, touches))
            case "open":
                check_nesting(len(levels) - 1)
                levels[-1].append(group := Token("group", "(", touches))
                levels.append(group.inner)
            case "close":
                if len(levels) == 1:
                    raise Unreadable(NEVER_OPENED)
                levels.pop()
    if len(levels) > 1:
        raise Unreadable(NEVER_CLOSED)
    return levels[0]


def same_arrow_set(arrows: set[str]) -> bool:
    """Whether the arrows are drawn alike. In `⬇ → ⬇`, the odd one may not be a step."""
    return any(arrows.issubset(known) for known in _ARROW_SETS)


def check_nesting(open_brackets: int) -> None:
    if open_brackets == MAX_NESTING:
        raise IllegalMove(f"too many brackets inside each other: the limit is {MAX_NESTING}")


def read_count(digits: str, limit: int) -> int:
    if len(digits) > len(str(limit)):
        raise too_many("steps", limit)
    if not (count := int(digits)):
        raise Unreadable("a count must be 1 or more")
    return count


def _amount(written: str, limit: int) -> int:
    amount = re.findall(_AMOUNT, written.casefold())
    if not amount:
        raise Unreadable(f"{quoted(written)} is not a count")
    return _NUMBER_WORDS.get(amount[0]) or read_count(amount[0], limit)


def _direction(written: str) -> tuple[str, str]:
    """The steps, and their spelling."""
    word = written.lower()
    if not written.isascii():  # Matching without case also finds letters such as the long s.
        raise Unreadable(f"{quoted(written)} is not a direction")
    if _ORDINARY_WORD.fullmatch(word):
        raise Unreadable(f"{quoted(written)} could be a word or steps")
    _check_not_diagonal(written)
    if words := re.findall(WORD, word):
        spelling = "word" if words[0][0] in "lurd" else "compass word"
        return "".join(map(_WORDS.__getitem__, words)), spelling
    return (word, "letter") if word[0] in "lurd" else (word.translate(_COMPASS), "compass")


def _check_not_diagonal(written: str) -> None:
    if _DIAGONAL.fullmatch(written.lower()):
        raise Unreadable(f"{quoted(written)} could be two steps or a diagonal, and no step is diagonal")


def _word_at(text: str, at: int) -> str:
    rest = text[at : at + 100].lstrip(" \t_")
    return re.split(rf"[{FILLER}]", rest, maxsplit=1)[0] or rest[:3]
