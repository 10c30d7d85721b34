"""Where each thing stands. It follows from the scenario alone, so it is the same in every run.

Things take slots 2 m apart: at even metres along the walls, and at odd metres on the floor. That leaves a way between
any two. A scenario's `x` is spread round the walls, so that some of what its picture shows is behind a player.
"""

from collections import Counter
from functools import cache
from itertools import count, product
from typing import NamedTuple

from puzzles.families.escape.scenario import Exit, Finding, Item, Thing, walk
from puzzles.families.escape.space.geometry import BODY, METRE, REACH, Point, Pose, offset, squared
from puzzles.families.escape.steps import ScenarioIndex

PITCH = 2 * METRE
MIN_SIZE = 4 * PITCH
HUNG = {"window": 10, "painting": 12, "mirror": 10, "clock": 13, "sign": 13, "coat": 6}
"""Each with the height of its foot."""
HUNG_ABOVE, LIFT = 66, 11
"""Any other thing whose `y` is less than this hangs too, at that height."""
SKIRTING = 70
"""The `y` at which the wall meets the floor. A thing that stands there is by the wall, as a mouse hole is."""
AGAINST_WALL = {
    **dict.fromkeys(("door", "gate", "hatch", "stairs", "arch"), 0),
    **dict.fromkeys(("shelf", "cabinet", "safe", "fireplace", "stove"), 6),
    **dict.fromkeys(("desk", "machine"), 7),
    "bed": 8,
}
"""Each with its radius."""
FREE_STANDING = {
    **dict.fromkeys(("chair", "box", "barrel", "plant", "lamp", "person"), 4),
    **dict.fromkeys(("chest", "statue", "telescope"), 5),
    "table": 7,
}
STANDS = [
    (side * right, sign * ahead)
    for sign in (1, -1)
    for right, ahead in ((0, 20), (9, 18), (14, 14), (18, 9), (20, 0))
    for side in (1, -1)
]
"""Where to stand to use a thing, as (right, ahead) of it, the best first."""
UNDERFOOT = 12
"""A low thing that is nearer than this is below the view."""
BESIDE = (4, -4, 0, 8, -8)
"""For small things that one thing reveals: how far to its right they lie."""


class Spot(NamedTuple):
    at: Point
    facing: int
    lift: int = 0
    radius: int = 0
    """0 for a thing that is not in the way."""


class Layout:
    def __init__(self, index: ScenarioIndex) -> None:
        self._index = index
        self._loose = {
            room: [name for name in index.things if room in index.rooms_of(name) and not index.containers_of(name)]
            for room in index.scenario.rooms
        }
        self._revealers = {
            found: name
            for name, thing in index.things.items()
            if not thing.hidden and not index.containers_of(name)
            for part in _findings(index, name)
            for found in part.reveals
        }
        self.size = max(map(self._size_for, self._loose.values()))
        """The side of every room."""
        self.spots = {room: self._place(room) for room in self._loose}

    def spot_of(self, room: str, name: str) -> Spot:
        """A thing in a container is where that is."""
        return self.spots[room][[name, *self._index.containers_of(name)][-1]]

    def entrance(self, room: str, way: str | None, solid: list[Spot]) -> Pose:
        """Just inside an exit, with one's back to it. The game starts by the south wall."""
        at, facing = self.spots[room][way][:2] if way else ((self.size // 2, 0), 0)
        return Pose(self.nearest_free(offset(at, facing, 0, 12), solid), facing)

    def stand_at(self, spot: Spot, present: list[Spot]) -> Pose:
        """Far enough from a thing to see it whole, and facing it. Where it can be, off what lies on the floor."""
        solid = [one for one in present if one.radius]
        low = [one.at for one in present if not one.radius and not one.lift]

        def clearance(point: Point) -> int:
            return min([UNDERFOOT**2, *(squared(point, one) for one in low)])

        free = (at for one in STANDS if self._is_free(at := offset(spot.at, spot.facing, *one), solid))
        at = max(free, key=clearance, default=None) or self.nearest_free(spot.at, solid)
        return Pose(at, spot.facing).facing(spot.at)

    def nearest_free(self, point: Point, solid: list[Spot]) -> Point:
        x, y = (min(max(one, BODY), self.size - BODY) for one in point)
        return next(at for dx, dy in _nearest_first() if self._is_free(at := (x + dx, y + dy), solid))

    def _is_free(self, point: Point, solid: list[Spot]) -> bool:
        inside = all(BODY <= one <= self.size - BODY for one in point)
        return inside and all(squared(point, spot.at) >= (spot.radius + BODY) ** 2 for spot in solid)

    def _size_for(self, names: list[str]) -> int:
        walls = sum(_on_wall(self._index.things[name]) for name in names)
        on_floor = len(names) - walls
        return next(
            size
            for size in count(MIN_SIZE, PITCH)
            if walls <= 3 * (size // PITCH - 1) and on_floor <= (size // PITCH - 2) ** 2 + (size // PITCH - 1)
        )

    def _place(self, room: str) -> dict[str, Spot]:
        things, size = self._index.things, self.size
        walls = [_on_perimeter(size, along) for along in range(0, 4 * size, PITCH) if along % size]
        floor = [_on_floor(size, at) for at in product(range(3 * METRE, size - PITCH, PITCH), repeat=2)]
        # What is hidden comes last, so that no gap tells of it.
        order = sorted(self._loose[room], key=lambda name: (things[name].hidden, _turn(things[name])))
        spots: dict[str, Spot] = {}
        beside = Counter[str]()
        for number, name in enumerate(order):
            thing, revealer = things[name], self._revealers.get(name, "")
            small = not _on_wall(thing) and not _radius(thing)
            if small and revealer in spots and beside[revealer] < len(BESIDE):
                at, facing, _, radius = spots[revealer]
                ahead = max(radius + 2, 4 * _on_wall(things[revealer]))
                spots[name] = Spot(offset(at, facing, BESIDE[beside[revealer]], ahead), facing)
                beside[revealer] += 1
                continue
            free = walls if _on_wall(thing) or not floor else floor
            wanted = self._wanted(room, thing, number, on_wall=free is walls)
            free.remove(slot := min(free, key=lambda one: squared(one.at, wanted)))
            lift, radius = _lift(thing), _radius(thing)
            depth = 0 if free is floor or lift or isinstance(thing, Exit) else radius or 6
            spots[name] = Spot(offset(slot.at, slot.facing, 0, depth), slot.facing, lift, radius)
        return spots

    def _wanted(self, room: str, thing: Thing, number: int, *, on_wall: bool) -> Point:
        size, rooms = self.size, self._index.scenario.rooms
        if isinstance(thing, Exit) and thing.to:
            here, there = rooms[room].at, rooms[thing.to if thing.place == room else thing.place].at
            south, east = there[0] - here[0], there[1] - here[1]
            farthest = max(abs(south), abs(east))
            return size // 2 + east * size // (2 * farthest), size // 2 - south * size // (2 * farthest)
        x = (50 + 38 * number) % 100 if thing.x is None else thing.x
        if on_wall:
            # The picture's middle is the middle of the north wall, and its edges reach round to the south wall.
            return _on_perimeter(size, (3 * size // 2 + (x - 50) * size * 4 // 100) % (4 * size)).at
        return x * size // 100, size // 2 if thing.y is None else (100 - thing.y) * size // 30


def _findings(index: ScenarioIndex, name: str) -> list[Finding]:
    own = [part for _, part in walk(index.things[name]) if isinstance(part, Finding)]
    return [*own, *(use for use in index.scenario.uses if use.on == name)]


def _turn(thing: Thing) -> int:
    """Doors choose first, as the map decides their walls. What must be on a wall comes before what may be."""
    if isinstance(thing, Exit):
        return int(thing.to is None)
    return 2 if _on_wall(thing) else 3 if _radius(thing) else 4


def _lift(thing: Thing) -> int:
    if isinstance(thing, Exit) and thing.art in AGAINST_WALL:
        return 0
    if thing.y is None:
        return HUNG.get(thing.art, 0)
    return HUNG.get(thing.art, LIFT) if thing.y < HUNG_ABOVE or thing.art == "window" else 0


def _on_wall(thing: Thing) -> bool:
    drawn_on_it = thing.y is not None and thing.y <= SKIRTING
    return isinstance(thing, Exit) or thing.art in AGAINST_WALL or thing.art in HUNG or drawn_on_it


def _radius(thing: Thing) -> int:
    if isinstance(thing, Exit | Item) or _lift(thing):
        return 0
    return AGAINST_WALL.get(thing.art) or FREE_STANDING.get(thing.art, 0)


def _on_perimeter(size: int, along: int) -> Spot:
    """Clockwise from the south-west corner, facing into the room."""
    wall, ahead = divmod(along, size)
    corner = ((0, 0), (0, size), (size, size), (size, 0))[wall]
    return Spot(offset(corner, 90 * wall, 0, ahead), (90 * wall + 90) % 360)


def _on_floor(size: int, at: tuple[int, ...]) -> Spot:
    """It faces the middle of the room, or else the south."""
    east, north = at[0] - size // 2, at[1] - size // 2
    return Spot((at[0], at[1]), 180 if north >= abs(east) or not east else 270 if east > 0 else 90)


@cache
def _nearest_first() -> list[Point]:
    span = range(-REACH, REACH + 1)
    return sorted(((dx, dy) for dx in span for dy in span), key=lambda one: squared(one, (0, 0)))
