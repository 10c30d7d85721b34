"""Tells a wrong turning that the player could not have known from a walk that showed it nothing."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from puzzles.core.grading import GradingRules, routes_to_discoveries
from puzzles.families.maze.fog.world import FogMaze, State


class FogGrading(GradingRules):
    world: FogMaze

    def position(self, state: State) -> Hashable:
        return state.player

    def exploring(self, states: Sequence[State], known: set[Hashable]) -> list[bool]:
        """Each step of a walk without loops to the next new sight, or to the exit."""
        discovers = []
        for before, after in pairwise(states):
            # After a rewind the map gains corridors again, but the player has seen them before.
            shown = set(self.world.in_sight(after.player)) if after.known != before.known else set()
            discovers.append(not shown <= known or self.world.solved(after))
            known |= shown
        return routes_to_discoveries([state.player for state in states], discovers)
