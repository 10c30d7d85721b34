"""Applies one action. A refusal begins with its kind, and says only what the player could know already."""

from typing import Literal

from puzzles.core.notation import quoted
from puzzles.core.world import IllegalMove
from puzzles.families.escape.changes import name_of, text_of
from puzzles.families.escape.notation import Action, plain_code, readings
from puzzles.families.escape.scenario import Character, Exit
from puzzles.families.escape.state import Event, State, carried, in_reach, interned, locked, newly_seen, whereabouts
from puzzles.families.escape.steps import PROVED, Facts, ScenarioIndex, Step

Kind = Literal["not discovered", "not here", "too far", "needs an item", "needs a code", "nothing to do"]
WRONG_CODE = "is not the code of"


class Refused(IllegalMove):
    def __init__(self, kind: Kind, why: str, *, lasting: bool = False) -> None:
        """A `lasting` refusal ends only through a change that the player sees, such as its lock being opened."""
        super().__init__(f"{kind}: {why}")
        self.lasting = lasting


class Rules:
    def __init__(self, index: ScenarioIndex, state: State) -> None:
        self._index = index
        self._scenario = index.scenario
        self._state = state

    def apply(self, action: Action) -> State:
        """The state after the action, or raise `Refused`."""
        state = self._state
        if action.verb == "close":
            self._require_container(action.first, is_open=True)
            facts = interned(state.facts - {f"open {action.first}"})
            return State(state.room, facts, Event(str(action), "", (), self._old_names(action, facts)))
        step = self._step_for(action)
        found = newly_seen(state.facts, step.adds)
        # As the scenario has it, whichever way it was said. A theory keeps the clues that were cited.
        move = str(action if action.verb == "theory" else step.action)
        facts = interned(state.facts | step.adds)
        event = Event(move, text_of(self._index, step, state.facts), found, self._old_names(step.action, facts))
        return State(step.to or state.room, facts, event)

    def _old_names(self, action: Action, facts: Facts) -> tuple[tuple[str, str], ...]:
        index, state = self._index, self._state
        known = (one for one in (action.first, action.second) if one in index.things and state.has("seen", one))
        names = ((one, name_of(index, one, state.facts)) for one in known if index.things[one].changes)
        return tuple((one, name) for one, name in names if name != name_of(index, one, facts))

    def _step_for(self, action: Action) -> Step:
        verb, first, second = action[:3]
        match verb:
            case "look":
                return _idle(action)
            case "inspect" | "search" if first == self._state.room:
                raise Refused("nothing to do", f"name one thing in the room to {verb}")
            case "go":
                return self._go(first)
            case "escape":
                return self._escape(first)
            case "theory":
                return self._theory(action)
            case "use" | "combine":
                return self._use(verb, first, second)
            case "unlock":
                return self._unlock(first, second)
            case "enter":
                return self._enter(action)
        self._require_at_hand(first)
        match verb:
            case "talk":
                return self._talk(action)
            case "take" if self._state.has("held", first):
                raise Refused("nothing to do", f"you have {first} already")
            case "open" if first in self._scenario.exits:
                self._require_unlocked(first)
                return _idle(action)
            case "open":
                self._require_container(first, is_open=False)
            case "search" if first in self._scenario.containers:
                self._require_container(first, is_open=True)
            case "inspect" if first in self._scenario.documents:
                action = Action("read", first)
        return self._ready(action) or self._no_effect(f"{first} is not something to {verb}")

    def _ready(self, action: Action) -> Step | None:
        state = self._state
        steps = self._index.by_action.get(action, ())
        return next((one for one in steps if one.room in (None, state.room) and one.needs <= state.facts), None)

    def _no_effect(self, why: str) -> Step:
        raise Refused("nothing to do", why, lasting=True)

    def _require_at_hand(self, name: str) -> None:
        index, state = self._index, self._state
        # A name that is hidden reads the same as one that does not exist.
        if not state.has("seen", name):
            raise Refused("not discovered", f"you know of nothing called {quoted(name, 60)}")
        if name not in index.things:
            raise Refused("nothing to do", f"{name} is a {'room' if name in self._scenario.rooms else 'clue'}")
        if state.has("held", name) and not carried(index, state, name):
            raise Refused("nothing to do", f"{name} has served its purpose")
        if not carried(index, state, name) and not in_reach(index, state, name):
            rooms = whereabouts(index, state, name)
            where = "shut away" if state.room in rooms else f"in {rooms[0]}" if rooms else "somewhere else"
            raise Refused("not here", f"{name} is {where}")

    def _require_carried(self, name: str) -> None:
        self._require_at_hand(name)
        if name not in self._scenario.items:
            raise Refused("nothing to do", f"{name} is not something to carry")
        if not self._state.has("held", name):
            raise Refused("needs an item", f"take {name} first")

    def _require_unlocked(self, name: str) -> None:
        if locked(self._index, self._state, name):
            if self._index.locks[name].code:
                raise Refused("needs a code", f"{name} is locked. Write: enter CODE on {name}", lasting=True)
            raise Refused("needs an item", f"{name} is locked. Write: unlock {name} with ITEM", lasting=True)

    def _require_locked(self, name: str) -> None:
        self._require_at_hand(name)
        if not locked(self._index, self._state, name):
            raise Refused("nothing to do", f"{name} is not locked")

    def _require_container(self, name: str, *, is_open: bool) -> None:
        self._require_at_hand(name)
        if name not in self._scenario.containers:
            raise Refused("nothing to do", f"{name} does not open or close")
        self._require_unlocked(name)
        if self._state.has("open", name) != is_open:
            raise Refused("nothing to do", f"{name} is {'closed' if is_open else 'open already'}")

    def _exits(self) -> dict[str, Exit]:
        """Those that are known in this room, the unlocked first."""
        index, state = self._index, self._state
        here = [name for name in self._scenario.exits if state.has("seen", name) and in_reach(index, state, name)]
        return {name: self._scenario.exits[name] for name in sorted(here, key=lambda name: locked(index, state, name))}

    def _go(self, name: str) -> Step:
        if name == self._state.room:
            raise Refused("nothing to do", f"you are in {name} already")
        if name in self._scenario.rooms and self._state.has("seen", name):
            ways = [key for key, way in self._exits().items() if name in (way.place, way.to)]
            if not ways:
                raise Refused("not here", f"no exit that you know of leads from here to {name}")
            name = ways[0]
        self._require_at_hand(name)
        self._require_unlocked(name)
        if name in self._scenario.exits and not self._scenario.exits[name].to:
            return self._escape(name)
        return self._ready(Action("go", name)) or self._no_effect(f"{name} is not an exit")

    def _escape(self, name: str) -> Step:
        ways = [key for key, way in self._exits().items() if not way.to and name in ("", key, self._state.room)]
        if not ways:
            raise Refused("not here", f"you know of no way out {'by that name ' * bool(name)}in this room")
        self._require_at_hand(ways[0])
        self._require_unlocked(ways[0])
        if step := self._ready(Action("escape")):
            return step
        raise Refused("not discovered", "you cannot leave while an objective is open, or the mystery unsolved")

    def _use(self, verb: str, item: str, other: str) -> Step:
        self._require_carried(item)
        (self._require_carried if verb == "combine" else self._require_at_hand)(other)
        # Nobody should have to guess whether two items are used or combined.
        using, joining = Action("use", item, other), Action("combine", min(item, other), max(item, other))
        tries = [using, joining] if verb == "use" else [joining, using]
        tries += [Action("use", other, item)]
        tries += [Action("unlock", other, item)] * locked(self._index, self._state, other)
        steps = [step for step in map(self._ready, tries) if step]
        fresh = min(steps, key=lambda step: step.adds <= self._state.facts, default=None)
        if not fresh and other in self._scenario.items:
            # Said of every item, whether or not the two would go together.
            self._require_carried(other)
        return fresh or self._no_effect(f"{item} does nothing with {other}")

    def _unlock(self, name: str, item: str) -> Step:
        self._require_locked(name)
        key = self._index.locks[name].key
        if not key:
            self._require_unlocked(name)
        if item:
            self._require_carried(item)
        if step := self._ready(Action("unlock", name, item or key or "")):
            return step
        raise Refused(
            "needs an item",
            f"{item} does not fit {name}" if item else f"nothing you carry fits {name}",
            lasting=bool(item),
        )

    def _enter(self, action: Action) -> Step:
        name = action.second
        self._require_locked(name)
        if self._index.locks[name].key:
            self._require_unlocked(name)
        # Before its clues are found, the right code reads the same as any other.
        if not self._index.facts_for(self._index.locks[name].clues) <= self._state.facts:
            raise Refused(
                "needs a code", f"you have not found all that gives the code of {name}, and no guess opens it"
            )
        code = self._index.locks[name].code or ""
        if action.first in readings(code) and (step := self._ready(action._replace(first=plain_code(code)))):
            return step
        why = f"{action.first} {WRONG_CODE} {name}. Your clues are enough to work it out"
        raise Refused("needs a code", why, lasting=True)

    def _talk(self, action: Action) -> Step:
        if not isinstance(self._index.things[action.first], Character):
            raise Refused("nothing to do", f"{action.first} does not talk")
        if step := self._ready(action if action.second else Action("inspect", action.first)):
            return step
        raise Refused("not discovered", f"{quoted(action.second, 60)} is not among your lines for {action.first}")

    def _theory(self, action: Action) -> Step:
        theory, state = self._scenario.theory, self._state
        if theory is None or PROVED in state.facts:
            raise Refused("nothing to do", "there is no mystery left to solve")
        for (key, question), answer in zip(theory.questions.items(), action.answers, strict=True):
            if answer not in question.options:
                raise Refused("not discovered", f"{quoted(answer, 60)} is not among the options for {key}")
        for clue in action.cited:
            if clue not in self._scenario.clues or not state.has("seen", clue):
                raise Refused("not discovered", f"you have no clue called {quoted(clue, 60)}")
        (proof,) = (step for step in self._index.steps if step.action.verb == "theory")
        if not proof.needs <= state.facts:
            raise Refused("not discovered", "you have too little evidence to prove any theory yet")
        backed = all(set(question.evidence) & set(action.cited) for question in theory.questions.values())
        if action.answers != proof.action.answers or not backed:
            return self._no_effect("that theory does not hold: an answer is wrong, or no cited clue backs it")
        return proof


def _idle(action: Action) -> Step:
    return Step(action, None, frozenset(), frozenset())
