"""Counts what one search uses against its limits."""

from math import inf
from time import monotonic

from puzzles.core.solver import SearchLimits


class SearchExhausted(Exception):
    """A search has reached its limit of time, nodes or memory."""


class SearchBudget:
    """Counts from the moment it is made. A search in phases gives each a part with `allow`."""

    def __init__(self, limits: SearchLimits) -> None:
        self.restart(limits)

    def restart(self, limits: SearchLimits) -> None:
        self._limits = limits
        self._began = monotonic()
        self.nodes = 0
        self.memory = limits.memory_mb * 1_000_000
        self.allow(100)

    def allow(self, percent: int, nodes: float = inf) -> None:
        """Let the search continue until this much of its limits is used, and for at most `nodes` more."""
        limit = self._limits.nodes
        self._deadline = self._time_at(percent)
        self._node_limit = min(self.nodes + nodes, inf if limit is None else limit * percent // 100)

    def check(self, used_bytes: int = 0) -> None:
        """Raise `SearchExhausted` if time or memory has run out."""
        if used_bytes > self.memory or monotonic() >= self._deadline:
            raise SearchExhausted

    def expand(self, used_bytes: int = 0) -> None:
        """Count one node, or raise `SearchExhausted`."""
        if self.nodes >= self._node_limit or used_bytes > self.memory or monotonic() >= self._deadline:
            raise SearchExhausted
        self.nodes += 1

    def _time_at(self, percent: float) -> float:
        seconds = self._limits.seconds
        return inf if seconds is None else self._began + seconds * percent / 100
