"""What a sweep may spend, and whether its cap is likely to cover it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from arcade.journal.values import Record, Usage, has_explorers
from arcade.money import rough_dollars
from arcade.storage.store import Store
from arcade.storage.sweeps.lifecycle import summary
from arcade.storage.sweeps.plans import earlier_sweeps, latest_sweeps
from arcade.storage.sweeps.schema import SweepSummary
from arcade.storage.sweeps.trials import count_by_entry, finished_costs
from arcade.sweeps.execution.entries import as_bound, load_entries, parse_entries, why_not_continued
from arcade.sweeps.suite.plan import Entry, Plan

GUESSED_CALLS = 20
"""In a run of a model that has not played the suite. Explorers double them."""
GUESSED_CALL = Usage(cache_read=9_000, cache_write=1_000, output=1_500)
RECENT_SWEEPS = 10
RECENT_RUNS = 1_000

CostKey = tuple[object, ...]
Workload = Sequence[tuple[Entry, int]]
"""Each entry with the runs that it has left to play."""


class Forecast(Record):
    runs: int
    """Left to play."""
    available_usd: float
    """The sweep's cap, less what it has spent and holds in reserve."""
    max_cost_usd: float
    """The most that it can spend from now on."""
    likely_cost_usd: float
    """Of finishing every run, whatever the sweep's cap."""
    measured: bool
    """Whether that comes from the same models' runs in sweeps of this name. Otherwise some of it is a guess."""
    covered: Literal["certainly", "likely", "unlikely"]
    """Whether the cap covers every run."""
    sentence: str
    """`covered` and `likely_cost_usd`, in words."""


@dataclass(frozen=True)
class Preview:
    forecast: Forecast
    earlier: SweepSummary | None = None
    """The sweep that the plan continues, or else the latest of its name."""
    why_new: str | None = None
    """Why the plan does not continue that sweep, as a clause."""

    @property
    def continues(self) -> str | None:
        return self.earlier.id if self.earlier and not self.why_new else None


def forecast(workload: Workload, available: float, known: dict[CostKey, float]) -> Forecast:
    """`known` is from `recent_costs`."""
    paid = [(entry, runs) for entry, runs in workload if runs and entry.is_paid]
    worst = round(sum(runs * entry.config.limits.max_cost for entry, runs in paid), 6)
    likely = round(sum(runs * _cost_of_a_run(entry, known) for entry, runs in paid), 6)
    available = round(max(available, 0), 6)
    found = Forecast(
        runs=sum(runs for _, runs in workload),
        available_usd=available,
        max_cost_usd=min(available, worst),
        likely_cost_usd=likely,
        measured=all(_cost_key(entry) in known for entry, _ in paid),
        covered="certainly" if worst <= available else "likely" if likely < available else "unlikely",
        sentence="",
    )
    return found.model_copy(update={"sentence": _sentence(found)})


async def recent_costs(store: Store, name: str, *, published_only: bool) -> dict[CostKey, float]:
    """The mean cost of a finished run in the latest sweeps of this name."""
    costs: dict[CostKey, list[float]] = defaultdict(list)
    for sweep in await latest_sweeps(store, name, RECENT_SWEEPS, published_only=published_only):
        entries = await load_entries(store, sweep)
        for entry, cost in await finished_costs(store, sweep, RECENT_RUNS):
            if entry in entries:
                costs[_cost_key(entries[entry])].append(cost)
    return {key: fmean(each) for key, each in costs.items()}


async def preview_start(store: Store, plan: Plan, *, fresh: bool, retry_failed: bool) -> Preview:
    """What starting the operator's sweep of this plan would do. It changes nothing."""
    known = await recent_costs(store, plan.name, published_only=False)
    whole = forecast(plan.workload, plan.max_cost, known)
    if not (earlier := await earlier_sweeps(store, plan.name)):
        return Preview(whole)
    sweep = next((one for one in earlier if why_not_continued(plan, one) is None), earlier[0])
    before = await summary(store, sweep.id)
    if why_new := "--fresh was given" if fresh else why_not_continued(plan, sweep):
        return Preview(whole, before, why_new)
    over = await count_by_entry(store, sweep.id, ["done"] if retry_failed else ["done", "failed"])
    stored = parse_entries(sweep.entries).values()
    left = [(entry, runs - over[as_bound(entry, stored).id]) for entry, runs in plan.workload]
    return Preview(forecast(left, plan.max_cost - before.spent_usd - before.reserved_usd, known), before)


def guessed_cost(entry: Entry) -> float:
    """Of one run."""
    explorers = (entry.explorer_price or entry.price) if has_explorers(entry.config.mode) else None
    call = sum(price.of(GUESSED_CALL) for price in (entry.price, explorers) if price)
    return min(GUESSED_CALLS, entry.config.limits.max_turns) * call


def _cost_key(entry: Entry) -> CostKey:
    """A change of prompts or limits leaves earlier runs a better guide than a guess."""
    config = entry.config
    return config.agent, config.mode, config.effort, config.base_url, config.price, config.explorer_model


def _cost_of_a_run(entry: Entry, known: dict[CostKey, float]) -> float:
    return min(known.get(_cost_key(entry), guessed_cost(entry)), entry.config.limits.max_cost)


def _sentence(found: Forecast) -> str:
    if found.covered == "certainly":
        return "The cap covers every run."
    basis = "Going by earlier runs" if found.measured else "At a guess"
    need = f"{basis}, finishing takes about {rough_dollars(float(f'{found.likely_cost_usd:.2g}'))}"
    if found.covered == "likely":
        return f"{need}, so the cap is likely to cover it."
    return f"{need}, so the cap is unlikely to cover it. It will finish the runs that it can pay for."
