"""A scenario as steps, each with the facts that it needs and those that it adds. Play and search both use these.

A fact is a word and an id, such as `held lamp`. Only closing a container takes one away, and opening gives it back.
So no order of actions can spoil a scenario.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from puzzles.families.escape.notation import Action, plain_code
from puzzles.families.escape.scenario import Character, Document, Exit, Finding, Lock, Object, Scenario, Theory, Thing

Facts = frozenset[str]
PROVED, ESCAPED = "proved theory", "made escape"


@dataclass(frozen=True)
class Step:
    action: Action
    room: str | None
    """Where it can be done. None is anywhere."""
    needs: Facts
    adds: Facts
    text: str = ""
    to: str | None = None


class ScenarioIndex:
    """A scenario with its secrets filled in, indexed for play and search."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.things = scenario.things
        self.locks: dict[str, Lock] = {lock.on: lock for lock in scenario.locks.values()}
        """By the thing that each is on."""
        self.steps = list(self._steps())
        self.by_action: dict[Action, list[Step]] = defaultdict(list)
        self._needing: dict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            self.by_action[step.action].append(step)
            for fact in step.needs:
                self._needing[fact].append(step)

    def arrival(self, place: str) -> Facts:
        """What entering a room, or opening a container, shows."""
        shown = (name for name, thing in self.things.items() if not thing.hidden and place in self._places(thing))
        return frozenset(f"seen {name}" for name in (place, *shown))

    def containers_of(self, name: str) -> list[str]:
        """Innermost first."""
        place = self.things[name].place
        return [place, *self.containers_of(place)] if place in self.scenario.containers else []

    def rooms_of(self, name: str) -> list[str]:
        """Two for an exit between rooms, and none for an item that must be given."""
        return self._places(self.things[[name, *self.containers_of(name)][-1]])

    def facts_for(self, needs: Iterable[str]) -> Facts:
        scenario = self.scenario
        return frozenset(
            f"unlocked {scenario.locks[name].on}"
            if name in scenario.locks
            else f"{'held' if name in scenario.items else 'seen'} {name}"
            for name in needs
        )

    def spent(self, item: str, facts: Facts) -> bool:
        """Whether a held item has done all that it is for, and so leaves the inventory."""
        steps = self._needing.get(f"held {item}", ())
        return any(step.action.verb in ("use", "combine", "unlock") for step in steps) and all(
            step.adds <= facts or (step.action.verb in ("inspect", "search") and len(step.adds) == 1) for step in steps
        )

    @staticmethod
    def _places(thing: Thing) -> list[str]:
        return list(filter(None, (thing.place, thing.to if isinstance(thing, Exit) else None)))

    def _at(self, name: str, action: Action, needs: Iterable[str], adds: Iterable[str], text: str = "") -> list[Step]:
        """A step for each way to have the thing at hand."""
        within = {f"seen {name}", *(f"open {container}" for container in self.containers_of(name))}
        ways: list[tuple[str | None, set[str]]] = [(room, within) for room in self.rooms_of(name)]
        if name in self.scenario.items and action.verb != "take":
            ways.append((None, {f"held {name}"}))
        return [Step(action, room, frozenset({*way, *needs}), frozenset(adds), text) for room, way in ways]

    def _finding(self, name: str, action: Action, finding: Finding | None, needs: Iterable[str] = ()) -> list[Step]:
        return self._at(name, action, needs, _adds(action, finding), finding.text if finding else "")

    def _steps(self) -> Iterator[Step]:
        scenario = self.scenario
        for name, thing in self.things.items():
            yield from self._steps_of(name, thing)
        for use in scenario.uses:
            yield from self._finding(use.on, Action("use", use.item, use.on), use, [f"held {use.item}"])
        for both in scenario.combinations:
            action = Action("combine", min(both.items), max(both.items))
            yield Step(action, None, self.facts_for(both.items), _adds(action, both), both.text)
        for name, lock in self.locks.items():
            action = (
                Action("unlock", name, lock.key) if lock.key else Action("enter", plain_code(lock.code or ""), name)
            )
            yield from self._at(name, action, self.facts_for(lock.clues or [lock.key or ""]), [f"unlocked {name}"])
        if scenario.theory:
            yield self._proof(scenario.theory)

    def _steps_of(self, name: str, thing: Thing) -> Iterator[Step]:
        unlocked = [f"unlocked {name}"] * (name in self.locks)
        opened = [f"open {name}"] * (name in self.scenario.containers)
        yield from self._finding(name, Action("read" if isinstance(thing, Document) else "inspect", name), thing)
        yield from self._finding(
            name, Action("search", name), thing.search if isinstance(thing, Object) else None, opened
        )
        if opened:
            yield from self._at(name, Action("open", name), unlocked, {*opened, *self.arrival(name)})
        if name in self.scenario.items:
            yield from self._at(name, Action("take", name), (), [f"held {name}"])
        for key, line in thing.lines.items() if isinstance(thing, Character) else ():
            yield from self._finding(name, Action("talk", name, key), line, self.facts_for(line.needs))
        if isinstance(thing, Exit) and thing.to:
            for room, to in ((thing.place, thing.to), (thing.to, thing.place)):
                yield Step(Action("go", name), room, frozenset([f"seen {name}", *unlocked]), self.arrival(to), to=to)
        elif isinstance(thing, Exit):
            goals = self.facts_for(need for one in self.scenario.objectives.values() for need in one.needs)
            yield from self._at(
                name, Action("escape"), [*unlocked, *goals, *[PROVED] * bool(self.scenario.theory)], [ESCAPED]
            )

    def _proof(self, theory: Theory) -> Step:
        questions = theory.questions.values()
        cited = tuple(sorted({question.evidence[0] for question in questions}))
        action = Action("theory", answers=tuple(question.answer for question in questions), cited=cited)
        evidence = self.facts_for(clue for question in questions for clue in question.evidence)
        return Step(action, None, evidence, _revealed(theory) | {PROVED}, theory.text)


def _adds(action: Action, finding: Finding | None) -> Facts:
    return frozenset([f"did {action}"]) | (_revealed(finding) if finding else set())


def _revealed(finding: Finding) -> Facts:
    seen = (f"seen {name}" for name in (*finding.reveals, *finding.gives))
    return frozenset([*seen, *(f"held {item}" for item in finding.gives)])
