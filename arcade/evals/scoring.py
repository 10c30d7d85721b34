"""Scores a sample as a sweep scores a trial, and adds the grades of the run's review."""

import asyncio
from math import nan

from inspect_ai.event import SampleLimitEvent
from inspect_ai.log import transcript
from inspect_ai.scorer import Score, Target
from inspect_ai.solver import TaskState

from arcade import pools
from arcade.agents.endings import BranchEnded, LimitReached
from arcade.evals.runs import ArcadeFault, SampleRun, end_run, with_runtime
from arcade.journal.values import LEAD
from arcade.quotas import OPERATOR
from arcade.reviews.jobs import any_stored_review
from arcade.reviews.report import Review
from arcade.runs.runtime import Runtime
from arcade.storage.sweeps import schema
from arcade.sweeps.execution.scoring import score_run


async def score_sample(state: TaskState, target: Target) -> Score:
    sample = state.store_as(SampleRun)
    if not (run := sample.run):
        raise ArcadeFault("The sample has no run to score: it ended before its run had started.")
    await end_run(sample, _ending())

    async def judge(runtime: Runtime) -> tuple[schema.Score, Review]:
        trial = await pools.SCORES.run(OPERATOR, runtime.store.blocking_job(score_run, run))
        if not isinstance(trial, schema.Score):
            raise ArcadeFault(f"run {run} has no score. {trial}")
        review = await asyncio.to_thread(any_stored_review, runtime.store, run)
        assert review, "Scoring stores the review that it made."
        return trial, await asyncio.to_thread(review.unpack)

    return _as_score(*await with_runtime(judge))


def _ending() -> BranchEnded:
    """Of a run whose solver has stopped with the board unsolved."""
    limit = next((event for event in reversed(transcript().events) if isinstance(event, SampleLimitEvent)), None)
    if limit is None:
        return BranchEnded("failed", "agent", "The agent stopped with the board unsolved.")
    if limit.type == "operator":
        return BranchEnded("failed", "agent", "Inspect's operator or approver ended the sample.")
    return LimitReached(f"Inspect's {limit.type} limit was reached.")


def _as_score(trial: schema.Score, review: Review) -> Score:
    """What does not apply, or was not proved, is NaN, which Inspect leaves out of its metrics."""
    solved, cards = trial.outcome == "solved", {card.branch: card for card in review.card.branches}
    lead = cards.pop(LEAD)
    graded = 0 if review.caveat else sum(lead.grades.values()) - lead.grades["unknown"]
    value = {
        "solved": int(solved),
        "moves_over_par": trial.moves / trial.par if solved and trial.par else nan,
        "fatal": nan if trial.fatal is None else int(trial.fatal),
        "best_share": lead.grades["best"] / graded if graded else nan,
        "wasted_share": lead.grades["wasted"] / graded if graded else nan,
        "refused": trial.refused,
        "snapshot_moves": sum(card.moves for card in cards.values()),
    }
    metadata = {
        "run": review.run,
        "outcome": trial.outcome,
        "cause": review.card.cause,
        "moves": trial.moves,
        "par": trial.par,
        "fatal_move": review.fatal_move,
        "grades": lead.grades,
        "card_score": review.card.score,
        "card_score_note": review.card.score_note,
    }
    metadata |= {"wrong_answer": trial.wrong_answer, "caveat": review.caveat} if review.caveat else {}
    answer = ("; " if review.caveat else " ").join(move.move for move in review.moves)
    return Score(value=value, answer=answer, explanation=review.summary, metadata=metadata)
