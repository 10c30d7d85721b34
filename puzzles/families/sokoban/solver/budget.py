"""Holds a search to its allowance."""

from collections.abc import Callable
from math import inf
from time import monotonic

from puzzles.core.solver import SearchLimits
from puzzles.solving.budget import SearchExhausted

RESERVE = 0.025
"""The share of time and memory kept for writing the solution out and freeing the search."""

CHECKS_PER_READING = 16


class Meter:
    """Searches ask `spend` between nodes, and can pause. Steps that may be long call `check`, which ends the search."""

    def __init__(self, weigh: Callable[[], int], every: int) -> None:
        """`weigh` estimates the bytes in use. It and the clock are read once in `every` nodes."""
        self._weigh, self._every = weigh, every
        self.start(SearchLimits())

    def start(self, allowance: SearchLimits) -> None:
        self.nodes = self._checks = 0
        self._began = monotonic()
        self._seconds = inf if allowance.seconds is None else allowance.seconds
        self._nodes = inf if allowance.nodes is None else allowance.nodes
        self._bytes = allowance.memory_mb * 1_000_000
        self.allow(1)

    def allow(self, share: float) -> None:
        """Let searches go on until this share of the whole allowance is used."""
        self._node_limit = self._nodes * share
        self._share = share * (1 - RESERVE)

    def spend(self) -> bool:
        """Count one more node, unless the share is used up."""
        if self.nodes >= self._node_limit or not (self.nodes % self._every or self.within(self._share)):
            return False
        self.nodes += 1
        return True

    def check(self) -> None:
        self._checks += 1
        if not (self._checks % CHECKS_PER_READING or self.within(1)):
            raise SearchExhausted

    def within(self, share: float) -> bool:
        return monotonic() - self._began < self._seconds * share and self._weigh() < self._bytes * share
