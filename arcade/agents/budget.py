"""Keeps a run under its caps on dollars and tokens, with a part of each set aside for the lead."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from arcade.agents.endings import BranchEnded, RunEnded
from arcade.journal.totals import RunTotals
from arcade.journal.values import Price, Reservation, RoleName, RunLimits, Usage
from arcade.money import exact_dollars

SHORTEST_REPLY = 256
"""Below this, a reply would not hold a tool call."""
LEAD_SHARE = 1 / 3
"""Of the money, tokens and time that are left when the lead sends explorers, they cannot use this much."""
REPORT_TOKENS = 2_000
"""Allowed for the reports that the lead will read."""


class BudgetExceeded(BranchEnded):
    """Not even a short reply can be reserved, or one that was shortened to all that is left was cut off."""


class SharedBudget:
    """A cap and a rate limit that a run shares with others. This base class is a lone run's, and allows everything.

    Waits for it are not charged to the agent's clock.
    """

    async def wait_for_rate_limit(self, role: RoleName) -> None:
        """Until this role's model may be called."""

    async def back_off(self, role: RoleName, seconds: float) -> None:
        """This role's provider is busy, for the other runs too."""

    async def grant(self, held: float, least: float, most: float, *, calling: bool) -> float | None:
        """Dollars for one more call, beyond those `held`. None means to ask again.

        `calling` says that some of what is held may yet come back. Raises `exhaust()` when no money is left.
        """
        return most

    def exhaust(self) -> BranchEnded:
        """The ending for the whole run, once the shared money is used up."""
        return RunEnded("stopped", "service", "There is no money left for this run.")


class Amount(NamedTuple):
    tokens: float = 0
    dollars: float = 0


@dataclass(frozen=True)
class BudgetRequest:
    """What a call asks of the budget."""

    pricing: Callable[[int], Price]
    """The price of a request with so many input tokens."""
    input_tokens: int
    reply_tokens: int
    least_reply_tokens: int
    """It would rather wait for calls in flight than take less than this."""
    running_explorers: Callable[[], int] | None = None
    """None for the lead."""
    on_wait: Callable[[], None] = lambda: None

    @property
    def role(self) -> RoleName:
        return "explorer" if self.running_explorers else "lead"


@dataclass(frozen=True)
class Grant:
    reservation: Reservation
    dollars_left: float
    """For this branch and those it shares with, before the calls in flight."""
    ending_if_cut_off: Callable[[], BranchEnded] | None
    """Set when the reply was shortened to all that is left, so that a cut-off is the branch's end."""


class Budget:
    """One for the run. What is spent or reserved is read from the journal's totals, so the two cannot disagree."""

    def __init__(self, limits: RunLimits, totals: RunTotals, shared_budget: SharedBudget) -> None:
        self.shared_budget = shared_budget
        self._limits = limits
        self._totals = totals
        self._in_flight: list[Reservation] = []
        self._call_ended = asyncio.Event()
        self._reserving = asyncio.Lock()
        self._lead_share = Amount()

    def set_aside_for_lead(self, pricing: Callable[[int], Price], input_tokens: int, reply_tokens: int) -> None:
        """Put the lead's share out of the explorers' reach, and no less than a next call of this size needs."""
        left, input_tokens = self._left(), input_tokens + REPORT_TOKENS
        call = Amount(input_tokens + reply_tokens, worst_cost(pricing(input_tokens), input_tokens, reply_tokens))
        self._lead_share = Amount(*(max(whole * LEAD_SHARE, needed) for whole, needed in zip(left, call, strict=True)))

    @asynccontextmanager
    async def reserve(self, request: BudgetRequest) -> AsyncIterator[Grant]:
        """Reserve the worst case of one call. Journal it before the next `await`, and settle it before leaving.

        Explorers take even shares, so that they can work at once. When little is left, a call waits for those in
        flight, and after that takes a shorter reply.
        """
        input_tokens, wanted = request.input_tokens, request.reply_tokens
        price, least = request.pricing(input_tokens), min(request.least_reply_tokens, wanted)
        await self.shared_budget.wait_for_rate_limit(request.role)
        if self._in_flight and min(self._room(request, price)) < least:
            request.on_wait()
        async with self._reserving:
            while (room := min(self._room(request, price))) < least and self._in_flight:
                await self._call_ended.wait()
            if room < min(SHORTEST_REPLY, wanted):
                raise self._exceeded(request, min(SHORTEST_REPLY, wanted))
            waiting = request.running_explorers() - len(self._in_flight) if request.running_explorers else 1
            share = min(self._room(request, price, max(waiting, 1)))
            room -= self._retry_margin(request, price)
            afforded = int(min(wanted, room, max(share, least)))
            reply_tokens = await self._draw_shared(price, input_tokens, afforded)
        ending_if_cut_off: Callable[[], BranchEnded] | None = None
        if reply_tokens < afforded:
            ending_if_cut_off = self.shared_budget.exhaust
        elif room < min(wanted, afforded + 1) and not self._in_flight:
            ending_if_cut_off = partial(self._exceeded, request)
        cost = worst_cost(price, input_tokens, reply_tokens)
        reservation = Reservation(tokens=input_tokens + reply_tokens, reply_tokens=reply_tokens, cost_usd=cost)
        dollars_left = self._left(request).dollars + sum(call.cost_usd or 0 for call in self._in_flight)
        self._in_flight.append(reservation)
        try:
            yield Grant(reservation, dollars_left, ending_if_cut_off)
        finally:
            self._in_flight.remove(reservation)
            self._call_ended.set()
            self._call_ended = asyncio.Event()

    def _retry_margin(self, request: BudgetRequest, price: Price) -> float:
        """Reply tokens left for a retry. At an assumed price, one lost call could otherwise use up the whole cap."""
        if price.source != "assumed" or request.running_explorers or not price.output:
            return 0
        retry = worst_cost(price, request.input_tokens, 2 * SHORTEST_REPLY)
        by_tokens, by_dollars = self._room(request, price)
        return retry * 1e6 / price.output if by_dollars <= by_tokens and retry <= self._left().dollars / 4 else 0

    async def _draw_shared(self, price: Price, input_tokens: int, reply_tokens: int) -> int:
        """The longest reply, up to `reply_tokens`, that the shared budget will pay for."""
        least, most = (worst_cost(price, input_tokens, min(n, reply_tokens)) for n in (SHORTEST_REPLY, reply_tokens))
        granted = None
        while granted is None:
            granted = await self.shared_budget.grant(
                self._totals.own_held_usd, least, most, calling=bool(self._in_flight)
            )
        if granted >= most:
            return reply_tokens
        return int((granted - worst_cost(price, input_tokens, 0)) * 1e6 / price.output)

    def _left(self, request: BudgetRequest | None = None) -> Amount:
        totals, aside = self._totals, self._lead_share if request and request.running_explorers else Amount()
        tokens = self._limits.max_tokens - totals.held_tokens
        return Amount(tokens - aside.tokens, self._limits.max_cost - totals.held_usd - aside.dollars)

    def _room(
        self, request: BudgetRequest, price: Price, parts: int = 1, left: Amount | None = None
    ) -> tuple[float, float]:
        """The longest reply that one part of the tokens left allows, and the longest that one of the dollars does."""
        left = left or self._left(request)
        by_tokens = left.tokens / parts - request.input_tokens
        dollars = left.dollars / parts - worst_cost(price, request.input_tokens, 0)
        if price.output == 0:
            return by_tokens, float("inf") if dollars >= 0 or not price.input else 0
        return by_tokens, dollars * 1e6 / price.output

    def _exceeded(self, request: BudgetRequest, needed: int | None = None) -> BudgetExceeded:
        """Names the tighter cap, and the cause. Without `needed`, any more room would have helped."""
        price, limits, totals = request.pricing(request.input_tokens), self._limits, self._totals
        by_tokens, by_dollars = self._room(request, price)
        cap = f"{limits.max_tokens:,} tokens" if by_tokens <= by_dollars else exact_dollars(limits.max_cost)
        if totals.held_usd > limits.max_cost + 1e-9:
            reason = f"The provider charged more for a call than its price allows, which passed the cap of {cap}."
            return BudgetExceeded("out_of_budget", "provider", reason)
        if estimates := [totals.open[call] for call in (*totals.failed, *totals.unmetered)]:
            left = self._left(request)
            tokens, dollars = sum(call.tokens for call in estimates), sum(call.cost_usd or 0 for call in estimates)
            without_them = Amount(left.tokens + tokens, left.dollars + dollars)
            if needed is None or min(self._room(request, price, left=without_them)) >= needed:
                reason = f"their estimates leave no room under the cap of {cap}."
                if totals.failed:
                    fault = [*totals.failed.values()][-1]
                    reason = f"Failed calls may have been billed, and {reason}"
                    return BudgetExceeded("failed", "provider", reason, fault)
                return BudgetExceeded("out_of_budget", "provider", f"Some replies came with no usage, and {reason}")
        if request.running_explorers:
            reason = f"The explorers' part of the cap of {cap} is used up. The rest is kept for the lead."
        else:
            assumed = price.source == "assumed" and by_dollars < by_tokens
            reason = f"The cap of {cap} leaves too little for another reply. Raise it to go further"
            reason += ", or give the model's real price." if assumed else "."
        return BudgetExceeded("out_of_budget", "limit", reason)


def worst_cost(price: Price, input_tokens: int, reply_tokens: int) -> float:
    costliest = max(("input", "cache_read", "cache_write"), key=lambda part: getattr(price, part))
    return price.of(Usage(output=reply_tokens, **{costliest: input_tokens}))
