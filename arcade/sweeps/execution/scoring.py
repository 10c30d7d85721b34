"""Scores an attempt. This verifies and searches, so it runs in a worker process."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from arcade.agents.resume import resumable_events
from arcade.journal import events as ev
from arcade.journal.values import AGENT_CAUSES
from arcade.reviews.report import Review
from arcade.reviews.reviewer import review
from arcade.storage.sweeps.schema import Assistance, Score
from arcade.traces.trace import Trace
from arcade.traces.verify import check_trace

REVIEW_SECONDS = 5.0


def score_run(trace: Trace, seed: str) -> Score | str | None:
    """Its score, a failure's message, or None if the trial needs another attempt. The seed may still be secret."""
    end = trace.finished.model_copy(update={"secret_seed": seed})
    trace = replace(trace, events=[*trace.events[:-1], end])
    if end.cause not in AGENT_CAUSES:
        # Unsettled reservations may have filled its cap. Retry without them, as long as each attempt makes progress.
        return None if end.cause == "provider" and end.estimated_usd and _got_further(trace) else end.reason
    if not (verification := check_trace(trace)).valid:
        return f"The run does not verify. {verification.error}"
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
        assistance=_assistance(trace, found),
        unmeasured=_is_unmeasured(trace),
    )


def _got_further(trace: Trace) -> bool:
    marks = [event for event in resumable_events(trace.events) if isinstance(event, ev.Resumed | ev.Replied)]
    return bool(marks) and isinstance(marks[-1], ev.Replied)


def _is_unmeasured(trace: Trace) -> bool:
    paid = {event.call for event in trace.events if isinstance(event, ev.Prompted) and event.reservation.cost_usd}
    return any(isinstance(event, ev.Replied) and event.usage is None and event.call in paid for event in trace.events)


def _assistance(trace: Trace, review: Review) -> Assistance:
    return Assistance(
        explorers_sent=len(review.explorers),
        explorers_adopted=len({move.explorer for move in review.moves if move.explorer}),
        helpers_run=sum(isinstance(event, ev.HelperStarted) for event in trace.events),
        moves=len(review.moves),
        helper_moves=sum(_from_helpers(review)),
    )


def _from_helpers(review: Review) -> Iterator[bool]:
    """For each of the lead's moves. One that an explorer took from a helper still came from that helper."""
    explored = {explorer.branch: explorer.moves for explorer in review.explorers}
    for explorer, moves in groupby(review.moves, key=lambda move: move.explorer):
        originals = iter(explored.get(explorer or "", ()))
        for move in moves:
            original = next(originals, move)
            yield (original if original.move == move.move else move).source == "helper"
