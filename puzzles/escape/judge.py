"""What a review says of an escape room, beyond its grades."""

from collections.abc import Hashable

from puzzles.escape.state import State
from puzzles.escape.world import Escape
from puzzles.judging import Discoveries, Judge


class EscapeJudge(Judge):
    world: Escape

    def position(self, state: State) -> Hashable:
        return state.room, state.facts

    def progress(self, state: State) -> dict[str, int]:
        return {one.kind: len(one.found) for one in self.discoveries(state)[:2]}

    def discoveries(self, state: State) -> list[Discoveries]:
        scenario = self.world.plot.scenario
        kinds = {
            "rooms": {key: room.name for key, room in scenario.rooms.items()},
            "clues": {key: clue.name for key, clue in scenario.clues.items() if not clue.red_herring},
            "red herrings": {key: clue.name for key, clue in scenario.clues.items() if clue.red_herring},
        }
        return [
            Discoveries(
                kind,
                found=[name for key, name in names.items() if state.has("seen", key)],
                missed=[name for key, name in names.items() if not state.has("seen", key)],
            )
            for kind, names in kinds.items()
            if names
        ]
