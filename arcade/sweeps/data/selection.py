"""Which runs an id or a name stands for, with what their sweep knows of each."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from arcade.errors import NotFound
from arcade.journal.paths import model_name
from arcade.journal.values import AGENT_CAUSES, Mode
from arcade.reviews.jobs import ANY_METHOD
from arcade.storage.runs import RunSummary
from arcade.storage.store import Store
from arcade.storage.sweeps.attempts import Attempt, find_attempts
from arcade.storage.sweeps.results import SweepData, TrialResult, sweep_data
from arcade.sweeps.results.labels import labels
from arcade.sweeps.results.lookup import find_data
from arcade.sweeps.suite.plan import Entry


@dataclass(frozen=True, slots=True, kw_only=True)
class SelectedRun:
    """A sweep's trial with all its attempts, or a run on its own."""

    attempts: tuple[Attempt, ...]
    """Oldest first. The last holds the whole game. Empty for a trial that has not begun."""
    level: str
    family: str
    agent: str
    mode: Mode
    memory: str | None
    solved: bool | None
    """None unless it counts in a solve rate."""
    cost_usd: float | None
    spent_usd: float | None
    reserved_usd: float | None
    cost_at_most: bool
    variant: str | None = None
    variant_id: str | None = None
    trial: TrialResult | None = None

    @property
    def id(self) -> str | None:
        return self.attempts[-1].id if self.attempts else None

    @property
    def is_open(self) -> bool:
        """Whether its moves and grades may be given out. Until then they would tell another player the answer."""
        return bool(self.attempts) and self.attempts[-1].is_open

    @property
    def keys(self) -> dict[str, Any]:
        """What every table, and every training example, says of its run."""
        return {
            "run": self.id,
            "sweep": self.trial and self.trial.sweep,
            "variant": self.variant,
            "level": self.level,
            "family": self.family,
            "repeat": self.trial and self.trial.repeat,
        }


@dataclass(frozen=True)
class Selection:
    id: str
    """Of the sweep, the suite or the run."""
    variants: Mapping[str, str]
    """Their names, by id. Empty for a run on its own."""
    runs: list[SelectedRun]
    """Level by level."""


async def select(store: Store, name: str) -> Selection:
    """A run by its id, or whatever `arcade results` finds under that name."""
    with suppress(NotFound):
        return await _select_run(store, await store.summary(name))
    try:
        return await select_trials(store, await find_data(store, name))
    except NotFound:
        how = "List them with: arcade runs, or arcade results"
        raise NotFound(f"There is no run with that id, and no sweep or suite with that id or name. {how}") from None


async def select_sweep(store: Store, sweep: str) -> Selection:
    return await select_trials(store, await sweep_data(store, sweep))


async def select_run(store: Store, run: str) -> Selection:
    return await _select_run(store, await store.summary(run))


async def select_trials(store: Store, data: SweepData) -> Selection:
    attempts = await find_attempts(store, ANY_METHOD, sweeps=data.sweep_ids)
    entries = {name: Entry.stored(text) for name, text in data.entries.items()}
    variants = {name: label.name for name, label in labels(entries).items()}
    runs = [
        SelectedRun(
            attempts=tuple(_back_from(trial.run, attempts))[::-1],
            level=board.level,
            family=board.family,
            agent=model_name(entry.config.agent),
            mode=entry.config.mode,
            memory=entry.config.remember,
            solved=trial.score.outcome == "solved" if trial.score else None,
            cost_usd=trial.play_usd,
            spent_usd=trial.spent_usd,
            reserved_usd=trial.reserved_usd if trial.priced else None,
            cost_at_most=trial.cost_at_most,
            variant=variants[name],
            variant_id=name,
            trial=trial,
        )
        for board in data.boards
        for name, entry in entries.items()
        for trial in data.trials[name].get(board.id, ())
    ]
    return Selection(data.sweep.id if data.sweep else data.suite.id, variants, runs)


def _back_from(run: str | None, attempts: Mapping[str, Attempt]) -> Iterator[Attempt]:
    while attempt := attempts.get(run or ""):
        yield attempt
        run = attempt.retry_of


async def _select_run(store: Store, run: RunSummary) -> Selection:
    """The last attempt at a trial is given as its sweep gives it."""
    if run.sweep:
        whole = await select_sweep(store, run.sweep)
        if own := [one for one in whole.runs if one.id == run.id]:
            return replace(whole, id=run.id, variants={}, runs=own)
    counts = run.cause in AGENT_CAUSES if run.cause else run.outcome in ("solved", "gave_up", "out_of_budget")
    spent = None if run.cost_usd is None else run.cost_usd + (run.carried_usd or 0)
    selected = SelectedRun(
        attempts=tuple((await find_attempts(store, ANY_METHOD, run=run.id)).values()),
        level=run.level,
        family=run.family,
        agent=run.agent,
        mode=run.mode,
        memory=run.memory,
        solved=run.outcome == "solved" if counts and run.outcome != "claimed" else None,
        cost_usd=spent if counts and not run.estimated_usd else None,
        spent_usd=spent,
        reserved_usd=run.estimated_usd,
        cost_at_most=run.cost_at_most,
    )
    return Selection(run.id, {}, [selected])
