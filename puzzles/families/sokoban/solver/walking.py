"""Turns a route of positions into steps, with a shortest walk to each push."""

from itertools import pairwise

from puzzles.core.world import Move
from puzzles.families.sokoban.solver.bitboard import LARGE, Cells, Floor, Packed


def steps_along(floor: Floor, player: Cells, route: list[Packed]) -> tuple[Move, ...]:
    names = {-1: "l", 1: "r", -floor.width: "u", floor.width: "d"}
    trail = [player.bit_length()]
    for (before, _), (after, _) in pairwise(route):
        if before != after:
            crate, landing = (before & ~after).bit_length(), (after & ~before).bit_length()
            trail += _walk(floor, before, trail[-1], 2 * crate - landing)
            trail.append(crate)
    return tuple(names[there - here] for here, there in pairwise(trail))


def _walk(floor: Floor, crates: Cells, start: int, end: int) -> list[int]:
    """The cells after `start` on a shortest walk, as bit lengths."""
    # Distances modulo three are enough to tell nearer from farther, so a long walk needs no more memory.
    rings = [0, 0, 0]
    ring, unseen, distance = 1 << end - 1, floor.cells ^ crates, 0
    while not ring >> start - 1 & 1:
        rings[distance % 3] |= ring
        unseen ^= ring
        ring, distance = floor.around(ring) & unseen, distance + 1
        if floor.size > LARGE:
            floor.check()
    trail = [start]
    for left in reversed(range(distance)):
        trail.append((floor.around(1 << trail[-1] - 1) & rings[left % 3]).bit_length())
        if floor.size > LARGE:
            floor.check()
    return trail[1:]
