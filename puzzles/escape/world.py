"""The rules of an escape room."""

from collections.abc import Sequence

from puzzles.escape.dealing import deal
from puzzles.escape.loading import scenario_of
from puzzles.escape.notation import read_action, read_actions
from puzzles.escape.referee import Referee
from puzzles.escape.scene import scene_of
from puzzles.escape.state import State
from puzzles.escape.steps import ESCAPED, Plot
from puzzles.escape.telling import describe, sketch
from puzzles.world import Board, Level, Move, Observation, Scene


class Escape:
    scene_pictures = ()

    def __init__(self, level: Level, seed: str) -> None:
        self.plot = Plot(deal(scenario_of(level), seed))
        first = self.plot.scenario.start
        self.start = State(first, self.plot.arrival(first))

    def parse(self, moves: str) -> list[Move]:
        return list(map(str, read_actions(moves)))

    def spell(self, moves: Sequence[Move]) -> str:
        return "; ".join(moves)

    def apply(self, state: State, move: Move) -> State:
        return Referee(self.plot, state).rule(read_action(move))

    def solved(self, state: State) -> bool:
        return ESCAPED in state.facts

    def scene(self, state: State) -> Scene:
        return scene_of(self.plot, state)

    # The other views are made from the scene, so it alone decides what is hidden.

    def observe(self, state: State) -> Observation:
        return Observation(describe(self.scene(state)))

    def board(self, state: State) -> Board:
        return {key: value for key, value in self.scene(state).items() if key != "family"}

    def sketch(self, state: State) -> list[str]:
        return sketch(self.scene(state))
