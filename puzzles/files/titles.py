"""Which line of text names each board, and which boards are only copies under a solution's heading."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile

from puzzles.files.drawings import Drawing
from puzzles.files.limits import MAX_TITLE
from puzzles.files.text import Line
from puzzles.registry import FAMILIES

_TITLE = re.compile(r"[;\s]*title ?[:=](.*)", re.IGNORECASE)
_FIELD = re.compile(
    r"\s*::|[;\s]*(?:authors?|collection|comments?|copyright|date[a-z ]*|difficulty|e-?mail|goal|moves|notes?"
    r"|set|source|url|web ?site) ?[:=]",
    re.IGNORECASE,
)
_PLAY = re.compile(r"[;\s]*(?:best )?(?:solution|saved ?game|snapshot)\b", re.IGNORECASE)
_JOINER = re.compile(r"(?<=[^\0-\xff\u2000-\u206f])([\u200c\u200d])(?=[^\0-\xff\u2000-\u206f])")
_MOVES = re.compile(r"[\s\d]*[lurd(][lurd\d()\[\]* ]{7,}", re.IGNORECASE)


def clean_title(title: str) -> str:
    """One short line of printable text, and of the joiners within its emoji and words."""
    pieces = _JOINER.split(title[: 10 * MAX_TITLE])
    pieces[::2] = ("".join(letter if letter.isprintable() else " " for letter in piece) for piece in pieces[::2])
    words = "".join(pieces).split()
    line = unicodedata.normalize("NFC", " ".join(words))
    return line if len(line) <= MAX_TITLE else line[: MAX_TITLE - 1] + "…"


def titled(drawings: Sequence[Drawing], own_field: re.Pattern[str] = _FIELD) -> Iterator[tuple[Drawing, str]]:
    """Each board with its title, which is empty if it has none. `own_field` matches more lines that are no title."""
    if not drawings:
        return
    # Text between two boards could name either. What follows the last board shows the file's convention.
    named_below = bool(_title_field(drawings[-1].below))
    for drawing in drawings:
        own = drawing.below if named_below else attached(drawing.below)
        above = drawing.above if drawing is drawings[0] else drawing.above[len(attached(drawing.above)) :]
        title = _title_field(own) or _heading(above, own_field, fields=not named_below)
        yield drawing, title or _heading(attached(drawing.below), own_field)


def solution_heading_above(drawing: Drawing) -> Line | None:
    """The last text above a board, if that is only a heading such as `Solution 2` or `Saved game:`."""
    last = next((line for line in reversed(drawing.above) if line.text), None)
    return last if last and _solution_heading().fullmatch(last.text[:200]) else None


def attached(gap: Sequence[Line]) -> Sequence[Line]:
    """The lines directly under a board, unless they touch the next one too."""
    lines = list(takewhile(lambda line: line.text, gap))
    return lines if len(lines) < len(gap) else ()


@cache
def _solution_heading() -> re.Pattern[str]:
    return re.compile(
        r"[;#/\s]*(?:(?:best )?(?:solution|saved ?game|snapshot)(?: path| route|/[a-z]+)?"
        rf"|solved (?:position|state|board|{_family_names()})|solved(?=:))[\W\d]*",
        re.IGNORECASE,
    )


@cache
def _numbered_title() -> re.Pattern[str]:
    return re.compile(rf"(?:(?:level|puzzle|{_family_names()}) ?)?#?\d+\b", re.IGNORECASE)


def _title_field(lines: Sequence[Line]) -> str:
    return next((found[1].strip() for line in lines if (found := _TITLE.match(line.text))), "")


def _heading(lines: Sequence[Line], own_field: re.Pattern[str], fields: bool = True) -> str:
    """The title in the last paragraph that has one."""
    paragraphs = [list(group) for filled, group in groupby(lines, lambda line: bool(line.text)) if filled]
    for paragraph in reversed(paragraphs):
        texts = list(takewhile(lambda text: not _PLAY.match(text), (line.text for line in paragraph)))
        names = [
            _bare(text) for text in texts if not (_FIELD.match(text) or own_field.match(text) or _TITLE.match(text))
        ]
        names = [name for name in names if any(map(str.isalnum, name)) and not _MOVES.fullmatch(name[:MAX_TITLE])]
        numbered = next((name for name in reversed(names) if _numbered_title().match(name)), "")
        if title := (fields and _title_field(paragraph[::-1])) or numbered or (names and names[-1]):
            return title
    return ""


def _bare(text: str) -> str:
    return text.strip().lstrip(";#/ \t").rstrip("# ")


def without_copies(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Drops solutions that are drawn as boards. One has a heading such as `Snapshot`, and its level's size."""
    kept: list[Drawing] = []
    for drawing in drawings:
        if kept and solution_heading_above(drawing) and _size(drawing) == _size(kept[-1]):
            kept[-1].below += drawing.below[len(attached(drawing.below)) :]
            continue
        if kept:
            drawing.above = kept[-1].below
        kept.append(drawing)
    return kept


def _size(drawing: Drawing) -> tuple[int, int]:
    return len(drawing.rows), max(len(row.text.strip()) for row in drawing.rows)


def _family_names() -> str:
    return "|".join(re.escape(name) for name, family in FAMILIES.built_in().items() if not family.live)
