"""What an attempt counts as. This verifies and searches, so it runs in a worker process."""

from dataclasses import replace

from arcade.agents.resume import resumable_events
from arcade.journal import events as ev
from arcade.journal.values import AGENT_CAUSES
from arcade.review.reviewer import review
from arcade.sweeps.execution.assistance import assistance_in
from arcade.sweeps.execution.status import Score
from arcade.traces.trace import Trace
from arcade.traces.verify import check_trace

REVIEW_SECONDS = 5.0


def score_run(trace: Trace, seed: str) -> Score | str | None:
    """Its score, the failure that keeps it from having one, or None to play on. The seed may still be secret."""
    end = trace.finished.model_copy(update={"secret_seed": seed})
    trace = replace(trace, events=[*trace.events[:-1], end])
    if end.cause not in AGENT_CAUSES:
        # Estimates may have filled its cap, and the next attempt starts without them. Each must get further.
        return None if end.cause == "provider" and end.estimated_usd and _got_further(trace) else end.reason
    if not (verdict := check_trace(trace)).valid:
        return f"The run does not verify. {verdict.error}"
    found = review(trace, REVIEW_SECONDS)
    claims = [one.claim_held for one in found.explorers if one.claim_held is not None]
    solvable = found.moves[-1].solvable if found.moves else found.solvable
    resuming = sum(event.resume_usd or 0 for event in trace.events if isinstance(event, ev.Replied))
    return Score(
        outcome=end.outcome,
        moves=end.moves,
        refused=found.card.wrong_attempts,
        par=found.card.par,
        difficulty=found.card.par_length,
        cost_usd=found.card.cost_usd and round(found.card.cost_usd - resuming, 12),
        seconds=found.card.seconds,
        fatal=None if solvable is None else bool(found.solvable is not False and not solvable),
        claims=len(claims),
        true_claims=sum(claims),
        assistance=assistance_in(trace, found),
        unmeasured=_is_unmeasured(trace),
    )


def _got_further(trace: Trace) -> bool:
    marks = [event for event in resumable_events(trace.events) if isinstance(event, ev.Resumed | ev.Replied)]
    return bool(marks) and isinstance(marks[-1], ev.Replied)


def _is_unmeasured(trace: Trace) -> bool:
    paid = {event.call for event in trace.events if isinstance(event, ev.Prompted) and event.reservation.cost_usd}
    return any(isinstance(event, ev.Replied) and event.usage is None and event.call in paid for event in trace.events)
