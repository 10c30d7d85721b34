"""The fewest actions to escape, for a player who knew every secret. It must still find each clue that it needs."""

import heapq
from collections.abc import Hashable, Iterator, Sequence
from itertools import count

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.families.escape.notation import Action
from puzzles.families.escape.state import State
from puzzles.families.escape.steps import ESCAPED, Facts, Step
from puzzles.families.escape.world import Escape
from puzzles.solving.budget import SearchBudget, SearchExhausted

BYTES_PER_NODE = 10_000

Node = tuple[str, Facts]


def reachable(steps: Sequence[Step], facts: Facts) -> set[str]:
    """Every fact that can be obtained. Exits work both ways, so a room that was seen can always be reached again."""
    obtainable, left = set(facts), list(steps)
    while True:
        waiting = []
        for step in left:
            if step.needs <= obtainable and (step.room is None or f"seen {step.room}" in obtainable):
                obtainable |= step.adds
            else:
                waiting.append(step)
        if len(waiting) == len(left):
            return obtainable
        left = waiting


class EscapeSolver:
    """Dijkstra's search, in which a step that every solution needs is taken as soon as it can be.

    That loses nothing, since no step takes a fact away. What is left to search is mostly the route among the rooms.
    """

    def __init__(self, world: Escape, _metric: Metric) -> None:
        index = world.index
        useful, size = {ESCAPED, *(f"seen {room}" for room in index.scenario.rooms)}, 0
        while size < (size := len(useful)):
            useful = useful.union(*(step.needs for step in index.steps if step.adds & useful))
        self._useful = frozenset(useful)
        self._steps = [step for step in index.steps if step.adds & useful]

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        assert isinstance(state, State)
        budget, start = SearchBudget(limits), (state.room, state.facts & self._useful)
        steps = [step for step in self._steps if step.to or not step.adds & self._useful <= state.facts]
        if ESCAPED not in reachable(steps, state.facts):
            return SolveResult("unsolvable")
        actions = {step.action for step in steps if not step.to}
        try:
            needed = set()
            for action in actions:
                budget.check()
                if ESCAPED not in reachable([step for step in steps if step.action != action], state.facts):
                    needed.add(action)
            moves, optimal = self._search(start, steps, needed, budget), True
        except SearchExhausted:
            moves, optimal = self._search(start, steps, actions, None), False
        return SolveResult("solved", optimal, len(moves), moves, budget.nodes)

    def _search(
        self, start: Node, steps: Sequence[Step], needed: set[Action], budget: SearchBudget | None
    ) -> tuple[str, ...]:
        """With no budget it goes for the most facts first, which is quick and proves nothing."""
        ties, done = count(), set[Node]()
        queue = [(0, 0, 0, start, tuple[Action, ...]())]
        while True:
            _, _, cost, node, route = heapq.heappop(queue)
            if ESCAPED in node[1]:
                return tuple(map(str, route))
            if node not in done:
                done.add(node)
                if budget:
                    budget.expand((len(done) + len(queue)) * BYTES_PER_NODE)
                ways = list(self._successors(node, steps))
                for step, after in [way for way in ways if way[0].action in needed][:1] or ways:
                    new_cost = cost + (step.action not in needed)
                    priority = new_cost if budget else -len(after[1])
                    heapq.heappush(queue, (priority, next(ties), new_cost, after, (*route, step.action)))

    def _successors(self, node: Node, steps: Sequence[Step]) -> Iterator[tuple[Step, Node]]:
        room, facts = node
        for step in steps:
            if step.room in (None, room) and step.needs <= facts:
                after = step.to or room, facts | (step.adds & self._useful)
                if after != node:
                    yield step, after
