"""What a sweep may spend, and whether its cap is likely to cover it."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

from sqlalchemy import Connection, select, true

from arcade.journal.values import Record, Usage, has_explorers
from arcade.money import rough_dollars
from arcade.storage.tables import sweeps, trials
from arcade.storage.transaction import transaction
from arcade.sweeps.execution.entries import read_entries
from arcade.sweeps.suite.plan import Entry

GUESSED_CALLS = 20
"""In a run of a model that has not played the suite. Explorers double them."""
GUESSED_CALL = Usage(cache_read=9_000, cache_write=1_000, output=1_500)
RECENT_SWEEPS = 10
RECENT_RUNS = 1_000

Player = tuple[object, ...]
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


def forecast(workload: Workload, available: float, known: dict[Player, float]) -> Forecast:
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
        measured=all(_player(entry) in known for entry, _ in paid),
        covered="certainly" if worst <= available else "likely" if likely < available else "unlikely",
        sentence="",
    )
    return found.model_copy(update={"sentence": _sentence(found)})


@transaction
def recent_costs(db: Connection, name: str, *, published_only: bool) -> dict[Player, float]:
    """The mean cost of a finished run in the latest sweeps of this name."""
    latest = select(sweeps.c.id).where(sweeps.c.name == name, sweeps.c.published if published_only else true())
    costs: dict[Player, list[float]] = defaultdict(list)
    for sweep in db.scalars(latest.order_by(sweeps.c.started_at.desc()).limit(RECENT_SWEEPS)).all():
        players = {key: _player(entry) for key, entry in read_entries(db, sweep).items()}
        for key, cost in finished_costs(db, sweep, RECENT_RUNS):
            if key in players:
                costs[players[key]].append(cost)
    return {player: fmean(each) for player, each in costs.items()}


def finished_costs(db: Connection, sweep: str, most: int) -> list[tuple[str, float]]:
    """The entry and measured cost of the sweep's latest finished runs."""
    query = select(trials.c.entry, trials.c.score["cost_usd"].as_float()).filter_by(sweep=sweep, state="done")
    return [(entry, cost) for entry, cost in db.execute(query.order_by(trials.c.number.desc()).limit(most)) if cost]


def guessed_cost(entry: Entry) -> float:
    """Of one run."""
    calls = min(GUESSED_CALLS, entry.config.limits.max_turns) * (2 if has_explorers(entry.config.mode) else 1)
    return calls * entry.price.of(GUESSED_CALL) if entry.price else 0


def _player(entry: Entry) -> Player:
    """A change of prompts or limits leaves earlier runs a better guide than a guess."""
    config = entry.config
    return config.agent, config.mode, config.effort, config.base_url, config.price


def _cost_of_a_run(entry: Entry, known: dict[Player, float]) -> float:
    return min(known.get(_player(entry), guessed_cost(entry)), entry.config.limits.max_cost)


def _sentence(found: Forecast) -> str:
    if found.covered == "certainly":
        return "The cap covers every run."
    basis = "Going by earlier runs" if found.measured else "At a guess"
    need = f"{basis}, finishing takes about {rough_dollars(float(f'{found.likely_cost_usd:.2g}'))}"
    if found.covered == "likely":
        return f"{need}, so the cap is likely to cover it."
    return f"{need}, so the cap is unlikely to cover it. It will finish the runs that it can pay for."
