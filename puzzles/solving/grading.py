"""Grades moves by the true distance to the goal before and after them. What cannot be proved is `unknown`."""

import time
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, compress, pairwise, takewhile
from typing import Any, Literal

from puzzles.core.family import Family
from puzzles.core.solver import Metric, SearchLimits, Solver, SolveResult
from puzzles.core.world import Move, World
from puzzles.solving.evaluation import DEAD, UNKNOWN, Evaluation

Grade = Literal["best", "exploring", "wasted", "fatal", "unknown"]

GRADING_SECONDS = 20.0
REMEMBERED_VERDICTS = 10_000
"""A long game repeats its moves."""
MB_PER_SECOND, MIN_MB, MAX_MB = 8, 100, 1_000
"""The searches' memory grows with the time that they are given."""
CACHE_ONLY_LIMITS = SearchLimits(nodes=100, seconds=0.05)
"""Once the time is used up: enough to look up what earlier searches proved."""
OVERTIME_SECONDS = 5.0
"""For those look-ups, in all."""
SHARE, PROBE_SHARE = 0.4, 0.25
"""Of the time that is left, for one search, and for one step of a bisection. None may use up the time of the others."""


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    distance: int | None
    """After the move. None when there is no solution, or no shortest one was proved."""
    solvable: bool | None
    wasted_by: int | None = None
    on_dead_board: bool = False
    better: tuple[Move, ...] = ()
    """In place of a wasted or fatal move: the start of a solution, up to its first move that counts in the metric."""
    cause: str | None = None
    """A short proof that the board is lost, for the first move after which it is known to be."""
    needless_steps: int = 0
    """1 for a step that is free in the metric and gains nothing."""
    progress: dict[str, int] = field(default_factory=dict)
    lower_bound: int | None = None
    upper_bound: int | None = None
    cause_kind: str | None = None


class Grader:
    """Grades any number of move sequences in one base world, with one solver, which caches what it has proved."""

    def __init__(
        self,
        family: Family,
        world: World[Any],
        seconds: float = GRADING_SECONDS,
        open_solver: Callable[[Family, World[Any], Metric], Solver] = Family.open_solver,
    ) -> None:
        self.rules = family.grading(world)
        self._world = world
        self._solver = open_solver(family, world, self.rules.metric)
        self._deadline = time.monotonic() + seconds
        self._memory_mb = int(min(max(MIN_MB, MB_PER_SECOND * seconds), MAX_MB))
        self._evaluations: dict[Hashable, Evaluation] = {}
        self._searched: dict[Hashable, bool] = {}
        """For each position that was searched, whether any solution would do."""
        self._better_moves: dict[Hashable, tuple[Move, ...]] = {}
        self._some_moves: dict[Hashable, tuple[Move, ...]] = {}
        """The start of a solution that was not proved shortest. The solver does not store those."""

    def evaluate(self, state: Hashable, *, any_solution: bool = False, share: float = SHARE) -> Evaluation:
        """With `any_solution` it asks only whether the position is solvable, which is often far quicker."""
        position = self.rules.position(state)
        known = self._evaluations.get(position, UNKNOWN)
        settled = known.solvable is False or known.distance is not None or (any_solution and known.solvable)
        if settled or self._searched.get(position) in (False, any_solution):
            return known
        self._searched[position] = any_solution
        if self.rules.deadlock(state):
            return self._learn(state, DEAD)
        result = self._search(state, share, any_solution=any_solution)
        if result.moves and not result.optimal:
            self._some_moves[position] = self._opening(state, result.moves)
        return self._learn(state, Evaluation.of(result))

    def follow(self, state: Hashable, moves: Iterable[Move]) -> None:
        """If these legal moves solve the board, they prove it solvable, and bound its distance."""
        end, length = state, 0
        for move in moves:
            end, before = self._world.apply(end, move), end
            length += self.rules.cost(before, end)
        if self._world.solved(end):
            self._learn(state, Evaluation(True, upper_bound=length))

    def grade(self, states: Sequence[Hashable], exploring: Sequence[bool] | None = None) -> list[Verdict]:
        """A verdict for each move of an unbroken sequence of states.

        Pass the marks of `GradingRules.exploring` if the player made other moves before or after these.
        """
        steps = zip(
            pairwise(states),
            pairwise(self._evaluate_all(states)),
            self.rules.needless(states, self._may_be_best),
            exploring or self.rules.exploring(states, set()),
            strict=True,
        )
        verdict = lru_cache(REMEMBERED_VERDICTS)(self._verdict)
        return [verdict(*boards, *evaluations, needless, explores) for boards, evaluations, needless, explores in steps]

    def _may_be_best(self, start: Hashable, end: Hashable) -> bool:
        """True unless a loss is proved."""
        before = self.evaluate(start)
        if before.distance is None:
            return True
        after = self.evaluate(end)
        return after.solvable is not False and after.distance in (None, before.distance - self.rules.cost(start, end))

    def _evaluate_all(self, states: Sequence[Hashable]) -> list[Evaluation]:
        # Only a move that costs something can change the distance.
        costly = [True, *(bool(self.rules.cost(*step)) for step in pairwise(states))]
        distinct = list(compress(states, costly))
        # Where the board was lost matters most, so it gets the time first. Nothing after it needs a search.
        alive = distinct[: self._first_dead(distinct)]
        self._measure(alive)
        found = self._tighten(alive)
        return [found[number - 1] if number <= len(found) else DEAD for number in accumulate(map(int, costly))]

    def _first_dead(self, states: Sequence[Hashable]) -> int:
        """Whatever leads to a solvable board is solvable, and whatever follows a dead one is dead."""

        def probe(state: Hashable) -> bool | None:
            return self.evaluate(state, any_solution=True, share=PROBE_SHARE).solvable

        end = next((index for index, state in enumerate(states) if self.rules.deadlock(state)), len(states))
        if not end or (last := self.evaluate(states[end - 1], any_solution=True).solvable):
            return end
        doubtful = bisect_left(states, True, hi=end - 1, key=lambda state: not probe(state))
        if last is None:
            return end
        return bisect_left(states, True, lo=doubtful, hi=end - 1, key=lambda state: probe(state) is False)

    def _measure(self, states: Sequence[Hashable]) -> None:
        """From the end, since those positions are nearer the goal, and their answers shorten the other searches."""
        left = len(states)
        while left:
            left -= 1
            evaluation = self.evaluate(states[left])
            if evaluation.distance is None and evaluation.solvable is not False:
                break
        # That one was too hard. The start gives the par, and the others share the time evenly, for their bounds.
        for index in range(left):
            self.evaluate(states[index], share=min(SHARE, 2 / (left - index)) if index else SHARE)

    def _tighten(self, states: Sequence[Hashable]) -> list[Evaluation]:
        """Carry bounds from each position to its neighbours. The list ends before the first dead position."""
        found = list(takewhile(lambda one: one.solvable is not False, (self._learn(one, UNKNOWN) for one in states)))
        for index in reversed(range(len(found) - 1)):
            if found[index].distance is None and (upper := found[index + 1].upper_bound) is not None:
                upper += self.rules.cost(states[index], states[index + 1])
                found[index] = self._learn(states[index], Evaluation(True, upper_bound=upper))
        for index in range(1, len(found)):
            if found[index].distance is None and (lower := found[index - 1].lower_bound):
                lower -= self.rules.cost(states[index - 1], states[index])
                found[index] = self._learn(states[index], Evaluation(None, lower_bound=lower))
        return found

    def _learn(self, state: Hashable, evaluation: Evaluation) -> Evaluation:
        """Add to what is known of a position, and give it all."""
        position = self.rules.position(state)
        known = self._evaluations[position] = self._evaluations.get(position, UNKNOWN).combine(evaluation)
        return known

    def _verdict(
        self, start: Hashable, end: Hashable, before: Evaluation, after: Evaluation, needless: bool, explores: bool
    ) -> Verdict:
        facts: dict[str, Any] = {**after._asdict(), "distance": after.distance, "progress": self.rules.progress(end)}
        if before.solvable is False:
            return Verdict("wasted", on_dead_board=True, **facts)
        if after.solvable is False:
            facts |= {"cause": self.rules.deadlock(end), "cause_kind": self.rules.deadlock_kind(end)}
            if not before.solvable:
                return Verdict("unknown", **facts)
            better = self._better(start, before) or self._some_moves.get(self.rules.position(start), ())
            return Verdict("fatal", better=better, **facts)
        if needless:
            return Verdict("wasted", wasted_by=0, needless_steps=1, better=self._better(start, before), **facts)
        if before.distance is None or after.distance is None:
            return Verdict("unknown", **facts)
        cost = self.rules.cost(start, end)
        if not (wasted := cost + after.distance - before.distance) and (cost or not explores):
            return Verdict("best", wasted_by=0, **facts)
        if explores:
            return Verdict("exploring", wasted_by=0, **facts)
        return Verdict("wasted", wasted_by=wasted, better=self._better(start, before), **facts)

    def _better(self, state: Hashable, known: Evaluation) -> tuple[Move, ...]:
        """The start of a shortest solution, if the position's distance is known."""
        if known.distance is None:
            return ()
        if (position := self.rules.position(state)) not in self._better_moves:
            result = self._search(state, SHARE)
            shortest = result.length == known.distance
            self._better_moves[position] = self._opening(state, result.moves) if shortest else ()
        return self._better_moves[position]

    def _opening(self, state: Hashable, moves: tuple[Move, ...]) -> tuple[Move, ...]:
        """Up to the first move that counts in the metric."""
        for number, move in enumerate(moves, 1):
            state, before = self._world.apply(state, move), state
            if self.rules.cost(before, state):
                return moves[:number]
        return moves

    def _search(self, state: Hashable, share: float, *, any_solution: bool = False) -> SolveResult:
        if self._world.solved(state):
            return SolveResult("solved", optimal=True, length=0)
        left = self._deadline - time.monotonic()
        if left < -OVERTIME_SECONDS:
            return SolveResult("unknown")
        limits = SearchLimits(left * share, any_solution=any_solution) if left * share > 0.05 else CACHE_ONLY_LIMITS
        return self._solver.solve(state, replace(limits, memory_mb=self._memory_mb))
