"""The part of a review that the journal alone gives, in any world: counts, costs and explorers' claims."""

from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import get_args

from arcade.journal import events as ev
from arcade.journal.values import LEAD
from arcade.reviews import mistakes
from arcade.reviews.attribution import Origin, matched_origins
from arcade.reviews.branch_logs import BranchLogs
from arcade.reviews.endings import unsolved
from arcade.reviews.report import BranchScorecard, ExplorerReview, FatalMove, GradedMove, Mistake, Scorecard
from arcade.traces.replay import Replayer
from arcade.traces.trace import Trace
from puzzles.core.solver import Metric
from puzzles.solving.grading import Grade, Verdict

UNGRADED = Verdict("unknown", None, None)


class RunReading:
    """Reads the events once. A subclass grades the moves."""

    def __init__(self, trace: Trace, events: Iterable[ev.Event]) -> None:
        self._trace = trace
        self._mistakes: list[Mistake] = []
        next(events := iter(events))  # A level that fails verification must fail there, and not in the replayer.
        self._replayer, self._logs = Replayer(trace), BranchLogs(trace.started)
        for event in events:
            self._replayer.take(event)
            self._logs.add(event)

    def _matched_origins(self, branch: str) -> dict[int, Origin]:
        log = self._logs[branch]
        refused = {(revision, move) for _, revision, move in log.rejections}
        return matched_origins(log.changes, refused, log.offers, self._replayer.view.world)

    def _branch_card(self, branch: str, moves: Sequence[GradedMove], positions: Sequence[Hashable]) -> BranchScorecard:
        """`positions` has the branch's board at each revision."""
        log, started, spent = self._logs[branch], self._trace.started, self._logs.totals[branch]
        tool_calls: int | None = log.tool_calls
        if started.upgraded_from:
            tool_calls = log.requested_calls if started.agent_kind == "model" else None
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

    def _card_without_par(self, cards: Mapping[str, BranchScorecard]) -> Scorecard:
        end = self._trace.finished
        return Scorecard(
            outcome=end.outcome,
            cause=end.cause,
            moves=end.moves,
            par=None,
            length=end.moves,
            par_length=None,
            cost_usd=end.cost_usd if end.carried_usd is None else round((end.cost_usd or 0) + end.carried_usd, 12),
            cost_at_most=end.cost_at_most,
            estimated_usd=end.estimated_usd,
            seconds=cards[LEAD].seconds,
            branches=list(cards.values()),
            played_by=self._logs.played_by,
            hints=self._logs.hints,
            wrong_attempts=sum(one.refused for one in cards.values()),
        )

    def _unjudged_explorer(self, card: BranchScorecard, moves: list[GradedMove]) -> ExplorerReview:
        """Without distances, and whether its report was a gain or was ignored."""
        log = self._logs[card.branch]
        report = log.report
        unreported = "snapshot" if self._trace.started.agent_kind == "external" else "unfinished"
        return ExplorerReview(
            branch=card.branch,
            question=log.question,
            status=report.status if report else unreported,
            claimed_solved=report.solves if report else None,
            replay_solved=report.replay.solved if report else None,
            replay_error=report.replay.error if report else None,
            claim_held=report.claim_held if report else None,
            adopted=card.branch in self._logs.adopted,
            cost_usd=card.cost_usd,
            start_distance=None,
            fatal_move=next((move.number for move in moves if move.grade == "fatal"), None),
            moves=moves,
        )

    def _play_after(
        self, report: ev.BranchReported, lead: Sequence[GradedMove]
    ) -> tuple[Sequence[GradedMove], int | None, bool]:
        """The lead's moves after the report, their number if it solved the board, and whether it had a turn."""
        later = lead[bisect(lead, report.seq, key=attrgetter("seq")) :]
        solved_in = len(later) if self._trace.finished.outcome == "solved" else None
        return later, solved_in, bool(later) or self._logs[LEAD].last_turn > report.seq

    def _check_report(
        self, explorer: ExplorerReview, report: ev.BranchReported, solved_in: int | None, metric: Metric
    ) -> None:
        self._mistakes += mistakes.false_claim(explorer, report.seq)
        self._mistakes += mistakes.ignored_report(explorer, report, solved_in, metric)

    def _all_mistakes(self, fatal: Iterable[Mistake], *, is_wrong_answer: bool = False) -> list[Mistake]:
        ending = unsolved(self._trace.finished, is_wrong_answer=is_wrong_answer)
        return sorted([*fatal, *self._mistakes, *ending], key=attrgetter("seq"))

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
