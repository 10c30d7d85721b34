"""Keeps a run under its caps on dollars and tokens."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from arcade.agents.endings import Ending
from arcade.journal.events import Limits, Price, Reservation, Usage
from arcade.journal.tally import Tally

SHORTEST_REPLY = 256
"""Below this, a reply would not hold a tool call."""

Pricing = Callable[[int], Price | None]
"""The price of a request with so many input tokens."""


class NoRoom(Ending):
    """Not even a short reply can be reserved."""


class Budget:
    """One for the run. What is spent or reserved is read from the journal's tally, so the two cannot disagree."""

    def __init__(self, limits: Limits, tally: Tally, pricing: Pricing) -> None:
        self.pricing = pricing
        self._limits = limits
        self._tally = tally
        self._in_flight = 0
        self._landed = asyncio.Event()

    @asynccontextmanager
    async def reserve(self, input_tokens: int, reply_tokens: int) -> AsyncIterator[Reservation]:
        """Hold the worst case of one call. Journal it before the next `await`, and settle it before leaving.

        When little is left, this waits for calls in flight, and after that shortens the reply.
        """
        price = self.pricing(input_tokens)
        while (room := min(self._room(input_tokens, price))) < reply_tokens and self._in_flight:
            await self._landed.wait()
        if room < min(SHORTEST_REPLY, reply_tokens):
            raise NoRoom("out_of_budget", self.shortfall(input_tokens))
        reply_tokens = int(min(reply_tokens, room))
        self._in_flight += 1
        try:
            yield Reservation(
                tokens=input_tokens + reply_tokens,
                reply_tokens=reply_tokens,
                cost_usd=price and _worst_cost(price, input_tokens, reply_tokens),
            )
        finally:
            self._in_flight -= 1
            self._landed.set()
            self._landed = asyncio.Event()

    def shortfall(self, input_tokens: int) -> str:
        """A sentence that names the tighter cap."""
        by_tokens, by_dollars = self._room(input_tokens, self.pricing(input_tokens))
        cap = f"{self._limits.max_tokens:,} tokens" if by_tokens <= by_dollars else _dollars(self._limits.max_cost)
        return f"The cap of {cap} leaves too little for another reply. Raise it to go further."

    def _room(self, input_tokens: int, price: Price | None) -> tuple[float, float]:
        """The longest reply that the token cap allows, and the longest that the dollar cap allows."""
        tally = self._tally
        by_tokens = self._limits.max_tokens - tally.usage.total - tally.reserved_tokens - input_tokens
        if price is None:
            return by_tokens, float("inf")
        held = (tally.cost_usd or 0) + (tally.reserved_usd or 0)
        dollars = self._limits.max_cost - held - _worst_cost(price, input_tokens, 0)
        if price.output == 0:
            return by_tokens, float("inf") if dollars >= 0 else 0
        return by_tokens, dollars * 1e6 / price.output


def _worst_cost(price: Price, input_tokens: int, reply_tokens: int) -> float:
    parts = ("input", "cache_read", "cache_write")
    return max(price.of(Usage(output=reply_tokens, **{part: input_tokens})) for part in parts)


def _dollars(amount: float) -> str:
    return f"${amount:.2f}" if round(amount, 2) == amount else f"${amount:f}".rstrip("0")
