"""Routes that start, show and end visitors' sweeps, and the leaderboard."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal, Self

from litestar import MediaType, Request, Response, delete, get, patch, post
from litestar.params import Parameter
from pydantic import Field, ModelWrapValidatorHandler, field_validator, model_validator

from arcade import pools
from arcade.errors import BadInput, Conflict
from arcade.http.dependencies import OWNER, Authorization, Ids, ProviderAllowlist, bearer, numbered_keys
from arcade.http.downloads import encoded_response
from arcade.http.idempotency import once
from arcade.http.routes.runs import RunChanges
from arcade.journal.values import Dollars, Record, max_entries
from arcade.providers.credentials import provider_address
from arcade.quotas import Visitor
from arcade.runs.config import WorkspaceId
from arcade.runs.create import naming
from arcade.runs.entrant import CredentialSource
from arcade.runs.models import ModelChoice
from arcade.runs.runtime import Runtime
from arcade.storage import retention
from arcade.storage.sweeps import lifecycle
from arcade.storage.sweeps.plans import level_ids
from arcade.storage.sweeps.results import list_suites
from arcade.storage.sweeps.schema import SuiteSummary, SweepSummary
from arcade.sweeps.execution.entries import load_entries
from arcade.sweeps.execution.forecast import Forecast, forecast, recent_costs
from arcade.sweeps.execution.visitors import MAX_VISITOR_RUNS, VisitorSweeps, check_size, check_suite, find_levels
from arcade.sweeps.results import ranking
from arcade.sweeps.results.files import LoadResults, results_file
from arcade.sweeps.results.schema import Results
from arcade.sweeps.suite.fields import Number
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.schema import Suite, make_plan

KEYS = (
    "The first agent's key goes in `X-Provider-Key-1`, the second's in `X-Provider-Key-2`, and so on. After `agents` "
    "come each variant's `agent` and then its `explorer_agent`, where that agent has no number yet at that address. "
    "`X-Explorer-Key-N` gives agent N another key for exploring."
)
LISTED = "A public service includes only the published sweeps."

MAX_LISTED_SUITES = 500

Format = Annotated[Literal["json", "csv"], Parameter(description="CSV has a row for each entry and family.")]


class Workspaces(Record):
    workspace_ids: Annotated[dict[Annotated[str, Field(max_length=200)], WorkspaceId], max_entries(100)] = Field(
        default={}
    )
    """By agent, for an Anthropic key that is not scoped to one workspace. Like the key, it is not stored."""


class SweepRequest(Workspaces, Suite):
    unattended: bool = False
    """On a public service, a sweep stops when nobody is watching, unless this is set."""

    @field_validator("levels", mode="before")
    @classmethod
    def _few_levels(cls, levels: object) -> object:
        """Before any is checked, since suggesting a fix for each of thousands is slow."""
        if isinstance(levels, list) and len(levels) > MAX_VISITOR_RUNS:
            raise ValueError(f"a sweep started here may have {MAX_VISITOR_RUNS} runs. Choose fewer levels.")
        return levels

    @model_validator(mode="wrap")
    @classmethod
    def _keys_have_one_order(cls, body: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Keys are sent by number, so nothing may blur the order of the agents. A suite drops a repeated one."""
        suite = validate(body)
        if isinstance(body, dict) and len(body.get("agents", ())) > len(suite.agents):
            raise ValueError("an agent is named twice. Name each once: it plays in every mode.")
        for variant in suite.variants:
            grids = variant.agent, variant.base_url, variant.explorer_base_url
            if (variant.explorer_agent or variant.explorer_base_url) and max(map(len, grids)) > 1:
                raise ValueError(
                    f'the variant "{variant.name}" gives its explorers a model and lists several leads or addresses, '
                    "so the order of its keys is unclear. Write a variant for each."
                )
        return suite


class Resumption(Workspaces):
    max_cost: Number[Annotated[Dollars, Field(gt=0, le=1_000_000)] | None] = None
    """A new cap for the whole sweep. What it has spent and holds in reserve still counts."""


class SweepCreated(Record):
    id: str
    owner_token: str
    """Needed to stop, resume, publish or delete the sweep, and given only here."""


def _player(model: ModelChoice) -> tuple[str, str]:
    """An address is the same however it is written, and whether or not the provider's own is given."""
    return model.player, provider_address(model.provider, model.base_url)


def _credentials(
    entries: Iterable[Entry],
    workspace_ids: Mapping[str, str],
    request: Request[Any, Any, Any],
    allowlist: ProviderAllowlist,
) -> CredentialSource:
    """Keys are numbered by agent and address, in the order in which the entries first name each."""
    players: dict[tuple[str, str | None], ModelChoice | None] = {}
    for entry in entries:
        models: Sequence[ModelChoice | None] = entry.config.models or [None]
        for model in models:
            players.setdefault(_player(model) if model else (entry.config.agent, None), model)
    if workspace_ids.keys() - {agent for agent, _ in players}:
        raise BadInput("workspace_ids names an agent that is not in the sweep. Write each as it is in agents.")
    keys, found = numbered_keys(request.headers, [bool(model) for model in players.values()], "Agent"), {}
    for number, ((player, model), (key, explorer_key)) in enumerate(zip(players.items(), keys, strict=True), 1):
        if model:
            model = replace(model, workspace_id=workspace_ids.get(model.player))
            with naming(f"Agent {number}"):
                found[player, "lead"] = allowlist.check(model.credentials(key))
                found[player, "explorer"] = model.credentials(explorer_key or key)
    return lambda model: found[_player(model), model.role]


async def _results_response(
    runtime: Runtime, visitor: Visitor, load: LoadResults, name: str, format: Format
) -> Response[Results]:
    body = await pools.RESULTS.run(visitor, runtime.store.job(results_file, load, format))
    media_type = "text/csv" if format == "csv" else MediaType.JSON
    saved_as = f'{"attachment" if format == "csv" else "inline"}; filename="{name}.{format}"'
    return await encoded_response(visitor, body, media_type, {"Content-Disposition": saved_as})


@post("/api/sweeps", summary="Start a small sweep", description=KEYS)
async def start_sweep(
    data: SweepRequest,
    request: Request[Any, Any, Any],
    runtime: Runtime,
    visitor: Visitor,
    allowlist: ProviderAllowlist,
    visitor_sweeps: VisitorSweeps,
) -> SweepCreated:
    async def start() -> SweepCreated:
        await check_suite(visitor, data)
        credentials = _credentials(await asyncio.to_thread(data.entries), data.workspace_ids, request, allowlist)
        plan = await asyncio.to_thread(make_plan, data, await find_levels(runtime, visitor, data))
        sweep, owner_token = await visitor_sweeps.start(visitor, plan, credentials, unattended=data.unattended)
        return SweepCreated(id=sweep, owner_token=owner_token)

    return await once(request, start)


@post(
    "/api/sweeps/forecast",
    summary="Ask what a sweep may spend, and whether its cap is likely to cover it",
    description="It starts nothing and takes no key, so give a free local model a price of 0.",
    status_code=200,
)
async def forecast_sweep(data: SweepRequest, runtime: Runtime, visitor: Visitor, public: bool) -> Forecast:
    await check_size(data)
    workload = await asyncio.to_thread(data.workload)
    async with pools.LISTS.queue.turn(visitor):
        return forecast(workload, data.max_cost, await recent_costs(runtime.store, data.name, published_only=public))


@get("/api/sweeps", summary="List sweeps, newest first", description=LISTED)
async def get_sweeps(
    runtime: Runtime,
    visitor: Visitor,
    public: bool,
    ids: Ids = None,
    limit: Annotated[int, Parameter(ge=1, le=100)] = 50,
) -> list[SweepSummary]:
    async with pools.LISTS.queue.turn(visitor):
        return await lifecycle.list_sweeps(runtime.store, limit, published_only=public, ids=ids)


@get("/api/sweeps/{sweep_id:str}", summary="Get a sweep's summary", description="This counts as watching it.")
async def get_sweep(sweep_id: str, runtime: Runtime, visitor_sweeps: VisitorSweeps) -> SweepSummary:
    sweep = await lifecycle.summary(runtime.store, sweep_id)
    await visitor_sweeps.mark_viewed(sweep)
    return sweep


@get("/api/sweeps/{sweep_id:str}/results", summary="Get a sweep's results so far")
async def get_results(sweep_id: str, runtime: Runtime, visitor: Visitor, format: Format = "json") -> Response[Results]:
    return await _results_response(runtime, visitor, partial(ranking.sweep_results, sweep=sweep_id), sweep_id, format)


@post("/api/sweeps/{sweep_id:str}/stop", summary="Stop a sweep and its runs", status_code=200, security=OWNER)
async def stop_sweep(sweep_id: str, runtime: Runtime, authorization: Authorization = "") -> SweepSummary:
    await runtime.store.require_owner("sweep", sweep_id, bearer(authorization))
    await lifecycle.stop(runtime.store, sweep_id, "Its owner stopped it.")
    return await lifecycle.summary(runtime.store, sweep_id)


@post(
    "/api/sweeps/{sweep_id:str}/abandon-failed",
    summary="Publish the secret seeds that failed runs hold back",
    description="Runs that share those seeds can then be reviewed and exported, and the failed ones never retried.",
    status_code=200,
    security=OWNER,
)
async def abandon_failed(sweep_id: str, runtime: Runtime, authorization: Authorization = "") -> SweepSummary:
    await runtime.store.require_owner("sweep", sweep_id, bearer(authorization))
    await lifecycle.abandon_failed(runtime.store, sweep_id)
    return await lifecycle.summary(runtime.store, sweep_id)


@post(
    "/api/sweeps/{sweep_id:str}/resume",
    summary="Play what is left of a sweep, and try again what the service failed",
    description=f"{KEYS} The status is 409 if the service's version, prompts or sandbox have changed.",
    status_code=200,
    security=OWNER,
)
async def resume_sweep(
    sweep_id: str,
    request: Request[Any, Any, Any],
    runtime: Runtime,
    visitor: Visitor,
    allowlist: ProviderAllowlist,
    visitor_sweeps: VisitorSweeps,
    data: Resumption | None = None,
    authorization: Authorization = "",
) -> SweepSummary:
    await runtime.store.require_owner("sweep", sweep_id, bearer(authorization))
    data, entries = data or Resumption(), await load_entries(runtime.store, sweep_id)
    credentials = _credentials(entries.values(), data.workspace_ids, request, allowlist)
    await visitor_sweeps.resume(visitor, sweep_id, credentials, data.max_cost)
    return await lifecycle.summary(runtime.store, sweep_id)


@patch("/api/sweeps/{sweep_id:str}", summary="Publish a sweep, or let it continue with nobody watching", security=OWNER)
async def change_sweep(
    sweep_id: str, data: RunChanges, runtime: Runtime, public: bool, authorization: Authorization = ""
) -> SweepSummary:
    await runtime.store.require_owner("sweep", sweep_id, bearer(authorization))
    if data.published and public:
        await retention.require_publishable(runtime.store, await level_ids(runtime.store, sweep_id))
    await runtime.store.set_flags("sweep", sweep_id, published=data.published, unattended=data.unattended)
    return await lifecycle.summary(runtime.store, sweep_id)


@delete("/api/sweeps/{sweep_id:str}", summary="Delete a sweep that has ended, with its runs", security=OWNER)
async def delete_sweep(sweep_id: str, runtime: Runtime, authorization: Authorization = "") -> None:
    await runtime.store.require_owner("sweep", sweep_id, bearer(authorization))
    if (await lifecycle.summary(runtime.store, sweep_id)).state == "running":
        raise Conflict("This sweep is still in play. Stop it, or wait for its end.")
    await retention.delete_sweep(runtime.store, sweep_id)


@get("/api/leaderboard", summary="List the suites that have results, the latest first", description=LISTED)
async def get_suites(runtime: Runtime, visitor: Visitor, public: bool) -> list[SuiteSummary]:
    async with pools.LISTS.queue.turn(visitor):
        return await list_suites(runtime.store, published_only=public, limit=MAX_LISTED_SUITES)


@get("/api/leaderboard/{suite:str}", summary="Get the pooled results of a suite's sweeps", description=LISTED)
async def get_leaderboard(
    suite: str, runtime: Runtime, visitor: Visitor, public: bool, format: Format = "json"
) -> Response[Results]:
    load = partial(ranking.suite_results, suite=suite, published_only=public)
    return await _results_response(runtime, visitor, load, suite, format)
