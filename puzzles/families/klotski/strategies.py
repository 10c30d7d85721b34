"""The planner's ways to solve Klotski."""

from typing import Any

from puzzles.families.klotski.bitboard import Box, Layout
from puzzles.planner.plan import Plan
from puzzles.planner.search import Order, Space, deepest, first_plan, lowest_estimate, shallowest, visit


def slide_space(box: Box) -> Space:
    return Space(box.start, box.slides, lambda layout: layout >> box.goal & 1, box.distance)


def search_slides(board: dict[str, Any], order: Order, budget: int) -> Plan:
    box = Box(board)
    space = slide_space(box)
    plan = first_plan(visit(space, order), space.is_goal, budget)
    return None if plan is None else box.with_letters(plan)


def lowest_weighted_total(space: Space, depth: int, layout: Layout) -> int:
    return depth + 8 * space.estimate(layout)


def breadth_first(board: dict[str, Any]) -> Plan:
    """Nearest layouts first: a plan with the fewest moves."""
    return search_slides(board, shallowest, budget=100_000)


def weighted_a_star(board: dict[str, Any]) -> Plan:
    """Count each step that the goal piece still has to go as eight moves: less search, for a longer plan."""
    return search_slides(board, lowest_weighted_total, budget=30_000)


def greedy(board: dict[str, Any]) -> Plan:
    """Whichever layout has the goal piece closest to its goal, however many moves it took."""
    return search_slides(board, lowest_estimate, budget=30_000)


def depth_first(board: dict[str, Any]) -> Plan:
    """Keep sliding, and back up only when every slide leads somewhere already seen."""
    return search_slides(board, deepest, budget=30_000)
