"""The planner's ways to solve Klotski."""

from collections.abc import Callable
from typing import Any

from puzzles.klotski.box import Box, Layout
from puzzles.plans import Plan
from puzzles.search import best_first, first_plan


def search_slides(box: Box, priority: Callable[[int, Layout], float], budget: int) -> Plan:
    plan = first_plan(best_first(box.start, box.slides, priority), lambda layout: layout >> box.goal & 1, budget)
    return None if plan is None else box.with_letters(plan)


def breadth_first(board: dict[str, Any]) -> Plan:
    """Nearest layouts first: a plan with the fewest moves."""
    return search_slides(Box(board), lambda depth, layout: depth, budget=100_000)


def weighted_a_star(board: dict[str, Any]) -> Plan:
    """Count each step that the goal piece still has to go as eight moves: less search, for a longer plan."""
    box = Box(board)
    return search_slides(box, lambda depth, layout: depth + 8 * box.distance(layout), budget=30_000)


def greedy(board: dict[str, Any]) -> Plan:
    """Whichever layout has the goal piece closest to its goal, however many moves it took."""
    box = Box(board)
    return search_slides(box, lambda depth, layout: box.distance(layout), budget=30_000)


def depth_first(board: dict[str, Any]) -> Plan:
    """Keep sliding, and back up only when every slide leads somewhere already seen."""
    return search_slides(Box(board), lambda depth, layout: -depth, budget=30_000)
