"""Derives a review from a finished trace. This searches, so keep it off the event loop."""

import pickle
from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, compress, groupby, pairwise, starmap

from arcade.journal import events as ev
from arcade.journal.values import LEAD
from arcade.live.family import live_family
from arcade.reviews import mistakes
from arcade.reviews.live import LiveReviewer
from arcade.reviews.position import States
from arcade.reviews.reading import UNGRADED, RunReading
from arcade.reviews.report import BranchScorecard, Category, Discovered, ExplorerReview, GradedMove, Review
from arcade.reviews.score import undone_moves, with_score
from arcade.reviews.shared_searches import SharedSearches
from arcade.reviews.summary import summarise
from arcade.traces.trace import Trace
from puzzles.core.solver import SearchLimits
from puzzles.core.world import FamilyError, MissingFamily
from puzzles.cursor.world import base_world
from puzzles.solving.evaluation import Evaluation
from puzzles.solving.grading import GRADING_SECONDS, REMEMBERED_VERDICTS, Grader, Verdict

PAR_SEARCH_LIMITS = SearchLimits(seconds=2, memory_mb=100)
"""For the fewest moves, where the grades are in another metric."""
GRADED_BYTES = 150_000_000
"""For the states of the moves that are graded. On a large board the later moves are `unknown`."""


def review(
    trace: Trace,
    seconds: float | None = None,
    events: Iterable[ev.Event] | None = None,
    shared: SharedSearches | None = None,
) -> Review:
    """Pass `verified(trace)` as the `events`, to verify the trace in the same reading."""
    events = trace.events if events is None else events
    if family := live_family(trace.started.level.family):
        return LiveReviewer(trace, events).review(family)
    return Reviewer(trace, events, seconds or GRADING_SECONDS, shared).review()


def add_score(unscored: Review, trace: Trace) -> Review:
    """For a review that was stored without one. What its searches proved is kept."""
    undone = None
    if unscored.metric != "moves" and undone_moves(unscored.card):
        with suppress(MissingFamily, FamilyError):
            undone = Reviewer(trace, trace.events, GRADING_SECONDS, None).undone()
    return with_score(unscored, trace.started, undone)


class Reviewer(RunReading):
    def __init__(self, trace: Trace, events: Iterable[ev.Event], seconds: float, shared: SharedSearches | None) -> None:
        super().__init__(trace, events)
        self._shared = shared or SharedSearches()
        self._world = base_world(self._replayer.view.world)
        self._grader = Grader(self._replayer.view.family, self._world, seconds, partial(self._shared.solver, trace))
        self._moves_to_grade = GRADED_BYTES // _graded_bytes(self._world.start)
        self._is_large = sum(len(log.changes) for log in self._logs.values()) > self._moves_to_grade

    def review(self) -> Review:
        started, rules = self._trace.started, self._grader.rules
        history = self._replayer.workspaces[LEAD].history
        graded = {branch: self._grade(branch) for branch in self._logs}
        start = self._grader.evaluate(history[0].state)
        cards = {branch: self._scorecard(branch, moves) for branch, moves in graded.items()}
        explorers = [self._explorer(cards[branch], graded[branch], graded[LEAD]) for branch in graded if branch != LEAD]
        visited = chain.from_iterable(States(one.history) for one in self._replayer.workspaces.values())
        searched = {
            "par": start.distance if rules.metric == "moves" or start.distance is None else self._fewest_moves(),
            "length": self._length(),
            "par_length": start.distance,
            "par_lower_bound": start.lower_bound,
            "par_upper_bound": start.upper_bound,
            "discoveries": tuple(Discovered(**one._asdict()) for one in rules.discoveries(visited)),
        }
        card = self._card_without_par(cards).model_copy(update=searched)
        moves = graded[LEAD]
        fatal = self._fatal(moves)
        review = Review(
            run=started.run,
            level=started.level.id,
            metric=rules.metric,
            solvable=start.solvable,
            complete=not any(card.grades["unknown"] for card in cards.values()),
            summary=summarise(card, moves, fatal, explorers, start.solvable, rules.metric),
            fatal_move=fatal and fatal.number,
            fatal=fatal,
            card=card,
            mistakes=self._all_mistakes(mistakes.fatal_moves(moves)),
            undecided=list(_undecided(moves, explorers)),
            moves=moves,
            explorers=explorers,
        )
        return with_score(review, started, self.undone())

    def undone(self) -> int:
        """The cost of the lead's moves that do not lead to its last board. This searches nothing."""
        changes, history = self._logs[LEAD].changes, self._replayer.workspaces[LEAD].history
        if all(changes):
            return 0
        steps = compress(pairwise(States(history)), changes)
        return sum(starmap(self._grader.rules.cost, steps)) - self._length()

    def _length(self) -> int:
        history = self._replayer.workspaces[LEAD].history
        return sum(starmap(self._grader.rules.cost, pairwise(map(history.state_at, history.revisions_to(-1)))))

    def _fewest_moves(self) -> int | None:
        known, start = self._shared.fewest_moves, self._replayer.workspaces[LEAD].history[0].state
        if start not in known:
            answer = self._replayer.view.family.solver(self._world, "moves").solve(start, PAR_SEARCH_LIMITS)
            known[start] = answer.length if answer.optimal else None
        return known[start]

    def _grade(self, branch: str) -> list[GradedMove]:
        log, states = self._logs[branch], States(self._replayer.workspaces[branch].history)
        matched = self._matched_origins(branch)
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
        visited = map(self._grader.rules.position, States(self._replayer.workspaces[branch].history))
        return self._branch_card(branch, moves, array("q", map(hash, visited)) if self._is_large else list(visited))

    def _explorer(self, card: BranchScorecard, moves: list[GradedMove], lead: Sequence[GradedMove]) -> ExplorerReview:
        start = self._grader.evaluate(self._replayer.workspaces[card.branch].history[0].state)
        bounds = {"start_lower_bound": start.lower_bound, "start_upper_bound": start.upper_bound}
        explorer = self._unjudged_explorer(card, moves).model_copy(update={"start_distance": start.distance, **bounds})
        if report := self._logs[card.branch].report:
            later, solved_in, had_turn = self._play_after(report, lead)
            end, improves, ignored = self._judge_report(report, start, later, solved_in, had_turn=had_turn)
            bounds = {"report_lower_bound": end.lower_bound, "report_upper_bound": end.upper_bound}
            explorer = explorer.model_copy(update={"improves": improves, "ignored": ignored, **bounds})
            self._check_report(explorer, report, solved_in, self._grader.rules.metric)
        return explorer

    def _judge_report(
        self,
        report: ev.BranchReported,
        start: Evaluation,
        later: Sequence[GradedMove],
        solved_in: int | None,
        *,
        had_turn: bool,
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
        return end, improves, had_turn and improves and mistakes.is_ignored(end, later)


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
