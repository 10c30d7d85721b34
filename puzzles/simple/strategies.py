"""The planner's searches for any `SimpleWorld`. They call the world's own rules, so they cannot run in a sandbox."""

import io
from collections.abc import Hashable
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from puzzles.core.family import Strategy
from puzzles.core.notation import MAX_MOVES
from puzzles.planner.search import (
    MAX_PLAN_MOVES,
    Order,
    Space,
    deepest,
    first_plan,
    shallowest,
    unless_too_long,
    visit,
)
from puzzles.simple.world import SimpleWorld

MAX_POSITIONS = 200_000


def _search(order: Order, max_moves: int, world: SimpleWorld[Any], state: Hashable) -> str:
    space = Space(state, world.successors, world.solved, lambda _state: 0)
    with redirect_stdout(io.StringIO()) as printed:
        plan = unless_too_long(first_plan(visit(space, order), space.is_goal, MAX_POSITIONS), max_moves)
        if plan is not None:
            print(f"Found a plan of length {len(plan)}.\nmoves: {world.format_moves(plan)}")
    return printed.getvalue()


STRATEGIES = (
    Strategy(
        "Breadth-first", "Which plan needs the fewest moves?", world_search=partial(_search, shallowest, MAX_MOVES)
    ),
    Strategy(
        "Depth-first",
        "What if we keep going until we are stuck?",
        world_search=partial(_search, deepest, MAX_PLAN_MOVES),
    ),
)
