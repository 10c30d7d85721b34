"""The options that say who plays and under what caps, as `run`, `fork` and `doctor` take them."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer
from pydantic import SecretStr

from arcade.errors import BadInput
from arcade.journal.values import Effort, RunLimits
from arcade.providers.credentials import WORKSPACE_VARIABLE, Credentials, make_credentials
from arcade.providers.protocol import ProviderName
from puzzles.core.world import ObservationKind

if TYPE_CHECKING:
    from arcade.runs.config import RunConfig

AGENTS = "planner, anthropic:MODEL, openai:MODEL, compatible:MODEL, or external to play through the API."
MODES = "What the lead may use: team is helpers and explorers."
DEFAULTS = RunLimits()


def _cap(about: str) -> Any:
    return typer.Option(help=about, rich_help_panel="Caps")


ObservationOption = Annotated[ObservationKind | None, typer.Option(help="How the players see the board.")]
LESSONS = "Remind players in an escape room of their refused and repeated actions."
EffortOption = Annotated[Effort | None, typer.Option(help="How hard the model thinks.")]
BaseUrl = Annotated[str | None, typer.Option(help="The provider's address, if it is not the usual one.")]
# The variable is read with the options, before `take_host_keys` clears it.
WorkspaceOption = Annotated[
    str | None,
    typer.Option(
        metavar="ID", envvar=WORKSPACE_VARIABLE, help="For an Anthropic key that is not scoped to a workspace."
    ),
]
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


def model_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a request that choose its model, from the command's options of the same names."""
    price = options["price"]
    fields = {name: options[name] for name in ("agent", "effort", "base_url", "workspace_id")}
    return fields | {"price": price and _rates(price)}


def setup_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those, and the fields that say how it plays."""
    fields = {name: options[name] for name in ("mode", "observation", "lessons")}
    return model_fields(options) | fields | {"limits": {name: options[name] for name in RunLimits.model_fields}}


def _rates(text: str) -> dict[str, str]:
    rates = [rate.strip().removeprefix("$") for rate in text.split(",")]
    if len(rates) not in (2, 4):
        raise BadInput("--price takes INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE, such as 3,15.")
    return dict(zip(("input", "output", "cache_read", "cache_write"), rates, strict=False))


def ask_for_workspace() -> str | None:
    """None where nobody is there to answer."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(EOFError):
            return input("\nWorkspace id (wrkspc_...) to start again with, or Enter to leave: ").strip()
    return None


def access_of(config: "RunConfig", keys: Mapping[ProviderName, SecretStr]) -> Credentials | None:
    if config.provider is None:
        return None
    key = keys.get(config.provider)
    return make_credentials(
        config.provider, key.get_secret_value() if key else None, config.base_url, config.workspace_id
    )
