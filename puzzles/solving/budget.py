"""Holds one search to its allowance."""

from math import inf
from time import monotonic

from puzzles.core.solver import SearchLimits


class SearchExhausted(Exception):
    """A search has used all the time, nodes or memory that it may."""


class SearchBudget:
    """Counts from the moment it is made. A search in stages gives each a part with `allow`."""

    def __init__(self, allowance: SearchLimits) -> None:
        self._allowance = allowance
        self._began = monotonic()
        self.nodes = 0
        self.memory = allowance.memory_mb * 1_000_000
        self.allow(100)

    def allow(self, percent: int, nodes: float = inf) -> None:
        """Let the search go on until this much of the whole allowance is used, and for at most `nodes` more."""
        seconds, limit = self._allowance.seconds, self._allowance.nodes
        self._deadline = inf if seconds is None else self._began + seconds * percent / 100
        self._limit = min(self.nodes + nodes, inf if limit is None else limit * percent // 100)

    def check(self, held: int = 0) -> None:
        """Raise `SearchExhausted` if time is up, or the `held` bytes are too many."""
        if held > self.memory or monotonic() >= self._deadline:
            raise SearchExhausted

    def expand(self, held: int = 0) -> None:
        """Count one node, or raise `SearchExhausted`."""
        if self.nodes >= self._limit or held > self.memory or monotonic() >= self._deadline:
            raise SearchExhausted
        self.nodes += 1
