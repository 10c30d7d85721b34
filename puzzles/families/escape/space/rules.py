"""Applies one move in space. The ordinary rules decide every action, once its thing is within reach."""

from dataclasses import replace

from puzzles.families.escape.notation import Action
from puzzles.families.escape.rules import Refused, Rules
from puzzles.families.escape.scenario import Exit
from puzzles.families.escape.space.geometry import FULL_CIRCLE, Pose, bearings_in_view, squared
from puzzles.families.escape.space.layout import Layout, Spot
from puzzles.families.escape.space.notation import Motion
from puzzles.families.escape.space.state import SURVEYED, SpatialState
from puzzles.families.escape.state import Event, State, carried, interned, locked, newly_seen
from puzzles.families.escape.steps import Facts, ScenarioIndex


def first_state(index: ScenarioIndex, layout: Layout) -> SpatialState:
    room = index.scenario.start
    facts = frozenset([f"seen {room}"])
    pose = layout.entrance(room, None, solid_spots(index, layout, State(room, facts)))
    return _looking(index, layout, SpatialState(room, facts, pose=pose))


def present_spots(index: ScenarioIndex, layout: Layout, state: State) -> list[Spot]:
    """A hidden thing is in nobody's way, which would give it away."""
    spots = layout.spots[state.room].items()
    return [spot for name, spot in spots if not index.things[name].hidden or state.has("seen", name)]


def solid_spots(index: ScenarioIndex, layout: Layout, state: State) -> list[Spot]:
    return [spot for spot in present_spots(index, layout, state) if spot.radius]


class SpatialRules(Rules):
    _state: SpatialState

    def __init__(self, index: ScenarioIndex, layout: Layout, state: SpatialState) -> None:
        super().__init__(index, state)
        self._layout = layout
        self._target: str | None = None
        """The thing in the room that the action is on."""

    def play(self, move: Action | Motion) -> SpatialState:
        """The state after the move, or raise `Refused`."""
        before = self._state
        if isinstance(move, Motion) and move.thing in self._scenario.rooms:
            move = Action("go", move.thing)
        if isinstance(move, Motion):
            after = replace(before, pose=self._pose_after(move), last=Event(str(move), "", ()))
        else:
            after = self._after_action(move)
        stayed = (after.room, after.pose.at) == (before.room, before.pose.at)
        after = _looking(self._index, self._layout, replace(after, swept=before.swept if stayed else 0))
        assert after.last
        return replace(after, last=replace(after.last, found=newly_seen(before.facts, after.facts)))

    def _after_action(self, action: Action) -> SpatialState:
        before, flat = self._state, self.apply(action)
        solid = solid_spots(self._index, self._layout, flat)
        if flat.room != before.room:
            facts: Facts = before.facts | {f"seen {flat.room}"}
            pose = self._layout.entrance(flat.room, self._target, solid)
        else:
            # What the action revealed may be where the player stood.
            facts, pose = flat.facts, before.pose._replace(at=self._layout.nearest_free(before.pose.at, solid))
            pose = pose.facing(self._spot(self._target).at) if self._target else pose
        return SpatialState(flat.room, facts, flat.last, pose=pose)

    def _pose_after(self, motion: Motion) -> Pose:
        state, layout = self._state, self._layout
        match motion.verb:
            case "turn":
                return Pose(state.pose.at, (state.pose.heading + (motion.degrees or 0)) % 360)
            case "look":
                return Pose(state.pose.at, motion.degrees or 0)
            case "go to":
                super()._require_at_hand(motion.thing)
                if carried(self._index, state, motion.thing):
                    raise Refused("nothing to do", f"you are carrying {motion.thing}")
                return layout.stand_at(self._spot(motion.thing), present_spots(self._index, layout, state))
            case "move to":
                at = layout.nearest_free(motion.point, solid_spots(self._index, layout, state))
                return Pose(at, state.pose.facing(at).heading if motion.degrees is None else motion.degrees)
        return state.pose

    def _spot(self, name: str) -> Spot:
        return self._layout.spot_of(self._state.room, name)

    def _require_at_hand(self, name: str) -> None:
        super()._require_at_hand(name)
        if not carried(self._index, self._state, name):
            pose, at = self._state.pose, self._spot(name).at
            if not pose.reaches(at):
                raise Refused("too far", f"{name} is {pose.metres_to(at)} m away. Write: go to {name}")
            self._target = name

    def _exits(self) -> dict[str, Exit]:
        """Of those that are unlocked, the nearest first."""

        def order(name: str) -> tuple[bool, int]:
            return locked(self._index, self._state, name), squared(self._state.pose.at, self._spot(name).at)

        ways = super()._exits()
        return {name: ways[name] for name in sorted(ways, key=order)}


def _looking(index: ScenarioIndex, layout: Layout, state: SpatialState) -> SpatialState:
    """With what is in view added to what the player has seen."""
    facts = state.facts | {
        f"seen {name}"
        for name, spot in layout.spots[state.room].items()
        if not index.things[name].hidden and state.pose.sees(spot.at)
    }
    swept = state.swept | bearings_in_view(state.pose.heading)
    if swept == FULL_CIRCLE or state.has(SURVEYED, state.room):
        facts, swept = facts | {f"{SURVEYED} {state.room}"}, 0
    return replace(state, facts=interned(facts), swept=swept)
