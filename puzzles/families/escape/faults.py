"""What is wrong with a scenario, and where. The file reader and the builder show the same faults."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from puzzles.core.world import BadLevel
from puzzles.families.escape.scenario import Scenario

MAX_ERRORS = 10
MAX_NAMES = 6
TABLES = ("rooms", "exits", "objects", "containers", "items", "locks", "documents", "characters", "clues")
"""Those that share one set of ids."""

Place = tuple[str, ...]
"""Keys, and positions in lists from 1."""


@dataclass(frozen=True)
class Fault:
    place: Place
    message: str
    """For someone who edits the file: a clause, with its keys and ids."""
    advice: str
    """For someone who has only the builder: sentences, with names."""
    repair: Literal["remove", "rename"] | None = None

    def __str__(self) -> str:
        place = ".".join(json.dumps(step[:40])[1:-1] for step in self.place) or "the scenario"
        return f"{place}: {self.message}{'' if self.message.endswith(('.', '?')) else '.'}"


def place_of(dotted: str) -> Place:
    return tuple(filter(None, dotted.split(".")))


def refusal(faults: list[Fault]) -> BadLevel:
    """A line for each fault."""
    more = f"\nAnd {len(faults) - MAX_ERRORS:,} more." if len(faults) > MAX_ERRORS else ""
    return BadLevel("\n".join(map(str, faults[:MAX_ERRORS])) + more)


def table_of(scenario: Scenario, name: str) -> str:
    return next(table for table in TABLES if name in getattr(scenario, table))


def name_of(scenario: Scenario, name: str) -> str:
    """The name of a room, thing or clue, in quotes."""
    return f"“{getattr(scenario, table_of(scenario, name))[name].name}”"


def listed(words: Iterable[str]) -> str:
    *rest, last = words
    if len(rest) > MAX_NAMES:
        rest, last = rest[:MAX_NAMES], f"{len(rest) + 1 - MAX_NAMES} more"
    return f"{', '.join(rest)} and {last}" if rest else last
