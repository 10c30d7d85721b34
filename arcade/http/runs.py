"""Routes that start, show and stop runs."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any, cast

from litestar import Response, get, post
from litestar.exceptions import NotAuthorizedException
from litestar.params import Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp
from sse_starlette import EventSourceResponse, ServerSentEvent

from arcade.errors import StorageError
from arcade.http.state import Endpoints, ProviderKey
from arcade.journal.events import Mode, Outcome, Record
from arcade.journal.listing import RunFilter, list_runs
from arcade.journal.store import RunSummary
from arcade.runs.house import House
from arcade.runs.opening import Deal
from arcade.runs.request import ForkRequest, RunRequest, Setup

LAST_SEQ = 2**31 - 1
EVENTS_PER_CHUNK = 200
"""The send timeout is for a chunk, so a long backlog must not be one."""

Authorization = Annotated[str, Parameter(header="Authorization", required=False, include_in_schema=False)]


class RunTicket(Record):
    id: str
    owner_token: str
    """Needed to stop or play the run, and given only here."""


class ToolAnswer(Record):
    ok: bool
    text: str
    images: list[str]
    """Data URLs."""
    branch: str
    revision: int


async def _start(house: House, endpoints: Endpoints, deal: Deal, setup: Setup, key: str | None) -> RunTicket:
    access = endpoints.access(setup.provider, key, setup.base_url) if setup.provider else None
    run = await house.start(deal, setup, access)
    return RunTicket(id=run.id, owner_token=run.owner_token)


@post("/api/runs", summary="Start a run")
async def start_run(data: RunRequest, house: House, endpoints: Endpoints, key: ProviderKey = None) -> RunTicket:
    return await _start(house, endpoints, Deal(await house.library.find(data.level)), data, key)


@post("/api/runs/{run_id:str}/fork", summary="Start a run from an event of a finished one")
async def fork_run(
    run_id: str, data: ForkRequest, house: House, endpoints: Endpoints, key: ProviderKey = None
) -> RunTicket:
    return await _start(house, endpoints, *await house.plan_fork(run_id, data), key)


@get("/api/runs", summary="List runs, newest first")
async def get_runs(
    house: House,
    limit: Annotated[int, Parameter(ge=1, le=500)] = 50,
    before: Annotated[str | None, Parameter(description="The id of the last run on the previous page.")] = None,
    level: str | None = None,
    family: str | None = None,
    agent: str | None = None,
    mode: Mode | None = None,
    outcome: Outcome | None = None,
    parent: str | None = None,
) -> list[RunSummary]:
    only = RunFilter(level=level, family=family, agent=agent, mode=mode, outcome=outcome, parent=parent)
    return await list_runs(house.store, only, limit, before)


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


@get(
    "/api/runs/{run_id:str}/journal",
    summary="Get a run's events so far",
    description="A JSON array of the events past `after`, at once. It serves where a proxy holds streams back.",
    media_type="application/json",
)
async def get_journal(run_id: str, house: House, after: Annotated[int, Parameter(ge=0, le=LAST_SEQ)] = 0) -> ASGIApp:
    run = await house.store.summary(run_id)
    lines = await house.store.lines(run_id, after) if run.last_seq > after else ()
    return ASGIResponse(body=f"[{','.join(lines)}]", headers={"Cache-Control": "no-store"})


@get("/api/runs/{run_id:str}/pictures/{picture:str}", summary="Get a picture by its hash", media_type="image/*")
async def get_picture(run_id: str, picture: str, house: House) -> Response[bytes]:
    media_type, data = await house.store.picture(run_id, picture)
    return Response(data, media_type=media_type, headers={"Cache-Control": "private, max-age=31536000, immutable"})


@post("/api/runs/{run_id:str}/stop", summary="Stop a run", status_code=200, security=[{"owner": []}])
async def stop_run(run_id: str, house: House, authorization: Authorization = "") -> dict[str, bool]:
    await house.stop(run_id, _bearer(authorization))
    return {"ok": True}


@post(
    "/api/runs/{run_id:str}/tools/{tool:str}",
    summary="Call a tool of an external run",
    description="The body is the tool's arguments, with `branch`, `revision` and `by` if you like.",
    status_code=200,
    security=[{"owner": []}],
)
async def call_tool(
    run_id: str, tool: str, house: House, data: dict[str, Any] | None = None, authorization: Authorization = ""
) -> ToolAnswer:
    await house.require_owner(run_id, _bearer(authorization))
    answer = await house.outsiders.call(run_id, tool, data or {})
    images = [picture.data_url for picture in answer.pictures]
    return ToolAnswer(ok=answer.ok, text=answer.text, images=images, branch=answer.branch, revision=answer.revision)


def _bearer(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise NotAuthorizedException(
            "Send the run's owner token as Authorization: Bearer TOKEN.", headers={"WWW-Authenticate": "Bearer"}
        )
    return token.strip()


ROUTES = [start_run, fork_run, get_runs, get_run, stream_events, get_journal, get_picture, stop_run, call_tool]
