"""Routes that start, show and stop runs."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, cast

from litestar import Response, get, post
from litestar.exceptions import NotAuthorizedException
from litestar.params import Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp
from sse_starlette import EventSourceResponse, ServerSentEvent

from arcade.errors import StorageError
from arcade.http.state import Endpoints, ProviderKey
from arcade.journal.events import Record
from arcade.journal.store import RunSummary
from arcade.runs.house import House
from arcade.runs.request import RunRequest

LAST_SEQ = 2**31 - 1
EVENTS_PER_CHUNK = 200
"""The send timeout is for a chunk, so a long backlog must not be one."""


class RunTicket(Record):
    id: str
    owner_token: str
    """Needed to stop the run, and given only here."""


@post("/api/runs", summary="Start a run")
async def start_run(data: RunRequest, house: House, endpoints: Endpoints, key: ProviderKey = None) -> RunTicket:
    level = await house.library.find(data.level)
    access = endpoints.access(data.provider, key, data.base_url) if data.provider else None
    run = await house.start(level, data, access)
    return RunTicket(id=run.id, owner_token=run.owner_token)


@get("/api/runs", summary="List runs, newest first")
async def list_runs(
    house: House,
    limit: Annotated[int, Parameter(ge=1, le=500)] = 50,
    before: Annotated[str | None, Parameter(description="The id of the last run on the previous page.")] = None,
) -> list[RunSummary]:
    return await house.store.recent(limit, before)


@get("/api/runs/{run_id:str}", summary="Get one run at a glance")
async def get_run(run_id: str, house: House) -> RunSummary:
    return await house.store.summary(run_id)


@get(
    "/api/runs/{run_id:str}/events",
    summary="Stream a run's events",
    description="Server-sent events whose id is `seq`. The stream ends after `run_finished`.",
    media_type="text/event-stream",
)
async def stream_events(
    run_id: str,
    house: House,
    after: Annotated[int, Parameter(ge=0, le=LAST_SEQ)] = 0,
    last_event_id: Annotated[int, Parameter(header="Last-Event-ID", ge=0, le=LAST_SEQ, required=False)] = 0,
) -> ASGIApp:
    # A browser that reconnects repeats its first URL, so the header is the newer word.
    after = last_event_id or after
    run = await house.store.summary(run_id)
    if run.outcome and after >= run.last_seq:
        return ASGIResponse(status_code=204)  # The one answer that makes an EventSource stop reconnecting.

    async def chunks(seq: int) -> AsyncIterator[bytes]:
        with suppress(StorageError):  # The stream just ends, and the viewer reconnects.
            async for lines in house.follow(run_id, seq):
                for start in range(0, len(lines), EVENTS_PER_CHUNK):
                    chunk = lines[start : start + EVENTS_PER_CHUNK]
                    yield b"".join(
                        ServerSentEvent(line, id=str(id_)).encode() for id_, line in enumerate(chunk, seq + 1)
                    )
                    seq += len(chunk)

    return cast("ASGIApp", EventSourceResponse(chunks(after), ping=15, send_timeout=30, shutdown_grace_period=1.5))


@get("/api/runs/{run_id:str}/export", summary="Download the journal as JSON Lines", media_type="application/x-ndjson")
async def export_run(run_id: str, house: House) -> Response[str]:
    run = await house.store.summary(run_id)
    return Response(
        "".join(f"{line}\n" for line in await house.store.lines(run.id)),
        headers={"Content-Disposition": f'attachment; filename="run-{run.id}.jsonl"'},
    )


@get("/api/runs/{run_id:str}/pictures/{picture:str}", summary="Get a picture by its hash", media_type="image/*")
async def get_picture(run_id: str, picture: str, house: House) -> Response[bytes]:
    media_type, data = await house.store.picture(run_id, picture)
    return Response(data, media_type=media_type, headers={"Cache-Control": "private, max-age=31536000, immutable"})


@post("/api/runs/{run_id:str}/stop", summary="Stop a run", status_code=200, security=[{"owner": []}])
async def stop_run(
    run_id: str,
    house: House,
    authorization: Annotated[str, Parameter(header="Authorization", required=False, include_in_schema=False)] = "",
) -> dict[str, bool]:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise NotAuthorizedException(
            "Send the run's owner token as Authorization: Bearer TOKEN.", headers={"WWW-Authenticate": "Bearer"}
        )
    await house.stop(run_id, token.strip())
    return {"ok": True}


ROUTES = [start_run, list_runs, get_run, stream_events, export_run, get_picture, stop_run]
