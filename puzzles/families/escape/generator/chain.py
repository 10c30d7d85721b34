"""Locks things away, and hides what opens them.

It works backwards from a door: each barrier takes one thing that is wanted, and wants things of its own. Those go only
where the player can be by then, and never behind an earlier barrier of the same door, so the chain has no circle.
"""

from typing import NamedTuple

from puzzles.families.escape.generator.codes import code_for
from puzzles.families.escape.generator.difficulties import Barrier, Herring
from puzzles.families.escape.generator.draft import Draft, Json, Room
from puzzles.families.escape.generator.hiding import Hiding, Prize
from puzzles.families.escape.generator.riddles import Clue, Riddle
from puzzles.families.escape.generator.texts import Finding, things
from puzzles.families.escape.generator.writer import DoesNotFit, Writer, capital, fill, id_of, small, the


class Link(NamedTuple):
    barrier: Barrier
    code: tuple[str, Herring] | None = None


class Chain:
    def __init__(self, writer: Writer, draft: Draft, hiding: Hiding) -> None:
        self._writer, self._draft, self._hiding = writer, draft, hiding
        self.riddles: dict[str, Riddle] = {}
        """By the id of each lock that has a code."""
        self.wanted: list[Prize] = []
        """What has yet to be put somewhere."""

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
            room = self._hiding.room_for_barrier(lambda room: not room.container)
            room.container = self._draft.add("containers", room.texts.container, room)
            self._hiding.put(prize, room.container)
            self.lock(room.container, room, link)
        elif link.barrier == "favour":
            room = self._favour(prize)
        else:
            room = self._tool(prize, made=link.barrier == "combination")
        room.finds += 1

    def hide_the_rest(self) -> None:
        for prize in self._writer.shuffled(self.wanted):
            self._hiding.hide(prize)
        self.wanted = []
        for name, riddle in self.riddles.items():
            self._draft.tables["locks"][name]["clues"] = riddle.needed

    def _tool(self, prize: Prize, *, made: bool) -> Room:
        writer, room = self._writer, self._hiding.room_for_barrier(lambda room: room.is_indoors)
        written = things().inscriptions if isinstance(prize, Clue) else ()
        # The setting's own come twice as often.
        pool = (*writer.setting.obstacles, *writer.setting.obstacles, *things().obstacles, *written)
        obstacle = writer.draw([one for one in pool if bool(one.parts) == made])
        if isinstance(prize, Clue) and obstacle in written:
            self.show(obstacle, prize, room)
        else:
            found, finding = self._hiding.hand_over(prize, room, id_of(obstacle.name))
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
        reveals.append(draft.add_clue(clue, f"from-{name}", capital(the(texts.after_name or texts.name))))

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
        if not draft.tables["characters"]:
            draft.add_person(self._hiding.room_for_barrier(lambda _: True), writer.draw(writer.setting.people))
        room, favour = (
            self._hiding.room_for_barrier(lambda room: room.person is not None, crowded=True),
            writer.draw(things().favours),
        )
        assert room.person
        who, name = room.person.name, id_of(room.person.name)
        found, finding = self._hiding.hand_over(prize, room, name)
        person = draft.things[name]
        person["changes"] = [{"after": "use", "text": f"{person['text']} {fill(favour.after, who=who)}"}]
        person["text"] += f" {fill(favour.before, who=who)}"
        person["lines"]["help"] = {"say": writer.say("tell.bargain"), "text": f'"{favour.hint}"'}
        draft.uses.append(
            {"item": id_of(favour.item.name), "on": name, "text": fill(favour.use, who=who, found=found), **finding}
        )
        self.wanted.append(favour.item)
        return room
