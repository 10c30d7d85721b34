"""Where a player is, and what it has found and done."""

from dataclasses import dataclass

from puzzles.escape.steps import Facts, Plot


@dataclass(frozen=True)
class Event:
    """What came of the last action."""

    move: str
    text: str
    """The scenario's own words, if it has any."""
    found: tuple[str, ...]
    """Rooms, things and clues that were not known before."""


@dataclass(frozen=True)
class State:
    room: str
    facts: Facts
    last: Event | None = None

    def has(self, word: str, name: object) -> bool:
        return f"{word} {name}" in self.facts


def carried(plot: Plot, state: State, name: str) -> bool:
    return state.has("held", name) and not plot.spent(name, state.facts)


def in_reach(plot: Plot, state: State, name: str) -> bool:
    """Whether a known thing is in this room, and not shut away or taken."""
    return (
        not state.has("held", name)
        and state.room in plot.rooms_of(name)
        and all(state.has("open", container) for container in plot.containers_of(name))
    )


def locked(plot: Plot, state: State, name: str) -> bool:
    return name in plot.locks and not state.has("unlocked", name)
