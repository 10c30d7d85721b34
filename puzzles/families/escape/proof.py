"""Whether a valid scenario can be finished, how, and what in it can never be reached."""

from dataclasses import dataclass

from puzzles.core.blobs import Document
from puzzles.core.solver import SearchLimits
from puzzles.core.world import Level
from puzzles.families.escape.blockers import Blocker, blockers_of
from puzzles.families.escape.changes import description_of
from puzzles.families.escape.loading import scenario_of
from puzzles.families.escape.scenario import Scenario
from puzzles.families.escape.solver import EscapeSolver, reachable
from puzzles.families.escape.steps import ESCAPED
from puzzles.families.escape.world import Escape


@dataclass(frozen=True)
class Proof:
    unseen: list[str]
    """Rooms, things and clues."""
    shut: list[str]
    """Things that can be found, and never unlocked."""
    blockers: list[Blocker]
    solution: tuple[str, ...] = ()
    """For the empty seed, and accepted by the rules. Empty if there is none."""
    is_shortest: bool = False


def level_of(scenario: Scenario, document: Document) -> Level:
    """It has no id yet."""
    description = description_of(scenario, document.hash)
    return Level("", "escape", scenario.title, scenario.blurb or "", description, (document,))


def prove(level: Level, limits: SearchLimits) -> Proof:
    world = Escape(level, "")
    index, state = world.index, world.start
    obtainable = reachable(index.steps, state.facts)
    everything = (*index.scenario.rooms, *index.things, *index.scenario.clues)
    unseen = [name for name in everything if f"seen {name}" not in obtainable]
    shut = [name for name in index.locks if f"seen {name}" in obtainable and f"unlocked {name}" not in obtainable]
    wanted = [*(f"unlocked {name}" for name in shut), *(f"seen {name}" for name in unseen), ESCAPED]
    blockers = blockers_of(scenario_of(level), index, obtainable, wanted)
    if ESCAPED not in obtainable:
        return Proof(unseen, shut, blockers)
    result = EscapeSolver(world, "moves").solve(state, limits)
    for move in result.moves:
        state = world.apply(state, move)
    return Proof(unseen, shut, blockers, result.moves, result.optimal)
