"""Scores an attempt. This verifies and searches, so it runs in a worker process."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from arcade.agents.resume import resumable_events
from arcade.errors import BadTrace
from arcade.journal import events as ev
from arcade.journal.values import AGENT_CAUSES
from arcade.live.family import live_family
from arcade.reviews.jobs import keep_brief_reviews
from arcade.reviews.report import Review
from arcade.reviews.reviewer import review
from arcade.storage.runs import seed_of
from arcade.storage.store import Store
from arcade.storage.sweeps.schema import Assistance, Score
from arcade.traces.stored import stored_trace
from arcade.traces.trace import Trace
from arcade.traces.verify import verified

REVIEW_SECONDS = 5.0


@dataclass
class _Tally:
    """What a score needs of the events, beside the review."""

    resume_usd: float = 0
    helpers: int = 0
    is_unmeasured: bool = False
    paid_calls: set[int] = field(default_factory=set)

    def add(self, event: ev.Event) -> ev.Event:
        if event.type == "prompted" and event.reservation.cost_usd:
            self.paid_calls.add(event.call)
        elif event.type == "replied":
            self.resume_usd += event.resume_usd or 0
            self.is_unmeasured |= event.usage is None and event.call in self.paid_calls
        self.helpers += event.type == "helper_started"
        return event


def score_run(store: Store, run: str) -> Score | str | None:
    """Its score, a failure's message, or None if the trial needs another attempt. The seed may still be secret."""
    trace = stored_trace(store, run, sealed=True, seed=store.query(seed_of, run))
    end, tally = trace.finished, _Tally()
    if end.cause not in AGENT_CAUSES:
        # Unsettled reservations may have filled its cap. Retry without them, as long as each attempt makes progress.
        return None if end.cause == "provider" and end.estimated_usd and _got_further(trace) else end.reason
    try:
        found = review(trace, REVIEW_SECONDS, map(tally.add, verified(trace)))
    except BadTrace as error:
        return f"The run does not verify. {error}"
    keep_brief_reviews(store, [found])
    claims = [one.claim_held for one in found.explorers if one.claim_held is not None]
    is_live = live_family(trace.started.level.family) is not None
    wrong_answer = is_live and found.fatal is not None
    return Score(
        outcome=end.outcome,
        moves=end.moves,
        all_moves=sum(branch.moves for branch in found.card.branches),
        refused=sum(branch.refused for branch in found.card.branches),
        par=found.card.par,
        difficulty=found.card.par_length,
        length=found.card.length,
        cost_usd=found.card.cost_usd and round(found.card.cost_usd - tally.resume_usd, 12),
        seconds=found.card.seconds,
        fatal=wrong_answer if is_live else _lost_the_board(found),
        claims=len(claims),
        true_claims=sum(claims),
        assistance=_assistance(found, tally.helpers),
        unmeasured=tally.is_unmeasured,
        wrong_answer=wrong_answer,
    )


def _lost_the_board(review: Review) -> bool | None:
    solvable = review.moves[-1].solvable if review.moves else review.solvable
    return None if solvable is None else review.solvable is not False and not solvable


def _got_further(trace: Trace) -> bool:
    marks = [event for event in resumable_events(trace.events) if isinstance(event, ev.Resumed | ev.Replied)]
    return bool(marks) and isinstance(marks[-1], ev.Replied)


def _assistance(review: Review, helpers: int) -> Assistance:
    return Assistance(
        explorers_sent=len(review.explorers),
        explorers_adopted=len({move.explorer for move in review.moves if move.explorer}),
        helpers_run=helpers,
        moves=len(review.moves),
        helper_moves=sum(_from_helpers(review)),
        wrong_answers=review.card.wrong_attempts - sum(branch.refused for branch in review.card.branches),
    )


def _from_helpers(review: Review) -> Iterator[bool]:
    """For each of the lead's moves. One that an explorer took from a helper still came from that helper."""
    explored = {explorer.branch: explorer.moves for explorer in review.explorers}
    for explorer, moves in groupby(review.moves, key=lambda move: move.explorer):
        originals = iter(explored.get(explorer or "", ()))
        for move in moves:
            original = next(originals, move)
            yield (original if original.move == move.move else move).source == "helper"
