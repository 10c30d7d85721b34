"""The routes of the browser extension. They are for it alone, so the API's reference leaves them out."""

import asyncio
import json
from collections import UserDict
from contextlib import aclosing
from typing import Annotated, Any

from litestar import Response, Router, get, post
from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler
from litestar.types import ASGIApp, Receive, Scope, Send
from pydantic import Field, StringConstraints

from arcade.agents.registry import plugins
from arcade.errors import BadInput, NotFound, NotOwner
from arcade.http.dependencies import ProviderAllowlist, ProviderKey, bearer
from arcade.http.middleware.extension import is_extension_origin
from arcade.http.routes.catalog import ModelList, ModelQuery, list_models
from arcade.http.routes.runs import encode_update, picture_response
from arcade.http.sse import PING, STREAM_HEADERS, StreamBody, named_message
from arcade.journal.values import Cause, Mode, Outcome, Record, RunLimits
from arcade.live.browser.tab.link import TabLink
from arcade.live.browser.tab.messages import MAX_GOAL, MAX_MESSAGE_BYTES, Answer, Ending, Look
from arcade.live.browser.tab.pairing import is_pairing_token
from arcade.live.browser.tab.world import TabWorld, tab_level
from arcade.providers.registry import PROVIDERS
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import Run, SeededLevel
from arcade.runs.runtime import Runtime
from arcade.settings import Settings

ENDINGS: dict[Ending, tuple[str, Outcome, Cause]] = {
    "stopped": ("Stopped in the extension's panel.", "stopped", "person"),
    "tab_closed": ("The tab was closed, or went to a page that no extension may work on.", "stopped", "person"),
    "cancelled": ("Chrome's debugging bar was cancelled.", "stopped", "person"),
    "crashed": ("The tab crashed.", "failed", "service"),
    "hung": ("The tab stopped answering.", "failed", "service"),
    "broken": ("The extension could not work on the tab.", "failed", "service"),
}
DISCONNECTED = "The extension's panel was closed, or lost its connection."
PROVIDER_FIELDS = ("name", "title", "address", "requires_key", "takes_workspace")


class TabLinks(UserDict[str, TabLink]):
    """Of the runs in play, by id. Litestar would give each route a copy of a plain dict."""


class TabRunRequest(RunConfig):
    mode: Mode = "solo"
    goal: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_GOAL)]
    origin: str = Field(pattern=r"^https?://([a-z0-9_.-]{1,253}|\[[0-9a-f:]{2,39}\])(:[0-9]{1,5})?$")
    look: Look


class EndRequest(Record):
    ending: Ending


@get("/setup")
async def get_setup() -> dict[str, Any]:
    return {
        "providers": [{name: getattr(spec, name) for name in PROVIDER_FIELDS} for spec in PROVIDERS.values()],
        "agents": [name for name, spec in plugins().items() if spec.model != "none"],
        "max_cost": RunLimits().max_cost,
        "max_goal": MAX_GOAL,
    }


@post("/models", status_code=200)
async def get_models(data: ModelQuery, allowlist: ProviderAllowlist, key: ProviderKey = None) -> ModelList:
    return await list_models(data, allowlist, key)


@post("/")
async def start_run(
    data: TabRunRequest,
    runtime: Runtime,
    visitor: Visitor,
    allowlist: ProviderAllowlist,
    tab_links: TabLinks,
    key: ProviderKey = None,
) -> ASGIApp:
    """Streams the run's events, and its requests to the tab. The run ends when the stream does."""
    if data.provider is None:
        raise BadInput("Only a model, or a plug-in agent with one, can work on a tab.")
    config = RunConfig.model_validate({name: getattr(data, name) for name in RunConfig.model_fields})
    entrant = allowlist.entrant(config, key, None)
    if entrant.holds_key(data.goal):
        raise BadInput("The goal holds your key, and is saved with the run. Take the key out.")
    link = TabLink()
    start = SeededLevel(tab_level(data.goal, data.origin), world=TabWorld(data.goal, link, data.look))
    run = await create_run(runtime, visitor, start, *entrant)

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        tab_links[run.id] = link
        try:
            await _stream(StreamBody(scope, receive, send), runtime, run, link)
        finally:
            del tab_links[run.id]
            runtime.supervisor.halt(run.id, DISCONNECTED)

    return respond


async def _stream(body: StreamBody, runtime: Runtime, run: Run, link: TabLink) -> None:
    writing = asyncio.Lock()

    async def write(data: bytes) -> None:
        async with writing:
            await body.write(data)

    async def relay_requests() -> None:
        while True:
            await write(named_message("request", json.dumps(await link.requests.get())).encode())

    updates = runtime.feed.follow_all(run.visitor, {run.id: 0}, progress=True)
    async with body.sending(STREAM_HEADERS, ping=PING) as deadline, aclosing(updates):
        await write(named_message("created", json.dumps({"id": run.id, "owner_token": run.owner_token})).encode())
        relay = asyncio.create_task(relay_requests())
        try:
            with runtime.viewers.watching([run.id], deadline):
                async for update in updates:
                    await write(encode_update(update))
        finally:
            relay.cancel()


@post("/{run_id:str}/answers", status_code=204)
async def post_answer(run_id: str, data: Answer, tab_links: TabLinks) -> None:
    if run_id not in tab_links:
        raise NotFound("No tab is attached to that run.")
    tab_links[run_id].answer(data)


@post("/{run_id:str}/end", status_code=204)
async def end_run(run_id: str, data: EndRequest, runtime: Runtime, tab_links: TabLinks) -> None:
    """A run that has ended stays as it is."""
    if run_id in tab_links:
        runtime.supervisor.halt(run_id, *ENDINGS[data.ending])


@get("/{run_id:str}/pictures/{picture:str}")
async def get_picture(run_id: str, picture: str, runtime: Runtime) -> Response[bytes]:
    return await picture_response(runtime, run_id, picture)


def tab_router(settings: Settings, *, public: bool) -> Router:
    async def require_pairing(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
        if public:
            raise NotOwner("This arcade is public, so it takes no browser tabs. Run your own, without --public.")
        if (origin := connection.headers.get("origin")) is not None and not is_extension_origin(origin):
            raise NotOwner("Only the browser extension may use this address.")
        if not is_pairing_token(settings.data, bearer(connection.headers.get("authorization", ""), "the token")):
            raise NotOwner("That is not this arcade's pairing token. To print it, run: arcade extension")

    return Router(
        "/api/tabs",
        route_handlers=[get_setup, get_models, start_run, post_answer, end_run, get_picture],
        guards=[require_pairing],
        include_in_schema=False,
        request_max_body_size=MAX_MESSAGE_BYTES,
    )
