"""Takes in someone else's trace."""

import asyncio

from arcade.errors import Conflict, NotFound, StorageError
from arcade.journal.store import Batch, NewRun, Store
from arcade.journal.tally import Tally
from arcade.quotas import MEGABYTE, VISITOR
from arcade.traces.trace import Trace, read_trace
from arcade.traces.verify import verify


def read_verified(data: bytes) -> Trace:
    trace = read_trace(data)
    verify(trace)
    return trace


async def import_trace(store: Store, trace: Trace, owner_token: str | None = None) -> bool:
    """Store a verified trace under its own id. False means that it was here already."""
    run = trace.started.run
    lines = await asyncio.to_thread(lambda: [event.line(event.seq) for event in trace.events])
    if await _is_here(store, run, lines):
        return False
    named = dict.fromkeys(name for event in trace.events for name in trace.pictures_named_by(event))
    batch = Batch.of(0, lines, [trace.pictures[name] for name in named], Tally(trace.events))
    VISITOR.get().take("storage_mb", batch.size / MEGABYTE)
    try:
        await store.create([NewRun(trace.started, batch, trace.seed, owner_token, imported=True)])
    except StorageError:
        if await _is_here(store, run, lines):  # Someone else brought it at the same moment.
            return False
        raise
    return True


async def _is_here(store: Store, run: str, lines: list[str]) -> bool:
    try:
        await store.summary(run)
    except NotFound:
        return False
    if await store.lines(run) != lines:
        raise Conflict(f"A different run with the id {run} is already here.")
    return True
