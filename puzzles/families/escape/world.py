"""The rules of an escape room."""

from collections.abc import Sequence

from puzzles.core.world import HelperInput, Level, Move, Observation, Scene
from puzzles.families.escape.changes import DEFAULTS, with_default_changes
from puzzles.families.escape.describe import describe, render_text
from puzzles.families.escape.loading import scenario_of
from puzzles.families.escape.notation import read_action, read_actions
from puzzles.families.escape.rules import Rules
from puzzles.families.escape.scene import scene_of
from puzzles.families.escape.secrets import with_secrets
from puzzles.families.escape.state import State
from puzzles.families.escape.steps import ESCAPED, ScenarioIndex


class Escape:
    scene_pictures = ()

    def __init__(self, level: Level, seed: str) -> None:
        scenario = scenario_of(level)
        if level.description.get(DEFAULTS):
            scenario = with_default_changes(scenario)
        self.index = ScenarioIndex(with_secrets(scenario, seed))
        first = self.index.scenario.start
        self.start = State(first, self.index.arrival(first))

    def parse(self, moves: str) -> list[Move]:
        return list(map(str, read_actions(moves)))

    def format_moves(self, moves: Sequence[Move]) -> str:
        return "; ".join(moves)

    def apply(self, state: State, move: Move) -> State:
        return Rules(self.index, state).apply(read_action(move))

    def solved(self, state: State) -> bool:
        return ESCAPED in state.facts

    def scene(self, state: State) -> Scene:
        return scene_of(self.index, state)

    # The other views are made from the scene, so it alone decides what is hidden.

    def observe(self, state: State) -> Observation:
        return Observation(describe(self.scene(state)))

    def helper_input(self, state: State) -> HelperInput:
        return {key: value for key, value in self.scene(state).items() if key != "family"}

    def render_text(self, state: State) -> list[str]:
        return render_text(self.scene(state))
