"""An exact solver for any `SimpleWorld`: breadth-first search that remembers its graph and what it has proved."""

from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.world import Move
from puzzles.planner.search import Link, actions_to
from puzzles.simple.world import SimpleWorld
from puzzles.solving.budget import SearchBudget, SearchExhausted

_BYTES_PER_EDGE, _BYTES_PER_STATE, _BYTES_PER_CHARACTER = 80, 500, 16
"""A state's own size is estimated, generously, from the length of its `repr`."""


class _Proof(NamedTuple):
    """A state's distance to the goal, and the first step of a shortest solution."""

    distance: int
    move: Move = ""
    child: Hashable = None


class BreadthFirstSolver:
    def __init__(self, world: SimpleWorld[Any], _metric: Metric) -> None:
        self._world = world
        self._forget()

    def solve(self, state: Hashable, limits: SearchLimits) -> SolveResult:
        budget = SearchBudget(limits)
        if self._bytes > budget.memory // 2 and state not in self._proofs:
            self._forget()
        came_from: dict[Hashable, Link] = {state: None}
        frontier = deque([(state, 0)])
        best: tuple[int, Hashable] | None = None
        """The length of the shortest solution so far, and the proved state that it goes through."""
        optimal = True
        try:
            while frontier and (best is None or frontier[0][1] < best[0]):
                here, depth = frontier.popleft()
                if here not in self._edges and self._world.solved(here):
                    self._proofs[here] = _Proof(0)
                if proof := self._proofs.get(here):
                    if best is None or depth + proof.distance < best[0]:
                        best = depth + proof.distance, here
                elif here not in self._dead:
                    budget.expand(self._bytes)
                    for move, child in self._successors(here):
                        if child not in came_from:
                            came_from[child] = here, move
                            frontier.append((child, depth + 1))
        except SearchExhausted:
            optimal = False
        if best is None:
            if optimal:
                self._dead.update(came_from)
            return SolveResult("unsolvable" if optimal else "unknown", nodes=budget.nodes)
        moves = (*actions_to(best[1], came_from), *self._proved_moves(best[1]))
        if optimal:
            self._prove_path(best[1], came_from)
        return SolveResult("solved", optimal, len(moves), moves, budget.nodes)

    def _forget(self) -> None:
        self._states: dict[Hashable, Hashable] = {}
        """One object for each state, however many edges lead to it."""
        self._edges: dict[Hashable, list[tuple[Move, Hashable]]] = {}
        self._proofs: dict[Hashable, _Proof] = {}
        self._dead: set[Hashable] = set()
        self._bytes = 0

    def _successors(self, state: Hashable) -> list[tuple[Move, Hashable]]:
        if state not in self._edges:
            known = len(self._states)
            edges = [(move, self._states.setdefault(child, child)) for move, child in self._world.successors(state)]
            size = _BYTES_PER_STATE + _BYTES_PER_CHARACTER * len(repr(state))
            self._bytes += len(edges) * _BYTES_PER_EDGE + (len(self._states) - known) * size
            self._edges[state] = edges
        return self._edges[state]

    def _proved_moves(self, state: Hashable) -> list[Move]:
        moves = []
        while (proof := self._proofs[state]).distance:
            moves.append(proof.move)
            state = proof.child
        return moves

    def _prove_path(self, state: Hashable, came_from: dict[Hashable, Link]) -> None:
        """Every tail of a shortest solution is a shortest solution."""
        while link := came_from[state]:
            parent, move = link
            self._proofs[parent] = _Proof(self._proofs[state].distance + 1, move, state)
            state = parent
