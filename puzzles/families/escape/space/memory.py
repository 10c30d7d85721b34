"""What a player in space is told of its moves."""

from dataclasses import replace

from puzzles.families.escape.memory import EscapeGuide
from puzzles.families.escape.space.describe import describe_options, describe_pose, describe_view
from puzzles.families.escape.space.notation import Motion, read_move
from puzzles.families.escape.space.state import SpatialState
from puzzles.families.escape.state import State


class SpatialGuide(EscapeGuide):
    def narrate(self, state: State) -> str:
        assert state.last
        if isinstance(move := read_move(state.last.move), Motion):
            words = (describe_options if move.verb == "options" else describe_pose)(self._world.scene(state))
            state = replace(state, last=replace(state.last, text=words))
        return super().narrate(state)

    def update(self, shown: State, state: State) -> str:
        return f"{super().update(shown, state)}\n\n{describe_view(self._world.scene(state))}"

    def _taken_back(self, now: State, then: State) -> State:
        assert isinstance(now, SpatialState)
        assert isinstance(then, SpatialState)
        return replace(now, room=then.room, pose=now.pose._replace(at=then.pose.at))
