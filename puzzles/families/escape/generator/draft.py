"""A scenario document that is being written."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from puzzles.families.escape.generator.riddles import Clue
from puzzles.families.escape.generator.texts import Finding, Person, Piece, RoomTexts, Spot
from puzzles.families.escape.generator.writer import DoesNotFit, Writer, id_of

Json = dict[str, Any]
TABLES = ("rooms", "exits", "objects", "containers", "items", "locks", "documents", "characters", "clues")


@dataclass(eq=False)
class Room:
    texts: RoomTexts
    stage: int
    """How many shut doors must have been opened before it can be reached."""
    spots: list[Spot]
    """Those that are not in the scenario yet."""
    container: str = ""
    """Its id, once it is in the scenario."""
    person: Person | None = None
    things: list[str] = field(default_factory=list)
    """What is drawn in it, apart from its exits."""
    finds: int = 0
    """How many things have been put in it for the player to find."""

    @property
    def id(self) -> str:
        return id_of(self.texts.name)

    @property
    def is_indoors(self) -> bool:
        return self.texts.art != "garden"


class Draft:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self.tables: dict[str, dict[str, Json]] = defaultdict(dict)
        self.things: dict[str, Json] = {}
        self.uses: list[Json] = []
        self.combinations: list[Json] = []
        self.beside: dict[str, str] = {}
        """For a hidden thing, the one that it comes out of."""

    def add(self, table: str, texts: Piece | Spot | Finding, place: Room | str | None, **more: Any) -> str:
        """Gives the thing's id. An item with no place must be given."""
        name = id_of(texts.name)
        if name in self.things:
            raise DoesNotFit
        thing = {"name": texts.name, "in": place.id if isinstance(place, Room) else place, "art": texts.art}
        thing |= {"text": texts.text} | more
        self.things[name] = self.tables[table][name] = {key: value for key, value in thing.items() if value}
        if isinstance(place, Room) and table != "exits":
            place.things.append(name)
        return name

    def add_person(self, room: Room, person: Person) -> None:
        greeting = {"say": self._writer.say("tell.greet"), "text": f'"{person.remark}"'}
        name = self.add("characters", Piece(person.name, "person", person.text), room, lines={"greeting": greeting})
        self.things[name]["name"], room.person = f"{person.name}, {person.role}", person

    def add_clue(self, clue: Clue, name: str, title: str) -> str:
        """Its id and title come from where it is found, which says nothing of what it is worth."""
        clue.id = name
        self.tables["clues"][name] = {"name": title, "text": clue.text}
        if clue.red_herring:
            self.tables["clues"][name]["red_herring"] = True
        return name

    def document(self, story: Json, ending: Json) -> Json:
        """Its tables are sorted, so that their order says nothing of the order of play."""
        tables = {table: dict(sorted(self.tables[table].items())) for table in TABLES}
        parts = {"secrets": self._writer.secrets, **tables, "uses": self.uses, "combinations": self.combinations}
        return {"format": 1, **story, **{key: part for key, part in parts.items() if part}, **ending}
