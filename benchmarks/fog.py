"""What a maze in fog costs to generate, to move in and to observe."""

import json
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from puzzles.core.solver import SearchLimits
from puzzles.core.world import PatchingWorld
from puzzles.registry import FAMILIES, find_level

SIZES = (15, 101, 501)
SEEDS = 5
OBSERVATIONS = 20


def microseconds(work: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> float:
    """The mean CPU time of one case."""
    began = time.process_time()
    for case in cases:
        work(*case)
    return 1e6 * (time.process_time() - began) / len(cases)


def measure(side: int, seed: int) -> tuple[float, ...]:
    """Along a shortest route, which keeps coming to new corridors."""
    family, level = FAMILIES["maze-fog"], find_level(f"maze-fog/{side}x{side}@{seed}")
    world = family.build(level, str(seed))
    assert isinstance(world, PatchingWorld)
    moves = family.solver(world, "moves").solve(world.start, SearchLimits()).moves
    states = list(accumulate(moves, world.apply, initial=world.start))
    steps = list(pairwise(states))
    return (
        microseconds(family.build, [(level, str(seed))]) / 1_000,
        microseconds(world.apply, list(zip(states, moves, strict=False))),
        microseconds(world.move_patch, steps),
        statistics.fmean(len(json.dumps(world.move_patch(*step), separators=(",", ":"))) for step in steps),
        microseconds(world.observe, [(state,) for state in states[-OBSERVATIONS:]]),
    )


def main() -> None:
    print(f"{'':10}{'walls, ms':>12}{'move, µs':>12}{'patch, µs':>12}{'patch, B':>12}{'text, µs':>12}")
    for side in SIZES:
        medians = map(statistics.median, zip(*(measure(side, seed) for seed in range(SEEDS)), strict=True))
        print(f"{f'{side}x{side}':10}{''.join(f'{median:12,.1f}' for median in medians)}", flush=True)


if __name__ == "__main__":
    main()
