"""What a family provides so that a class can watch its searches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from puzzles.core.solver import Metric
from puzzles.core.world import Level, Move
from puzzles.grid.cells import Cell
from puzzles.planner.search import Order, Space, deepest, lowest_estimate, lowest_total, shallowest


class Algorithm(NamedTuple):
    key: str
    name: str
    idea: str
    """One plain sentence."""
    order: Order


BREADTH_FIRST = Algorithm(
    "breadth-first", "Breadth-first", "Tries everything near the start before anything farther away.", shallowest
)
DEPTH_FIRST = Algorithm(
    "depth-first", "Depth-first", "Follows one line as far as it goes, and backs up only when stuck.", deepest
)
GREEDY = Algorithm("greedy", "Greedy", "Goes on from whatever looks closest to the goal.", lowest_estimate)
A_STAR = Algorithm("a-star", "A*", "Goes on where the cost so far plus a guess at the rest is least.", lowest_total)


@dataclass(frozen=True)
class Pruning:
    """The dead squares that a search keeps off."""

    dead: Sequence[Cell]
    without: Space
    """The same search, if it did not know of them."""
    is_lost: Callable[[Any], object]
    """Whether a state of that search has a piece on one."""


@dataclass(frozen=True)
class SearchDemo:
    """The space that the planner searches on one level, and how to show it."""

    space: Space
    moves: Callable[[Any, Any], Sequence[Move]]
    """The moves that make one of the space's actions, from a state of the world."""
    guess: str
    """What the space's estimate counts."""
    metric: Metric = "moves"
    """What an action is."""
    on_board: bool = False
    """Whether a state is only the cell of the scene's one piece, so that a whole search fits on one board."""
    algorithms: tuple[Algorithm, ...] = (BREADTH_FIRST, DEPTH_FIRST, GREEDY, A_STAR)
    pruning: Pruning | None = None


def side_limit(limit: int) -> Callable[[Level], str | None]:
    """A `Family.demo_refusal` for levels that are described by their `rows` of text."""

    def refusal(level: Level) -> str | None:
        rows = level.description["rows"]
        width, height = max(map(len, rows)), len(rows)
        if max(width, height) <= limit:
            return None
        return (
            f"This board is too large to watch a search on: it is {width} by {height}, and the limit is {limit} a side."
        )

    return refusal
