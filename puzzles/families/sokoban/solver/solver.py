"""Shares an allowance between the search for a shortest solution and the search for any."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, Solver, SolveResult
from puzzles.families.sokoban.solver.bitboard import LARGE, NEVER, Floor, Spot
from puzzles.families.sokoban.solver.budget import Meter
from puzzles.families.sokoban.solver.frontiers import Frontier, Greedy, Shortest
from puzzles.families.sokoban.solver.proof_cache import Knowledge
from puzzles.families.sokoban.solver.search import Search
from puzzles.families.sokoban.solver.static_analysis import Survey
from puzzles.families.sokoban.solver.walking import steps_along
from puzzles.families.sokoban.world import Position, Sokoban
from puzzles.solving.budget import SearchExhausted

EXACT_SHARE = 0.7
"""If the exact search has met no solution by this share of the allowance, a greedy one gets its turn."""

LEARNING_SHARE = 0.8
"""Learning from a search costs a little of what the search did, and cannot stop halfway: past this share, skip it."""


def open_solver(world: Sokoban, metric: Metric) -> Solver:
    """A solver for any position of the world. The work of setting up counts toward the first allowance."""
    return SokobanSolver(world, metric)


class SokobanSolver:
    def __init__(self, world: Sokoban, metric: Metric) -> None:
        self._grid, self._metric = world.grid, metric
        large = len(world.grid) * len(world.grid[0]) > LARGE
        self._meter = Meter(self._weigh, every=1 if large else 32)
        self._knowledge: dict[Metric, Knowledge] = {}
        self._survey: Survey | None = None
        self._searches: list[Search] = []

    def solve(self, state: Hashable, allowance: SearchLimits) -> SolveResult:
        meter, position = self._meter, cast(Position, state)
        meter.start(allowance)
        if self._weigh() > allowance.memory_mb * 1_000_000 // 2:
            self._knowledge, self._survey = {}, None
        start = self._floor.pack(position.crates), self._floor.pack([position.player])
        if start[0] == self._floor.goals:
            return SolveResult("solved", optimal=True, length=0)
        try:
            return self._answer(start)
        except SearchExhausted:
            return SolveResult("unknown", nodes=meter.nodes)
        finally:
            self._searches.clear()

    @cached_property
    def _floor(self) -> Floor:
        return Floor(self._grid, self._meter.check)

    def _answer(self, start: Spot) -> SolveResult:
        meter = self._meter
        exact = self._open(start, Shortest(self._floor, walks_count=self._metric == "moves"), self._metric)
        answers = []
        with suppress(SearchExhausted):
            meter.allow(EXACT_SHARE)
            if exact.run():
                return self._conclude(exact, start)
            meter.allow(1)
            fallback = exact
            if exact.length == NEVER:
                fallback = self._open(start, Greedy(self._floor), "pushes")
                if fallback.run() and fallback.length == NEVER:
                    return self._conclude(fallback, start)
            # Written out now, since on a large board there may be no time for it at the end.
            if fallback.length < NEVER:
                answers.append(self._write_out(fallback.route(), start, optimal=False))
            if exact.run():
                return self._conclude(exact, start)
            if exact.length < NEVER:
                answers.append(self._write_out(exact.route(), start, optimal=False))
        best = min(answers, key=lambda answer: answer.length or 0, default=SolveResult("unknown"))
        return replace(best, nodes=meter.nodes)

    def _open(self, start: Spot, frontier: Frontier, metric: Metric) -> Search:
        if metric not in self._knowledge:
            self._knowledge[metric] = Knowledge(self._floor, walks_count=metric == "moves")
        self._survey = self._survey or Survey(self._floor)
        self._searches.append(Search(start, frontier, self._knowledge[metric], self._survey, self._meter))
        return self._searches[-1]

    def _conclude(self, search: Search, start: Spot) -> SolveResult:
        """Learn from a search that ended in a proof, and give its answer."""
        knowledge = self._knowledge[self._metric]
        if self._meter.within(LEARNING_SHARE):
            knowledge.learn_bounds(search.depths, search.length)
        if search.length == NEVER:
            return SolveResult("unsolvable", nodes=self._meter.nodes)
        route = search.route()
        answer = self._write_out(route, start, optimal=True)
        with suppress(SearchExhausted):
            knowledge.learn_route(route)
        return answer

    def _write_out(self, route: list[Spot], start: Spot, *, optimal: bool) -> SolveResult:
        moves = steps_along(self._floor, start[1], route)
        length = len(moves) if self._metric == "moves" else len(route) - 1
        return SolveResult("solved", optimal, length, moves, self._meter.nodes)

    def _weigh(self) -> int:
        held = sum(knowledge.weigh() for knowledge in self._knowledge.values())
        return held + sum(search.weigh() for search in self._searches) + (self._survey.weigh() if self._survey else 0)
