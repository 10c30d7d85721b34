"""Routes that review, verify, export and import finished runs."""

import asyncio
from typing import Any, Literal

from litestar import Request, Response, get, post

from arcade.http.uploads import uploaded_file
from arcade.journal.store import RunSummary
from arcade.review.report import Review
from arcade.runs.house import House
from arcade.traces.exporting import atif_archive, trace_schema
from arcade.traces.importing import import_trace, read_verified
from arcade.traces.trace import MAX_TRACE_BYTES, load_trace
from arcade.traces.verify import Verdict, verdict_on


@get("/api/runs/{run_id:str}/review", summary="Grade a finished run")
async def review_run(run_id: str, house: House) -> Review:
    return await house.desk.review(run_id)


@get("/api/runs/{run_id:str}/verify", summary="Replay a finished run, and check every event")
async def verify_run(run_id: str, house: House) -> Verdict:
    await house.store.finished(run_id)
    return await house.workers.run(verdict_on, await load_trace(house.store, run_id))


@get("/api/runs/{run_id:str}/export", summary="Download a run as JSON Lines, or as a ZIP archive of ATIF files")
async def export_run(run_id: str, house: House, format: Literal["jsonl", "atif"] = "jsonl") -> Response[bytes]:
    trace = await load_trace(house.store, run_id)
    if format == "atif":
        data, media_type, suffix = await asyncio.to_thread(atif_archive, trace), "application/zip", "zip"
    else:
        data, media_type, suffix = await asyncio.to_thread(trace.as_file), "application/x-ndjson", "jsonl"
    saved_as = f'attachment; filename="{trace.started.run}.{suffix}"'
    return Response(data, media_type=media_type, headers={"Content-Disposition": saved_as})


@post(
    "/api/runs/import",
    summary="Verify someone's trace, and keep it",
    description="The body is the file, or a multipart form that holds it. 200 means that it was here already.",
    request_max_body_size=MAX_TRACE_BYTES,
)
async def import_run(request: Request[Any, Any, Any], house: House) -> Response[RunSummary]:
    data, _ = await uploaded_file(request)
    trace = await house.workers.run(read_verified, data)
    new = await import_trace(house.store, trace)
    return Response(await house.store.summary(trace.started.run), status_code=201 if new else 200)


@get("/api/trace.schema.json", summary="Get the JSON Schema of one line of a trace", sync_to_thread=True)
def schema() -> dict[str, Any]:
    return trace_schema()


ROUTES = [review_run, verify_run, export_run, import_run, schema]
