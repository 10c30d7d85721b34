"""The planner's ways to solve Sokoban."""

from collections.abc import Iterator
from typing import Any

from puzzles.families.sokoban.planner_board import Layout, Pusher, Warehouse, shift, too_large
from puzzles.planner.plan import Plan
from puzzles.planner.search import (
    Order,
    Space,
    best_first,
    deepest,
    first_plan,
    lowest_estimate,
    lowest_total,
    unless_too_long,
    visit,
)


def push_space(warehouse: Pusher) -> Space:
    start = (warehouse.crates, warehouse.reach(warehouse.player, warehouse.crates))
    return Space(
        start,
        warehouse.pushes,
        lambda layout: layout[0] == warehouse.goals,
        lambda layout: warehouse.estimate(layout[0]),
    )


def search_pushes(board: dict[str, Any], order: Order) -> Plan:
    """Search push by push, and fill in the walking afterwards."""
    if too_large(board):
        return None
    warehouse = Pusher(board)
    space = push_space(warehouse)
    plan = first_plan(visit(space, order), space.is_goal, budget=10_000)
    return None if plan is None else warehouse.with_walks(plan)


def a_star(board: dict[str, Any]) -> Plan:
    """Pushes made plus pushes left at best: a plan with the fewest pushes."""
    return search_pushes(board, lowest_total)


def greedy(board: dict[str, Any]) -> Plan:
    """Whichever layout looks closest to done, however many pushes it took."""
    return search_pushes(board, lowest_estimate)


def depth_first(board: dict[str, Any]) -> Plan:
    """Keep pushing, and back up only when stuck."""
    return unless_too_long(search_pushes(board, deepest))


def breadth_first(board: dict[str, Any]) -> Plan:
    """Step by step, nearest first: a plan with the fewest moves, if the level is small enough."""
    if too_large(board):
        return None
    warehouse = Warehouse(board)

    def steps(layout: Layout) -> Iterator[tuple[str, Layout]]:
        crates, player = layout
        for step, offset in warehouse.offsets.items():
            ahead = shift(player, offset)
            if ahead & warehouse.floor & ~crates:
                yield step, (crates, ahead)
            elif ahead & crates and (beyond := shift(ahead, offset) & warehouse.live & ~crates):
                yield step, (crates ^ ahead ^ beyond, ahead)

    visits = best_first((warehouse.crates, warehouse.player), steps, lambda depth, layout: depth)
    return first_plan(visits, lambda layout: layout[0] == warehouse.goals, budget=50_000)
