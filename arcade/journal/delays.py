"""Counts the time that a run loses through no fault of its agent. Times are those of `time.monotonic`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from arcade.journal.values import LostTime

Reason = Literal["retries", "queues"]


class Waits:
    """The time that one branch has waited."""

    def __init__(self, earlier: LostTime | None = None) -> None:
        self._ended: dict[str, float] = dict(earlier or LostTime())
        self._reason: Reason | None = None
        self._since = 0.0

    @property
    def by_reason(self) -> dict[str, float]:
        """Seconds, with any wait that is going on."""
        if self._reason is None:
            return self._ended
        return self._ended | {self._reason: self._ended[self._reason] + time.monotonic() - self._since}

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

    def _switch(self, reason: Reason | None) -> None:
        self._ended, self._reason, self._since = self.by_reason, reason, time.monotonic()


@dataclass
class _Explorer:
    lost_before: float
    """What the exploration had lost when this explorer began."""
    waits: Waits = field(default_factory=Waits)
    ended_at: float | None = None

    @property
    def uncharged(self) -> float:
        idle = time.monotonic() - self.ended_at if self.ended_at else 0
        return self.lost_before + sum(self.waits.by_reason.values()) + idle


class Delays:
    """The lost time of a run. While explorers are running, the run is charged for the one that has worked longest."""

    def __init__(self, earlier: LostTime | None = None) -> None:
        self.pending_calls = 0
        """The calls that may turn out to be lost time. The time cap is not enforced until they have ended."""
        self._lead = Waits(earlier)
        self._explorers: dict[str, _Explorer] = {}

    def of(self, branch: str) -> Waits:
        return self._explorers[branch].waits if branch in self._explorers else self._lead

    @property
    def seconds(self) -> float:
        return sum(self._lead.by_reason.values()) + self._lost_exploring()

    @property
    def lost(self) -> LostTime:
        shares = self._shares()
        return LostTime(**{reason: round(own + shares[reason], 3) for reason, own in self._lead.by_reason.items()})

    @contextmanager
    def exploration(self) -> Iterator[None]:
        try:
            yield
        finally:
            for reason, seconds in self._shares().items():
                self._lead.add(reason, seconds)
            self._explorers.clear()

    @contextmanager
    def explorer(self, branch: str) -> Iterator[None]:
        self._explorers[branch] = explorer = _Explorer(self._lost_exploring())
        try:
            yield
        finally:
            explorer.ended_at = time.monotonic()

    @contextmanager
    def pending_call(self) -> Iterator[None]:
        self.pending_calls += 1
        try:
            yield
        finally:
            self.pending_calls -= 1

    def _lost_exploring(self) -> float:
        return min((explorer.uncharged for explorer in self._explorers.values()), default=0)

    def _shares(self) -> dict[str, float]:
        """What the exploration has lost, divided among the reasons as its explorers' waits are."""
        waits = [explorer.waits.by_reason for explorer in self._explorers.values()]
        waited = {reason: sum(one[reason] for one in waits) for reason in LostTime.model_fields}
        total, lost = sum(waited.values()), self._lost_exploring()
        return {reason: lost * seconds / total if total else 0 for reason, seconds in waited.items()}
