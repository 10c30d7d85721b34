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
from puzzles.families.escape.steps import ESCAPED, PROVED, Step

Waits = dict[str, list[str]]
"""For each missing fact, the missing facts that its steps need."""


@dataclass(frozen=True)
class Blocker:
    fault: Fault
    stops_escape: bool


def blockers_of(scenario: Scenario, steps: Sequence[Step], obtainable: Set[str], wanted: list[str]) -> list[Blocker]:
    """Those that stop the escape come first. A circle is told from the earliest of `wanted` in it."""
    waits = _waits(steps, obtainable, wanted)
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
        place, why = _explain(scenario, waits, fact)
        lost = dict.fromkeys(
            _subject(one) for one in stuck if one.startswith("seen ") and _subject(one) not in subjects
        )
        also = f" So players never find {listed(name_of(scenario, name) for name in lost)}." if lost else ""
        blockers.append(Blocker(Fault(place, why, why + also), ESCAPED in stuck))
    return sorted(blockers, key=lambda one: not one.stops_escape)


def _subject(fact: str) -> str:
    """The mystery has no id, so it is its whole fact."""
    return fact if fact in (PROVED, ESCAPED) else fact.partition(" ")[2]


def _waits(steps: Sequence[Step], obtainable: Set[str], wanted: Iterable[str]) -> Waits:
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
            waits[fact] = sorted(needs - obtainable)
            missing += waits[fact]
    return waits


def _needs(step: Step) -> Set[str]:
    return step.needs | {f"seen {step.room}"} if step.room else step.needs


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
    told = ", which ".join(f"{_link(scenario, one, need)} {_name(scenario, _subject(need))}" for one, need in links)
    place = _place(scenario, _subject(links[0][1]) if fact.startswith("unlocked ") else name)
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
    if name in scenario.things and scenario.things[name].place == other:
        return "is in" if other in scenario.rooms else "is inside"
    return "is found only in" if other in scenario.rooms else "is found only through"


def _name(scenario: Scenario, subject: str) -> str:
    if subject == PROVED:
        return "the mystery"
    return f"{'the clue ' * (subject in scenario.clues)}{name_of(scenario, subject)}"


def _place(scenario: Scenario, subject: str) -> Place:
    if subject == PROVED:
        return ("theory",)
    is_lying_about = subject in scenario.things and not scenario.things[subject].hidden
    return (table_of(scenario, subject), subject, *["in"] * is_lying_about)
