"""The input and output of the planner's searches. Planner scripts include this code."""

from collections.abc import Callable
from typing import Any

from puzzles.planner.search import MAX_PLAN_MOVES, unless_too_long

Plan = list[str] | None
"""Moves, or None from a search that has printed why it found none."""
Search = Callable[[dict[str, Any]], Plan]
PixelDecoder = Callable[[dict[str, Any], Search], Plan]
"""Reads a board from a picture's pixels, searches it, and gives the plan in the moves that the picture's player has."""

LOOK_AGAIN = "These moves only prepare the way. Look again after them."


def print_plan(plan: Plan) -> None:
    """Single steps play back quickly, so a plan of those may be as long as one `act` allows."""
    steps = all(len(move) == 1 for move in plan or ())
    if (plan := unless_too_long(plan, 10_000 if steps else MAX_PLAN_MOVES)) is not None:
        print(f"Found a plan of length {len(plan)}.")
        print("moves:", ("" if steps else "; " if any(" " in move for move in plan) else " ").join(plan))
