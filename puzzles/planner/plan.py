"""What the planner's searches take and give. Standard library only: scripts are made of it."""

from collections.abc import Callable
from typing import Any

from puzzles.planner.search import MAX_PLAN_MOVES, unless_too_long

Plan = list[str] | None
"""Moves, or None from a search that has said why it found none."""
Search = Callable[[dict[str, Any]], Plan]
PixelDecoder = Callable[[dict[str, Any], Search], Plan]
"""Reads a board from a picture's pixels, searches it, and gives the plan in the moves that the picture's player has."""

LOOK_AGAIN = "These moves only prepare the way. Look again after them."


def offer(plan: Plan) -> None:
    """Print a plan. Single steps go by quickly, so there can be as many as one `act` takes."""
    steps = all(len(move) == 1 for move in plan or ())
    if (plan := unless_too_long(plan, 10_000 if steps else MAX_PLAN_MOVES)) is not None:
        print(f"Found a plan of length {len(plan)}.")
        print("moves:", ("" if steps else "; " if any(" " in move for move in plan) else " ").join(plan))
