"""Verifies the order and cost of a run's model calls."""

import math
from collections import defaultdict
from functools import cached_property

from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, Usage, calls_model
from arcade.traces.trace import Trace
from arcade.traces.verify.errors import VerificationError, require

COST_EVENTS = frozenset({"prompted", "replied", "notice", "resumed", "run_finished"})


class CostCheck:
    def __init__(self, trace: Trace, totals: RunTotals) -> None:
        self._started = trace.started
        self._trace = trace
        self._calls_model = calls_model(trace.started.agent)
        self._totals = totals
        self._in_flight: dict[str, set[int]] = defaultdict(set)

    def check(self, event: ev.Event) -> None:
        """Only the `COST_EVENTS` need come here. Any other is just added to the totals."""
        match event:
            case ev.Prompted():
                require(self._calls_model, "this agent is no model")
                require(event.call == self._totals.calls + 1, "calls are numbered in order")
                if self._started.agent_kind != "plugin":  # Only a plug-in's calls overlap on one branch.
                    self._in_flight[event.branch].clear()
                self._in_flight[event.branch].add(event.call)
            case ev.Replied():
                require(self._end_call(event.branch, event.call), "that call was not in flight")
                self._check_cost(event)
            case ev.Notice(releases=int(call)):
                require(self._end_call(event.branch, call), "the call that it releases was not in flight")
            case ev.Resumed():
                self._in_flight.clear()
            case ev.RunFinished():
                self._check_sums(event)
        self._totals.add(event)
        if isinstance(event, ev.Prompted) and (cap := self._exceeded_cap(event)):
            require(event.seq < self._resumed_at, f"it is past the cap on {cap}")

    @cached_property
    def _resumed_at(self) -> int:
        """Before this, the events that freed room under a cap may have been left out. It takes a pass of its own."""
        return max((event.seq for event in self._trace.events if isinstance(event, ev.Resumed)), default=0)

    def _end_call(self, branch: str, call: int) -> bool:
        was_in_flight = call in self._in_flight[branch]
        self._in_flight[branch].discard(call)
        return was_in_flight

    def _exceeded_cap(self, event: ev.Prompted) -> str | None:
        limits, totals = self._started.limits, self._totals
        if event.turn > (limits.max_turns if event.branch == LEAD else limits.max_explorer_turns):
            return "turns"
        if totals.held_tokens > limits.max_tokens:
            return "tokens"
        return None if totals.held_usd <= limits.max_cost + 1e-9 else "dollars"

    def _check_cost(self, event: ev.Replied) -> None:
        listed, price = self._totals.price_of(event.branch), event.price
        require((price is None) == (listed is None or event.usage is None), "its price is not the run's")
        if price and listed and vars(price) != vars(listed):
            # A long request can fall in a more expensive tier of the catalog.
            no_cheaper = all(getattr(price, part) >= getattr(listed, part) for part in Usage.model_fields)
            require(listed.source == "catalog" and no_cheaper, "its price is not the run's")
        resumed = self._totals.carried_usd is not None
        require((event.resume_usd or 0) <= (event.cost_usd or 0) * resumed, "its cost of resuming cannot be true")
        if event.cost_reported:
            require(price and event.cost_usd is not None, "it has a reported cost, and no usage or no cost")
            return
        cost = price.of(event.usage) if price and event.usage else None
        if not _same(event.cost_usd, cost):
            raise VerificationError(f"its usage costs {cost} at its price, not {event.cost_usd}")

    def _check_sums(self, event: ev.RunFinished) -> None:
        summed = self._totals.finish(event.outcome, event.cause, event.reason, event.secret_seed)
        counted = () if self._started.upgraded_from else ("cut_offs", "faults", "carried_usd")
        for name in ("moves", "usage", "estimated_tokens", "cost_usd", "estimated_usd", "cost_at_most", *counted):
            recorded, actual = getattr(event, name), getattr(summed, name)
            require(_same(recorded, actual), f"its {name} is {recorded}, and the events add up to {actual}")


def _same(recorded: object, actual: object) -> bool:
    if isinstance(recorded, float) and isinstance(actual, float):
        return math.isclose(recorded, actual, rel_tol=1e-9, abs_tol=1e-11)
    return recorded == actual
