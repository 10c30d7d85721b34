"""What the planner's searches take and give. Standard library only: scripts are made of it."""

from collections.abc import Callable
from typing import Any

from puzzles.search import announce

Plan = list[str] | None
"""Moves, or None from a search that has said why it found none."""
Search = Callable[[dict[str, Any]], Plan]
Lens = Callable[[dict[str, Any], Search], Plan]
"""Reads a board from a picture's pixels, searches it, and gives the plan in the moves that the picture's player has."""

LOOK_AGAIN = "These moves only clear the way. Look again after them."


def offer(plan: Plan) -> None:
    if plan is not None:
        announce(plan, separator="" if all(len(move) == 1 for move in plan) else " ")
