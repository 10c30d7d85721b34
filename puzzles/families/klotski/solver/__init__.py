"""Klotski in the fewest moves.

A first question is answered by flooding from the position to the nearest goal. Every slide can be undone, so all
the positions of a game share one component. Later questions go on with that flood, and once it has covered the
component, a flood back from its goals answers for every position at once.
"""

from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, Solver, SolveResult
from puzzles.families.klotski.bitboard import Layout
from puzzles.families.klotski.solver.clearing import clear_the_road
from puzzles.families.klotski.solver.flood import Flood
from puzzles.families.klotski.solver.slides import Slides
from puzzles.families.klotski.world import Klotski, Position
from puzzles.solving.budget import SearchBudget, SearchExhausted

SURVEY_RATIO = 3
"""Nodes for the survey, for each that the last search took. A component may be too large ever to finish."""


def open_solver(world: Klotski, metric: Metric) -> Solver:
    if metric != "moves":
        raise ValueError(f"Klotski is measured in moves, not {metric}.")
    return KlotskiSolver(world)


class KlotskiSolver:
    def __init__(self, world: Klotski) -> None:
        self._world = world
        self._onward: dict[Layout, Layout] = {}
        """The next layout along each shortest line found so far."""
        self._survey: Flood | None = None
        self._homeward: Flood | None = None
        """The flood back from the survey's goals, once the survey is complete."""
        self._last_effort = 0

    @cached_property
    def _slides(self) -> Slides:
        return Slides(self._world)

    def solve(self, state: Hashable, allowance: SearchLimits) -> SolveResult:
        meter, position = SearchBudget(allowance), cast(Position, state)
        if self._world.solved(position):
            return SolveResult("solved", True, 0)
        try:
            meter.check()
            start, letters = self._slides.pack(position)
            line, at_least = self._find_line(start, meter)
            if line is None:
                return SolveResult("unsolvable", nodes=meter.nodes)
            meter.allow(100)
            moves = self._slides.format_moves(line, letters, meter)
        except SearchExhausted:
            return SolveResult("unknown", nodes=meter.nodes)
        return SolveResult("solved", len(moves) <= at_least, len(moves), moves, meter.nodes)

    def _find_line(self, start: Layout, meter: SearchBudget) -> tuple[list[Layout] | None, int]:
        """Layouts from the start to a goal, or None if there are none, and the moves proved to be needed."""
        slides, piece = self._slides, self._slides.goal_piece(start)
        if slides.path(piece, slides.goal, slides.floor, meter) is None:
            return None, 0
        if slides.path(piece, slides.goal, start & slides.floor, meter):
            return [start, slides.moved(start, piece, slides.goal)], 1
        if start not in self._onward:
            with suppress(SearchExhausted):
                meter.allow(30, SURVEY_RATIO * self._last_effort)
                self._go_on_surveying(meter)
        if self._survey and self._homeward and not self._homeward.queue and start in self._survey.came_from:
            return None, 0
        if line := self._recall(start):
            return line, len(line) - 1
        flood = Flood(slides, [start])
        try:
            meter.allow(75)
            return self._search(flood, meter)
        except SearchExhausted:
            at_least = max(2, len(flood.back_from(flood.queue[flood.expanded])))
        del flood
        meter.allow(92)
        return clear_the_road(slides, start, meter, self._capacity(meter)), at_least

    def _search(self, flood: Flood, meter: SearchBudget) -> tuple[list[Layout] | None, int]:
        try:
            goal = flood.spread(meter, self._capacity(meter), until=self._slides.won)
        finally:
            self._last_effort = flood.expanded
        if goal is None:
            self._survey, self._homeward = flood, Flood(self._slides, [])
            return None, 0
        if self._survey is None:
            self._survey = flood
        line = flood.back_from(goal)[::-1]
        self._onward.update(pairwise(line))
        return line, len(line) - 1

    def _recall(self, start: Layout) -> list[Layout] | None:
        if self._homeward and start in self._homeward.came_from:
            return self._homeward.back_from(start)
        line = [start]
        while line[-1] in self._onward:
            line.append(self._onward[line[-1]])
        return line if len(line) > 1 else None

    def _go_on_surveying(self, meter: SearchBudget) -> None:
        if self._survey is None:
            return
        # Two floods of a quarter each leave half of the memory for searching.
        quarter = self._room(meter) // 4
        if self._homeward is None:
            self._survey.spread(meter, quarter)
            self._homeward = Flood(self._slides, (layout for layout in self._survey.queue if layout & self._slides.won))
        meter.allow(50)
        self._homeward.spread(meter, quarter + 1)

    def _room(self, meter: SearchBudget) -> int:
        """How many layouts fit in the allowance."""
        return max(0, meter.memory - self._slides.reserve(meter)) // self._slides.layout_bytes

    def _capacity(self, meter: SearchBudget) -> int:
        """How many layouts a new search may hold. What is remembered is dropped if it crowds the search."""
        room = self._room(meter)
        held = len(self._onward) + sum(len(flood.queue) for flood in (self._survey, self._homeward) if flood)
        if held > room * 2 // 3:
            self._onward, self._survey, self._homeward, held = {}, None, None, 0
        return room - held
