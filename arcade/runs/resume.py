"""What an attempt at a trial takes over from the previous one, so that it continues as if never interrupted."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence

from arcade.agents.branches import Branches
from arcade.agents.resume import resumable_events, set_resume_points
from arcade.errors import BadInput
from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.quotas import MEGABYTE, Visitor
from arcade.sessions.protocol import Session
from arcade.storage.store import Store
from arcade.storage.writer import Journal
from arcade.traces.replay import Replayer
from arcade.traces.stored import trace_in_memory
from arcade.traces.trace import Trace
from puzzles.core.blobs import Blob

MAX_PUBLIC_EVENTS, MAX_PUBLIC_MB = 10_000, 30
"""Of an attempt that a public service resumes. Its events are all held in memory, and copied in one transaction."""


async def resume_attempt(store: Store, visitor: Visitor, run: str, seed: str) -> "ResumedAttempt":
    if visitor.is_public:
        events, size = (await store.summary(run)).last_seq, await store.size(run)
        if events > MAX_PUBLIC_EVENTS or size > MAX_PUBLIC_MB * MEGABYTE:
            limit = f"{MAX_PUBLIC_EVENTS:,} events and {MAX_PUBLIC_MB} MB"
            raise BadInput(f"Run {run} was cut short, and a public service resumes only runs of up to {limit}.")
    return await asyncio.to_thread(ResumedAttempt, await trace_in_memory(store, run, sealed=True), seed)


class ResumedAttempt:
    def __init__(self, earlier: Trace, seed: str) -> None:
        """This plays the earlier attempt's moves again, so keep it off the event loop."""
        self._earlier = earlier
        self._events = resumable_events(earlier.events)
        self.open_sessions = Replayer(earlier, seed).follow(self._events).sessions

    @property
    def pictures(self) -> Iterator[Blob]:
        earlier = self._earlier
        return (earlier.pictures[name] for event in self._events for name in earlier.pictures_named_by(event))

    def first_events(self, started: ev.RunStarted) -> Sequence[ev.Event]:
        """Those of the run that would otherwise have begun with `started`."""
        first, end, totals = self._earlier.started, self._earlier.finished, RunTotals(self._events)
        # The work that is done again is charged only once.
        played = min(totals.seconds_until(totals.latest), end.seconds or 0)
        totals.lost = lost = end.lost or totals.lost
        stopped = max(0, totals.seconds_until(started.at) - played)
        lost = lost.model_copy(update={"stops": round(lost.stops + stopped, 3)})
        resumed = ev.Resumed(
            at=started.at,
            lost=lost,
            attempt=first.run,
            price=started.price,
            explorer_price=started.roles.explorer_price,
        )
        return [first.model_copy(update={"run": started.run}), *self._events[1:], resumed]

    def restore(self, journal: Journal, sessions: Mapping[str, Session]) -> Branches:
        branches, earlier = Branches(journal, sessions, self._events), self._earlier
        provider_fault = earlier.finished.cause == "provider"
        set_resume_points(branches, self._events, earlier.pictures, after_provider_fault=provider_fault)
        return branches
