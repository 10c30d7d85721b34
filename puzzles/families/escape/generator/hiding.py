"""Puts items and clues in the rooms that the player can reach: under things, in containers, or with people."""

from collections.abc import Callable, Sequence

from puzzles.families.escape.generator.draft import Draft, Json, Room
from puzzles.families.escape.generator.riddles import Clue
from puzzles.families.escape.generator.texts import Piece, Spot, things
from puzzles.families.escape.generator.writer import DoesNotFit, Writer, capital, id_of, indefinite, the

MAX_LINES = 3
"""Of one character, that give a clue."""
MAX_CONTENTS = 2
MAX_THINGS = 7
"""In one room, before it gets no further barrier."""
MIN_FURNITURE = 3

Prize = Piece | Clue
"""An item or a clue."""


class Hiding:
    def __init__(self, writer: Writer, draft: Draft, rooms: Sequence[Room]) -> None:
        self._writer, self._draft, self._rooms = writer, draft, rooms
        self.stage = 0
        """How many shut doors the player has opened."""
        self._lines: list[tuple[Json, Clue]] = []

    def hide(self, prize: Prize) -> None:
        """Put it where looking or asking finds it."""
        places = [(room, *way) for room in self._reached() for way in self._ways(prize, room)]
        if not places:
            raise DoesNotFit
        room, _, put = min(places, key=lambda one: self._cost(one[0], older=False) + one[1])
        put()
        room.finds += 1

    def _ways(self, prize: Prize, room: Room) -> list[tuple[int, Callable[[], object]]]:
        """Each way to put it in this room, with a cost that makes the duller ones rarer."""
        draft = self._draft
        ways: list[tuple[int, Callable[[], object]]] = []
        if room.spots:
            ways.append((0, lambda: self._in_spot(prize, room)))
        contents = sum(thing.get("in") == room.container for thing in draft.things.values())
        if contents < MAX_CONTENTS and f"{room.container}-lock" not in draft.tables["locks"]:
            ways.append((1 + 2 * contents, lambda: self._in_container(prize, room)))
        if isinstance(prize, Piece):
            return ways if prize.art == "key" else [*ways, (5, lambda: self.put(prize, room))]
        ways.append((4, lambda: self.put(prize, room)))
        if room.person:
            lines = draft.things[id_of(room.person.name)]["lines"]
            told = sum("reveals" in line for line in lines.values())
            if told < MAX_LINES and _line_id(prize) not in lines:
                ways.append((3 * told - 6, lambda: self._told(prize, room)))
        return ways

    def _in_spot(self, prize: Prize, room: Room) -> None:
        spot = room.spots.pop()
        name = self.put(prize, room, hidden=True)
        self._draft.beside[name] = id_of(spot.name)
        self.add_spot(spot, room, "spot.find", name, indefinite(self._draft.things[name]["name"]))

    def add_spot(self, spot: Spot, room: Room, phrase: str, hidden: str, found: str) -> None:
        """Searching it reveals a hidden thing."""
        say = self._writer.say
        search = {"text": say(phrase, where=spot.where, found=found), "reveals": [hidden]}
        change = {"after": "search", "text": spot.text, "search": say("spot.emptied", where=spot.where)}
        text = f"{spot.text} {say('spot.tell', where=spot.where)}"
        self._draft.add("objects", spot, room, text=text, search=search, changes=[change])

    def _in_container(self, prize: Prize, room: Room) -> None:
        room.container = room.container or self._draft.add("containers", room.texts.container, room)
        self.put(prize, room.container)

    def _told(self, clue: Clue, room: Room) -> None:
        writer, draft = self._writer, self._draft
        assert room.person
        who = room.person.name
        line = {
            "say": writer.say("tell.ask", topic=clue.topic),
            "text": writer.say("tell.written" if clue.names_people else "tell.reply", clue=clue.text, who=who),
            "reveals": [draft.add_clue(clue, f"{id_of(who)}-{_line_id(clue)}", f"{who}, on {clue.topic}")],
        }
        draft.things[id_of(who)]["lines"][_line_id(clue)] = line
        self._lines.append((line, clue))

    def hand_over(self, prize: Prize, room: Room, source: str) -> tuple[str, Json]:
        """What to call it, and the keys of the use that turns it up."""
        if isinstance(prize, Piece):
            return indefinite(prize.name), {"gives": [self._draft.add("items", prize, None)]}
        name = self.put(prize, room, hidden=True)
        self._draft.beside[name] = source
        return indefinite(self._draft.things[name]["name"]), {"reveals": [name]}

    def put(self, prize: Prize, place: Room | str, *, hidden: bool = False) -> str:
        """The item, or a document with the clue on it."""
        writer, draft = self._writer, self._draft
        if isinstance(prize, Piece):
            return draft.add("items", prize, place, hidden=hidden)
        on_a_wall = isinstance(place, Room) and place.is_indoors and not hidden
        paper = writer.draw((*writer.setting.documents * 3, *things().documents, *things().signs * 3 * on_a_wall))
        text = writer.say("tell.read", flavour=paper.text, clue=prize.text)
        name = draft.add("documents", paper, place, text=text, hidden=hidden)
        draft.things[name]["reveals"] = [draft.add_clue(prize, f"from-{name}", capital(the(paper.name)))]
        return name

    def _reached(self) -> list[Room]:
        return [room for room in self._rooms if room.stage <= self.stage]

    def _cost(self, room: Room, *, older: bool) -> int:
        """Emptier rooms come first. A barrier in an older room than its key makes the player go back."""
        return 3 * room.finds + 4 * ((room.stage == self.stage) == older) + self._writer.rng.below(5)

    def room_for_barrier(self, suits: Callable[[Room], bool], *, crowded: bool = False) -> Room:
        rooms = [room for room in self._reached() if suits(room) and (crowded or len(room.things) < MAX_THINGS)]
        if not rooms:
            raise DoesNotFit
        return min(rooms, key=lambda room: self._cost(room, older=True))

    def finish(self) -> None:
        """Say when each line is on offer, now that every clue has an id, and furnish the rooms that are bare."""
        draft = self._draft
        for line, clue in self._lines:
            if clue.after:
                line["needs"] = [clue.after.id if isinstance(clue.after, Clue) else clue.after]
        # Somebody with nothing to offer would only waste the player's time.
        if any(len(person["lines"]) == 1 for person in draft.tables["characters"].values()):
            raise DoesNotFit
        for room in self._rooms:
            while room.spots and sum(not draft.things[name].get("hidden") for name in room.things) <= MIN_FURNITURE:
                spot = room.spots.pop()
                draft.add("objects", spot, room, search={"text": self._writer.say("spot.empty", where=spot.where)})
            if not room.container and len(room.things) <= MIN_FURNITURE:
                draft.add("containers", room.texts.container, room)


def _line_id(clue: Clue) -> str:
    return id_of(clue.topic.rpartition(" on ")[2])
