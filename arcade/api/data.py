"""`arcade.tables`, `arcade.training` and `arcade.failures`."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing
from math import inf
from typing import Any, TypeVar

from arcade.api.background import submit, wait
from arcade.api.sweeps import Sweep
from arcade.api.traces import Run
from arcade.errors import BadInput
from arcade.quotas import OPERATOR
from arcade.runs.runtime import Runtime
from arcade.storage.store import Store
from arcade.sweeps.data import export
from arcade.sweeps.data.batches import read_batches
from arcade.sweeps.data.columns import TABLES
from arcade.sweeps.data.failures import FailureReport, count_failures, counted_runs
from arcade.sweeps.data.reviewing import review_missing
from arcade.sweeps.data.selection import Selection, select
from arcade.sweeps.data.tables import rows_by_table

T = TypeVar("T")

log = logging.getLogger(__name__)


def tables(source: Sweep | Run | str) -> dict[str, list[dict[str, Any]]]:
    """The rows of the [tables](tables.md) `runs`, `branches`, `calls` and `moves`. pandas takes each list as it is.

    `source` is a sweep or a stored run, its id, or a suite's name. What is unknown is None.
    """

    async def read(store: Store, selection: Selection) -> dict[str, list[dict[str, Any]]]:
        await review_missing(store, OPERATOR, selection.runs)
        found: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES}
        async with aclosing(read_batches(store, OPERATOR, selection.runs, rows_by_table)) as batches:
            async for batch in batches:
                for name, rows in batch.items():
                    found[name] += rows
        return found

    return _read(source, read)


def training(source: Sweep | Run | str, outcome: str | Sequence[str] = "solved") -> list[dict[str, Any]]:
    """A [training example](tables.md#training-examples) for each conversation of the runs that ended this way.

    `source` is as for `tables`. `outcome` is one, several, or `all`. Raises `BadInput` if no conversation matches.
    """
    outcomes = export.read_outcomes(outcome if isinstance(outcome, list | tuple | set) else [outcome])

    async def read(store: Store, selection: Selection) -> list[dict[str, Any]]:
        await review_missing(store, OPERATOR, runs := export.training_runs(selection, outcomes))
        async with aclosing(read_batches(store, OPERATOR, runs, export.training_rows)) as batches:
            if found := [example async for batch in batches for example in batch]:
                return found
        raise BadInput(export.why_no_examples(selection, outcomes))

    return _read(source, read)


def failures(source: Sweep | str, seconds: float | None = None) -> FailureReport:
    """How each variant of a sweep fails, as `arcade review` shows it. `source` is a sweep, its id, or a suite's name.

    With `seconds`, each run whose grades left something unknown is searched again for that long.
    """
    if not (seconds is None or (isinstance(seconds, int | float) and 0 < seconds < inf)):
        raise BadInput("seconds must be a positive number.")

    async def read(store: Store, selection: Selection) -> FailureReport:
        if not selection.variants:
            raise BadInput("That is one run. Its mistakes are in arcade.review(run).mistakes.")
        await review_missing(store, OPERATOR, counted_runs(selection), seconds)
        return await count_failures(store, OPERATOR, selection, None)

    return _read(source, read)


def _read(source: object, read: Callable[[Store, Selection], Awaitable[T]]) -> T:
    if not isinstance(name := source.id if isinstance(source, Sweep | Run) else source, str):
        raise BadInput("Give a sweep or a run, its id, or a suite's name.")

    async def job(runtime: Runtime) -> T:
        selection = await select(runtime.store, name)
        if notice := export.withheld_notice(selection):
            log.warning(notice)
        return await read(runtime.store, selection)

    return wait(submit(job))
