"""What an attempt at a trial takes over from the one before it, so that it plays on as if nothing had happened."""

from collections.abc import Iterator, Sequence

from arcade.agents.branch import Branch
from arcade.agents.resume import BranchProgress, pasts, resumable_events
from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.storage.writer import Journal
from arcade.traces.replay import Replayer
from arcade.traces.trace import Trace
from puzzles.core.blobs import Blob


class ResumedAttempt:
    def __init__(self, earlier: Trace, seed: str) -> None:
        """This plays the earlier attempt's moves again, so keep it off the event loop."""
        self._earlier = earlier
        self._events = resumable_events(earlier.events)
        self._boards = Replayer(earlier, seed).follow(self._events)

    @property
    def pictures(self) -> Iterator[Blob]:
        earlier = self._earlier
        return (earlier.pictures[name] for event in self._events for name in earlier.pictures_named_by(event))

    def opening(self, started: ev.RunStarted) -> Sequence[ev.Event]:
        """The first events of the run that would have begun with `started`."""
        first, end, totals = self._earlier.started, self._earlier.finished, RunTotals(self._events)
        # The work that is done again is charged only once.
        played = min(totals.seconds_until(totals.latest), end.seconds or 0)
        totals.lost = lost = end.lost or totals.lost
        stopped = max(0, totals.seconds_until(started.at) - played)
        lost = lost.model_copy(update={"stops": round(lost.stops + stopped, 3)})
        resumed = ev.Resumed(at=started.at, lost=lost, attempt=first.run, price=started.price)
        return [first.model_copy(update={"run": started.run}), *self._events[1:], resumed]

    def restore(
        self, journal: Journal
    ) -> tuple[dict[str, Branch], dict[str, BranchProgress], dict[str, ev.BranchReported]]:
        branches = self._boards.branches(journal)
        reports = {event.branch: event for event in self._events if isinstance(event, ev.BranchReported)}
        after_fault = self._earlier.finished.cause == "provider"
        return branches, pasts(self._events, branches, self._earlier.pictures, after_fault=after_fault), reports
