"""Keeps a run under its caps on dollars and tokens."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from arcade.agents.endings import Ending
from arcade.agents.sponsor import Sponsor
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

    def __init__(self, limits: Limits, tally: Tally, pricing: Pricing, sponsor: Sponsor) -> None:
        self.pricing = pricing
        self.sponsor = sponsor
        self._limits = limits
        self._tally = tally
        self._in_flight = 0
        self._landed = asyncio.Event()
        self._asking = asyncio.Lock()
        self._stinted = False
        """Whether the sponsor shortened the latest call."""

    @asynccontextmanager
    async def reserve(self, input_tokens: int, reply_tokens: int) -> AsyncIterator[Reservation]:
        """Hold the worst case of one call. Journal it before the next `await`, and settle it before leaving.

        When little is left, this waits for calls in flight, and after that shortens the reply.
        """
        price = self.pricing(input_tokens)
        await self.sponsor.wait_for_turn()
        async with self._asking:
            while (room := min(self._room(input_tokens, price))) < reply_tokens and self._in_flight:
                await self._landed.wait()
            if room < min(SHORTEST_REPLY, reply_tokens):
                raise NoRoom("out_of_budget", self._shortfall(input_tokens))
            reply_tokens = int(min(reply_tokens, room))
            if price:
                reply_tokens = await self._sponsored(price, input_tokens, reply_tokens)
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

    def cut_short(self, input_tokens: int) -> Ending:
        """What follows a reply that was cut off at a shortened limit."""
        return self.sponsor.withdraw() if self._stinted else Ending("out_of_budget", self._shortfall(input_tokens))

    async def _sponsored(self, price: Price, input_tokens: int, reply_tokens: int) -> int:
        """The longest reply that the sponsor will pay for."""
        least, most = (_worst_cost(price, input_tokens, min(n, reply_tokens)) for n in (SHORTEST_REPLY, reply_tokens))
        granted = None
        while granted is None:
            granted = await self.sponsor.grant(self._held, least, most, calling=bool(self._in_flight))
        self._stinted = granted < most
        if not self._stinted:
            return reply_tokens
        return int((granted - _worst_cost(price, input_tokens, 0)) * 1e6 / price.output)

    @property
    def _held(self) -> float:
        return (self._tally.cost_usd or 0) + (self._tally.reserved_usd or 0)

    def _shortfall(self, input_tokens: int) -> str:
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
        dollars = self._limits.max_cost - self._held - _worst_cost(price, input_tokens, 0)
        if price.output == 0:
            return by_tokens, float("inf") if dollars >= 0 else 0
        return by_tokens, dollars * 1e6 / price.output


def _worst_cost(price: Price, input_tokens: int, reply_tokens: int) -> float:
    parts = ("input", "cache_read", "cache_write")
    return max(price.of(Usage(output=reply_tokens, **{part: input_tokens})) for part in parts)


def _dollars(amount: float) -> str:
    return f"${amount:.2f}" if round(amount, 2) == amount else f"${amount:f}".rstrip("0")
