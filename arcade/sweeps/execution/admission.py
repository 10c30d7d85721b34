"""When the cap cannot cover every run, earlier runs come first: a later one waits while it could starve them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Self

from arcade.storage.store import Store
from arcade.storage.sweeps.trials import Balance, finished_costs
from arcade.sweeps.execution.entries import load_entries
from arcade.sweeps.execution.forecast import guessed_cost

MARGIN = 2
"""A run is expected to cost up to this many times its entry's highest cost so far, or else the guess."""
RECENT_RUNS = 200


@dataclass(frozen=True)
class AdmissionPolicy:
    """Sets money aside for each paid run to reach its end. Both mappings are by entry id."""

    run_caps: Mapping[str, float] = field(default_factory=dict)
    highest_costs: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    async def load(cls, store: Store, sweep: str) -> Self:
        paid = {name: entry for name, entry in (await load_entries(store, sweep)).items() if entry.is_paid}
        highest: dict[str, float] = {}
        for name, cost in await finished_costs(store, sweep, RECENT_RUNS):
            highest[name] = max(cost, highest.get(name, 0))
        guesses = {name: guessed_cost(entry) for name, entry in paid.items()}
        return cls({name: entry.config.limits.max_cost for name, entry in paid.items()}, guesses | highest)

    def count_affordable(self, balance: Balance, entries: Sequence[str]) -> int:
        """How many of these entries' runs fit beside those in play. With none in play, one always does."""
        set_aside = sum(self._allowance(one.entry, one.cost_usd) for one in balance.attempts)
        room = balance.available_usd - set_aside
        for count, entry in enumerate(entries):
            room -= self._allowance(entry)
            if room < -1e-9:
                return count if set_aside else max(count, 1)
        return len(entries)

    def grant(
        self, balance: Balance, run: str, held: float, least: float, most: float, *, calling: bool
    ) -> float | None:
        """Dollars for a call. Zero if the cap is spent, and None while other calls or earlier runs may leave room."""
        others = [one for one in balance.attempts if one.run != run]
        room = balance.available_usd - held
        room -= sum(one.cost_usd + one.estimated_usd if one.ended else one.held_usd for one in others)
        if room < most and (calling or any(one.calling and not one.ended for one in others)):
            return None
        if room < min(least, most):
            return 0
        granted = min(room, most)
        earlier = [one for one in takewhile(lambda one: one.run != run, balance.attempts) if not one.ended]
        owed = sum(max(self._allowance(one.entry, one.cost_usd) - one.held_usd, 0) for one in earlier)
        return None if granted and room - granted < owed else granted

    def _allowance(self, entry: str, spent: float = 0) -> float:
        """What a run is expected to cost, or its whole cap once it has cost more than that."""
        cap, expected = self.run_caps.get(entry, 0), MARGIN * self.highest_costs.get(entry, 0)
        return min(cap, expected) if spent < expected else cap
