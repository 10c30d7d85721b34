"""Exact measures of a room's positions. The search is the generator's own, so tuning the solver changes no level."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from puzzles.families.sokoban.generator.rooms import OFFSETS, WIDTH, Room, beside, reach
from puzzles.families.sokoban.planner_board import Cells, Layout, each, shift

_NEVER = 999


class Start(NamedTuple):
    crates: Cells
    area: Cells
    """Where the player may stand."""
    pushes: int
    """The fewest that solve it."""
    turns: int
    """The fewest times that a solution with those pushes takes up a different crate, the first included."""


def solvable_starts(room: Room, limit: int) -> list[Start]:
    """Every solvable position, nearest first, by pulling crates off the goals. Empty if there are more than `limit`."""
    floor, goals = room
    # For each position of a layer: its turns, and the crates that a solution with so few can begin with.
    layer: dict[Layout, tuple[int, Cells]] = {(goals, area): (0, 0) for area in _areas(floor & ~goals)}
    seen: set[Layout] = set()
    starts: list[Start] = []
    pushes = 0
    while layer:
        seen.update(layer)
        starts += [Start(crates, area, pushes, turns) for (crates, area), (turns, _) in layer.items()]
        if len(starts) > limit:
            return []
        further: dict[Layout, tuple[int, Cells]] = {}
        for (crates, area), (turns, first) in layer.items():
            for crate, to, stand in _pulls(crates, area):
                moved = crates ^ crate ^ to
                layout = moved, reach(stand, floor ^ moved)
                if layout not in seen:
                    needed = turns + (not crate & first)
                    fewest, others = further.get(layout, (_NEVER, 0))
                    if needed <= fewest:
                        further[layout] = needed, to | others if needed == fewest else to
        layer, pushes = further, pushes + 1
    return starts


class LonePushes:
    """The pushes that crates would need if each had the room to itself, and the goals were shared out best."""

    def __init__(self, room: Room) -> None:
        self._tables = [_lone_distances(room.floor, goal) for goal in each(room.goals)]

    def __call__(self, start: Start) -> int:
        costs = [
            [
                next((pushes for pushes, area in table.get(crate, ()) if area & start.area), _NEVER)
                for table in self._tables
            ]
            for crate in each(start.crates)
        ]
        return min(sum(map(list.__getitem__, costs, order)) for order in permutations(range(len(costs))))


def fewest_moves(room: Room, crates: Cells, player: Cells, solvable: set[Cells]) -> int:
    """Breadth-first over steps, with all the player's places for one set of crates moved at once."""
    layer, seen, moves = {crates: player}, {crates: player}, 0
    while room.goals not in layer:
        further: dict[Cells, Cells] = {}
        for crates, places in layer.items():
            further[crates] = further.get(crates, 0) | beside(places) & room.floor & ~crates
            for offset in OFFSETS:
                for crate in each(shift(places, offset) & crates & shift(room.floor & ~crates, -offset)):
                    if (moved := crates ^ crate ^ shift(crate, offset)) in solvable:
                        further[moved] = further.get(moved, 0) | crate
        layer = {crates: fresh for crates, places in further.items() if (fresh := places & ~seen.get(crates, 0))}
        seen.update({crates: seen.get(crates, 0) | places for crates, places in layer.items()})
        moves += 1
    return moves


def _lone_distances(floor: Cells, goal: Cells) -> dict[Cells, list[tuple[int, Cells]]]:
    """For a crate on each cell, the pushes to the goal with the player in each area round it."""
    table: dict[Cells, list[tuple[int, Cells]]] = {}
    for start in solvable_starts(Room(floor, goal), _NEVER):
        table.setdefault(start.crates, []).append((start.pushes, start.area))
    return table


def _areas(free: Cells) -> Iterator[Cells]:
    while free:
        yield (area := reach(free & -free, free))
        free ^= area


def _pulls(crates: Cells, area: Cells) -> Iterator[tuple[Cells, Cells, Cells]]:
    """A crate, where it is pulled to, and where the player ends."""
    for by in (1, WIDTH):
        runs = area & area >> by
        if pullable := crates & runs >> by:
            for crate in each(pullable):
                yield crate, crate << by, crate << 2 * by
        if pullable := crates & runs << 2 * by:
            for crate in each(pullable):
                yield crate, crate >> by, crate >> 2 * by
