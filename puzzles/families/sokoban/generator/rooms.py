"""Small rooms with goals in them, as sets of cells with a bit for each."""

from functools import cache
from typing import NamedTuple

from puzzles.families.sokoban.planner_board import Cells, each
from puzzles.generation import SeededRandom

WIDTH = 12
"""Of the bit grid. A room starts at row 1 and column 1, and leaves the last columns as wall."""


class Room(NamedTuple):
    floor: Cells
    goals: Cells


@cache
def block(top: int, left: int, rows: int, cols: int) -> Cells:
    return sum((1 << cols) - 1 << r * WIDTH + left for r in range(top, top + rows))


def beside(cells: Cells) -> Cells:
    return cells << 1 | cells >> 1 | cells << WIDTH | cells >> WIDTH


def reach(cells: Cells, free: Cells) -> Cells:
    before = 0
    while cells != before:
        before = cells
        # The carry of the addition runs along a whole row of free cells at once.
        cells = (cells | (free + cells) ^ free | cells >> 1 | cells << WIDTH | cells >> WIDTH) & free
    return cells


def build_room(rng: SeededRandom, side: int, area: range, crates: int) -> Room:
    """Overlapping halls within a square of this side, with a few pillars, and goals that tend to cluster."""
    while True:
        floor = 0
        while floor.bit_count() < area.start + 2:
            rows, cols = 2 + rng.below(2), 2 + rng.below(3)
            if rng.below(2):
                rows, cols = cols, rows
            floor |= block(1 + rng.below(side - rows + 1), 1 + rng.below(side - cols + 1), rows, cols)
        floor ^= sum(rng.sample(list(each(floor)), 1 + rng.below(3)))
        goals = 0
        for _ in range(crates):
            near = floor & beside(goals) & ~goals
            goals |= rng.pick(list(each(near if near and rng.below(3) else floor & ~goals)))
        if is_roomy(room := Room(floor, goals), area):
            return room


def altered(room: Room, rng: SeededRandom, side: int, area: range) -> Room:
    """The room with a goal moved, or a cell or two changed between wall and floor. Unchanged if that spoils it."""
    floor, goals = room
    if rng.below(3) == 0:
        goals ^= rng.pick(list(each(goals))) | rng.pick(list(each(floor & ~goals)))
    else:
        changeable = (floor | beside(floor)) & block(1, 1, side, side) & ~goals
        floor ^= sum(rng.sample(list(each(changeable)), 1 + rng.below(2)))
    return Room(floor, goals) if is_roomy(Room(floor, goals), area) else room


def is_roomy(room: Room, area: range) -> bool:
    """In one piece, three quarters open floor rather than corridor, and with no dead end but for a goal."""
    floor = room.floor
    squares = floor & floor >> 1 & floor >> WIDTH & floor >> WIDTH + 1
    open_floor = squares | squares << 1 | squares << WIDTH | squares << WIDTH + 1
    left, right, up, down = floor << 1, floor >> 1, floor << WIDTH, floor >> WIDTH
    two_ways = left & right | up & down | (left | right) & (up | down)
    return (
        floor.bit_count() in area
        and 4 * open_floor.bit_count() >= 3 * floor.bit_count()
        and not floor & ~two_ways & ~room.goals
        and reach(floor & -floor, floor) == floor
    )


def draw(room: Room, crates: Cells, player: Cells) -> list[str]:
    """XSB rows, with walls only where they touch the floor."""
    across = room.floor | room.floor << 1 | room.floor >> 1
    built = across | across << WIDTH | across >> WIDTH

    def symbol(cell: Cells) -> str:
        if not cell & room.floor:
            return "#" if cell & built else " "
        return ("$*" if cell & crates else "@+" if cell & player else " .")[bool(cell & room.goals)]

    lines = ["".join(symbol(1 << r * WIDTH + c) for c in range(WIDTH)).rstrip() for r in range(WIDTH)]
    margin = min(line.index("#") for line in lines if line)
    return [line[margin:] for line in lines if line]
