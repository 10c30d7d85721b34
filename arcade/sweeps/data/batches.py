"""Spreads work on many runs over worker processes, in batches that bound its memory and let other visitors in."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from arcade import pools
from arcade.quotas import Visitor
from arcade.storage.store import Store
from arcade.sweeps.data.selection import SelectedRun
from arcade.traces.jobs import SMALL_RUN_BYTES, run_job

T = TypeVar("T")
Batch = Sequence[SelectedRun]

BATCH_RUNS, BATCH_BYTES = 64, 8 * 2**20
"""A batch ends with the run that reaches either."""


def batches_of(runs: Iterable[SelectedRun]) -> Iterator[Batch]:
    batch, size = list[SelectedRun](), 0
    for run in runs:
        batch.append(run)
        size += _size(run)
        if len(batch) == BATCH_RUNS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def jobs_at_once(visitor: Visitor) -> int:
    """A public service would only queue a visitor's second job."""
    return 1 if visitor.is_public else pools.SWEEP_DATA.size


async def read_batches(
    store: Store, visitor: Visitor, runs: Sequence[SelectedRun], work: Callable[[Store, Batch], T]
) -> AsyncGenerator[T]:
    """The result of each batch, in order. `work` must not search. Close this to end the jobs that are under way."""
    if len(runs) <= BATCH_RUNS and sum(map(_size, runs)) <= SMALL_RUN_BYTES:
        async with pools.SWEEP_DATA.slot(visitor, small=True):
            result = await asyncio.to_thread(work, store, runs)  # A thread is done before a worker starts.
        yield result
        return
    jobs = deque[asyncio.Task[T]]()
    try:
        for batch in batches_of(runs):
            jobs.append(asyncio.create_task(run_job(pools.SWEEP_DATA, visitor, store, work, batch)))
            # One more than there are workers, so that none waits for the slowest.
            if len(jobs) > jobs_at_once(visitor):
                yield await jobs.popleft()
        while jobs:
            yield await jobs.popleft()
    finally:
        await cancel(jobs)


async def cancel(jobs: Iterable[asyncio.Task[T]]) -> None:
    for job in (jobs := list(jobs)):
        job.cancel()
    await asyncio.gather(*jobs, return_exceptions=True)


def _size(run: SelectedRun) -> int:
    return sum(attempt.size for attempt in run.attempts)
