"""The fewest actions to escape in space are those of the ordinary room, with a walk before each that needs one."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.world import Move
from puzzles.families.escape.notation import read_action
from puzzles.families.escape.solver import EscapeSolver
from puzzles.families.escape.space.notation import Motion
from puzzles.families.escape.space.rules import present_spots
from puzzles.families.escape.space.state import SpatialState
from puzzles.families.escape.space.world import SpatialEscape
from puzzles.families.escape.state import State, in_reach, locked


class SpatialSolver:
    """In `moves`, which counts the walks too, its solution is not proved shortest unless it has no walk."""

    def __init__(self, world: SpatialEscape, metric: Metric) -> None:
        self._world, self._metric = world, metric
        self._flat = EscapeSolver(world, "moves")

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        assert isinstance(state, SpatialState)
        index = self._world.index
        # Turning is free, so whatever is in plain sight in a known room is as good as seen.
        visible = (index.arrival(room) for room in index.scenario.rooms if state.has("seen", room))
        result = self._flat.solve(State(state.room, state.facts.union(*visible)), limits)
        moves = tuple(self._with_walks(state, result.moves))
        if self._metric != "moves" or len(moves) == len(result.moves):
            return replace(result, moves=moves)
        return replace(result, moves=moves, length=len(moves), optimal=False, at_least=result.lower_bound)

    def _with_walks(self, state: SpatialState, actions: tuple[Move, ...]) -> Iterator[Move]:
        for action in actions:
            for move in (*self._walk_for(state, action), action):
                state = self._world.apply(state, move)
                yield move

    def _walk_for(self, state: SpatialState, action: Move) -> list[Move]:
        index, layout = self._world.index, self._world.layout
        if (name := target_of(self._world, state, action)) is None:
            return []
        spot = layout.spot_of(state.room, name)
        if state.has("seen", name):
            return [] if state.pose.reaches(spot.at) else [str(Motion("go to", thing=name))]
        stand = layout.stand_at(spot, present_spots(index, layout, state))
        return [str(Motion("move to", stand.heading, point=stand.at))]


def target_of(world: SpatialEscape, state: State, move: Move) -> str | None:
    """The thing in the room that an action is on, if it is on one."""
    index, action = world.index, read_action(move)
    if action.verb == "escape":
        names = [name for name, way in index.scenario.exits.items() if not way.to and not locked(index, state, name)]
        names = [name for name in names if state.has("seen", name) or not index.things[name].hidden]
    else:
        names = [action.second if action.verb in ("use", "enter") else action.first]
    return next((name for name in names if name in index.things and in_reach(index, state, name)), None)
