"""Routes that start and show races. Each entrant is an ordinary run, and is stopped as one."""

from functools import partial
from typing import Annotated, Any

from litestar import Request, get, post
from litestar.params import HeaderParameter, Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp

from arcade.errors import BadInput
from arcade.http.dependencies import ProviderAllowlist, numbered_keys
from arcade.http.idempotency import once
from arcade.http.routes.runs import RunCreated
from arcade.http.sse import NOTHING_MORE, WithProgress, event_message, event_stream, json_array, named_message
from arcade.journal.values import Record
from arcade.quotas import Visitor
from arcade.runs.config import RaceRequest
from arcade.runs.create import naming, start_race
from arcade.runs.feed import Update
from arcade.runs.runtime import Runtime
from arcade.storage.pages import Page
from arcade.storage.races import Race, find_race

After = Annotated[str, Parameter(description="The last `seq` that you have of each entrant, as in `12,0,7`.")]


class RaceCreated(Record):
    id: str
    entrants: list[RunCreated]


@post(
    "/api/races",
    summary="Start a race",
    description=(
        "The first entrant's key goes in `X-Provider-Key-1`, the second's in `X-Provider-Key-2`, and so on. "
        "A key for an entrant's explorers goes in `X-Explorer-Key-N`. "
        "All entrants start, or none does. To stop a race, stop each of its runs."
    ),
)
async def post_race(
    data: RaceRequest, request: Request[Any, Any, Any], runtime: Runtime, visitor: Visitor, allowlist: ProviderAllowlist
) -> RaceCreated:
    keys, entrants = numbered_keys(request.headers, [bool(one.provider) for one in data.entrants], "Entrant"), []
    for number, (config, own_keys) in enumerate(zip(data.entrants, keys, strict=True), 1):
        with naming(f"Entrant {number}"):
            entrants.append(allowlist.entrant(config, *own_keys))
    level = await runtime.levels.find(visitor, data.level)

    async def start() -> RaceCreated:
        race, runs = await start_race(runtime, visitor, level, entrants)
        return RaceCreated(id=race, entrants=[RunCreated(id=run.id, owner_token=run.owner_token) for run in runs])

    return await once(request, start)


@get("/api/races/{race_id:str}", summary="Get the summaries of a race's runs")
async def get_race(race_id: str, runtime: Runtime) -> Race:
    return await find_race(runtime.store, race_id)


@get(
    "/api/races/{race_id:str}/events",
    summary="Stream the events of all entrants",
    description=(
        "Server-sent events of `{run, event}` or `{run, progress}`, whose id is a value for `after`. It ends "
        "with the last run. Once an entrant is deleted, each `run_started` also comes with the `lanes`."
    ),
    media_type="text/event-stream",
)
async def stream_race(
    race_id: str,
    runtime: Runtime,
    visitor: Visitor,
    after: After = "",
    last_event_id: Annotated[str, HeaderParameter(name="Last-Event-ID", required=False)] = "",
    progress: WithProgress = False,
) -> ASGIApp:
    race = await find_race(runtime.store, race_id)
    seqs = _parse_after(race, last_event_id or after)
    if race.finished and all(seqs[run.id] >= run.last_seq for run in race.entrants):
        return ASGIResponse(status_code=NOTHING_MORE)

    def message(run: str, item: str) -> str:
        seqs[run] += 1
        return event_message(",".join(str(seqs[lane.run] if lane.run else 0) for lane in race.lanes), item)

    def encode(update: Update) -> bytes:
        if isinstance(update, Page):
            return "".join(message(update.run, item) for item in _events(race, update)).encode()
        items = (_item(update.run, progress=call.model_dump_json(ensure_ascii=True)) for call in update.calls)
        return "".join(named_message("progress", item) for item in items).encode()

    return event_stream(runtime, visitor, dict(seqs), encode, progress=progress)


@get(
    "/api/races/{race_id:str}/journal",
    summary="Get the events of all entrants so far",
    description="A JSON array of what the stream would give, at once, entrant by entrant.",
    media_type="application/json",
)
async def get_race_journal(race_id: str, runtime: Runtime, visitor: Visitor, after: After = "") -> ASGIApp:
    race = await find_race(runtime.store, race_id)
    seqs = _parse_after(race, after)
    return json_array(runtime, visitor, [(run, seqs[run.id]) for run in race.entrants], partial(_events, race))


def _item(run: str, **parts: str) -> str:
    """The parts are JSON already."""
    fields = "".join(f',"{name}":{value}' for name, value in parts.items())
    return f'{{"run":"{run}"{fields}}}'


def _events(race: Race, page: Page) -> list[str]:
    """Once a run has been deleted, the events do not give the order, so each run's first one carries the lanes."""
    items = [f'{{"run":"{page.run}","event":{line}}}' for line in page.lines]  # `_item` is slow for so many.
    if page.after == 0 and any(lane.deleted for lane in race.lanes):
        lanes = ",".join(lane.model_dump_json() for lane in race.lanes)
        items[0] = _item(page.run, event=page.lines[0], lanes=f"[{lanes}]")
    return items


def _parse_after(race: Race, text: str) -> dict[str, int]:
    """Deleted lanes may be given or left out."""
    count = len(race.entrants)
    parts = text.split(",") if text else ["0"] * count
    numbers = all(part.isascii() and part.isdigit() and len(part) < 10 for part in parts)
    if len(parts) == len(race.lanes):
        parts = [part for part, lane in zip(parts, race.lanes, strict=True) if not lane.deleted]
    if len(parts) != count or not numbers:
        raise BadInput(f"Give the last seq that you have of each of the {count} entrants, with commas between.")
    return {run.id: int(part) for run, part in zip(race.entrants, parts, strict=True)}
