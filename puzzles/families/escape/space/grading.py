"""An escape room in space is graded in actions. A turn or a walk is graded by what it shows, and what it leads to."""

from collections.abc import Callable, Hashable, Sequence
from itertools import compress, pairwise
from typing import Literal

from puzzles.core.world import Move
from puzzles.families.escape.grading import EscapeGrading
from puzzles.families.escape.space.geometry import Point, Pose, squared
from puzzles.families.escape.space.notation import LOOK_AROUND, Motion, read_move
from puzzles.families.escape.space.solver import target_of
from puzzles.families.escape.space.state import SpatialState
from puzzles.families.escape.space.world import SpatialEscape
from puzzles.families.escape.state import State

Gain = Literal["action", "way", "view"] | None
"""What a move is for: it is an action, it is on the way to one, or it shows more. None for a needless motion."""


class SpatialGrading(EscapeGrading):
    metric = "actions"
    world: SpatialEscape

    def cost(self, before: State, after: State) -> int:
        return int(not isinstance(read_move(after.last.move), Motion)) if after.last else 1

    def position(self, state: State) -> Hashable:
        assert isinstance(state, SpatialState)
        return state.room, state.facts, state.pose

    def needless(self, states: Sequence[SpatialState], is_best: Callable[[State, State], bool]) -> list[bool]:
        """A motion gains if it shows something new, or comes nearer to the next action's thing than its walk had."""
        return [gain is None for gain in self._gains(states)]

    def exploring(self, states: Sequence[State], known: set[Hashable]) -> list[bool]:
        costly = [bool(self.cost(*step)) for step in pairwise(states)]
        actions = iter(super().exploring([states[0], *compress(states[1:], costly)], known))
        gains = self._gains([state for state in states if isinstance(state, SpatialState)])
        return [next(actions) if counts else gain == "view" for counts, gain in zip(costly, gains, strict=True)]

    def _gains(self, states: Sequence[SpatialState]) -> list[Gain]:
        gains: list[Gain] = []
        walk = [states[0]]
        for before, after in pairwise(states):
            if self.cost(before, after):
                assert after.last
                gains += [*self._walk_gains(walk, target_of(self.world, before, after.last.move)), "action"]
                walk = [after]
            else:
                walk.append(after)
        return gains + self._walk_gains(walk, None)

    def _walk_gains(self, walk: Sequence[SpatialState], target: str | None) -> list[Gain]:
        goal = self.world.layout.spot_of(walk[0].room, target).at if target else None
        gains: list[Gain] = []
        nearest = _remoteness(walk[0].pose, goal)
        asked = False
        for before, after in pairwise(walk):
            assert after.last
            away = _remoteness(after.pose, goal)
            turns = after.pose.at == before.pose.at
            widens = turns and after.swept & ~before.swept
            asks = after.last.move == "options" and not asked
            shows = after.facts != before.facts or widens or asks
            gains.append("view" if shows and (turns or away >= nearest) else "way" if away < nearest else None)
            nearest, asked = min(nearest, away), asked or asks
        return _with_whole_looks(gains, [state.last.move for state in walk[1:] if state.last])


def _with_whole_looks(gains: list[Gain], moves: list[Move]) -> list[Gain]:
    """The last turn of `look around` only faces the first way again, so its turns explore if any of them does."""
    look, start = list(map(str, LOOK_AROUND)), 0
    while start < len(moves):
        turns = slice(start, start + len(look))
        if is_look := moves[turns] == look and "view" in gains[turns]:
            gains[turns] = [gain or "view" for gain in gains[turns]]
        start += len(look) if is_look else 1
    return gains


def _remoteness(pose: Pose, goal: Point | None) -> tuple[int, int]:
    """The distance until it is in reach, and then the turn to face it."""
    if goal is None:
        return 0, 0
    return 0 if pose.reaches(goal) else squared(pose.at, goal), abs(pose.turn_to(goal))
