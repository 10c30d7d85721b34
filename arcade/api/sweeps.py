"""`arcade.sweep` and `arcade.asweep`."""

import asyncio
import logging
import os
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from pydantic import SecretStr

from arcade.api.background import submit, wait
from arcade.errors import BadInput
from arcade.providers.credentials import key_variables, keys_from_environment
from arcade.providers.registry import PROVIDERS, WORKSPACE_VARIABLE
from arcade.runs.runtime import Runtime
from arcade.sweeps.execution.handle import SweepOptions, start_sweep
from arcade.sweeps.execution.worker import Worker
from arcade.sweeps.results.csv_export import COLUMNS, result_rows
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.results.schema import Results
from arcade.sweeps.suite.addresses import make_keyring
from arcade.sweeps.suite.load import load_plan

DEFAULT_NAME = "python"

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Sweep:
    """A sweep that has ended."""

    id: str
    """What the page and `arcade results` know it by."""
    state: str
    """finished, out_of_budget or stopped."""
    results: Results
    """The entries, comparisons and grid, as `GET /api/sweeps/ID/results` gives them."""

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each entry and family, with the columns of `arcade results --csv`. pandas takes it as it is."""
        return [dict(zip(COLUMNS, row, strict=True)) for row in result_rows(self.results)]

    @property
    def run_ids(self) -> list[str]:
        """The last attempt at each trial."""
        return [run.id for row in self.results.grid for cell in row.cells.values() for run in cell if run.id]

    def __repr__(self) -> str:
        solved = {entry.label: f"{entry.overall.solved}/{entry.overall.done}" for entry in self.results.entries}
        return f"Sweep(id={self.id!r}, state={self.state!r}, solved={solved})"


def sweep(suite: str | os.PathLike[str] | None = None, **options: Any) -> Sweep:
    """Play a suite as `arcade bench` does, and return its results. After Ctrl-C, the same call continues it.

    `suite` is a TOML file or a built-in suite's name. Any key of a suite, such as `levels`, `agents` or `max_cost`,
    replaces the file's or stands without one. `api_keys` and `base_urls` are dicts by provider. `fresh` and
    `retry_failed` are as for the command.
    """
    return wait(_start(suite, **options))


async def asweep(suite: str | os.PathLike[str] | None = None, **options: Any) -> Sweep:
    """The same as `sweep`, to await. Cancelling it stops the sweep."""
    return await asyncio.wrap_future(_start(suite, **options))


def _start(
    suite: str | os.PathLike[str] | None,
    *,
    api_keys: Mapping[str, str] = {},
    base_urls: Mapping[str, str] = {},
    workspace_id: str | None = None,
    fresh: bool = False,
    retry_failed: bool = False,
    **overrides: Any,
) -> Future[Sweep]:
    if overrides.keys() & {"api_key", "base_url"}:
        raise BadInput('A sweep takes these by provider, as in api_keys={"anthropic": key} and base_urls={...}.')
    for given, names in ((api_keys, key_variables()), (base_urls, PROVIDERS)):
        if not isinstance(given, Mapping) or not all(name in names and isinstance(given[name], str) for name in given):
            raise BadInput(f"api_keys and base_urls are dicts by provider: {', '.join(PROVIDERS)}.")
    keys = {**keys_from_environment(), **{name: SecretStr(key) for name, key in api_keys.items()}}
    addresses = [f"{name}={url}" for name, url in base_urls.items()]
    source, overrides = (None, {"name": DEFAULT_NAME} | overrides) if suite is None else (os.fspath(suite), overrides)
    workspace_id = workspace_id or os.environ.get(WORKSPACE_VARIABLE)

    async def play(runtime: Runtime) -> Sweep:
        settings = runtime.settings
        plan = await asyncio.to_thread(
            load_plan, source, settings, log.warning, overrides=overrides, base_urls=addresses
        )
        keyring = make_keyring(addresses, plan.providers, settings, keys, workspace_id)
        plan = await asyncio.to_thread(plan.with_each_entry, keyring.priced)
        worker = Worker(runtime, keyring, log.warning, use_queue=False)
        handle = await start_sweep(runtime.store, plan, SweepOptions(fresh, retry_failed), worker)
        if handle.preview.why_new and not fresh:
            log.warning("This is a new sweep, with a cap of its own, because %s.", handle.preview.why_new)
        playing = asyncio.create_task(handle.wait())
        try:
            end = await asyncio.shield(playing)
        except asyncio.CancelledError:
            await handle.detach("It was stopped from Python.")
            await playing
            raise
        return Sweep(handle.id, end.state, await sweep_results(runtime.store, handle.id))

    return submit(play)
