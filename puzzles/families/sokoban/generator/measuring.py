"""Exact measures of a room's positions. The search is the generator's own, so tuning the solver changes no level."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from puzzles.families.sokoban.generator.rooms import WIDTH, Room, beside, reach
from puzzles.families.sokoban.planner_board import Cells, Layout, each

_NEVER = 999

Layer = dict[Layout, tuple[int, Cells]]
"""For each position with the same pushes: its turns, and the crates that a solution with so few can begin with."""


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
    layer: Layer = {(goals, area): (0, 0) for area in _areas(floor & ~goals)}
    seen: dict[Cells, Cells] = {goals: floor & ~goals}
    """For each set of crates, where the player stands in the positions of the layers so far."""
    starts: list[Start] = []
    pushes = 0
    while layer:
        starts += [Start(crates, area, pushes, turns) for (crates, area), (turns, _) in layer.items()]
        if len(starts) > limit:
            return []
        layer, pushes = _pulled(layer, floor, seen), pushes + 1
        for crates, area in layer:
            seen[crates] = seen.get(crates, 0) | area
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
            near = beside(places)
            further[crates] = further.get(crates, 0) | near & room.floor & ~crates
            for crate in each(near & crates):
                for stand, to in (crate >> 1, crate << 1), (crate >> WIDTH, crate << WIDTH):
                    if stand & places and (moved := crates ^ crate | to) in solvable:
                        further[moved] = further.get(moved, 0) | crate
                    if to & places and (moved := crates ^ crate | stand) in solvable:
                        further[moved] = further.get(moved, 0) | crate
        layer = {}
        for crates, places in further.items():
            if fresh := places & ~(before := seen.get(crates, 0)):
                layer[crates], seen[crates] = fresh, before | fresh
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


def _pulled(layer: Layer, floor: Cells, seen: dict[Cells, Cells]) -> Layer:
    """The new positions that one pull leads to. Most of a level's time is spent here, so it makes few calls."""
    further: Layer = {}
    last_area: dict[Cells, Cells] = {}
    for (crates, area), (turns, first) in layer.items():
        across, down = area & area >> 1, area & area >> WIDTH
        for pullable, by in (
            (crates & across >> 1, 1),
            (crates & across << 2, -1),
            (crates & down >> WIDTH, WIDTH),
            (crates & down << 2 * WIDTH, -WIDTH),
        ):
            while pullable:
                crate = pullable & -pullable
                pullable ^= crate
                to, stand = (crate << by, crate << 2 * by) if by > 0 else (crate >> -by, crate >> -2 * by)
                moved = crates ^ crate ^ to
                if stand & seen.get(moved, 0):
                    continue
                if not stand & (reached := last_area.get(moved, 0)):
                    reached = last_area[moved] = reach(stand, floor ^ moved)
                needed = turns + (not crate & first)
                fewest, others = further.get(layout := (moved, reached), (_NEVER, 0))
                if needed <= fewest:
                    further[layout] = needed, to | others if needed == fewest else to
    return further
