"""Routes that give a sweep's or a run's tables and training examples, and show how a sweep's variants fail."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Literal, cast

from litestar import Response, get
from litestar.params import Parameter

from arcade import pools
from arcade.http.downloads import encoded_response, file_download
from arcade.quotas import Visitor
from arcade.runs.runtime import Runtime
from arcade.storage.store import Store
from arcade.sweeps.data import export
from arcade.sweeps.data.failures import FailureReport, count_failures, counted_runs
from arcade.sweeps.data.reviewing import review_missing
from arcade.sweeps.data.selection import Selection, select_run, select_sweep

MAX_MOMENTS = 1_000
FORMATS = "`tables` is a ZIP archive of four CSV files. `training` is JSON Lines, or 400 if no conversation matches."

DataFormat = Literal["tables", "training"]
Outcomes = Annotated[
    list[str] | None, Parameter(description="For `training`: only runs that ended this way, or `all`. Default: solved.")
]
Select = Callable[[Store, str], Awaitable[Selection]]


@get("/api/sweeps/{sweep_id:str}/data", summary="Download a sweep's tables or training examples", description=FORMATS)
async def sweep_data(
    sweep_id: str, runtime: Runtime, visitor: Visitor, format: DataFormat = "tables", outcome: Outcomes = None
) -> Response[bytes]:
    return await _download(runtime.store, visitor, select_sweep, sweep_id, format, outcome)


@get("/api/runs/{run_id:str}/data", summary="Download a run's tables or training examples", description=FORMATS)
async def run_data(
    run_id: str, runtime: Runtime, visitor: Visitor, format: DataFormat = "tables", outcome: Outcomes = None
) -> Response[bytes]:
    return await _download(runtime.store, visitor, select_run, run_id, format, outcome)


@get("/api/sweeps/{sweep_id:str}/failures", summary="Count how each variant of a sweep fails")
async def sweep_failures(
    sweep_id: str,
    runtime: Runtime,
    visitor: Visitor,
    search: Annotated[bool, Parameter(description="First review the runs that have no stored review.")] = True,
    moments: Annotated[
        int, Parameter(ge=0, le=MAX_MOMENTS, description="The most of each variant and kind.")
    ] = MAX_MOMENTS,
) -> Response[FailureReport]:
    selection = await pools.RESULTS.run(visitor, runtime.store.job(select_sweep, sweep_id))
    if search:
        await review_missing(runtime.store, visitor, counted_runs(selection))
    report = await count_failures(runtime.store, visitor, selection, moments)
    return await encoded_response(visitor, (await asyncio.to_thread(report.model_dump_json)).encode())


async def _download(
    store: Store, visitor: Visitor, select: Select, name: str, format: DataFormat, outcome: list[str] | None
) -> Response[bytes]:
    outcomes = export.read_outcomes(outcome or export.DEFAULT_OUTCOMES)
    selection = await pools.RESULTS.run(visitor, store.job(select, name))

    async def write_tables(path: Path) -> None:
        await review_missing(store, visitor, selection.runs)
        files = await export.write_tables(store, visitor, selection, path.parent)
        await asyncio.to_thread(export.write_archive, files, path)

    async def write_training(path: Path) -> None:
        await review_missing(store, visitor, export.training_runs(selection, outcomes))
        file, _ = await export.write_training(store, visitor, selection, outcomes, path.parent)
        await asyncio.to_thread(file.replace, path)

    if format == "tables":
        response = await file_download(visitor, write_tables, "application/zip", f"{selection.id}-tables.zip")
    else:
        response = await file_download(
            visitor, write_training, "application/x-ndjson", f"{selection.id}.training.jsonl"
        )
    return cast("Response[bytes]", response)
