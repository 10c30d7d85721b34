"""Counts the time that a run loses through no fault of its agent. Times are those of `time.monotonic`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from arcade.journal.values import LostTime

Reason = Literal["retries", "queues"]


class Waits:
    """The time that one branch, or one of its parallel calls, has waited."""

    def __init__(self, earlier: LostTime | None = None) -> None:
        self._ended: dict[str, float] = dict(earlier or LostTime())
        self._reason: Reason | None = None
        self._since = 0.0
        self._tasks: list[_ParallelTask] = []
        """Those that have overlapped, until the last has ended."""

    @property
    def seconds(self) -> float:
        return sum(self._own().values()) + self._lost_in_parallel()

    @property
    def by_reason(self) -> dict[str, float]:
        """Seconds, with any wait that is going on."""
        shares = self._shares()
        return {reason: own + shares[reason] for reason, own in self._own().items()}

    def add(self, reason: str, seconds: float) -> None:
        """Count time that was found to be lost only afterwards."""
        self._ended[reason] += seconds

    @contextmanager
    def during(self, reason: Reason) -> Iterator[Callable[[], None]]:
        """A wait that lasts to the end of the block, or until the function that this yields is called."""
        outer = self._reason
        self._switch(reason)
        try:
            yield lambda: self._switch(outer)
        finally:
            self._switch(outer)

    @contextmanager
    def parallel(self) -> Iterator["Waits"]:
        """The waits of one of several tasks that overlap. The agent is charged for the one that has worked longest."""
        self._tasks.append(task := _ParallelTask(self._lost_in_parallel()))
        try:
            yield task.waits
        finally:
            task.ended_at = time.monotonic()
            if all(one.ended_at for one in self._tasks):
                for reason, seconds in self._shares().items():
                    self.add(reason, seconds)
                self._tasks = []

    def _own(self) -> dict[str, float]:
        if self._reason is None:
            return self._ended
        return self._ended | {self._reason: self._ended[self._reason] + time.monotonic() - self._since}

    def _switch(self, reason: Reason | None) -> None:
        self._ended, self._reason, self._since = self._own(), reason, time.monotonic()

    def _lost_in_parallel(self) -> float:
        return min((task.uncharged for task in self._tasks), default=0)

    def _shares(self) -> dict[str, float]:
        """What the parallel tasks have lost together, divided among the reasons as their waits are."""
        waits = [task.waits.by_reason for task in self._tasks]
        waited = {reason: sum(one[reason] for one in waits) for reason in LostTime.model_fields}
        total, lost = sum(waited.values()), self._lost_in_parallel()
        return {reason: lost * seconds / total if total else 0 for reason, seconds in waited.items()}


@dataclass
class _ParallelTask:
    lost_before: float
    """What the tasks had lost together when this one began."""
    waits: Waits = field(default_factory=Waits)
    ended_at: float | None = None

    @property
    def uncharged(self) -> float:
        idle = time.monotonic() - self.ended_at if self.ended_at else 0
        return self.lost_before + self.waits.seconds + idle


class Delays:
    """The lost time of a run. Its explorers are parallel tasks of the lead."""

    def __init__(self, earlier: LostTime | None = None) -> None:
        self.pending_calls = 0
        """The calls that may turn out to be lost time. The time cap is not enforced until they have ended."""
        self._lead = Waits(earlier)
        self._explorers: dict[str, Waits] = {}

    def of(self, branch: str) -> Waits:
        return self._explorers.get(branch, self._lead)

    @property
    def seconds(self) -> float:
        return self._lead.seconds

    @property
    def lost(self) -> LostTime:
        return LostTime(**{reason: round(seconds, 3) for reason, seconds in self._lead.by_reason.items()})

    @contextmanager
    def explorer(self, branch: str) -> Iterator[None]:
        with self._lead.parallel() as self._explorers[branch]:
            yield

    @contextmanager
    def pending_call(self) -> Iterator[None]:
        self.pending_calls += 1
        try:
            yield
        finally:
            self.pending_calls -= 1
