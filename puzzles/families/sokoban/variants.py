"""Other games that are written in Sokoban's symbols. Played as Sokoban, their levels would have a wrong par."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from puzzles.core.world import BadLevel
from puzzles.files.collection import Draft
from puzzles.files.drawings import Drawing, Rows
from puzzles.files.text import Line

# How each differs from Sokoban.
VARIANTS = {
    "Hexoban": "its cells are hexagonal",
    "Trioban": "its cells are triangular",
    "Octoban": "its cells are octagons and squares",
    "Multiban": "it has several players",
    "Pukoban": "its crates can be pulled",
    "Interlock": "its crates have colours and locks",
    "Sokomind Plus": "its crates and goals are numbered",
    "Sokoban Plus": "its crates and goals are numbered",
    "Cyberbox": "it has pushers and sliders",
}
EXTENSIONS = {"hsb": "Hexoban", "sokohex": "Hexoban", "tsb": "Trioban", "sokotri": "Trioban", "osb": "Octoban"}
OTHER_RULES = "it has rules of its own"

_ORDINARY_WORDS = ("Interlock", "Cyberbox", "Sokoban Plus")
"""Any level might have these as its title."""
_DETECTED_BY_SHAPE = ("Hexoban", "Multiban")
_NAME = rf"(?<![a-z])({'|'.join(VARIANTS)})(?![a-z])"
_MENTION = re.compile(_NAME, re.IGNORECASE)
_LABEL = re.compile(
    rf"\W*(?:(?:title|collection|set|description|comments?)\W+)?{_NAME}[\W\d_]*"
    r"(?:(?:levels?|puzzles?|set|collection|pack)[\W\d_]*)*(?:by .*)?",
    re.IGNORECASE,
)
_FIELD = re.compile(r"[;:/#\s]*(game(?:[ _-]?type)?|variant|type|rules|mode) *[:=] *(\w.{0,40})", re.IGNORECASE)
_SOKOBAN = re.compile(r"(?:(?:classic|standard|normal|original)\b ?)?(?:sokoban\b.*)?", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"\b(?!sokoban|boxoban|microban)\w+oban\b|\b(?:hexagonal|triangular|reverse|pull)\b", re.IGNORECASE
)
_NUMBERED = re.compile(r"\s*(?:box|goal)order\b", re.IGNORECASE)
_NOTE = re.compile(r"[;\s]*(?:title|author|game|variant) ?[:=]", re.IGNORECASE)
_SOLUTION = re.compile(r"[;\s]*(?:best )?(?:solution|saved ?game|snapshot)\b[\W\d]*", re.IGNORECASE)
_MORE_DIRECTIONS = re.compile(r"(?=.*[ns])(?=.*[lurd])[lurdnsew]{4,}", re.IGNORECASE)
_KEYWORD = re.compile(r"ban|lock|plus|box|goal|game|variant|type|rules|mode|solution|snapshot")


class Claim(NamedTuple):
    """What a line says that the game is. `game` is empty for Sokoban itself."""

    source: str
    game: str
    certain: bool

    @property
    def refusal(self) -> str:
        difference = VARIANTS.get(self.game, OTHER_RULES)
        return f"{self.source} says that this is {self.game}, another game, which is not played here: {difference}."

    @property
    def warning(self) -> str:
        return f"{self.source} points to {self.game}. The board was read as ordinary Sokoban, on square cells."


class Notes(NamedTuple):
    """The text that belongs to a board, and the text that may."""

    own: Rows
    nearby: Rows = ()


def claim_for_file(name: str, header: Rows) -> Claim | None:
    file_name = re.split(r"[/\\]", name)[-1]
    stem, _, extension = file_name.rpartition(".")
    if game := EXTENSIONS.get(extension.lower()):
        return Claim(f"The extension .{extension}", game, True)
    named = _claim_in(stem or extension, "The file's name")
    return _strongest([*_claims(header), *([named] if named else [])])


def with_variant_check(board: Draft, notes: Notes, for_file: Claim | None) -> Draft:
    """The board, refused or with a warning if its notes, its file or its shape show another game."""
    uncertain = [claim._replace(certain=False) for claim in _claims(notes.nearby) if claim.game]
    claim = _strongest([*_claims(notes.own), *([for_file] if for_file else []), *uncertain])
    if claim is None or not claim.game:
        return board
    if claim.certain:
        return Draft(board.line, board.title, {}, claim.refusal)
    return replace(board, warnings=(*board.warnings, claim.warning))


def split_notes(drawings: Sequence[Drawing]) -> tuple[Rows, list[Notes]]:
    """The file's header, and each board's notes.

    Text that touches one board is that board's. Other text between two boards follows the file's convention, as
    shown by what follows the last board, and is `nearby` for the other one.
    """
    first = drawings[0].above
    lead = _touching(first[::-1])[::-1]
    titled = len(drawings) > 1 and any(not _FIELD.match(line.text) for line in lead)
    notes_follow = any(_NOTE.match(line.text) for line in drawings[-1].below)
    # What is written above the first board with its title may be meant for it alone.
    shared = lead if titled and not notes_follow else []
    own = [list(shared), *([] for _ in drawings[1:])]
    # A field that stands above a board may head a section, and so is nearby for all that follow.
    section = _last_field(shared)
    nearby = [list(section)]
    for at, drawing in enumerate(drawings[:-1]):
        gap = drawing.below
        under, over = _touching(gap), _touching(gap[::-1])[::-1]
        if len(under) == len(gap):
            under = over = []
        loose = gap[len(under) : len(gap) - len(over)]
        own[at] += under
        own[at + 1] += over
        own[at + (not notes_follow)] += loose
        if not notes_follow:
            nearby[at] += _last_field(loose)
            section = _last_field(loose) or section
        nearby.append(section + _last_field(loose))
    own[-1] += drawings[-1].below
    return first[: len(first) - len(shared)], list(map(Notes, own, nearby))


def check_shape(rows: Sequence[str]) -> None:
    # In Hexoban, each row's symbols lie between those of the next.
    parities = ((r + c) % 2 for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol != " ")
    if len(rows) > 2 and "# #" in rows[0] and "##" not in rows[0] and len(set(parities)) == 1:
        raise BadLevel("The rows are staggered, so the cells are hexagonal. That is Hexoban, which is not played here.")
    board = "".join(rows)
    if (players := board.count("@") + board.count("+")) > 1:
        raise BadLevel(
            f"The board has {players} players, as in Multiban, which is not played here. Sokoban has one player."
        )


def _touching(gap: Rows) -> list[Line]:
    return list(takewhile(lambda line: line.text, gap))


def _last_field(lines: Rows) -> list[Line]:
    return [line for line in lines if _FIELD.match(line.text)][-1:]


def _strongest(claims: Sequence[Claim]) -> Claim | None:
    return next((claim for claim in claims if claim.certain), claims[0] if claims else None)


def _claims(lines: Rows) -> Iterator[Claim]:
    for (number, text), (_, following) in pairwise([*lines, Line(0, "")]):
        text = text[:300]
        if not _KEYWORD.search(text.lower()) or (text.startswith("::") and not _MENTION.search(text)):
            continue
        if claim := _claim_in(text, f"Line {number}"):
            yield claim
        elif (heading := _SOLUTION.match(text)) and _MORE_DIRECTIONS.fullmatch(
            text[heading.end() :] or following[:300]
        ):
            yield Claim(f"The solution at line {number}", "a game with more directions, such as Trioban", False)


def _claim_in(text: str, source: str) -> Claim | None:
    field, mention = _FIELD.match(text), _MENTION.search(text)
    if mention:
        game = mention[1].title()
        if field or (game not in _ORDINARY_WORDS and _LABEL.fullmatch(text)):
            return Claim(source, game, True)
        if game not in _ORDINARY_WORDS + _DETECTED_BY_SHAPE:
            return Claim(source, game, False)
    if _NUMBERED.match(text):
        return Claim(source, "Sokomind Plus", True)
    if field and field[1].lower().startswith(("game", "variant")):
        game = field[2].strip()
        other = _OTHER_NAME.search(game) is not None
        return Claim(source, "", True) if not other and _SOKOBAN.fullmatch(game) else Claim(source, game, other)
    return None
