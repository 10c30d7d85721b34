"""The checks that a schema cannot express: every reference and placeholder of a scenario must resolve."""

from collections import Counter
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from graphlib import CycleError

from puzzles.families.escape import scenario as parts
from puzzles.families.escape.notation import MAX_NAME
from puzzles.families.escape.scenario import Scenario, walk
from puzzles.families.escape.secrets import PLACEHOLDER, in_order, possible, secrets_in

MAX_PARTS = 400
MAX_FILLED = 4_000
"""Characters of one text, with its secrets filled in."""
MAX_DEPTH = 5


def errors_of(scenario: Scenario) -> list[str]:
    """Each as `place: what is wrong`."""
    if sum(isinstance(value, parts.Part) for _, value in walk(scenario)) > MAX_PARTS:
        return [f"the scenario is too large: the limit is {MAX_PARTS} parts, such as things, clues and lines"]
    found = [*_clashes(scenario), *_dangling(scenario)]
    return found or [*_misplaced(scenario), *_Secrets(scenario).errors()]


def _clashes(scenario: Scenario) -> Iterator[str]:
    owners: dict[str, str] = {}
    for table in ("rooms", "exits", "objects", "containers", "items", "locks", "documents", "characters", "clues"):
        for name in getattr(scenario, table):
            if owners.setdefault(name, table) != table:
                yield f"{table}.{name}: {owners[name]} has that id too"


def _dangling(scenario: Scenario) -> Iterator[str]:
    things, rooms, items, clues = scenario.things, scenario.rooms, scenario.items, scenario.clues
    hidden = [name for name, thing in things.items() if thing.hidden]
    needed = "clue, item, room or lock", [*clues, *items, *rooms, *scenario.locks]
    wanted: list[tuple[type | tuple[type, ...], str, str, Collection[str]]] = [
        (Scenario, "start", "room", rooms),
        ((parts.Exit, parts.Character), "place", "room", rooms),
        (parts.Thing, "place", "room or container", [*rooms, *scenario.containers]),
        (parts.Exit, "to", "room", rooms),
        (parts.Finding, "reveals", "clue or hidden thing", [*clues, *hidden]),
        (parts.Finding, "gives", "item", items),
        ((parts.Line, parts.Objective), "needs", *needed),
        (parts.Lock, "on", "exit or container", [*scenario.exits, *scenario.containers]),
        (parts.Lock, "key", "item", items),
        (parts.Lock, "clues", "clue", clues),
        (parts.Use, "item", "item", items),
        (parts.Use, "on", "thing", things),
        (parts.Combination, "items", "item", items),
        (parts.Question, "evidence", "clue", clues),
    ]
    for place, part in walk(scenario):
        # The first rule for a field is the narrowest.
        rules = {field: (what, known) for kind, field, what, known in reversed(wanted) if isinstance(part, kind)}
        for field, (what, known) in rules.items():
            named = getattr(part, field) or ()
            for name in [named] if isinstance(named, str) else named:
                if name not in known:
                    where = f"{place}.{'in' if field == 'place' else field}".lstrip(".")
                    advice = ' Mark it "hidden": true' if field == "reveals" and name in things else _hint(name, known)
                    yield f"{where}: there is no {what} named {name}.{advice}"


def _hint(name: str, known: Collection[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(name, known, n=1))


def _misplaced(scenario: Scenario) -> Iterator[str]:
    for name in scenario.containers:
        place = name
        for _ in range(MAX_DEPTH):
            place = scenario.containers[place].place if place in scenario.containers else place
        if place not in scenario.rooms:
            yield f"containers.{name}.in: it is inside itself, or more than {MAX_DEPTH} containers deep"
    yield from (f"exits.{name}.to: it leads to its own room" for name, e in scenario.exits.items() if e.to == e.place)
    if all(way.to for way in scenario.exits.values()):
        yield 'exits: none is a way out. Leave out the "to" of one'
    for number, both in enumerate(scenario.combinations, 1):
        if len(set(both.items)) == 1:
            yield f"combinations.{number}.items: name two different items"
    pairs = [(use.item, use.on) for use in scenario.uses] + [(lock.key, lock.on) for lock in scenario.locks.values()]
    for table, what, keys in (
        ("rooms", 'are at {} on the map. Give each its own "at"', [list(room.at) for room in scenario.rooms.values()]),
        ("locks", "are on {}", [lock.on for lock in scenario.locks.values()]),
        ("uses", "uses or locks have {}", [f"{item} on {on}" for item, on in pairs if item]),
        ("combinations", "join {}", [" and ".join(sorted(both.items)) for both in scenario.combinations]),
    ):
        yield from (f"{table}: two {what.format(key)}" for key, times in Counter(map(str, keys)).items() if times > 1)


class _Secrets:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._texts: dict[str, list[str]] = {}
        self._longest: dict[str, int] = {}
        self._shows: dict[str, set[str]] = {}
        """For each secret, itself and those that its texts can show."""

    def errors(self) -> list[str]:
        scenario = self._scenario
        try:
            secrets = in_order(scenario)
        except CycleError as error:
            return [f"secrets: these show each other in a circle: {', '.join(error.args[1])}"]
        for name, secret in secrets:
            if found := list(self._in_texts(secret, f"secrets.{name}")):
                return found
            texts = possible(name, secret)
            own = {text for _, text in walk(secret) if isinstance(text, str)}
            self._shows[name] = {name} | self._shown(secret)
            lengths = {text: self._length(text) for text in own}
            self._longest |= {path: max(lengths.get(one, len(one)) for one in some) for path, some in texts.items()}
            self._texts |= texts
        texts_in_public = {"title": scenario.title, "blurb": scenario.blurb}
        public = [f"{field}: it cannot show a secret" for field, text in texts_in_public.items() if secrets_in(text)]
        rest = scenario.model_copy(update={"secrets": {}, "schema_": None})
        return [*public, *self._in_texts(rest, "")] or [*self._in_locks(), *self._in_theory()]

    def _in_texts(self, part: parts.Part, root: str) -> Iterator[str]:
        for place, text in walk(part, root):
            if isinstance(text, str):
                unknown = [path for path in PLACEHOLDER.findall(text) if path not in self._texts]
                for path in unknown[:1]:
                    yield f"{place}: {{{path}}} is no secret, nor a part of one.{_hint(path, self._texts)}"
                if not unknown and self._length(text) > MAX_FILLED:
                    yield f"{place}: with its secrets it can pass {MAX_FILLED:,} characters"

    def _in_locks(self) -> Iterator[str]:
        for name, lock in self._scenario.locks.items():
            if lock.code:
                if not secrets_in(lock.code):
                    yield f"locks.{name}.code: it must use a secret, as in {{pin}}, so that it differs for each run"
                if self._length(lock.code) > MAX_NAME:
                    yield f"locks.{name}.code: it can pass {MAX_NAME} characters"
                yield from self._unshown(f"locks.{name}.clues", lock.code, lock.clues)

    def _in_theory(self) -> Iterator[str]:
        for key, question in self._scenario.theory.questions.items() if self._scenario.theory else ():
            whole = PLACEHOLDER.fullmatch(question.answer)
            for answer in self._texts[whole[1]] if whole else [question.answer]:
                if answer not in question.options:
                    yield f"theory.{key}.answer: it can be {answer[:40]!r}, which is the id of none of its options"
            yield from self._unshown(f"theory.{key}.evidence", question.answer, question.evidence)

    def _unshown(self, place: str, answer: str, clues: Collection[str]) -> Iterator[str]:
        shown = self._shown(" ".join(self._scenario.clues[clue].text for clue in clues))
        return (f"{place}: none of them shows the secret {one}" for one in sorted(secrets_in(answer) - shown))

    def _length(self, text: str) -> int:
        return len(PLACEHOLDER.sub("", text)) + sum(self._longest[path] for path in PLACEHOLDER.findall(text))

    def _shown(self, part: object) -> set[str]:
        return set[str]().union(*(self._shows[name] for name in secrets_in(part)))
