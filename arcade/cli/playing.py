"""What `arcade run` and `arcade fork` share: their options, and playing a run out in the terminal."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Mapping
from queue import SimpleQueue
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import SecretStr

from arcade.cli.terminal import on_signals, out, print_json
from arcade.errors import BadInput
from arcade.journal.events import EVENT, EXTERNAL, Effort, Limits, RunFinished
from arcade.providers.access import Access, make_access, take_host_keys
from arcade.providers.contract import ProviderName
from puzzles.world import ObservationKind

if TYPE_CHECKING:
    from arcade.runs.house import House
    from arcade.runs.opening import Deal, Opened
    from arcade.runs.request import Setup

AGENTS = "planner, anthropic:MODEL, openai:MODEL, compatible:MODEL, or external to play through the API."
MODES = "What the lead may use: team is helpers and explorers."
DEFAULTS = Limits()


def _cap(about: str) -> Any:
    return typer.Option(help=about, rich_help_panel="Caps")


ObservationOption = Annotated[ObservationKind | None, typer.Option(help="How the players see the board.")]
LESSONS = "Remind players in an escape room of their refused and repeated actions."
EffortOption = Annotated[Effort | None, typer.Option(help="How hard the model thinks.")]
BaseUrl = Annotated[str | None, typer.Option(help="The provider's address, if it is not the usual one.")]
PriceOption = Annotated[
    str | None,
    typer.Option(metavar="IN,OUT[,READ,WRITE]", help="Dollars for a million tokens: input, output and cache."),
]
MaxCost = Annotated[float, _cap("Dollars, for the whole run.")]
MaxTokens = Annotated[int, _cap("Tokens, for the whole run.")]
MaxTurns = Annotated[int, _cap("Turns of the lead.")]
MaxSeconds = Annotated[float, _cap("Seconds, for the whole run.")]
MaxMoves = Annotated[int, _cap("Moves of all branches together.")]
MaxExplorers = Annotated[int, _cap("Explorers in the whole run.")]
MaxParallel = Annotated[int, _cap("Explorers at work at once.")]
MaxExplorerTurns = Annotated[int, _cap("Turns of each explorer.")]
MaxReplyTokens = Annotated[int, _cap("Tokens in one reply of the lead, thinking included. A cut-off raises it.")]
MaxExplorerReplyTokens = Annotated[int, _cap("The same for each explorer.")]


def setup_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """A request's fields, from the command's options of the same names."""
    fields = {name: options[name] for name in ("agent", "mode", "observation", "lessons", "effort", "base_url")}
    price = options["price"]
    return fields | {"limits": {name: options[name] for name in Limits.model_fields}, "price": price and _rates(price)}


def _rates(text: str) -> dict[str, str]:
    rates = [rate.strip().removeprefix("$") for rate in text.split(",")]
    if len(rates) not in (2, 4):
        raise BadInput("--price takes INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE, such as 3,15.")
    return dict(zip(("input", "output", "cache_read", "cache_write"), rates, strict=False))


def play(plan: "Callable[[House], Awaitable[tuple[Deal, Setup]]]", *, as_json: bool) -> None:
    # Taken before any child process could inherit them.
    raise typer.Exit(asyncio.run(_play(plan, take_host_keys(), as_json)))


async def _play(
    plan: "Callable[[House], Awaitable[tuple[Deal, Setup]]]", keys: Mapping[ProviderName, SecretStr], as_json: bool
) -> int:
    from arcade.runs.house import open_house
    from arcade.settings import Settings

    async with open_house(Settings()) as house:
        deal, setup = await plan(house)
        run = await house.start(deal, setup, _access(setup, keys))
        named = {"id": run.id, "level": deal.level.id, "agent": setup.agent, "mode": setup.mode}
        named |= {"parent": deal.fork.run} if deal.fork else {}
        if setup.agent == EXTERNAL:
            if as_json:
                print_json({**named, "owner_token": run.owner_token})
            else:
                out.print(f"Run {run.id} is yours to play, through `arcade serve`:", soft_wrap=True)
                out.print(f"POST /api/runs/{run.id}/tools/observe", soft_wrap=True)
                out.print(f"Authorization: Bearer {run.owner_token}", soft_wrap=True)
            return 0
        end = await _follow(house, run, quiet=as_json)
    if as_json:
        print_json(named | end.model_dump(mode="json", exclude={"seq", "at", "branch", "type", "secret_seed"}))
    return 1 if end.outcome in ("failed", "interrupted") else 0


def _access(setup: "Setup", keys: Mapping[ProviderName, SecretStr]) -> Access | None:
    if setup.provider is None:
        return None
    key = keys.get(setup.provider)
    return make_access(setup.provider, key.get_secret_value() if key else None, setup.base_url)


async def _follow(house: "House", run: "Opened", *, quiet: bool) -> RunFinished:
    from arcade.cli.screen import watch
    from puzzles.cursor import ordinary
    from puzzles.workspace import Workspace

    hurry = threading.Event()

    def stop(_signal: object) -> None:
        house.halt(run.id)
        hurry.set()

    on_signals(stop)

    # A terminal can block for as long as it likes, so the screen has a thread, and the loop keeps the lease.
    lines: SimpleQueue[str | None] = SimpleQueue()
    events = map(EVENT.validate_json, iter(lines.get, None))
    board = Workspace(ordinary(run.board.workspace.world), run.board.workspace.history[0].state)
    shown = asyncio.create_task(asyncio.to_thread(lambda: None if quiet else watch(board, hurry, events)))
    shown.add_done_callback(lambda done: house.halt(run.id) if done.exception() else None)
    try:
        async for batch in house.follow(run.id):
            for line in batch:
                lines.put(line)
    finally:
        lines.put(None)
        await shown
    return RunFinished.model_validate_json(line)
