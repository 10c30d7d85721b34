"""Reviews the runs that have no stored review. Scoring stores one, so most sweeps need none of this."""

import asyncio
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from arcade import pools
from arcade.errors import BadTrace
from arcade.quotas import MEGABYTE, Visitor
from arcade.reviews.jobs import any_stored_review, keep_brief_reviews, whole_review
from arcade.reviews.report import Review
from arcade.reviews.reviewer import review
from arcade.reviews.shared_searches import SharedSearches
from arcade.storage.store import Store
from arcade.sweeps.data.batches import batches_of, cancel, jobs_at_once
from arcade.sweeps.data.selection import SelectedRun
from arcade.sweeps.execution.scoring import REVIEW_SECONDS
from arcade.traces.jobs import run_job
from arcade.traces.stored import stored_trace
from puzzles.core.world import BadLevel, IllegalMove

JOB_SECONDS = 5
"""After this long a job takes no further run, so that its work is saved and others get a turn."""
UNREVIEWABLE = BadLevel, BadTrace, IllegalMove
"""The run's family is not installed, or no longer has the rules that the run was played under."""

OnProgress = Callable[[int], None]
"""Gets the number of runs that are left."""


async def review_missing(
    store: Store,
    visitor: Visitor,
    runs: Iterable[SelectedRun],
    seconds: float | None = None,
    on_progress: OnProgress = lambda _: None,
) -> None:
    """With `seconds` to search, also review afresh each run whose review left something unknown."""
    wanted = [run for run in runs if run.is_open and (seconds or not run.attempts[-1].is_reviewed)]
    batches, left = batches_of(wanted), len(wanted)

    async def work() -> None:
        nonlocal left
        for batch in batches:
            ids = [run.attempts[-1].id for run in batch]
            while ids:
                on_progress(left)
                done, size = await run_job(pools.SWEEP_DATA, visitor, store, _review_some, ids, seconds)
                visitor.spend("storage_mb", size / MEGABYTE)
                ids, left = ids[done:], left - done

    workers = [asyncio.create_task(work()) for _ in range(jobs_at_once(visitor))]
    try:
        await asyncio.gather(*workers)
    finally:
        await cancel(workers)


def _review_some(store: Store, runs: Sequence[str], seconds: float | None) -> tuple[int, int]:
    """How many of the first runs it dealt with, and the bytes of the reviews that it added."""
    deadline, shared, made, done = time.monotonic() + JOB_SECONDS, SharedSearches(), list[Review](), 0
    while done < len(runs) and time.monotonic() < deadline:
        run, done = runs[done], done + 1
        stored = any_stored_review(store, run)
        with suppress(*UNREVIEWABLE):
            if seconds and not (stored and stored.without_moves().is_settled):
                whole_review(store, run, seconds)
            elif not stored:
                made.append(review(stored_trace(store, run), REVIEW_SECONDS, shared=shared))
    return done, keep_brief_reviews(store, made)
