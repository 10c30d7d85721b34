"""Derives a review from a finished trace. This searches, so keep it off the event loop."""

import pickle
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby, pairwise, starmap
from operator import attrgetter
from typing import get_args

from arcade.journal import events as ev
from arcade.journal.values import LEAD
from arcade.reviews import mistakes
from arcade.reviews.attribution import matched_origins
from arcade.reviews.branch_logs import BranchLogs
from arcade.reviews.endings import unsolved
from arcade.reviews.position import States
from arcade.reviews.report import (
    BranchScorecard,
    Category,
    Discovered,
    ExplorerReview,
    FatalMove,
    GradedMove,
    Mistake,
    Review,
    Scorecard,
)
from arcade.reviews.shared_searches import SharedSearches
from arcade.reviews.summary import summarise
from arcade.traces.replay import Replayer
from arcade.traces.trace import Trace
from puzzles.core.solver import SearchLimits
from puzzles.cursor.world import base_world
from puzzles.solving.evaluation import UNKNOWN, Evaluation
from puzzles.solving.grading import GRADING_SECONDS, REMEMBERED_VERDICTS, Grade, Grader, Verdict

PAR_SEARCH_LIMITS = SearchLimits(seconds=2, memory_mb=100)
"""For the fewest moves, where the grades are in another metric."""
GRADED_BYTES = 150_000_000
"""For the states of the moves that are graded. On a large board the later moves are `unknown`."""
UNGRADED = Verdict("unknown", None, None)


def review(
    trace: Trace,
    seconds: float | None = None,
    events: Iterable[ev.Event] | None = None,
    shared: SharedSearches | None = None,
) -> Review:
    """Pass `verified(trace)` as the `events`, to verify the trace in the same reading."""
    return Reviewer(trace, trace.events if events is None else events, seconds or GRADING_SECONDS, shared).review()


class Reviewer:
    def __init__(self, trace: Trace, events: Iterable[ev.Event], seconds: float, shared: SharedSearches | None) -> None:
        self._trace = trace
        self._shared = shared or SharedSearches()
        self._mistakes: list[Mistake] = []
        next(events := iter(events))  # A level that fails verification must fail there, and not in the replayer.
        self._replayer, self._logs = Replayer(trace), BranchLogs(trace.started)
        for event in events:
            self._replayer.take(event)
            self._logs.add(event)
        self._world = base_world(self._replayer.view.world)
        self._grader = Grader(self._replayer.view.family, self._world, seconds, partial(self._shared.solver, trace))
        self._moves_to_grade = GRADED_BYTES // _graded_bytes(self._world.start)
        self._is_large = sum(len(log.changes) for log in self._logs.values()) > self._moves_to_grade

    def review(self) -> Review:
        started, end, rules = self._trace.started, self._trace.finished, self._grader.rules
        history = self._replayer.workspaces[LEAD].history
        graded = {branch: self._grade(branch) for branch in self._logs}
        start = self._grader.evaluate(history[0].state)
        cards = {branch: self._scorecard(branch, moves) for branch, moves in graded.items()}
        explorers = [self._explorer(cards[branch], graded[branch], graded[LEAD]) for branch in graded if branch != LEAD]
        length = sum(starmap(rules.cost, pairwise(map(history.state_at, history.revisions_to(-1)))))
        visited = chain.from_iterable(States(one.history) for one in self._replayer.workspaces.values())
        card = Scorecard(
            outcome=end.outcome,
            cause=end.cause,
            moves=end.moves,
            par=start.distance if rules.metric == "moves" or start.distance is None else self._fewest_moves(),
            length=length,
            par_length=start.distance,
            par_lower_bound=start.lower_bound,
            par_upper_bound=start.upper_bound,
            cost_usd=end.cost_usd if end.carried_usd is None else round((end.cost_usd or 0) + end.carried_usd, 12),
            cost_at_most=end.cost_at_most,
            estimated_usd=end.estimated_usd,
            seconds=cards[LEAD].seconds,
            branches=list(cards.values()),
            played_by=self._logs.played_by,
            hints=self._logs.hints,
            wrong_attempts=sum(one.refused for one in cards.values()),
            discoveries=tuple(Discovered(**one._asdict()) for one in rules.discoveries(visited)),
        )
        moves = graded[LEAD]
        fatal = self._fatal(moves)
        return Review(
            run=started.run,
            level=started.level.id,
            metric=rules.metric,
            solvable=start.solvable,
            complete=not any(card.grades["unknown"] for card in cards.values()),
            summary=summarise(card, moves, fatal, explorers, start.solvable, rules.metric),
            fatal_move=fatal and fatal.number,
            fatal=fatal,
            card=card,
            mistakes=sorted([*mistakes.fatal_moves(moves), *self._mistakes, *unsolved(end)], key=attrgetter("seq")),
            undecided=list(_undecided(moves, explorers)),
            moves=moves,
            explorers=explorers,
        )

    def _fewest_moves(self) -> int | None:
        known, start = self._shared.fewest_moves, self._replayer.workspaces[LEAD].history[0].state
        if start not in known:
            answer = self._replayer.view.family.solver(self._world, "moves").solve(start, PAR_SEARCH_LIMITS)
            known[start] = answer.length if answer.optimal else None
        return known[start]

    def _grade(self, branch: str) -> list[GradedMove]:
        log, states = self._logs[branch], States(self._replayer.workspaces[branch].history)
        refused = {(revision, move) for _, revision, move in log.rejections}
        matched = matched_origins(log.changes, refused, log.offers, self._replayer.view.world)
        graded: list[GradedMove] = []
        known: set[Hashable] = set()
        alike: dict[Hashable, tuple[GradedMove, Verdict]] = {}
        """The grader gives a repeated move the same verdict, which is held here so that its `id` stays its own."""
        revision = 0
        # A rewind breaks the sequence of moves, but the player still knows what it saw.
        for _, group in groupby(log.changes, key=bool):
            changes = list(group)
            moves = list(filter(None, changes))
            verdicts = self._verdicts(states[revision : revision + len(moves) + 1], known)
            for move, verdict in zip(moves, verdicts, strict=True):
                number, origin = len(graded) + 1, matched.get(move.seq, move.origin)
                if earlier := alike.get(key := (id(verdict), move.move, origin)):
                    graded.append(earlier[0].repeated(number, move.seq))
                    continue
                graded.append(
                    GradedMove(number=number, seq=move.seq, move=move.move, **origin._asdict(), **vars(verdict))
                )
                if len(alike) < REMEMBERED_VERDICTS:
                    alike[key] = graded[-1], verdict
            revision += len(changes)
        return graded

    def _verdicts(self, states: Sequence[Hashable], known: set[Hashable]) -> Iterator[Verdict]:
        """For each move between these states."""
        count = min(len(states) - 1, self._moves_to_grade)
        self._moves_to_grade -= count
        if count:
            first = list(states[: count + 1])
            verdicts = self._grader.grade(first, self._grader.rules.exploring(first, known))[::-1]
            while verdicts:  # Each is freed as soon as it has been used.
                yield verdicts.pop()
        yield from [UNGRADED] * (len(states) - 1 - count)

    def _scorecard(self, branch: str, moves: Sequence[GradedMove]) -> BranchScorecard:
        log, started, spent = self._logs[branch], self._trace.started, self._logs.totals[branch]
        tool_calls: int | None = log.tool_calls
        if started.upgraded_from:
            tool_calls = log.requested_calls if started.agent_kind == "model" else None
        visited = map(self._grader.rules.position, States(self._replayer.workspaces[branch].history))
        positions: Sequence[Hashable] = array("q", map(hash, visited)) if self._is_large else list(visited)
        visits = Counter(positions)
        self._mistakes += [*mistakes.loops(branch, log, positions, visits), *mistakes.cut_offs(branch, log)]
        grades = Counter(move.grade for move in moves if not move.on_dead_board)
        return BranchScorecard(
            branch=branch,
            moves=len(moves),
            refused=self._logs.refusals.by_branch[branch],
            repeated_positions=1 + len(moves) - len(visits),
            needless_steps=sum(move.needless_steps for move in moves),
            grades={grade: grades[grade] for grade in get_args(Grade)},
            solvable_moves=sum(move.grade == "unknown" and bool(move.solvable) for move in moves),
            dead_moves=sum(move.on_dead_board for move in moves),
            tool_calls=tool_calls,
            model_calls=log.replies,
            cut_offs=spent.cut_offs,
            bad_calls=log.corrections,
            usage=spent.usage,
            tokens=spent.usage.total,
            cache_share=round(spent.usage.cache_read / spent.usage.all_input, 4) if spent.usage.all_input else None,
            cost_usd=spent.cost_usd,
            estimated_usd=spent.reserved_usd,
            seconds=max(0, round(self._logs.seconds_of(branch), 3)),
        )

    def _explorer(self, card: BranchScorecard, moves: list[GradedMove], lead: Sequence[GradedMove]) -> ExplorerReview:
        log = self._logs[card.branch]
        report = log.report
        later = lead[bisect(lead, report.seq, key=attrgetter("seq")) :] if report else ()
        solved_in = len(later) if self._trace.finished.outcome == "solved" else None
        unreported = "snapshot" if self._trace.started.agent_kind == "external" else "unfinished"
        start = self._grader.evaluate(self._replayer.workspaces[card.branch].history[0].state)
        end, improves, ignored = (
            self._judge_report(report, start, later, solved_in) if report else (UNKNOWN, None, None)
        )
        explorer = ExplorerReview(
            branch=card.branch,
            question=log.question,
            status=report.status if report else unreported,
            claimed_solved=report.solves if report else None,
            replay_solved=report.replay.solved if report else None,
            replay_error=report.replay.error if report else None,
            claim_held=report.claim_held if report else None,
            adopted=card.branch in self._logs.adopted,
            cost_usd=card.cost_usd,
            start_distance=start.distance,
            start_lower_bound=start.lower_bound,
            start_upper_bound=start.upper_bound,
            report_lower_bound=end.lower_bound,
            report_upper_bound=end.upper_bound,
            improves=improves,
            ignored=ignored,
            fatal_move=next((move.number for move in moves if move.grade == "fatal"), None),
            moves=moves,
        )
        if report:
            self._mistakes += mistakes.false_claim(explorer, report.seq)
            self._mistakes += mistakes.ignored_report(explorer, report, solved_in, self._grader.rules.metric)
        return explorer

    def _judge_report(
        self, report: ev.BranchReported, start: Evaluation, later: Sequence[GradedMove], solved_in: int | None
    ) -> tuple[Evaluation, bool | None, bool | None]:
        """What is proved of the board that its moves lead to, whether that is better, and whether it was ignored."""
        board = self._replayer.workspaces[report.branch].fork(0)
        for move in report.replay.moves:
            board.step(move)
        end = self._grader.evaluate(board.state)
        improves = bool(report.replay.moves) and (report.replay.solved or mistakes.improves(start, end))
        if report.replay.error:
            return end, improves, False
        if solved_in is not None:
            return end, improves, report.replay.solved and solved_in > len(report.replay.moves)
        had_turn = bool(later) or self._logs[LEAD].last_turn > report.seq
        return end, improves, had_turn and improves and mistakes.is_ignored(end, later)

    def _fatal(self, moves: Sequence[GradedMove]) -> FatalMove | None:
        move = next((move for move in moves if move.grade == "fatal"), None)
        if move is None:
            return None
        # Only a model's calls cost anything, and a model's lead cannot rewind: its board stays dead.
        cost = sum(cost for prompted, cost in self._logs.costs if prompted > move.seq)
        return FatalMove(
            **move.model_dump(include={"number", "seq", "move", "cause", "better"}),
            moves_after=sum(one.on_dead_board for one in moves),
            cost_after_usd=None if self._trace.finished.cost_usd is None else round(cost, 12),
        )


def _undecided(moves: Sequence[GradedMove], explorers: Sequence[ExplorerReview]) -> Iterator[Category]:
    if moves and moves[-1].solvable is None:
        yield "fatal_move"
    if any(one.replay_solved is not None and one.ignored is None for one in explorers):
        yield "ignored_report"


def _graded_bytes(state: Hashable) -> int:
    """About what the grader holds for a state like this: ten times its pickle, without the names of its classes."""
    try:
        return 10 * max(len(pickle.dumps(state)) - 100, 10)
    except Exception:  # An installed family's state need only be hashable.
        return 1_000
