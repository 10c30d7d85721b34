"""The planner's ways to solve Sokoban."""

from collections.abc import Callable
from typing import Any

from puzzles.search import announce, best_first, first_plan
from puzzles.sokoban.warehouse import Layout, Warehouse


def search_pushes(house: Warehouse, priority: Callable[[int, Layout], float]) -> None:
    """Search push by push, and fill in the walking afterwards."""
    visits = best_first((house.crates, house.reach(house.player, house.crates)), house.pushes, priority)
    plan = first_plan(visits, lambda layout: layout[0] == house.goals, budget=10_000)
    if plan is not None:
        announce(house.with_walks(plan), separator="")


def a_star(board: dict[str, Any]) -> None:
    """Pushes made plus pushes left at best: a plan with the fewest pushes."""
    house = Warehouse(board)
    search_pushes(house, lambda depth, layout: depth + house.estimate(layout[0]))


def greedy(board: dict[str, Any]) -> None:
    """Whichever layout looks closest to done, however many pushes it took."""
    house = Warehouse(board)
    search_pushes(house, lambda depth, layout: house.estimate(layout[0]))


def depth_first(board: dict[str, Any]) -> None:
    """Keep pushing, and back up only when stuck."""
    search_pushes(Warehouse(board), lambda depth, layout: -depth)


def breadth_first(board: dict[str, Any]) -> None:
    """Step by step, nearest first: a plan with the fewest moves, if the level is small enough."""
    house = Warehouse(board)
    visits = best_first((house.crates, house.player), house.steps, lambda depth, layout: depth)
    plan = first_plan(visits, lambda layout: layout[0] == house.goals, budget=50_000)
    if plan is not None:
        announce(plan, separator="")
