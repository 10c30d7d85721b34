"""A scenario file. Its classes are the published schema, so their docstrings speak to an author."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self
from unicodedata import category

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from puzzles.families.escape.notation import RESERVED

MAX_CHANGES = 10
"""Of one room or thing."""


def _not_reserved(name: str) -> str:
    if name in RESERVED:
        raise ValueError(f"{name} is a word that actions use, so it cannot be an id")
    return name


def _readable(text: str) -> str:
    if any(category(letter) == "Cc" and letter not in "\n\t" for letter in text) or not any(map(str.isalnum, text)):
        raise ValueError("it must hold a letter or digit, and no control character but a tab or line end")
    return text


def _one_line(text: str) -> str:
    return " ".join(text.split())


Id = Annotated[
    str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=40), AfterValidator(_not_reserved)
]
Ids = Annotated[tuple[Id, ...], Field(max_length=20)]
Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
Name = Annotated[str, StringConstraints(max_length=80), AfterValidator(_readable), AfterValidator(_one_line)]
Text = Annotated[str, StringConstraints(max_length=1_500), AfterValidator(_readable)]
Sentence = Annotated[str, StringConstraints(max_length=200), AfterValidator(_readable), AfterValidator(_one_line)]
Percent = Annotated[int, Field(ge=0, le=100)]
Options = Annotated[tuple[Text | dict[Key, Text], ...], Field(min_length=2, max_length=200)]

RoomArt = Literal["study", "cellar", "workshop", "library", "kitchen", "gallery", "garden", "observatory", "hall"]
Art = Literal[
    "door", "gate", "hatch", "stairs", "arch", "window",
    "desk", "table", "chair", "bed", "shelf", "cabinet", "chest", "safe", "box", "barrel", "rug",
    "painting", "mirror", "clock", "fireplace", "stove", "plant", "statue", "machine", "telescope", "coat", "lamp",
    "key", "tool", "rope", "bottle", "coin", "gem", "cloth", "lens", "candle", "magnet",
    "note", "book", "letter", "sign", "marks", "person",
]  # fmt: skip


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Secret(Part):
    """Drawn anew for each run. Any text can show it as {NAME}, or a part of it as {NAME.1} or {NAME.FIELD}."""

    digits: Annotated[int, Field(ge=1, le=10)] | None = None
    """So many different digits."""
    one_of: Options | None = None
    """One of these texts, or of these objects with the same fields."""
    shuffle: Options | None = None
    """All of these, in a secret order."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("give exactly one of digits, one_of and shuffle")
        if len({frozenset(one) if isinstance(one, dict) else None for one in self.one_of or self.shuffle or ()}) > 1:
            raise ValueError("its entries must all be texts, or all be objects with the same fields")
        return self


class Finding(Part):
    """What an action tells the player, and turns up."""

    text: Text
    reveals: Ids = ()
    """Clues, and hidden things."""
    gives: Ids = ()
    """Items that go straight to the inventory."""


class Change(Part):
    """Words that replace the first ones once its needs are met. For each key, the last change that is met applies."""

    needs: Ids = ()
    """As a line's. A thing's id needs that thing to be known, or to be held if it is an item."""
    text: Text | None = None
    name: Name | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        given = {key for key, value in self if value}
        if not given & {"needs", "after"}:
            raise ValueError("say what it needs, or it would apply from the start")
        if given <= {"needs", "after"}:
            raise ValueError("give the words that change, such as text")
        return self


class ThingChange(Change):
    """Only the words change: inspecting and searching still reveal and give what they did."""

    after: Literal["search", "open", "use", "theory"] | None = None
    """It also needs this thing to have been searched, to be open or to have had all its uses, or the theory proved."""
    search: Text | None = None
    """The text for searching it."""


class Room(Part):
    name: Name
    text: Text
    art: RoomArt = "study"
    at: tuple[Annotated[int, Field(ge=0, le=9)], Annotated[int, Field(ge=0, le=9)]] = (0, 0)
    """Its row and column on the map."""
    changes: Annotated[tuple[Change, ...], Field(max_length=MAX_CHANGES)] = ()


class Thing(Finding):
    """Its own text, reveals and gives are for inspecting it."""

    name: Name
    place: Id = Field(alias="in")
    """A room or a container."""
    hidden: bool = False
    """Whether it stays unknown until something reveals it."""
    art: Art = "table"
    x: Percent | None = None
    """Where the page draws its middle, from the room's left. Left out, the page chooses."""
    y: Percent | None = None
    """Where the page draws its foot, from the top. The wall meets the floor at 70."""
    changes: Annotated[tuple[ThingChange, ...], Field(max_length=MAX_CHANGES)] = ()


class Object(Thing):
    """Its text, reveals and gives are for inspecting it."""

    search: Finding | None = None


class Container(Object):
    """Opening it shows what is in it. It can be searched only while it is open."""

    art: Art = "chest"


class Document(Thing):
    """Its text, reveals and gives are for reading it."""

    art: Art = "note"


class Item(Thing):
    """It can be taken."""

    place: Id | None = Field(default=None, alias="in")  # type: ignore[assignment]
    """A room or a container. Left out, something must give it."""
    art: Art = "tool"


class Exit(Thing):
    """It works both ways."""

    to: Id | None = None
    """A room. Left out, this is a way out."""
    art: Art = "door"


class Line(Finding):
    """Its text is the reply."""

    say: Sentence
    needs: Ids = ()
    """It is on offer once these clues are found, items held, rooms seen and locks opened."""


class Character(Thing):
    lines: dict[Id, Line] = {}
    art: Art = "person"


class Lock(Part):
    on: Id
    """An exit or a container."""
    key: Id | None = None
    """An item."""
    code: Sentence | None = None
    """Made of secrets, as in {pin}. Case, spaces and punctuation do not count."""
    clues: Ids = ()
    """The code works only once these are found. They must show each secret that it uses."""
    hint: Sentence | None = None
    """What anyone can see of the lock, such as how many dials it has."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.key is None) == (self.code is None) or bool(self.code) != bool(self.clues):
            raise ValueError("give either a key, or a code with its clues")
        return self


class Use(Finding):
    item: Id
    on: Id


class Combination(Finding):
    items: tuple[Id, Id]


class Clue(Part):
    """It goes in the player's notebook, so its text should stand by itself."""

    name: Name
    text: Text
    red_herring: bool = False
    """Only the report card says so."""


class Objective(Part):
    text: Sentence
    needs: Ids = ()
    """As a line's. Nobody escapes until they are met. With none, escaping is what meets it."""


class Question(Part):
    ask: Sentence
    options: Annotated[dict[Id, Sentence], Field(min_length=2, max_length=10)]
    answer: Sentence
    """An option's id, or one secret that gives it, as in {culprit.id}."""
    evidence: Annotated[Ids, Field(min_length=1)]
    """All of these clues must be found, and one of them cited."""


class Theory(Finding):
    """Nobody escapes until it is accepted. Its text is the true story."""

    who: Question
    what: Question
    why: Question
    how: Question

    @property
    def questions(self) -> dict[str, Question]:
        return {"who": self.who, "what": self.what, "why": self.why, "how": self.how}


class Scenario(Part):
    """An escape room for Agent Arcade. No two rooms, things, locks or clues may share an id."""

    schema_: str | None = Field(default=None, alias="$schema")
    format: Literal[1] = 1
    title: Name
    blurb: Sentence | None = None
    intro: Text
    start: Id
    """A room."""
    secrets: Annotated[dict[Key, Secret], Field(max_length=40)] = {}
    """Their texts can show other secrets."""
    rooms: Annotated[dict[Id, Room], Field(min_length=1, max_length=20)]
    exits: Annotated[dict[Id, Exit], Field(min_length=1)]
    objects: dict[Id, Object] = {}
    containers: dict[Id, Container] = {}
    items: dict[Id, Item] = {}
    locks: dict[Id, Lock] = {}
    documents: dict[Id, Document] = {}
    characters: dict[Id, Character] = {}
    uses: tuple[Use, ...] = ()
    combinations: tuple[Combination, ...] = ()
    clues: dict[Id, Clue] = {}
    objectives: dict[Id, Objective] = {}
    theory: Theory | None = None

    @property
    def things(self) -> dict[str, Thing]:
        return {**self.exits, **self.objects, **self.containers, **self.characters, **self.documents, **self.items}


def walk(value: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """Every part and value, with its place as an author would look for it."""
    yield place, value
    inner: dict[Any, Any]
    if isinstance(value, BaseModel):
        inner = {field.alias or name: getattr(value, name) for name, field in type(value).model_fields.items()}
    else:
        inner = value if isinstance(value, dict) else dict(enumerate(value, 1)) if isinstance(value, tuple) else {}
    for key, each in inner.items():
        yield from walk(each, f"{place}.{key}".lstrip("."))
