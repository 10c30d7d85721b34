"""The exact Sokoban solver: A* forward from the position, toward a table that grows backward from the goal."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import cast

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.families.sokoban.solver.bitboard import LARGE, NEVER, Floor, Packed
from puzzles.families.sokoban.solver.budget import SampledBudget
from puzzles.families.sokoban.solver.frontiers import AStarFrontier, Frontier, GreedyFrontier
from puzzles.families.sokoban.solver.proof_cache import ProofCache
from puzzles.families.sokoban.solver.search import Search, StaticAnalysis
from puzzles.families.sokoban.solver.walking import steps_along
from puzzles.families.sokoban.world import Position, Sokoban
from puzzles.solving.budget import SearchExhausted

EXACT_PERCENT = 70
"""If the exact search has met no solution by this much of the budget, a greedy one gets its turn."""

LEARNING_PERCENT = 80
"""Learning from a search costs a little of what the search did, and cannot stop halfway: past this, skip it."""


class SokobanSolver:
    """The work of setting up counts toward the first search's limits."""

    def __init__(self, world: Sokoban, metric: Metric) -> None:
        self._grid, self._metric = world.grid, metric
        large = len(world.grid) * len(world.grid[0]) > LARGE
        self._budget = SampledBudget(self._used_bytes, every=1 if large else 32)
        self._proofs: dict[Metric, ProofCache] = {}
        self._analysis: StaticAnalysis | None = None
        self._searches: list[Search] = []

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        budget, position = self._budget, cast(Position, state)
        budget.restart(limits)
        if self._used_bytes() > budget.memory // 2:
            self._proofs, self._analysis = {}, None
        start = self._floor.pack(position.crates), self._floor.pack([position.player])
        if start[0] == self._floor.goals:
            return SolveResult("solved", optimal=True, length=0)
        try:
            return self._solve(start)
        except SearchExhausted:
            return SolveResult("unknown", nodes=budget.nodes)
        finally:
            self._searches.clear()

    @cached_property
    def _floor(self) -> Floor:
        return Floor(self._grid, self._budget.poll)

    def _solve(self, start: Packed) -> SolveResult:
        budget = self._budget
        exact = self._open(start, AStarFrontier(self._floor, walks_count=self._metric == "moves"), self._metric)
        results = []
        with suppress(SearchExhausted):
            budget.allow(EXACT_PERCENT)
            if exact.run():
                return self._finish(exact, start)
            budget.allow(100)
            fallback = exact
            if exact.length == NEVER:
                fallback = self._open(start, GreedyFrontier(self._floor), "pushes")
                if fallback.run() and fallback.length == NEVER:
                    return self._finish(fallback, start)
            # Written out now, since on a large board there may be no time for it at the end.
            if fallback.length < NEVER:
                results.append(self._write_out(fallback.route(), start, optimal=False))
            if exact.run():
                return self._finish(exact, start)
            if exact.length < NEVER:
                results.append(self._write_out(exact.route(), start, optimal=False))
        best = min(results, key=lambda result: result.length or 0, default=SolveResult("unknown"))
        return replace(best, nodes=budget.nodes)

    def _open(self, start: Packed, frontier: Frontier, metric: Metric) -> Search:
        if metric not in self._proofs:
            self._proofs[metric] = ProofCache(self._floor, walks_count=metric == "moves")
        self._analysis = self._analysis or StaticAnalysis(self._floor)
        self._searches.append(Search(start, frontier, self._proofs[metric], self._analysis, self._budget))
        return self._searches[-1]

    def _finish(self, search: Search, start: Packed) -> SolveResult:
        """Learn from a search that ended in a proof, and give its result."""
        proofs = self._proofs[self._metric]
        if self._budget.within(LEARNING_PERCENT):
            proofs.learn_bounds(search.depths, search.length)
        if search.length == NEVER:
            return SolveResult("unsolvable", nodes=self._budget.nodes)
        route = search.route()
        result = self._write_out(route, start, optimal=True)
        with suppress(SearchExhausted):
            proofs.learn_route(route)
        return result

    def _write_out(self, route: list[Packed], start: Packed, *, optimal: bool) -> SolveResult:
        moves = steps_along(self._floor, start[1], route)
        length = len(moves) if self._metric == "moves" else len(route) - 1
        return SolveResult("solved", optimal, length, moves, self._budget.nodes)

    def _used_bytes(self) -> int:
        used = sum(part.used_bytes() for parts in (self._proofs.values(), self._searches) for part in parts)
        return used + (self._analysis.used_bytes() if self._analysis else 0)
