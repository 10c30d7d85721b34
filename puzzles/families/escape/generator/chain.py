"""Locks things away, and hides what opens them.

It works backwards from a door: each barrier takes one thing that is wanted, and wants things of its own. Those go only
where the player can be by then, and never behind an earlier barrier of the same door, so the chain has no circle.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from puzzles.families.escape.generator.codes import code_for
from puzzles.families.escape.generator.difficulties import Barrier, Herring
from puzzles.families.escape.generator.draft import Draft, Json, Room
from puzzles.families.escape.generator.riddles import Clue, Riddle
from puzzles.families.escape.generator.texts import Finding, Piece, Spot, things
from puzzles.families.escape.generator.writer import DoesNotFit, Writer, fill, id_of, indefinite, small, the

MAX_LINES = 3
"""Of one character, that give a clue."""
MAX_CONTENTS = 2
MAX_THINGS = 7
"""In one room, before it gets no further barrier."""
MIN_FURNITURE = 3

Prize = Piece | Clue
"""An item or a clue."""


class Link(NamedTuple):
    barrier: Barrier
    code: tuple[str, Herring] | None = None


class Chain:
    def __init__(self, writer: Writer, draft: Draft, rooms: Sequence[Room]) -> None:
        self._writer, self._draft, self._rooms = writer, draft, rooms
        self.riddles: dict[str, Riddle] = {}
        """By the id of each lock that has a code."""
        self.stage = 0
        self.wanted: list[Prize] = []
        """What has yet to be put somewhere."""
        self._lines: list[tuple[Json, Clue]] = []

    # Barriers

    def lock(self, name: str, room: Room, link: Link) -> None:
        """Put a key lock or a code lock on an exit or container of this room."""
        writer = self._writer
        lock: Json = {"on": name}
        if link.code:
            riddle = self.riddles[f"{name}-lock"] = code_for(writer, *link.code, the(self._draft.things[name]["name"]))
            lock |= {"code": riddle.answer, "hint": riddle.hint}
            for clue in riddle.clues:
                clue.after = room.id
            self.wanted += riddle.clues
        else:
            key = writer.draw(things().keys)
            lock |= {"key": id_of(key.name), "hint": writer.say("lock.key", metal=small(key.name).removesuffix(" key"))}
            self.wanted.append(key)
        self._draft.tables["locks"][f"{name}-lock"] = lock

    def block(self, door: str, room: Room) -> None:
        """Hide an exit behind something that a tool moves."""
        if not room.is_indoors:
            raise DoesNotFit
        way = self._draft.things[door]
        way["hidden"] = True
        self._obstacle(self._writer.draw(things().blockades), room, {"reveals": [door]}, found=the(way["name"]))

    def add_barrier(self, link: Link) -> None:
        """Put one of the things that are wanted behind it."""
        prizes = [one for one in self.wanted if not (isinstance(one, Clue) and (one.red_herring or one.finding))]
        # One of the newest, which makes the chain long.
        self.wanted.remove(prize := self._writer.rng.pick(prizes[-3:]))
        if link.barrier in ("key", "code"):
            room = self._room(lambda room: not room.container, older=True)
            room.container = self._draft.add("containers", room.texts.container, room)
            self._thing(prize, room.container)
            self.lock(room.container, room, link)
        elif link.barrier == "favour":
            room = self._favour(prize)
        else:
            room = self._tool(prize, made=link.barrier == "combination")
        room.finds += 1

    def _tool(self, prize: Prize, *, made: bool) -> Room:
        writer, room = self._writer, self._room(lambda room: room.is_indoors, older=True)
        written = things().inscriptions if isinstance(prize, Clue) else ()
        # The setting's own come twice as often.
        pool = (*writer.setting.obstacles, *writer.setting.obstacles, *things().obstacles, *written)
        obstacle = writer.draw([one for one in pool if bool(one.parts) == made])
        if isinstance(prize, Clue) and obstacle in written:
            self.show(obstacle, prize, room)
        else:
            found, finding = self._handed_over(prize, room, id_of(obstacle.name))
            self._obstacle(obstacle, room, finding, found=found)
        return room

    def show(self, texts: Finding, clue: Clue, room: Room) -> None:
        """Add an object that shows a clue: to its tool, or with none, to a look or a search."""
        draft, finding = self._draft, {"reveals": (reveals := list[str]())}
        if texts.tool:
            name = self._obstacle(texts, room, finding, clue=clue.text)
        else:
            text = f"{texts.text} {clue.text}"
            name = draft.add("objects", texts, room, text=text, search={"text": clue.text, **finding})
            draft.things[name] |= finding
        reveals.append(draft.add_clue(clue, name, the(texts.after_name or texts.name).replace("the", "The", 1)))

    def _obstacle(self, texts: Finding, room: Room, finding: Json, **slots: str) -> str:
        draft, after = self._draft, fill(texts.after, **slots)
        assert texts.tool
        change = {"after": "use", "text": after, "search": self._writer.say("spot.done")}
        change |= {"name": texts.after_name} if texts.after_name else {}
        name = draft.add("objects", texts, room, search={"text": texts.search or texts.text}, changes=[change])
        draft.uses.append({"item": id_of(texts.tool.name), "on": name, "text": fill(texts.use, **slots), **finding})
        if texts.parts:
            parts, tool = [id_of(part.name) for part in texts.parts], draft.add("items", texts.tool, None)
            draft.combinations.append({"items": parts, "text": texts.joining, "gives": [tool]})
        self.wanted += texts.parts or [texts.tool]
        return name

    def _favour(self, prize: Prize) -> Room:
        writer, draft = self._writer, self._draft
        if not any(room.person for room in self._rooms):
            draft.add_person(self._room(lambda _: True, older=True), writer.draw(writer.setting.people))
        room, favour = self._room(lambda room: room.person is not None, crowded=True), writer.draw(things().favours)
        assert room.person
        who, name = room.person.name, id_of(room.person.name)
        found, finding = self._handed_over(prize, room, name)
        person = draft.things[name]
        person["changes"] = [{"after": "use", "text": f"{person['text']} {fill(favour.after, who=who)}"}]
        person["text"] += f" {fill(favour.before, who=who)}"
        person["lines"]["help"] = {"say": writer.say("tell.bargain"), "text": f'"{favour.hint}"'}
        draft.uses.append(
            {"item": id_of(favour.item.name), "on": name, "text": fill(favour.use, who=who, found=found), **finding}
        )
        self.wanted.append(favour.item)
        return room

    # Hiding places

    def hide_the_rest(self) -> None:
        """Put all that is wanted where looking or asking finds it."""
        for prize in self._writer.shuffled(self.wanted):
            places = [(room, way) for room in self._reached() for way in self._ways(prize, room)]
            if not places:
                raise DoesNotFit
            room, (_, put) = min(places, key=lambda one: self._cost(one[0], older=False) + one[1][0])
            put()
            room.finds += 1
        self.wanted = []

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
            return ways if prize.art == "key" else [*ways, (5, lambda: self._thing(prize, room))]
        ways.append((4, lambda: self._thing(prize, room)))
        if room.person:
            lines = draft.things[id_of(room.person.name)]["lines"]
            told = sum("reveals" in line for line in lines.values())
            if told < MAX_LINES and _line_id(prize) not in lines:
                ways.append((3 * told - 6, lambda: self._told(prize, room)))
        return ways

    def _in_spot(self, prize: Prize, room: Room) -> None:
        spot = room.spots.pop()
        name = self._thing(prize, room, hidden=True)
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
        self._thing(prize, room.container)

    def _told(self, clue: Clue, room: Room) -> None:
        writer, draft = self._writer, self._draft
        assert room.person
        who = room.person.name
        line = {
            "say": writer.say("tell.ask", topic=clue.topic),
            "text": writer.say("tell.written" if clue.names_people else "tell.reply", clue=clue.text, who=who),
            "reveals": [draft.add_clue(clue, id_of(who), f"{who}, on {clue.topic}")],
        }
        draft.things[id_of(who)]["lines"][_line_id(clue)] = line
        self._lines.append((line, clue))

    def _handed_over(self, prize: Prize, room: Room, source: str) -> tuple[str, Json]:
        """What to call it, and the keys of the use that turns it up."""
        if isinstance(prize, Piece):
            return indefinite(prize.name), {"gives": [self._draft.add("items", prize, None)]}
        name = self._thing(prize, room, hidden=True)
        self._draft.beside[name] = source
        return indefinite(self._draft.things[name]["name"]), {"reveals": [name]}

    def _thing(self, prize: Prize, place: Room | str, *, hidden: bool = False) -> str:
        """The item, or a document with the clue on it."""
        writer, draft = self._writer, self._draft
        if isinstance(prize, Piece):
            return draft.add("items", prize, place, hidden=hidden)
        on_a_wall = isinstance(place, Room) and place.is_indoors and not hidden
        paper = writer.draw((*writer.setting.documents * 3, *things().documents, *things().signs * 3 * on_a_wall))
        text = writer.say("tell.read", flavour=paper.text, clue=prize.text)
        name = draft.add("documents", paper, place, text=text, hidden=hidden)
        draft.things[name]["reveals"] = [draft.add_clue(prize, name)]
        return name

    def _reached(self) -> list[Room]:
        return [room for room in self._rooms if room.stage <= self.stage]

    def _cost(self, room: Room, *, older: bool) -> int:
        """Emptier rooms come first. A barrier in an older room than its key makes the player go back."""
        return 3 * room.finds + 4 * ((room.stage == self.stage) == older) + self._writer.rng.below(5)

    def _room(self, suits: Callable[[Room], bool], *, older: bool = False, crowded: bool = False) -> Room:
        rooms = [room for room in self._reached() if suits(room) and (crowded or len(room.things) < MAX_THINGS)]
        if not rooms:
            raise DoesNotFit
        return min(rooms, key=lambda room: self._cost(room, older=older))

    def finish(self) -> None:
        """Fill in the clues' ids, and furnish the rooms that are bare."""
        draft = self._draft
        for name, riddle in self.riddles.items():
            draft.tables["locks"][name]["clues"] = riddle.needed
        for line, clue in self._lines:
            if clue.after:
                line["needs"] = [clue.after.id if isinstance(clue.after, Clue) else clue.after]
        for room in self._rooms:
            while room.spots and sum(not draft.things[name].get("hidden") for name in room.things) <= MIN_FURNITURE:
                spot = room.spots.pop()
                draft.add("objects", spot, room, search={"text": self._writer.say("spot.empty", where=spot.where)})
            if not room.container and len(room.things) <= MIN_FURNITURE:
                draft.add("containers", room.texts.container, room)


def _line_id(clue: Clue) -> str:
    return id_of(clue.topic)
