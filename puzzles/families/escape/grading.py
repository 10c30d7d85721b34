"""Distinguishes exploring from repeats in an escape room, and lists what was found."""

from collections.abc import Hashable, Iterable, Sequence

from puzzles.core.grading import Discoveries, GradingRules, routes_to_discoveries
from puzzles.families.escape.state import State
from puzzles.families.escape.world import Escape


class EscapeGrading(GradingRules):
    world: Escape

    def position(self, state: State) -> Hashable:
        return state.room, state.facts

    def exploring(self, states: Sequence[State], known: set[Hashable]) -> list[bool]:
        """An action that is new to the player, and each `go` of a route to one that passes through no room twice."""
        known |= states[0].facts
        discovers = []
        for shown in map(_shown_by, states[1:]):
            discovers.append(not shown <= known)
            known |= shown
        return routes_to_discoveries([state.room for state in states], discovers)

    def progress(self, state: State) -> dict[str, int]:
        return {one.kind: len(one.found) for one in self.discoveries([state])[:2]}

    def discoveries(self, states: Iterable[State]) -> list[Discoveries]:
        facts = frozenset[str]().union(*{state.facts for state in states})
        scenario = self.world.index.scenario
        kinds = {
            "rooms": {key: room.name for key, room in scenario.rooms.items()},
            "clues": {key: clue.name for key, clue in scenario.clues.items() if not clue.red_herring},
            "red herrings": {key: clue.name for key, clue in scenario.clues.items() if clue.red_herring},
        }
        return [
            Discoveries(
                kind,
                found=[name for key, name in names.items() if f"seen {key}" in facts],
                missed=[name for key, name in names.items() if f"seen {key}" not in facts],
            )
            for kind, names in kinds.items()
            if names
        ]


def _shown_by(state: State) -> frozenset[str]:
    """Its facts, and the action that led to it, unless that never shows anything new. Each room is worth one look."""
    if state.last is None or state.last.move.startswith("close "):
        return state.facts
    return state.facts | {f"did look {state.room}" if state.last.move == "look" else f"did {state.last.move}"}
