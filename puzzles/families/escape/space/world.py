"""The rules of an escape room in three dimensions."""

from puzzles.core.world import Level, Move, Observation, Scene
from puzzles.families.escape.describe import describe, render_text
from puzzles.families.escape.space.describe import describe_pose, describe_view
from puzzles.families.escape.space.layout import Layout
from puzzles.families.escape.space.notation import read_move, read_moves
from puzzles.families.escape.space.rules import SpatialRules, first_state
from puzzles.families.escape.space.scene import space_of
from puzzles.families.escape.space.state import SpatialState
from puzzles.families.escape.state import State
from puzzles.families.escape.world import Escape


class SpatialEscape(Escape):
    def __init__(self, level: Level, seed: str) -> None:
        super().__init__(level, seed)
        self.layout = Layout(self.index)
        self.start = first_state(self.index, self.layout)

    def parse(self, moves: str) -> list[Move]:
        return list(map(str, read_moves(moves)))

    def apply(self, state: State, move: Move) -> SpatialState:
        assert isinstance(state, SpatialState)
        return SpatialRules(self.index, self.layout, state).play(read_move(move))

    def scene(self, state: State) -> Scene:
        assert isinstance(state, SpatialState)
        scene = super().scene(state)
        return scene | {"space": space_of(self.layout, state, scene)}

    def observe(self, state: State) -> Observation:
        scene = self.scene(state)
        return Observation(f"{describe(scene)}\n\n{describe_view(scene)}")

    def render_text(self, state: State) -> list[str]:
        scene = self.scene(state)
        return [*render_text(scene), describe_pose(scene)]
