"""Lists a sweep's runs, each with the trial that it was an attempt at."""

from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.runs import RunSummary
from arcade.storage.store import Store
from arcade.sweeps.data.selection import select_trials
from arcade.sweeps.results.lookup import find_data


class AttemptSummary(RunSummary):
    variant: str | None = None
    """Its name, as `arcade results` shows it. Null, as the next two are, for a run that began during the listing."""
    repeat: int | None = None
    attempt: int | None = None
    """At its trial, from 1."""


async def list_attempts(store: Store, name: str, only: RunFilter, limit: int | None) -> list[AttemptSummary]:
    """Newest first, of whatever `arcade results` finds under that name."""
    selection = await select_trials(store, data := await find_data(store, name))
    places = {
        attempt.id: {"variant": run.variant, "repeat": run.keys["repeat"], "attempt": number}
        for run in selection.runs
        for number, attempt in enumerate(run.attempts, 1)
    }
    found = await list_runs(store, only, limit, sweeps=data.sweep_ids)
    return [AttemptSummary(**dict(run), **places.get(run.id, {})) for run in found]
