"""Follows several runs as one, with the progress of their calls if that is wanted."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from typing import NamedTuple

from arcade.journal.progress import Progress
from arcade.runs.runtime import Runtime


class Update(NamedTuple):
    run: str
    lines: Sequence[str] = ()
    progress: Sequence[Progress] = ()


async def follow_all(runtime: Runtime, after: Mapping[str, int], *, progress: bool) -> AsyncGenerator[Update]:
    """Each run's events past its own `after`, as they come, until every run's last."""
    journals = [_journal(runtime, run, seq) for run, seq in after.items()]
    live = [_progress(runtime, run) for run in after if progress]
    if len(journals) == 1 and not live:
        async for only in journals[0]:
            yield only
        return

    async def next_of(source: AsyncIterator[Update]) -> Update | None:
        return await anext(source, None)

    waiting = {asyncio.create_task(next_of(source)): source for source in (*journals, *live)}
    try:
        while journals:
            for task in (await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED))[0]:
                source = waiting.pop(task)
                if update := task.result():
                    yield update
                    waiting[asyncio.create_task(next_of(source))] = source
                elif source in journals:
                    journals.remove(source)
    finally:
        for task in waiting:
            task.cancel()


async def _journal(runtime: Runtime, run: str, after: int) -> AsyncIterator[Update]:
    async for lines in runtime.follow(run, after):
        yield Update(run, lines)


async def _progress(runtime: Runtime, run: str) -> AsyncIterator[Update]:
    if calls := runtime.calls_in_flight(run):
        async for changed in calls.follow():
            yield Update(run, progress=changed)
