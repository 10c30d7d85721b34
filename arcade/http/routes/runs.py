"""Routes that start, show and stop runs."""

from typing import Annotated, Any
from weakref import WeakKeyDictionary

from litestar import Request, Response, delete, get, patch, post
from litestar.params import HeaderParameter, Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp

from arcade import pools
from arcade.errors import BadInput
from arcade.http.bodies import ToolRequest
from arcade.http.dependencies import OWNER, Authorization, ExplorerKey, Ids, ProviderAllowlist, ProviderKey, bearer
from arcade.http.idempotency import once
from arcade.http.sse import NOTHING_MORE, WithProgress, event_message, event_stream, json_array, named_message
from arcade.journal.agent_tokens import new_agent_token
from arcade.journal.values import Mode, Outcome, Record, optional
from arcade.quotas import Visitor
from arcade.reviews.solvability import Solvability
from arcade.runs.config import ForkRequest, HintRequest, RunRequest
from arcade.runs.create import create_run
from arcade.runs.entrant import Entrant
from arcade.runs.feed import Update
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime
from arcade.storage import retention
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.pages import Page
from arcade.storage.runs import RunSummary

LAST_SEQ = 2**31 - 1
_ENCODED: WeakKeyDictionary[Update, bytes] = WeakKeyDictionary()
"""So that an update is encoded once for all its viewers."""


class RunCreated(Record):
    id: str
    owner_token: str
    """Needed to stop, play, publish or delete the run, and given only here."""
    agent_token: str | None = optional()
    """For a new run with an `agent_name`. Send it with later runs, to keep them in the same leaderboard row."""


class RunChanges(Record):
    published: bool | None = None
    unattended: bool | None = None


class ToolAnswer(Record):
    ok: bool
    text: str
    images: list[str]
    """Data URLs."""
    branch: str
    revision: int
    solved: bool
    """This branch's board."""
    outcome: Outcome | None
    """Null while the run is in play."""


async def _start(runtime: Runtime, visitor: Visitor, start: SeededLevel, entrant: Entrant) -> RunCreated:
    run = await create_run(runtime, visitor, start, *entrant)
    return RunCreated(id=run.id, owner_token=run.owner_token, agent_token=run.config.agent_token)


@post("/api/runs", summary="Start a run")
async def start_run(
    data: RunRequest,
    request: Request[Any, Any, Any],
    runtime: Runtime,
    visitor: Visitor,
    allowlist: ProviderAllowlist,
    key: ProviderKey = None,
    explorer_key: ExplorerKey = None,
) -> RunCreated:
    if data.agent_name and not data.agent_token:
        data = data.model_copy(update={"agent_token": new_agent_token()})
    start = SeededLevel(await runtime.levels.find(visitor, data.level))
    return await once(request, lambda: _start(runtime, visitor, start, allowlist.entrant(data, key, explorer_key)))


@post("/api/runs/{run_id:str}/fork", summary="Start a run from an event of a finished one")
async def fork_run(
    run_id: str,
    data: ForkRequest,
    request: Request[Any, Any, Any],
    runtime: Runtime,
    visitor: Visitor,
    allowlist: ProviderAllowlist,
    key: ProviderKey = None,
    explorer_key: ExplorerKey = None,
) -> RunCreated:
    start, config = await plan_fork(runtime, visitor, run_id, data)
    return await once(request, lambda: _start(runtime, visitor, start, allowlist.entrant(config, key, explorer_key)))


@get(
    "/api/runs/{run_id:str}/outlook",
    summary="Ask whether a board is lost, before continuing from it",
    description="While this run or another with its seed is in progress, only a visible deadlock counts.",
)
async def get_outlook(
    run_id: str,
    runtime: Runtime,
    visitor: Visitor,
    at: Annotated[
        int | None, Parameter(ge=1, le=LAST_SEQ, description="An event's number. The last by default.")
    ] = None,
    branch: Annotated[str | None, Parameter(max_length=100, description="That event's by default.")] = None,
) -> Solvability:
    return await runtime.reviews.solvability(visitor, run_id, at, branch)


@get("/api/runs", summary="List runs, newest first", description="A public service lists only the published ones.")
async def get_runs(
    runtime: Runtime,
    visitor: Visitor,
    public: bool,
    ids: Ids = None,
    limit: Annotated[int, Parameter(ge=1, le=500)] = 50,
    before: Annotated[str | None, Parameter(description="The id of the last run on the previous page.")] = None,
    level: str | None = None,
    family: str | None = None,
    agent: str | None = None,
    mode: Mode | None = None,
    outcome: Outcome | None = None,
    parent: str | None = None,
    best: Annotated[bool, Parameter(description="Only each built-in agent's best run of `level`, by mode.")] = False,
) -> list[RunSummary]:
    if best and level is None:
        raise BadInput("Give the level whose best runs you want.")
    only = RunFilter(
        level=level,
        family=family,
        agent=agent,
        mode=mode,
        outcome=outcome,
        parent=parent,
        published=True if public and ids is None else None,
    )
    async with pools.LISTS.queue.turn(visitor):
        return await list_runs(runtime.store, only, limit, before, ids, best=best)


@get("/api/runs/{run_id:str}", summary="Get a run's summary")
async def get_run(run_id: str, runtime: Runtime) -> RunSummary:
    run = await runtime.store.summary(run_id)
    runtime.viewers.mark_viewed(run)
    return run


@patch("/api/runs/{run_id:str}", summary="Publish a run, or let it continue unwatched", security=OWNER)
async def change_run(
    run_id: str, data: RunChanges, runtime: Runtime, public: bool, authorization: Authorization = ""
) -> RunSummary:
    await runtime.store.require_owner("run", run_id, bearer(authorization))
    if data.published and public:
        run = await runtime.store.summary(run_id)
        await retention.require_publishable(runtime.store, [run.level], run.parent)
    await runtime.store.set_flags("run", run_id, published=data.published, unattended=data.unattended)
    return await runtime.store.summary(run_id)


@delete("/api/runs/{run_id:str}", summary="Delete a run that has ended", security=OWNER)
async def delete_run(run_id: str, runtime: Runtime, authorization: Authorization = "") -> None:
    await runtime.store.require_owner("run", run_id, bearer(authorization))
    await retention.delete_run(runtime.store, run_id)


@get(
    "/api/runs/{run_id:str}/events",
    summary="Stream a run's events",
    description=(
        "Server-sent events whose id is `seq`. The stream ends after `run_finished`, and past that the status "
        "is 204. A `progress` message holds a `Progress`. It has no id, is never stored, and comes at most "
        "every 0.15 s (less often in a crowd), from the process that drives the run. A sweep's run reports only "
        "`waiting` or `thinking`, so that nobody can stop a reply for what it says."
    ),
    media_type="text/event-stream",
)
async def stream_events(
    run_id: str,
    runtime: Runtime,
    visitor: Visitor,
    after: Annotated[int, Parameter(ge=0, le=LAST_SEQ)] = 0,
    last_event_id: Annotated[int, HeaderParameter(name="Last-Event-ID", ge=0, le=LAST_SEQ, required=False)] = 0,
    progress: WithProgress = False,
) -> ASGIApp:
    # A browser that reconnects repeats its first URL, so the header is the more recent.
    after = last_event_id or after
    driver = runtime.supervisor.drivers.get(run_id)
    if driver is None or driver.run.journal.is_complete:
        run = await runtime.store.summary(run_id)
        if run.outcome and after >= run.last_seq:
            return ASGIResponse(status_code=NOTHING_MORE)
    return event_stream(runtime, visitor, {run_id: after}, encode_update, progress=progress)


def encode_update(update: Update) -> bytes:
    if (encoded := _ENCODED.get(update)) is None:
        if isinstance(update, Page):
            messages = [event_message(seq, line) for seq, line in enumerate(update.lines, update.after + 1)]
        else:
            messages = [named_message("progress", call.model_dump_json(ensure_ascii=True)) for call in update.calls]
        encoded = _ENCODED[update] = "".join(messages).encode()
    return encoded


@get(
    "/api/runs/{run_id:str}/journal",
    summary="Get a run's events so far",
    description="A JSON array of the events past `after`, at once. It serves where a proxy holds streams back.",
    media_type="application/json",
)
async def get_journal(
    run_id: str, runtime: Runtime, visitor: Visitor, after: Annotated[int, Parameter(ge=0, le=LAST_SEQ)] = 0
) -> ASGIApp:
    return json_array(runtime, visitor, [(await runtime.store.summary(run_id), after)], lambda page: page.lines)


@get("/api/runs/{run_id:str}/pictures/{picture:str}", summary="Get a picture by its hash", media_type="image/*")
async def get_picture(run_id: str, picture: str, runtime: Runtime) -> Response[bytes]:
    return await picture_response(runtime, run_id, picture)


async def picture_response(runtime: Runtime, run_id: str, picture: str) -> Response[bytes]:
    media_type, data = await runtime.store.picture(run_id, picture)
    return Response(data, media_type=media_type, headers={"Cache-Control": "private, max-age=31536000, immutable"})


@post("/api/runs/{run_id:str}/stop", summary="Stop a run", status_code=200, security=OWNER)
async def stop_run(
    run_id: str, runtime: Runtime, visitor: Visitor, authorization: Authorization = ""
) -> dict[str, bool]:
    await runtime.store.require_owner("run", run_id, bearer(authorization))
    await runtime.supervisor.stop(run_id, visitor)
    return {"ok": True}


@post(
    "/api/runs/{run_id:str}/hints",
    summary="Send the lead a hint",
    description="It is journalled as the person's, the lead gets it on its next turn, and the run no longer ranks.",
    status_code=202,
    security=OWNER,
)
async def post_hint(
    run_id: str, data: HintRequest, request: Request[Any, Any, Any], runtime: Runtime, authorization: Authorization = ""
) -> dict[str, int]:
    await runtime.store.require_owner("run", run_id, bearer(authorization))
    return {"hints": await once(request, lambda: runtime.supervisor.hint(run_id, data.text))}


@post(
    "/api/runs/{run_id:str}/tools/{tool:str}",
    summary="Call a tool of an external run",
    description="The body is the tool's arguments, with `branch`, `revision` and `by` if you like.",
    status_code=200,
    security=OWNER,
    request_class=ToolRequest,
)
async def call_tool(
    run_id: str,
    tool: str,
    runtime: Runtime,
    visitor: Visitor,
    data: dict[str, Any] | None = None,
    authorization: Authorization = "",
) -> ToolAnswer:
    await runtime.store.require_owner("run", run_id, bearer(authorization))
    answer = await runtime.external_runs.call(visitor, run_id, tool, data or {}, bearer(authorization))
    fields = {name: value for name, value in vars(answer).items() if name != "pictures"}
    return ToolAnswer(**fields, images=[picture.data_url for picture in answer.pictures])
