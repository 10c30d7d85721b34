"""Why something can never be reached: the first thing in the way, worked out from the steps.

Each fact that cannot be obtained waits for others. A first cause is a set of facts that wait only for each other: one
that no step adds, or a circle, such as a key in its own chest.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

from puzzles.families.escape.faults import Fault, Place, listed, name_of, table_of
from puzzles.families.escape.scenario import Scenario
from puzzles.families.escape.steps import ESCAPED, PROVED, ScenarioIndex, Step

MAX_LINKS = 8
"""Of a circle, in one sentence."""

Waits = dict[str, list[str]]
"""For each missing fact, the missing facts that its steps need."""


@dataclass(frozen=True)
class Blocker:
    fault: Fault
    stops_escape: bool


def blockers_of(scenario: Scenario, index: ScenarioIndex, obtainable: Set[str], wanted: list[str]) -> list[Blocker]:
    """Those that stop the escape come first. A circle is told from the earliest of `wanted` in it.

    The names come from `scenario`, in which no secret is filled in.
    """
    places = _places(index)
    waits = _waits(index.steps, places, obtainable, wanted)
    nearest = {fact: _nearest(scenario, fact, needs, places) for fact, needs in waits.items()}
    behind = {fact: _routes(waits, fact).keys() | {fact} for fact in waits}
    causes: dict[frozenset[str], str] = {}
    for fact, needed in behind.items():
        if all(fact in behind[other] for other in needed):
            # An item that nothing gives is neither seen nor held, and that is one fault.
            causes.setdefault(frozenset(map(_subject, needed)), fact)
    blockers = []
    for subjects, fact in causes.items():
        first = {one for one, needed in behind.items() if frozenset(map(_subject, needed)) == subjects}
        stuck = [one for one, needed in behind.items() if needed & first]
        place, why = _explain(scenario, nearest if fact in _routes(nearest, fact) else waits, fact)
        lost = dict.fromkeys(
            _subject(one) for one in stuck if one.startswith("seen ") and _subject(one) not in subjects
        )
        also = f" So players never find {listed(name_of(scenario, name) for name in lost)}." if lost else ""
        blockers.append(Blocker(Fault(place, why, why + also), ESCAPED in stuck))
    return sorted(blockers, key=lambda one: not one.stops_escape)


def _subject(fact: str) -> str:
    """The mystery has no id, so it is its whole fact."""
    return fact if fact in (PROVED, ESCAPED) else fact.partition(" ")[2]


def _places(index: ScenarioIndex) -> Waits:
    """For each thing in plain view, the rooms to enter or the container to open. A room may have no step into it."""
    places: Waits = defaultdict(list)
    for word, table in (("seen", index.scenario.rooms), ("open", index.scenario.containers)):
        for place in table:
            for fact in index.arrival(place) - {f"seen {place}"}:
                places[fact].append(f"{word} {place}")
    return places


def _waits(steps: Sequence[Step], places: Waits, obtainable: Set[str], wanted: Iterable[str]) -> Waits:
    ways: dict[str, list[Step]] = defaultdict(list)
    for step in steps:
        for fact in step.adds - obtainable:
            ways[fact].append(step)
    waits: Waits = {}
    missing = [fact for fact in wanted if fact not in obtainable]
    for fact in missing:
        if fact not in waits:
            # A door can be unlocked from its far side too, but that is no reason why it stays shut.
            near = [step for step in ways[fact] if step.room and f"seen {step.room}" in obtainable]
            needs = {need for step in near or ways[fact] for need in _needs(step)}
            waits[fact] = sorted(needs.union(places[fact]) - obtainable)
            missing += waits[fact]
    return waits


def _needs(step: Step) -> Set[str]:
    return step.needs | {f"seen {step.room}"} if step.room else step.needs


def _nearest(scenario: Scenario, fact: str, needs: list[str], places: Waits) -> list[str]:
    """The needs that tell a circle link by link: a clue waits for its note, and only the note for its safe."""
    if _subject(fact) in scenario.rooms:
        return needs
    things = scenario.things
    unseen = [need for need in needs if need.startswith("seen ") and _subject(need) in things]
    return [need for need in needs if need in places[fact]] or unseen or needs


def _routes(waits: Waits, start: str) -> dict[str, str]:
    """Each fact that `start` waits for, however far off, with the fact before it on a shortest route."""
    before: dict[str, str] = {}
    queue = [start]
    for fact in queue:
        for need in waits[fact]:
            if need not in before:
                before[need] = fact
                queue.append(need)
    return before


def _explain(scenario: Scenario, waits: Waits, fact: str) -> tuple[Place, str]:
    before = _routes(waits, fact)
    subjects = list(dict.fromkeys(map(_subject, [fact, *before])))
    name = subjects[0]
    if name in scenario.rooms and all(one in scenario.rooms or one in scenario.exits for one in subjects):
        return ("rooms", name), f"No door that players can reach leads to {name_of(scenario, name)}."
    if len(subjects) == 1:
        return _never_found(scenario, name)
    circle = [fact]
    while len(circle) == 1 or circle[0] != fact:
        circle.insert(0, before[circle[0]])
    links = [(one, need) for one, need in pairwise(circle) if _subject(one) != _subject(need)]
    if not links:
        return _never_found(scenario, name)
    clauses = [f"{_link(scenario, one, need)} {_name(scenario, _subject(need))}" for one, need in links]
    if len(clauses) > MAX_LINKS:
        clauses[MAX_LINKS - 1 :] = [f"in the end needs {_name(scenario, name)}"]
    told = ", which ".join(clauses)
    movable = (_subject(one) for one, need in links if _lies_in(scenario, _subject(one), _subject(need)))
    place = _place(scenario, next(movable, name))
    start = _name(scenario, name)
    return place, f"{start[0].upper()}{start[1:]} {told}. Move one of them, so that something can come first."


def _never_found(scenario: Scenario, name: str) -> tuple[Place, str]:
    place, named = (table_of(scenario, name), name), name_of(scenario, name)
    if name in scenario.clues:
        return place, f"Nothing that players can do reveals the clue {named}."
    if name in scenario.items and not scenario.items[name].place:
        return (*place, "in"), f"{named} is in no room, and nothing else gives it to the player."
    return (*place, "hidden"), f"{named} is hidden, and nothing else reveals it."


def _link(scenario: Scenario, fact: str, need: str) -> str:
    name, other = _subject(fact), _subject(need)
    if fact.startswith("unlocked ") and other not in scenario.rooms:
        return "is locked and needs"
    if fact == PROVED:
        return "needs"
    if name in scenario.rooms:
        return "is beyond" if other in scenario.rooms else "is behind"
    if _lies_in(scenario, name, other):
        return "is in" if other in scenario.rooms else "is inside"
    return "is found only in" if other in scenario.rooms else "is found only through"


def _lies_in(scenario: Scenario, name: str, place: str) -> bool:
    return name in scenario.things and scenario.things[name].place == place


def _name(scenario: Scenario, subject: str) -> str:
    if subject == PROVED:
        return "the mystery"
    return f"{'the clue ' * (subject in scenario.clues)}{name_of(scenario, subject)}"


def _place(scenario: Scenario, subject: str) -> Place:
    if subject == PROVED:
        return ("theory",)
    is_lying_about = subject in scenario.things and not scenario.things[subject].hidden
    return (table_of(scenario, subject), subject, *["in"] * is_lying_about)
