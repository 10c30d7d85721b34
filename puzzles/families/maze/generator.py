"""Fresh mazes of any odd size, with loops. Any change to the choices made here changes what the ids mean."""

import re
from array import array
from collections.abc import Sequence
from functools import partial

from puzzles.core.family import Preset
from puzzles.core.world import BadLevel, Level
from puzzles.generation import SeededRandom, seeded_preset

SIDES = range(5, 502, 2)
LISTED = (9, 15, 21, 31, 45)
TRIES = 200
ROOMS_PER_LOOP = 16
WINDING_SIDES = range(9, 62)
"""At these sizes the route must wind, by a quarter more than the way across, and yet be short enough to watch."""
LONGEST_WINDING = 300

_WALL, _OPEN = b"# "
_UNREACHED = -1
_SIZE = re.compile(r"(0|[1-9][0-9]*)x(0|[1-9][0-9]*)")


def presets() -> Sequence[Preset]:
    return [_preset(side, side) for side in LISTED]


def preset_named(name: str) -> Preset | None:
    size = read_size(name)
    return _preset(*size) if size else None


def read_size(name: str) -> tuple[int, int] | None:
    """The width and height in a name such as `31x15`, or None if the name is not a size."""
    size = _SIZE.fullmatch(name)
    if size is None:
        return None
    if any(len(side) > len(str(SIDES[-1])) or int(side) > SIDES[-1] for side in size.groups()):
        raise BadLevel(f"That maze is too large: the limit is {SIDES[-1]} characters a side.")
    width, height = map(int, size.groups())
    if min(width, height) < SIDES[0]:
        raise BadLevel(f"That maze is too small: it needs at least {SIDES[0]} characters a side.")
    if width not in SIDES or height not in SIDES:
        raise BadLevel(f"A maze's sides count its walls, so both must be odd: try {width | 1}x{height | 1}.")
    return width, height


def _preset(width: int, height: int) -> Preset:
    blurb = f"A maze {width} wide and {height} high, with more than one way through."
    return seeded_preset("maze", f"{width}x{height}", blurb, TRIES, partial(_attempt, width, height))


def _attempt(width: int, height: int, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    grid = carve(width, height, rng)
    start = rng.pick((1, height - 2)) * width + rng.pick((1, width - 2))
    route = _longest_shortest_route(grid, width, start)
    par, detours = len(route) - 1, _detours(grid, width, route)
    if not detours:
        return None
    if width in WINDING_SIDES and height in WINDING_SIDES:
        winds = 4 * par >= 5 * (width + height - 6)
        # A choice between two ways of one length costs nothing, though the smallest mazes have no other.
        if not (winds and par <= LONGEST_WINDING and any(detours)):
            return None
    rows = rows_of(grid, width, route[0], route[-1])
    blurb = f"There is more than one way out. The shortest takes {par:,} steps."
    return Level(level_id, "maze", f"Maze {width}x{height} #{seed}", blurb, {"rows": rows}, par={"moves": par})


def carve(width: int, height: int, rng: SeededRandom) -> bytearray:
    """Tunnel between the rooms at odd rows and columns until all are joined, then break a few more walls."""
    grid = bytearray([_WALL]) * (width * height)
    rooms = array("i", (r * width + c for r in range(1, height, 2) for c in range(1, width, 2)))
    trail = [rng.pick(rooms)]
    unvisited = set(rooms).difference(trail)
    grid[trail[0]] = _OPEN
    while unvisited:
        # Now and then continue from an earlier room, which makes forks. Tunnelling alone makes one long corridor.
        index = rng.below(len(trail)) if rng.below(12) == 0 else -1
        room = trail[index]
        if ways := [by for by in (-1, -width, 1, width) if room + 2 * by in unvisited]:
            by = rng.pick(ways)
            grid[room + by] = grid[room + 2 * by] = _OPEN
            unvisited.remove(room + 2 * by)
            trail.append(room + 2 * by)
        else:
            trail.pop(index)
    between = (r * width + c for r in range(1, height - 1) for c in range(1 + r % 2, width - 1, 2))
    for wall in rng.sample([at for at in between if grid[at] == _WALL], 1 + len(rooms) // ROOMS_PER_LOOP):
        grid[wall] = _OPEN
    return grid


def rows_of(grid: bytearray, width: int, start: int, way_out: int) -> list[str]:
    """Marks the start and the exit, and gives the grid as text."""
    grid[start], grid[way_out] = b"SE"
    return [grid[at : at + width].decode() for at in range(0, len(grid), width)]


def _longest_shortest_route(grid: bytearray, width: int, start: int) -> list[int]:
    """The cells of a shortest route from the start to the cell that is furthest from it."""
    came_from, queue = _number_for_each_cell(grid), array("i", [start])
    came_from[start] = start
    for cell in queue:
        for ahead in (cell - 1, cell - width, cell + 1, cell + width):
            if grid[ahead] == _OPEN and came_from[ahead] == _UNREACHED:
                came_from[ahead] = cell
                queue.append(ahead)
    route = [queue[-1]]
    while route[-1] != start:
        route.append(came_from[route[-1]])
    return route[::-1]


def _detours(grid: bytearray, width: int, route: list[int]) -> list[int]:
    """The extra steps of ways that leave the route and join it again elsewhere."""
    nearest, distances = _number_for_each_cell(grid), _number_for_each_cell(grid)
    for index, cell in enumerate(route):
        nearest[cell], distances[cell] = index, 0
    queue, extras = array("i", route), []
    for cell in queue:
        fork, away = nearest[cell], distances[cell]
        for ahead in (cell - 1, cell - width, cell + 1, cell + width):
            if (join := nearest[ahead]) != _UNREACHED:
                if join > fork and (off_route := away + distances[ahead]):
                    extras.append(off_route + 1 - (join - fork))
            elif grid[ahead] == _OPEN:
                nearest[ahead], distances[ahead] = fork, away + 1
                queue.append(ahead)
    return extras


def _number_for_each_cell(grid: bytearray) -> "array[int]":
    """For the largest maze this takes 1 MB, where a dict takes ten times that."""
    return array("i", [_UNREACHED]) * len(grid)
