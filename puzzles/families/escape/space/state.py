"""A player's place and view, beside what it has found and done."""

from dataclasses import dataclass

from puzzles.families.escape.space.geometry import Pose
from puzzles.families.escape.state import State

SURVEYED = "surveyed"
"""The word of the fact that a player has looked all round a room, from one spot."""


@dataclass(frozen=True, kw_only=True)
class SpatialState(State):
    """A thing that is in plain sight is `seen` only once it has been in view."""

    pose: Pose
    swept: int = 0
    """The bearings that were in view from this spot, as bits, until the room is surveyed."""
