"""The review of a run in a live world. Nothing can be searched there, so the checker's verdict is the only grade."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from arcade.journal.values import LEAD
from arcade.live.family import LiveFamily
from arcade.live.scenes import verdict_of
from arcade.reviews import mistakes
from arcade.reviews.endings import WRONG_ANSWER
from arcade.reviews.position import States
from arcade.reviews.reading import UNGRADED, RunReading
from arcade.reviews.report import BranchScorecard, ExplorerReview, GradedMove, Review
from arcade.reviews.score import with_score
from arcade.reviews.summary import summarise_live
from puzzles.core.world import Scene
from puzzles.solving.grading import Verdict


def grading_caveat(family: LiveFamily) -> str:
    if family.checker is None:
        return (
            "Nothing checks this world, so no move is graded, and there is no par. "
            'The outcome "claimed" is the agent\'s own word that the goal was met.'
        )
    return (
        f"The verdict of {family.checker} is the only grade. A running program cannot be searched, so there is no "
        "par, and no other move is known to be good or wasted."
    )


class LiveReviewer(RunReading):
    def review(self, family: LiveFamily) -> Review:
        graded = {branch: list(self._grade(branch)) for branch in self._logs}
        cards = {branch: self._scorecard(branch, moves) for branch, moves in graded.items()}
        explorers = [self._explorer(cards[branch], graded[branch], graded[LEAD]) for branch in graded if branch != LEAD]
        card, moves = self._card_without_par(cards), graded[LEAD]
        on_copies = sum(move.grade == "fatal" for one in explorers for move in one.moves)
        card = card.model_copy(
            update={"wrong_attempts": card.wrong_attempts + on_copies, "differing_copies": self._logs.differences}
        )
        fatal = self._fatal(moves)
        review = Review(
            run=self._trace.started.run,
            level=self._trace.started.level.id,
            metric="moves",
            solvable=True if card.outcome == "solved" or any(one.replay_solved for one in explorers) else None,
            complete=True,
            summary=summarise_live(card, moves, fatal, explorers, family.checker),
            caveat=grading_caveat(family),
            fatal_move=fatal and fatal.number,
            fatal=fatal,
            card=card,
            mistakes=self._all_mistakes(mistakes.wrong_answer(fatal), is_wrong_answer=bool(fatal)),
            undecided=[],
            moves=moves,
            explorers=explorers,
        )
        return with_score(review, self._trace.started)

    def _scenes(self, branch: str) -> list[Scene]:
        """By revision."""
        return list(map(self._replayer.view.world.scene, States(self._replayer.workspaces[branch].history)))

    def _grade(self, branch: str) -> Iterator[GradedMove]:
        matched, played = (
            self._matched_origins(branch),
            zip(self._logs[branch].changes, self._scenes(branch)[1:], strict=True),
        )
        for number, (move, scene) in enumerate(((move, scene) for move, scene in played if move), 1):
            origin = matched.get(move.seq, move.origin)
            yield GradedMove(number=number, seq=move.seq, move=move.move, **origin._asdict(), **vars(_grade(scene)))

    def _scorecard(self, branch: str, moves: list[GradedMove]) -> BranchScorecard:
        return self._branch_card(branch, moves, list(map(_position, self._scenes(branch))))

    def _explorer(self, card: BranchScorecard, moves: list[GradedMove], lead: list[GradedMove]) -> ExplorerReview:
        """Only a solution is known to be a gain."""
        explorer = self._unjudged_explorer(card, moves)
        if report := self._logs[card.branch].report:
            _, solved_in, had_turn = self._play_after(report, lead)
            solves = report.replay.solved and not report.replay.error
            ignored = solves and (had_turn if solved_in is None else solved_in > len(report.replay.moves))
            explorer = explorer.model_copy(update={"improves": solves or None, "ignored": ignored})
            self._check_report(explorer, report, solved_in, "moves")
        return explorer


def _grade(scene: Scene) -> Verdict:
    """Of the move that led to this scene."""
    verdict = verdict_of(scene)
    if verdict is None:
        return UNGRADED
    if verdict.solved:
        return replace(UNGRADED, distance=0, solvable=True, lower_bound=0, upper_bound=0)
    return Verdict("fatal", None, False, cause=verdict.text, cause_kind=WRONG_ANSWER)


def _position(scene: Scene) -> Hashable:
    """What was on the screen. The cursor and the last action are not part of it."""
    return scene["screenshot"], scene["text_hash"], verdict_of(scene)
