"""The files in `data/`, as typed values. A named tuple is written there as a list of its fields."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from puzzles.core.resources import read_text
from puzzles.families.escape.scenario import Art, RoomArt

PACKAGE = "puzzles.families.escape.generator"
SETTINGS = ("college", "hotel", "museum", "station", "steamer", "theatre")
"""Not read from the folder: a file added there must not change the levels that exist."""


class Texts(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Piece(NamedTuple):
    name: str
    art: Art
    text: str


class Spot(NamedTuple):
    """An object that something can be hidden in."""

    name: str
    art: Art
    text: str
    where: str


class Person(NamedTuple):
    name: str
    role: str
    text: str
    remark: str


class RoomTexts(Texts):
    name: str
    art: RoomArt
    text: str
    door: Piece
    container: Piece
    spots: tuple[Spot, ...]


class Finding(Texts):
    """An object that gives something up: to its tool, or if it has none, to a look."""

    name: str
    art: Art
    text: str
    search: str | None = None
    use: str = ""
    after: str = ""
    after_name: str | None = None
    tool: Piece | None = None
    parts: tuple[Piece, ...] = ()
    """The two items that make the tool."""
    joining: str = ""


class Favour(Texts):
    item: Piece
    hint: str
    before: str
    use: str
    after: str


class Series(Texts):
    """Names that can be put in order, each with another initial."""

    noun: str
    order: str
    verb: str
    names: tuple[str, ...]


class Case(Texts):
    place: str
    owner: str
    box: str
    boxes: str
    occasion: str
    treasures: tuple[str, ...]
    ending: str


class Setting(Texts):
    blurb: str
    titles: tuple[str, ...]
    intros: tuple[str, ...]
    goal: str
    way_out: Piece
    rooms: tuple[RoomTexts, ...]
    """The first has the way out. The second is the scene of a mystery."""
    passages: tuple[Piece, ...]
    keepsakes: tuple[Piece, ...]
    documents: tuple[Piece, ...]
    people: tuple[Person, ...]
    obstacles: tuple[Finding, ...]
    words: tuple[str, ...]
    tallies: tuple[str, ...]
    serials: tuple[str, ...]
    symbols: tuple[str, ...]
    old_hand: str
    """Whose codes are out of date."""
    series: Series
    case: Case


class Things(Texts):
    keys: tuple[Piece, ...]
    duds: tuple[Piece, ...]
    documents: tuple[Piece, ...]
    signs: tuple[Piece, ...]
    obstacles: tuple[Finding, ...]
    inscriptions: tuple[Finding, ...]
    blockades: tuple[Finding, ...]
    favours: tuple[Favour, ...]


class Way(NamedTuple):
    id: str
    option: str
    name: str
    story: str
    mark: str


class Motive(NamedTuple):
    id: str
    option: str
    subject: str
    story: str


class Trait(Texts):
    verb: str
    values: tuple[str, str]
    topic: str
    listing: str
    shown: str
    finding: Finding


class FalseLead(Texts):
    question: str
    topic: str
    text: str
    dismissal: str


class Crime(Texts):
    titles: tuple[str, ...]
    blurb: str
    text: str
    who: str
    what: str
    why: str
    deed: str
    motives: tuple[Motive, ...]


class Cases(Texts):
    coats: tuple[str, ...]
    papers: tuple[str, ...]
    ways: tuple[Way, ...]
    findings: dict[str, Finding]
    traits: tuple[Trait, ...]
    herrings: tuple[FalseLead, ...]
    crimes: tuple[Crime, ...]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(PACKAGE, f"data/{name}.toml"))


@cache
def setting(name: str) -> Setting:
    return Setting.model_validate(_read(f"settings/{name}"))


@cache
def things() -> Things:
    return Things.model_validate(_read("things"))


@cache
def cases() -> Cases:
    return Cases.model_validate(_read("cases"))


@cache
def phrases() -> dict[str, list[str]]:
    """The variants of each, by `table.key`."""
    return {f"{table}.{key}": texts for table, group in _read("phrases").items() for key, texts in group.items()}
