"""The checks that a schema cannot express: every reference and placeholder of a scenario must resolve."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from difflib import get_close_matches
from graphlib import CycleError
from itertools import count
from typing import TypeVar

from puzzles.families.escape import scenario as parts
from puzzles.families.escape.faults import MAX_ERRORS, TABLES, Fault, Place, listed, name_of, place_of, table_of
from puzzles.families.escape.notation import MAX_NAME
from puzzles.families.escape.references import references_of
from puzzles.families.escape.scenario import Scenario, walk
from puzzles.families.escape.secrets import PLACEHOLDER, in_order, possible, secrets_in

K = TypeVar("K", bound=Hashable)

MAX_PARTS = 400
MAX_FILLED = 4_000
"""Characters of one text, with its secrets filled in."""
MAX_DEPTH = 5


def faults_of(scenario: Scenario) -> list[Fault]:
    if sum(isinstance(value, parts.Part) for _, value in walk(scenario)) > MAX_PARTS:
        limit = f"the limit is {MAX_PARTS} parts, such as things, clues and lines"
        return [Fault((), f"it is too large: {limit}", f"There is too much in it: {limit}.")]
    found = [*_clashes(scenario), *_dangling(scenario)]
    return found or [
        *_misplaced(scenario),
        *_doubled(scenario),
        *_early_changes(scenario),
        *_Secrets(scenario).faults(),
    ]


def _clashes(scenario: Scenario) -> Iterator[Fault]:
    owners: dict[str, str] = {}
    for table in TABLES:
        for name in getattr(scenario, table):
            if owners.setdefault(name, table) != table:
                advice = "Players could not tell it from something else, which has the same short name."
                yield Fault((table, name), f"{owners[name]} has that id too", advice, "rename")


def _dangling(scenario: Scenario) -> Iterator[Fault]:
    hint = _hinter()
    for place, part in walk(scenario):
        for field, reference in references_of(type(part)).items() if isinstance(part, parts.Part) else ():
            named = getattr(part, field) or ()
            known = reference.ids(scenario) if named else []
            for name in [named] if isinstance(named, str) else named:
                if name in known:
                    continue
                where = place_of(f"{place}.{'in' if field == 'place' else field}")
                missing = f"there is no {reference.what} named {name}."
                if reference.if_hidden and name in scenario.things:
                    advice = f"It reveals {name_of(scenario, name)}, which is not hidden. Hide that, or take it off."
                    yield Fault(where, f'{missing} Mark it "hidden": true', advice)
                else:
                    advice = f"There is no {reference.what} called “{name.replace('-', ' ')}”. Choose another."
                    yield Fault(where, missing + hint(name, known), advice)


def _hinter() -> Callable[[str, Collection[str]], str]:
    """Suggests a name only for as many faults as a refusal shows, since one is slow to find."""
    asked = count()

    def hint(name: str, known: Collection[str]) -> str:
        close = get_close_matches(name, known, n=1) if next(asked) < MAX_ERRORS else []
        return "".join(f" Did you mean {one}?" for one in close)

    return hint


def _misplaced(scenario: Scenario) -> Iterator[Fault]:
    for name in scenario.containers:
        place = name
        for _ in range(MAX_DEPTH):
            place = scenario.containers[place].place if place in scenario.containers else place
        if place not in scenario.rooms:
            why = f"is inside itself, or more than {MAX_DEPTH} containers deep"
            yield Fault(("containers", name, "in"), f"it {why}", f"It {why}. Put it somewhere else.")
    for name, way in scenario.exits.items():
        if way.to == way.place:
            advice = "It leads to the room that it is in. Choose another room."
            yield Fault(("exits", name, "to"), "it leads to its own room", advice)
    if all(way.to for way in scenario.exits.values()):
        advice = "No door leads outside. Add a way out to one of the rooms."
        yield Fault(("exits",), 'none is a way out. Leave out the "to" of one', advice)
    for number, both in enumerate(scenario.combinations, 1):
        if len(set(both.items)) == 1:
            yield Fault(
                ("combinations", str(number), "items"), "name two different items", "Choose two different items."
            )


def _repeats(keyed: Iterable[tuple[Place, K]]) -> Iterator[tuple[Place, K]]:
    """Those whose key an earlier one has."""
    first: dict[K, Place] = {}
    return ((place, key) for place, key in keyed if first.setdefault(key, place) != place)


def _doubled(scenario: Scenario) -> Iterator[Fault]:
    locks = scenario.locks.items()
    for place, at in _repeats((("rooms", name, "at"), room.at) for name, room in scenario.rooms.items()):
        advice = "Another room has the same square of the map. Move one of them."
        yield Fault(place, f'two rooms are at {list(at)} on the map. Give each its own "at"', advice)
    for place, on in _repeats((("locks", name, "on"), lock.on) for name, lock in locks):
        yield Fault(place, f"two locks are on {on}", f"{name_of(scenario, on)} has two locks. Delete one.")
    pairs: list[tuple[Place, tuple[str, str]]] = [
        (("locks", name), (one.key, one.on)) for name, one in locks if one.key
    ]
    pairs += [(("uses", str(number)), (use.item, use.on)) for number, use in enumerate(scenario.uses, 1)]
    for place, (item, on) in _repeats(pairs):
        advice = f"{name_of(scenario, item)} already does something to {name_of(scenario, on)}. Choose another pair."
        yield Fault(place, f"two uses or locks have {item} on {on}", advice)
    joins = enumerate((" and ".join(sorted(both.items)) for both in scenario.combinations), 1)
    for place, both in _repeats((("combinations", str(number)), both) for number, both in joins):
        yield Fault(place, f"two combinations join {both}", "Another combination joins the same two items.")


def _early_changes(scenario: Scenario) -> Iterator[Fault]:
    """A change that waits for what cannot happen to its thing."""
    used = {use.on for use in scenario.uses}
    for name, thing in scenario.things.items():
        why_not = {
            "open": name not in scenario.containers and "only a container opens",
            "use": name not in used and "nothing is used on this thing",
            "theory": not scenario.theory and "there is no mystery to solve",
        }
        for number, change in enumerate(thing.changes, 1):
            if why := why_not.get(change.after or ""):
                place = (table_of(scenario, name), name, "changes", str(number), "after")
                yield Fault(place, why, f"Its words wait for something that cannot happen: {why}.")


class _Secrets:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._hint = _hinter()
        self._texts: dict[str, list[str]] = {}
        self._longest: dict[str, int] = {}
        self._shows: dict[str, set[str]] = {}
        """For each secret, itself and those that its texts can show."""

    def faults(self) -> list[Fault]:
        scenario = self._scenario
        try:
            secrets = in_order(scenario)
        except CycleError as error:
            circle = error.args[1]
            advice = f"A secret cannot show itself, even through others. See {listed(map(_secret_name, circle[1:]))}."
            return [Fault(("secrets", circle[0]), f"these show each other in a circle: {', '.join(circle)}", advice)]
        for name, secret in secrets:
            if found := list(self._in_texts(secret, f"secrets.{name}")):
                return found
            texts = possible(name, secret)
            own = {text for _, text in walk(secret) if isinstance(text, str)}
            self._shows[name] = {name} | self._shown(secret)
            lengths = {text: self._length(text) for text in own}
            self._longest |= {path: max(lengths.get(one, len(one)) for one in some) for path, some in texts.items()}
            self._texts |= texts
        public = [
            Fault((field,), "it cannot show a secret", "It is seen before a game starts, so it cannot show a secret.")
            for field in ("title", "blurb")
            if secrets_in(getattr(scenario, field))
        ]
        rest = scenario.model_copy(update={"secrets": {}, "schema_": None})
        return [*public, *self._in_texts(rest, "")] or [*self._in_locks(), *self._in_theory()]

    def _in_texts(self, part: parts.Part, root: str) -> Iterator[Fault]:
        for place, text in walk(part, root):
            if isinstance(text, str):
                unknown = [path for path in PLACEHOLDER.findall(text) if path not in self._texts]
                for path in unknown[:1]:
                    yield Fault(
                        place_of(place),
                        f"{{{path}}} is no secret, nor a part of one.{self._hint(path, self._texts)}",
                        f"It shows {{{path}}}, which is no secret, nor a part of one. Take that out of the text.",
                    )
                if not unknown and self._length(text) > MAX_FILLED:
                    why = f"its secrets it can pass {MAX_FILLED:,} characters"
                    yield Fault(place_of(place), f"with {why}", f"With {why}. Shorten it.")

    def _in_locks(self) -> Iterator[Fault]:
        for name, lock in self._scenario.locks.items():
            if lock.code:
                if not secrets_in(lock.code):
                    yield Fault(
                        ("locks", name, "code"),
                        "it must use a secret, as in {pin}, so that it differs for each run",
                        "Insert a secret in the code, so that it differs in each game.",
                    )
                if self._length(lock.code) > MAX_NAME:
                    why = f"can pass {MAX_NAME} characters"
                    yield Fault(("locks", name, "code"), f"it {why}", f"The code {why}. Shorten it.")
                yield from self._unshown(("locks", name, "clues"), lock.code, lock.clues)

    def _in_theory(self) -> Iterator[Fault]:
        for key, question in self._scenario.theory.questions.items() if self._scenario.theory else ():
            whole = PLACEHOLDER.fullmatch(question.answer)
            for answer in self._texts[whole[1]] if whole else [question.answer]:
                if answer not in question.options:
                    yield Fault(
                        ("theory", key, "answer"),
                        f"it can be {answer[:40]!r}, which is the id of none of its options",
                        f"The right answer can be “{answer[:40]}”, which is not among the answers on offer.",
                    )
            yield from self._unshown(("theory", key, "evidence"), question.answer, question.evidence)

    def _unshown(self, place: Place, answer: str, clues: Collection[str]) -> Iterator[Fault]:
        shown = self._shown(" ".join(self._scenario.clues[clue].text for clue in clues))
        for one in sorted(secrets_in(answer) - shown):
            advice = f"None of its clues shows the secret {_secret_name(one)}. Insert it in the text of one."
            yield Fault(place, f"none of them shows the secret {one}", advice)

    def _length(self, text: str) -> int:
        return len(PLACEHOLDER.sub("", text)) + sum(self._longest[path] for path in PLACEHOLDER.findall(text))

    def _shown(self, part: object) -> set[str]:
        return set[str]().union(*(self._shows[name] for name in secrets_in(part)))


def _secret_name(name: str) -> str:
    return f"“{name.replace('_', ' ').capitalize()}”"
