"""What an attempt counts as. This verifies and searches, so it runs in a worker process."""

from dataclasses import replace

from arcade.journal import events as ev
from arcade.review.reviewer import review
from arcade.sweeps.standing import Score
from arcade.traces.trace import Trace
from arcade.traces.verify import verdict_on

REVIEW_SECONDS = 5.0


def judge(trace: Trace, seed: str, waited: float) -> Score | str:
    """Its score, or the failure of the service that keeps it from having one. Rivals may still be playing the seed."""
    end = trace.finished.model_copy(update={"secret_seed": seed})
    trace = replace(trace, events=[*trace.events[:-1], end])
    if failure := service_failure(trace):
        return failure
    if not (verdict := verdict_on(trace)).valid:
        return f"The run does not verify. {verdict.error}"
    found = review(trace, REVIEW_SECONDS)
    claims = [one.claim_held for one in found.explorers if one.claim_held is not None]
    solvable = found.moves[-1].solvable if found.moves else found.solvable
    return Score(
        outcome=end.outcome,
        moves=end.moves,
        refused=found.card.branches[0].refused,
        par=found.card.par,
        difficulty=found.card.par_length,
        cost_usd=None if end.cost_usd is None else end.cost_usd + (end.estimated_usd or 0),
        seconds=max(0, round(found.card.seconds - waited, 3)),
        fatal=None if solvable is None else bool(found.solvable is not False and not solvable),
        claims=len(claims),
        true_claims=sum(claims),
    )


def service_failure(trace: Trace) -> str | None:
    """Why a run says nothing about its agent. A solve is no exception: keeping only those would raise its rate."""
    end = trace.finished
    if end.fault or (end.outcome == "failed" and not _blundered(trace.events[-2])):
        return end.reason
    unanswered: set[str] = set()
    for event in trace.events:
        match event:
            case ev.Notice(kind="retry"):
                unanswered.add(event.branch)
            case ev.Replied() | ev.BranchReported(status="called_off"):
                unanswered.discard(event.branch)
            case ev.Notice(kind="error"):
                return event.text
            case ev.HelperFinished(status="unavailable"):
                return f"A helper could not run. {event.output}"
    return "A limit of the run was reached while the provider was failing." if unanswered else None


def _blundered(last: ev.Event) -> bool:
    """The model refused to play, or could not make a tool call."""
    match last:
        case ev.Notice(kind="correction") | ev.Replied(stop="refusal"):
            return True
    return False
