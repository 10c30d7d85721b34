"""Where a player is, and what it has found and done."""

from dataclasses import dataclass
from functools import lru_cache

from puzzles.families.escape.steps import Facts, ScenarioIndex


@dataclass(frozen=True)
class Event:
    """What came of the last action."""

    move: str
    text: str
    """The scenario's own words, if it has any."""
    found: tuple[str, ...]
    """Rooms, things and clues that were not known before."""
    old_names: tuple[tuple[str, str], ...] = ()
    """The ids of its things that it renamed, each with the name that it had."""


@dataclass(frozen=True)
class State:
    room: str
    facts: Facts
    last: Event | None = None

    def has(self, word: str, name: object) -> bool:
        return f"{word} {name}" in self.facts


@lru_cache(256)
def interned(facts: Facts) -> Facts:
    """One copy of equal sets. A workspace stores every state, and most actions lead to facts that it has had before."""
    return facts


def newly_seen(before: Facts, after: Facts) -> tuple[str, ...]:
    return tuple(sorted(fact.removeprefix("seen ") for fact in after - before if fact.startswith("seen ")))


def carried(index: ScenarioIndex, state: State, name: str) -> bool:
    return state.has("held", name) and not index.spent(name, state.facts)


def in_reach(index: ScenarioIndex, state: State, name: str) -> bool:
    """Whether a known thing is in this room, and not shut away or taken."""
    return (
        not state.has("held", name)
        and state.room in index.rooms_of(name)
        and all(state.has("open", container) for container in index.containers_of(name))
    )


def whereabouts(index: ScenarioIndex, state: State, name: str) -> list[str]:
    """The rooms that a known thing is known to be in: none while it is held, or in a container yet to be found."""
    if state.has("held", name) or not all(state.has("seen", container) for container in index.containers_of(name)):
        return []
    return [room for room in index.rooms_of(name) if state.has("seen", room)]


def locked(index: ScenarioIndex, state: State, name: str) -> bool:
    return name in index.locks and not state.has("unlocked", name)
