"""The planner's ways through a maze."""

from collections.abc import Callable, Iterator
from typing import Any

from puzzles.grid import STEPS, Cell
from puzzles.plans import Plan
from puzzles.search import best_first, first_plan


def walk(board: dict[str, Any], priority: Callable[[int, Cell], float]) -> Plan:
    floor = {(r, c) for r, row in enumerate(board["grid"]) for c, symbol in enumerate(row) if symbol != "#"}

    def neighbours(cell: Cell) -> Iterator[tuple[str, Cell]]:
        for step, (dr, dc) in STEPS.items():
            if (neighbour := (cell[0] + dr, cell[1] + dc)) in floor:
                yield step, neighbour

    visits = best_first(tuple(board["player"]), neighbours, priority)
    return first_plan(visits, lambda cell: list(cell) == board["exit"], budget=150_000)


def distance(cell: Cell, other: Cell) -> int:
    """The steps between two cells if there were no walls."""
    return abs(cell[0] - other[0]) + abs(cell[1] - other[1])


def a_star(board: dict[str, Any]) -> Plan:
    """Steps taken plus steps left at best: a shortest route, without looking everywhere."""
    return walk(board, lambda depth, cell: depth + distance(cell, board["exit"]))


def breadth_first(board: dict[str, Any]) -> Plan:
    """Nearest cells first: a shortest route."""
    return walk(board, lambda depth, cell: depth)


def greedy(board: dict[str, Any]) -> Plan:
    """Whichever cell looks closest to the exit, however long it took to get there."""
    return walk(board, lambda depth, cell: distance(cell, board["exit"]))


def depth_first(board: dict[str, Any]) -> Plan:
    """Follow one corridor to its end before trying another."""
    return walk(board, lambda depth, cell: -depth)
