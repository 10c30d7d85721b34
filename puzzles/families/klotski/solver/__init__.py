"""Klotski in the fewest moves.

The first position is solved by flooding from the position to the nearest goal. Every slide can be undone, so all
the positions of a game share one component. Later calls resume that flood, and once it has covered the
component, a flood back from its goals answers for every position at once.
"""

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.families.klotski.bitboard import Layout
from puzzles.families.klotski.solver.clearing import clear_path
from puzzles.families.klotski.solver.flood import Flood
from puzzles.families.klotski.solver.slides import Slides
from puzzles.families.klotski.world import Klotski, Position
from puzzles.solving.budget import SearchBudget, SearchExhausted

EXPLORATION_RATIO = 3
"""Nodes for exploring the component, for each that the last search took. It may be too large ever to finish."""


class KlotskiSolver:
    def __init__(self, world: Klotski, _metric: Metric) -> None:
        self._world = world
        self._next_layout: dict[Layout, Layout] = {}
        """The next layout along each shortest route found so far."""
        self._component: Flood | None = None
        self._from_goals: Flood | None = None
        """The flood back from the component's goals, once all of it has been explored."""
        self._last_nodes = 0

    @cached_property
    def _slides(self) -> Slides:
        return Slides(self._world)

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        budget, position = SearchBudget(limits), cast(Position, state)
        if self._world.solved(position):
            return SolveResult("solved", True, 0)
        try:
            budget.check()
            start, letters = self._slides.pack(position)
            route, at_least = self._find_route(start, budget)
            if route is None:
                return SolveResult("unsolvable", nodes=budget.nodes)
            budget.allow(100)
            moves = self._slides.format_moves(route, letters, budget)
        except SearchExhausted:
            return SolveResult("unknown", nodes=budget.nodes)
        return SolveResult("solved", len(moves) <= at_least, len(moves), moves, budget.nodes)

    def _find_route(self, start: Layout, budget: SearchBudget) -> tuple[list[Layout] | None, int]:
        """Layouts from the start to a goal, or None if there are none, and the moves proved to be needed."""
        slides, piece = self._slides, self._slides.goal_piece(start)
        if slides.path(piece, slides.goal, slides.floor, budget) is None:
            return None, 0
        if slides.path(piece, slides.goal, start & slides.floor, budget):
            return [start, slides.moved(start, piece, slides.goal)], 1
        if start not in self._next_layout:
            with suppress(SearchExhausted):
                budget.allow(30, EXPLORATION_RATIO * self._last_nodes)
                self._explore_component(budget)
        if self._component and self._from_goals and not self._from_goals.queue and start in self._component.came_from:
            return None, 0
        if route := self._cached_route(start):
            return route, len(route) - 1
        flood = Flood(slides, [start])
        try:
            budget.allow(75)
            return self._search(flood, budget)
        except SearchExhausted:
            at_least = max(2, len(flood.back_from(flood.queue[flood.expanded])))
        del flood
        budget.allow(92)
        return clear_path(slides, start, budget, self._capacity(budget)), at_least

    def _search(self, flood: Flood, budget: SearchBudget) -> tuple[list[Layout] | None, int]:
        try:
            goal = flood.spread(budget, self._capacity(budget), until=self._slides.won)
        finally:
            self._last_nodes = flood.expanded
        if goal is None:
            self._component, self._from_goals = flood, Flood(self._slides, [])
            return None, 0
        if self._component is None:
            self._component = flood
        route = flood.back_from(goal)[::-1]
        self._next_layout.update(pairwise(route))
        return route, len(route) - 1

    def _cached_route(self, start: Layout) -> list[Layout] | None:
        if self._from_goals and start in self._from_goals.came_from:
            return self._from_goals.back_from(start)
        route = [start]
        while route[-1] in self._next_layout:
            route.append(self._next_layout[route[-1]])
        return route if len(route) > 1 else None

    def _explore_component(self, budget: SearchBudget) -> None:
        if self._component is None:
            return
        # Two floods of a quarter each leave half of the memory for searching.
        quarter = self._max_layouts(budget) // 4
        if self._from_goals is None:
            self._component.spread(budget, quarter)
            self._from_goals = Flood(
                self._slides, (layout for layout in self._component.queue if layout & self._slides.won)
            )
        budget.allow(50)
        self._from_goals.spread(budget, quarter + 1)

    def _max_layouts(self, budget: SearchBudget) -> int:
        """How many layouts fit in the memory limit."""
        return max(0, budget.memory - self._slides.reserve(budget)) // self._slides.layout_bytes

    def _capacity(self, budget: SearchBudget) -> int:
        """How many layouts a new search may hold. The caches are dropped if they leave it too little."""
        room = self._max_layouts(budget)
        cached = len(self._next_layout) + sum(
            len(flood.queue) for flood in (self._component, self._from_goals) if flood
        )
        if cached > room * 2 // 3:
            self._next_layout, self._component, self._from_goals, cached = {}, None, None, 0
        return room - cached
