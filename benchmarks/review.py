"""How long a 200-move run takes to grade, beside a fresh solver for each position."""

import random
import time
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from puzzles.core.family import Family
from puzzles.core.solver import SearchLimits
from puzzles.core.world import IllegalMove, World
from puzzles.registry import FAMILIES, find_level
from puzzles.solving.grading import Grader

MOVES = 200
LEVELS = ("sokoban/stockroom", "sokoban/gridlock", "sokoban/hard@1", "klotski/red-donkey", "maze/labyrinth")


def wander(family: Family, world: World[Any]) -> list[Hashable]:
    """The hard case: a player who strays half of the time and never loses the board, so the search never ends."""
    chance, states = random.Random(1), [world.start]
    solver = family.solver(world, family.grading(world).metric)
    pieces = [f"{piece}:" for piece in getattr(world, "shapes", ())] or [""]
    while len(states) <= MOVES:
        legal = {}
        for move in (piece + step for piece in pieces for step in "lurd"):
            with suppress(IllegalMove):
                legal[move] = world.apply(states[-1], move)
        best = world.apply(states[-1], solver.solve(states[-1], SearchLimits()).moves[0])
        state = best if chance.random() < 0.5 else chance.choice(list(legal.values()))
        if not world.solved(state) and solver.solve(state, SearchLimits()).status == "solved":
            states.append(state)
    return states


def main() -> None:
    for level in map(find_level, LEVELS):
        family = FAMILIES[level.family]
        world = family.build(level, "")
        states = wander(family, world)

        began = time.perf_counter()
        verdicts = Grader(family, world).grade(states)
        shared = time.perf_counter() - began

        began = time.perf_counter()
        for state in states[::20]:
            family.solver(world, family.grading(world).metric).solve(state, SearchLimits())
        fresh = (time.perf_counter() - began) / len(states[::20]) * len(states)

        wasted, unknown = (sum(verdict.grade == grade for verdict in verdicts) for grade in ("wasted", "unknown"))
        print(
            f"{level.id}: {shared:.2f} s (target 5), {wasted} wasted, {unknown} unknown; "
            f"fresh solvers, scaled up from every 20th position, {fresh:.1f} s; ratio {shared / fresh:.3f}"
        )


if __name__ == "__main__":
    main()
