"""Writes one scenario: its map, then the chain that opens each shut door in turn, and then its story."""

from puzzles.families.escape.generator.chain import Chain, Link
from puzzles.families.escape.generator.difficulties import Barrier, Difficulty
from puzzles.families.escape.generator.draft import Draft, Json, Room
from puzzles.families.escape.generator.floor_plan import MAX_EXITS, floor_plan
from puzzles.families.escape.generator.hiding import Hiding
from puzzles.families.escape.generator.mystery import Mystery
from puzzles.families.escape.generator.placing import DOORWAYS, place_things
from puzzles.families.escape.generator.riddles import Riddle
from puzzles.families.escape.generator.texts import Setting, things
from puzzles.families.escape.generator.writer import DoesNotFit, Writer, id_of, small, the
from puzzles.generation import SeededRandom

ON_DOORS = ("key", "code", "tool")


class Author:
    """Any of its methods may raise `DoesNotFit`."""

    def __init__(self, difficulty: Difficulty, setting: Setting, rng: SeededRandom) -> None:
        self._difficulty, self._setting, self._rng = difficulty, setting, rng
        self._writer = Writer(rng, setting)
        self._draft = Draft(self._writer)
        self._plan = floor_plan(rng, rng.pick(difficulty.rooms), difficulty.loops)
        last = len(self._plan.cells) - 1
        self._shut = [last] if difficulty.mystery else sorted(rng.sample(range(1, last + 1), difficulty.shut_doors))
        """The rooms whose doors are shut, in the order that they are opened."""
        self._rooms = self._choose_rooms()
        self._entrance = next(room for room in self._rooms if room.texts is setting.rooms[0])
        self._hiding = Hiding(self._writer, self._draft, self._rooms)
        self._chain = Chain(self._writer, self._draft, self._hiding)
        self._doorways: dict[str, int] = {}

    def write(self) -> tuple[Json, dict[str, Riddle]]:
        """The document, and the reasoning behind each of its codes and answers."""
        writer, chain, difficulty = self._writer, self._chain, self._difficulty
        doors = self._add_exits()
        hosts = [room for room in self._rooms if not (difficulty.mystery and room.stage)]
        cast = [writer.draw(self._setting.people) for _ in range(difficulty.people)]
        for room, person in zip(self._rng.sample(hosts, len(cast)), cast, strict=True):
            self._draft.add_person(room, person)
        mystery = Mystery(writer, cast) if difficulty.mystery else None
        keepsake = writer.draw(self._setting.keepsakes) if difficulty.keepsake else None
        for stage, (barriers, on_door) in enumerate(self._stages()):
            self._hiding.stage = stage
            door, room = doors[stage]
            is_last = stage == len(self._shut)
            chain.wanted += [keepsake] if keepsake and is_last else []
            if on_door is None:
                assert mystery
                self._add_evidence(mystery)
            elif on_door.barrier == "tool":
                chain.block(door, room)
            else:
                chain.lock(door, room, on_door)
            for link in reversed(barriers):
                chain.add_barrier(link)
            chain.wanted += [writer.draw(things().duds) for _ in range(difficulty.duds * (stage == 1))]
            chain.hide_the_rest()
        self._hiding.finish()
        place_things(writer, self._draft, self._rooms, self._doorways)
        story, ending = self._case(mystery) if mystery else self._escape(keepsake and keepsake.name)
        document = self._draft.document(story | {"start": self._rooms[0].id}, ending)
        return document, chain.riddles | (mystery.riddles if mystery else {})

    def _choose_rooms(self) -> list[Room]:
        plan, (entrance, scene, *others) = self._plan, self._setting.rooms
        count, is_mystery = len(plan.cells), self._difficulty.mystery
        texts = self._rng.sample(others if is_mystery else [scene, *others], count - 1 - is_mystery)
        with_space = [number for number in range(count - is_mystery) if plan.exits(number) < MAX_EXITS]
        texts.insert(self._rng.pick(with_space), entrance)
        rooms: list[Room] = []
        for number, one in enumerate(texts + [scene] * is_mystery):
            opened = self._shut.index(number) + 1 if number in self._shut else 0
            stage = max(opened, rooms[plan.parents[number]].stage if number else 0)
            rooms.append(room := Room(one, stage, self._writer.shuffled(one.spots)))
            self._draft.tables["rooms"][room.id] = {
                "name": one.name,
                "text": one.text,
                "art": one.art,
                "at": list(plan.cells[number]),
            }
        return rooms

    def _add_exits(self) -> list[tuple[str, Room]]:
        """Gives the shut doors and then the way out, each with the room that it is opened from."""
        plan, rooms, draft = self._plan, self._rooms, self._draft
        shut = []
        for number, parent in plan.parents.items():
            door = draft.add("exits", rooms[number].texts.door, rooms[parent], to=rooms[number].id)
            self._doorways[door] = DOORWAYS[plan.cells[number] > plan.cells[parent]]
            shut += [(door, rooms[parent])] * (number in self._shut)
        for pair in plan.loops:
            near, far = sorted((rooms[number] for number in pair), key=lambda room: room.stage)
            passage = self._writer.draw(self._setting.passages)
            # It must not let the player round a shut door, so then it is found only from the far side.
            is_secret = near.stage != far.stage
            if is_secret and self._difficulty.mystery:
                raise DoesNotFit  # It would be one more way into the scene.
            door = draft.add("exits", passage, far, to=near.id, hidden=is_secret)
            self._doorways[door] = DOORWAYS[0]
            if is_secret:
                self._hiding.add_spot(far.spots.pop(), far, "spot.lever", door, the(passage.name))
        way_out = draft.add("exits", self._setting.way_out, self._entrance)
        self._doorways[way_out] = self._rng.pick(DOORWAYS[:2])
        return [*shut, (way_out, self._entrance)]

    def _stages(self) -> list[tuple[list[Link], Link | None]]:
        """For each shut door and then the way out: the barriers before it in the order of play, and its own."""
        rng, difficulty = self._rng, self._difficulty
        left = self._writer.shuffled(rng.pick(difficulty.barriers))
        locks = ON_DOORS[:2]
        suitable = [locks] if difficulty.mystery else [*[ON_DOORS] * len(self._shut), locks]
        on_doors: list[Barrier | None] = [None] * (len(self._shut) + 1)
        for stage, kinds in reversed(list(enumerate(suitable))):
            on_doors[stage] = barrier = next(one for one in left if one in kinds)
            left.remove(barrier)
        # A stage with more rooms gets more of the rest.
        stages = [rng.pick(self._rooms).stage if not difficulty.mystery else rng.below(2) for _ in left]
        codes: list[str] = []

        def link(barrier: Barrier) -> Link:
            if barrier != "code":
                return Link(barrier)
            kinds, herring = difficulty.codes[len(codes)]
            codes.append(rng.pick([kind for kind in kinds if kind not in codes]))
            return Link(barrier, (codes[-1], herring))

        return [
            ([link(one) for one, at in zip(left, stages, strict=True) if at == stage], link(own) if own else None)
            for stage, own in enumerate(on_doors)
        ]

    def _add_evidence(self, mystery: Mystery) -> None:
        scene = self._rooms[-1]
        for clue in (clue for riddle in mystery.riddles.values() for clue in riddle.clues):
            if clue.finding:
                self._chain.show(clue.finding, clue, scene)
                scene.finds += 2
            else:
                self._chain.wanted.append(clue)

    def _escape(self, keepsake: str | None) -> tuple[Json, Json]:
        setting, say = self._setting, self._writer.say
        story = {
            "title": self._rng.pick(setting.titles),
            "blurb": setting.blurb,
            "intro": self._rng.pick(setting.intros),
        }
        objectives = self._reaching(self._rooms[self._shut[-1]])
        if keepsake:
            story["intro"] += f" {say('story.keepsake', thing=small(keepsake))}"
            objectives["belongings"] = {"text": say("story.fetch", thing=small(keepsake)), "needs": [id_of(keepsake)]}
        return story, {"objectives": objectives | {"get-out": {"text": setting.goal}}}

    def _case(self, mystery: Mystery) -> tuple[Json, Json]:
        scene, goal = self._rooms[-1], self._writer.say("case.goal", way_out=the(self._setting.way_out.name))
        ending = {"objectives": self._reaching(scene) | {"solve-the-case": {"text": goal}}, "theory": mystery.theory()}
        return mystery.story(the(scene.texts.name)), ending

    def _reaching(self, room: Room) -> Json:
        return {"get-in": {"text": self._writer.say("story.reach", room=the(room.texts.name)), "needs": [room.id]}}
