"""Best-first search. Breadth-first, depth-first, greedy and A* are the same loop with different priorities."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple, TypeVar

State = TypeVar("State", bound=Hashable)
Action = TypeVar("Action")
Link = tuple[Any, Any] | None
"""How a state was reached: its parent and the action, or None for the start."""

MAX_PLAN_MOVES = 300
"""A longer plan takes too long to watch."""
EXHAUSTED = "No plan: no position within reach solves it."


def best_first(
    start: State,
    successors: Callable[[State], Iterable[tuple[Action, State]]],
    priority: Callable[[int, State], float],
) -> Iterator[tuple[State, dict[State, Link]]]:
    """Visit each state once, always taking the one with the lowest `priority(depth, state)`."""
    frontier: list[tuple[float, int, int, State, Link]] = [(0, 0, 0, start, None)]
    # A flat table: freeing a long chain of nested nodes would overflow WebAssembly's stack.
    came_from: dict[State, Link] = {}
    age = count(1)
    while frontier:
        _, _, depth, state, link = heappop(frontier)
        if state not in came_from:
            came_from[state] = link
            yield state, came_from
            for action, child in successors(state):
                if child not in came_from:
                    heappush(frontier, (priority(depth + 1, child), next(age), depth + 1, child, (state, action)))


def actions_to(state: State, came_from: dict[State, Link]) -> list[Any]:
    plan = []
    while link := came_from[state]:
        state, action = link
        plan.append(action)
    return plan[::-1]


def first_plan(
    visits: Iterable[tuple[State, dict[State, Link]]], is_goal: Callable[[State], object], budget: int
) -> list[Any] | None:
    """The actions that lead to the first goal among at most `budget` visits."""
    for searched, (state, came_from) in enumerate(visits, 1):
        if is_goal(state):
            print(f"Searched {searched:,} positions.")
            return actions_to(state, came_from)
        if searched == budget:
            print(f"No plan: stopped at the budget of {budget:,} positions.")
            return None
    print(EXHAUSTED)
    return None


class Space(NamedTuple):
    """A puzzle as a search sees it."""

    start: Any
    successors: Callable[[Any], Iterable[tuple[Any, Any]]]
    is_goal: Callable[[Any], object]
    estimate: Callable[[Any], int]
    """A guess at how far a state is from the goal."""


Order = Callable[[Space, int, Any], int]
"""A state's priority, given its depth. The lowest is visited first."""


def shallowest(space: Space, depth: int, state: Any) -> int:
    return depth


def deepest(space: Space, depth: int, state: Any) -> int:
    return -depth


def lowest_estimate(space: Space, depth: int, state: Any) -> int:
    return space.estimate(state)


def lowest_total(space: Space, depth: int, state: Any) -> int:
    return depth + space.estimate(state)


def visit(space: Space, order: Order) -> Iterator[tuple[Any, dict[Any, Link]]]:
    return best_first(space.start, space.successors, lambda depth, state: order(space, depth, state))


def unless_too_long(moves: list[str] | None, limit: int = MAX_PLAN_MOVES) -> list[str] | None:
    if moves and len(moves) > limit:
        print(f"No plan worth playing: the one found takes {len(moves):,} moves.")
        return None
    return moves
