"""Points in whole decimetres and bearings in whole degrees, so that every machine agrees on them."""

from math import atan2, ceil, degrees, sqrt
from typing import NamedTuple

Point = tuple[int, int]
"""East and north of a room's south-west corner."""

METRE = 10
REACH, BODY = 24, 3
"""How far from a thing it can be used, and the player's radius."""
VIEW = 120
"""The angle that a player sees, in degrees."""
COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
FULL_CIRCLE = (1 << 360) - 1


class Pose(NamedTuple):
    at: Point
    heading: int

    def facing(self, point: Point) -> "Pose":
        return self if point == self.at else Pose(self.at, bearing(self.at, point))

    def turn_to(self, point: Point) -> int:
        """In degrees to the right, from -180 to 179."""
        return (self.facing(point).heading - self.heading + 180) % 360 - 180

    def sees(self, point: Point) -> bool:
        return abs(self.turn_to(point)) <= VIEW // 2

    def metres_to(self, point: Point) -> float:
        """Rounded up, so that nothing out of reach reads as within it."""
        return metres(ceil(sqrt(squared(self.at, point))))

    def reaches(self, point: Point) -> bool:
        return squared(self.at, point) <= REACH**2


def squared(one: Point, other: Point) -> int:
    """The square of their distance."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def bearing(origin: Point, point: Point) -> int:
    return round(degrees(atan2(point[0] - origin[0], point[1] - origin[1]))) % 360


def offset(origin: Point, facing: int, right: int, ahead: int) -> Point:
    """`facing` is a multiple of 90."""
    east, north = ((0, 1), (1, 0), (0, -1), (-1, 0))[facing // 90]
    return origin[0] + ahead * east + right * north, origin[1] + ahead * north - right * east


def bearings_in_view(heading: int) -> int:
    """A bit for each degree of the compass."""
    bits = ((1 << VIEW) - 1) << (heading - VIEW // 2) % 360
    return (bits | bits >> 360) & FULL_CIRCLE


def metres(decimetres: int) -> float:
    return decimetres / METRE
