"""What a player in space is told of its moves."""

from dataclasses import replace
from functools import partial

from puzzles.core.world import IllegalMove, Move
from puzzles.families.escape.memory import EscapeGuide
from puzzles.families.escape.space.describe import describe_options, describe_pose, describe_view
from puzzles.families.escape.space.notation import Motion, read_move
from puzzles.families.escape.space.state import SpatialState
from puzzles.families.escape.state import State


class SpatialGuide(EscapeGuide):
    def narrate(self, state: State) -> str:
        assert state.last
        if isinstance(move := read_move(state.last.move), Motion):
            scene, allowed = self._world.scene(state), partial(self._allows, state)
            words = describe_options(scene, allowed) if move.verb == "options" else describe_pose(scene)
            state = replace(state, last=replace(state.last, text=words))
        return super().narrate(state)

    def update(self, shown: State, state: State) -> str:
        return f"{super().update(shown, state)}\n\n{describe_view(self._world.scene(state))}"

    def _allows(self, state: State, move: Move) -> bool:
        try:
            self._world.apply(state, move)
        except IllegalMove:
            return False
        return True

    def _taken_back(self, now: State, then: State) -> State:
        assert isinstance(now, SpatialState)
        assert isinstance(then, SpatialState)
        return replace(now, room=then.room, pose=now.pose._replace(at=then.pose.at))
