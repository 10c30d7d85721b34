"""What a player knows of the space that it is in, in metres."""

from typing import Any

from puzzles.core.world import Scene
from puzzles.families.escape.space.geometry import BODY, REACH, VIEW, Pose, metres
from puzzles.families.escape.space.layout import Layout, Spot
from puzzles.families.escape.space.state import SURVEYED, SpatialState


def space_of(layout: Layout, state: SpatialState, scene: Scene) -> dict[str, Any]:
    """`scene` is the ordinary one, which decides what is known."""
    return {
        "size": metres(layout.size),
        "at": list(map(metres, state.pose.at)),
        "heading": state.pose.heading,
        "reach": metres(REACH),
        "view": VIEW,
        "body": metres(BODY),
        "surveyed": [room for room in scene["rooms"] if state.has(SURVEYED, room)],
        "things": {
            name: _placed(layout.spot_of(state.room, name), state.pose)
            for name, thing in scene["things"].items()
            if thing["where"] == "here"
        },
    }


def _placed(spot: Spot, pose: Pose) -> dict[str, Any]:
    return {
        "at": list(map(metres, spot.at)),
        "facing": spot.facing,
        "lift": metres(spot.lift),
        "radius": metres(spot.radius),
        "in_view": pose.sees(spot.at),
        "near": pose.reaches(spot.at),
    }
