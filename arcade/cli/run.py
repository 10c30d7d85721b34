"""`arcade run`."""

import asyncio
import signal
import threading
from queue import SimpleQueue
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcade.cli.sources import FamilyOption, LevelArgument, ReferenceOption, SizeOption, Source
from arcade.cli.terminal import AsJson, print_json
from arcade.errors import BadInput
from arcade.journal.events import EVENT, PLANNER, Effort, Limits, Mode, RunFinished
from arcade.providers.access import Access, make_access, take_host_keys
from puzzles.world import Level, ObservationKind

if TYPE_CHECKING:
    from arcade.runs.request import RunRequest

DEFAULTS = Limits()


def _cap(about: str) -> Any:
    return typer.Option(help=about, rich_help_panel="Caps")


def run(
    level: LevelArgument,
    agent: Annotated[str, typer.Option(help="planner, anthropic:MODEL, openai:MODEL or compatible:MODEL.")] = PLANNER,
    mode: Annotated[Mode, typer.Option(help="What the lead may use: team is helpers and explorers.")] = "team",
    observation: Annotated[ObservationKind | None, typer.Option(help="How the players see the board.")] = None,
    effort: Annotated[Effort | None, typer.Option(help="How hard the model thinks.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The provider's address, if it is not the usual one.")] = None,
    price: Annotated[
        str | None,
        typer.Option(metavar="IN,OUT[,READ,WRITE]", help="Dollars for a million tokens: input, output and cache."),
    ] = None,
    max_cost: Annotated[float, _cap("Dollars, for the whole run.")] = DEFAULTS.max_cost,
    max_tokens: Annotated[int, _cap("Tokens, for the whole run.")] = DEFAULTS.max_tokens,
    max_turns: Annotated[int, _cap("Turns of the lead.")] = DEFAULTS.max_turns,
    max_seconds: Annotated[float, _cap("Seconds, for the whole run.")] = DEFAULTS.max_seconds,
    max_moves: Annotated[int, _cap("Moves of all branches together.")] = DEFAULTS.max_moves,
    max_explorers: Annotated[int, _cap("Explorers in the whole run.")] = DEFAULTS.max_explorers,
    max_parallel: Annotated[int, _cap("Explorers at work at once.")] = DEFAULTS.max_parallel,
    max_explorer_turns: Annotated[int, _cap("Turns of each explorer.")] = DEFAULTS.max_explorer_turns,
    family: FamilyOption = None,
    size: SizeOption = 3,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
) -> None:
    """Play a level, with a live board and journal. Ctrl-C stops the run.

    Keys come from ANTHROPIC_API_KEY, OPENAI_API_KEY or ARCADE_COMPATIBLE_KEY.
    """
    from arcade.runs.request import RunRequest

    limits = Limits(
        max_cost=max_cost,
        max_tokens=max_tokens,
        max_turns=max_turns,
        max_seconds=max_seconds,
        max_moves=max_moves,
        max_explorers=max_explorers,
        max_parallel=max_parallel,
        max_explorer_turns=max_explorer_turns,
    )
    asked = {"level": level, "agent": agent, "mode": mode, "effort": effort, "base_url": base_url, "limits": limits}
    request = RunRequest.model_validate(
        asked | {"observation": observation, "price": None if price is None else _rates(price)}
    )
    run_id, end = asyncio.run(
        _play(Source(level, family, size, reference).one(), request, _access(request), quiet=as_json)
    )
    if as_json:
        summary = end.model_dump(mode="json", exclude={"seq", "at", "branch", "type", "secret_seed"})
        print_json({"id": run_id, "level": level, "agent": request.agent, "mode": mode, **summary})
    raise typer.Exit(1 if end.outcome in ("failed", "interrupted") else 0)


def _rates(text: str) -> dict[str, str]:
    rates = [rate.strip().removeprefix("$") for rate in text.split(",")]
    if len(rates) not in (2, 4):
        raise BadInput("--price takes INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE, such as 3,15.")
    return dict(zip(("input", "output", "cache_read", "cache_write"), rates, strict=False))


def _access(request: "RunRequest") -> Access | None:
    keys = take_host_keys()
    if request.provider is None:
        return None
    key = keys.get(request.provider)
    return make_access(request.provider, key.get_secret_value() if key else None, request.base_url)


async def _play(level: Level, request: "RunRequest", access: Access | None, *, quiet: bool) -> tuple[str, RunFinished]:
    from arcade.cli.screen import watch
    from arcade.runs.house import open_house
    from arcade.settings import Settings

    async with open_house(Settings()) as house:
        started = await house.start(level, request, access)
        loop, hurry = asyncio.get_running_loop(), threading.Event()

        def stop(*_: object) -> None:
            loop.call_soon_threadsafe(house.halt, started.id)
            hurry.set()

        for number in signal.Signals:
            if number.name in ("SIGINT", "SIGTERM", "SIGHUP"):
                signal.signal(number, stop)

        # A terminal can block for as long as it likes, so the screen has a thread, and the loop keeps the lease.
        lines: SimpleQueue[str | None] = SimpleQueue()
        events = map(EVENT.validate_json, iter(lines.get, None))
        shown = asyncio.create_task(asyncio.to_thread(lambda: None if quiet else watch(started.world, hurry, events)))
        shown.add_done_callback(lambda done: house.halt(started.id) if done.exception() else None)
        try:
            async for batch in house.follow(started.id):
                for line in batch:
                    lines.put(line)
        finally:
            lines.put(None)
            await shown
        return started.id, RunFinished.model_validate_json(line)
