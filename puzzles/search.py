"""Best-first search. Breadth-first, depth-first, greedy and A* are the same loop with different priorities."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any, TypeVar

State = TypeVar("State", bound=Hashable)
Action = TypeVar("Action")
Trail = tuple[Any, ...]
"""How a state was reached: () for the start, or else (the trail so far, the last action)."""

WATCHABLE = 300


def best_first(
    start: State,
    successors: Callable[[State], Iterable[tuple[Action, State]]],
    priority: Callable[[int, State], float],
) -> Iterator[tuple[State, Trail]]:
    """Visit each state once, always taking the one with the lowest `priority(depth, state)`."""
    frontier: list[tuple[float, int, int, State, Trail]] = [(0, 0, 0, start, ())]
    visited, age = set(), count(1)
    while frontier:
        _, _, depth, state, trail = heappop(frontier)
        if state not in visited:
            visited.add(state)
            yield state, trail
            for action, child in successors(state):
                if child not in visited:
                    heappush(frontier, (priority(depth + 1, child), next(age), depth + 1, child, (trail, action)))


def first_plan(
    visits: Iterable[tuple[State, Trail]], is_goal: Callable[[State], object], budget: int
) -> list[Any] | None:
    """The actions that lead to the first goal among at most `budget` visits."""
    for searched, (state, trail) in enumerate(visits, 1):
        if is_goal(state):
            print(f"Searched {searched:,} positions.")
            plan = []
            while trail:
                trail, action = trail
                plan.append(action)
            return plan[::-1]
        if searched == budget:
            print(f"No plan: stopped at the budget of {budget:,} positions.")
            return None
    print("No plan: no position within reach solves it.")
    return None


def announce(moves: list[str], separator: str = " ") -> None:
    """Print a plan, unless it is too long to watch."""
    if len(moves) > WATCHABLE:
        print(f"No plan worth playing: the one found takes {len(moves):,} moves.")
    else:
        print(f"Found a plan of length {len(moves)}.")
        print("moves:", separator.join(moves))
