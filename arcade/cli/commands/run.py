"""`arcade run` and `arcade fork`."""

from typing import TYPE_CHECKING, Annotated

import typer

from arcade.cli import options as shared
from arcade.cli.commands.traces import RunArgument
from arcade.cli.level_argument import FamilyOption, LevelArgument, ReferenceOption, SizeOption, Source
from arcade.cli.options import AGENTS, DEFAULTS, LESSONS, MODES, setup_fields
from arcade.cli.playing import play
from arcade.cli.render.console import AsJson
from arcade.journal.values import PLANNER, Mode

if TYPE_CHECKING:
    from arcade.runs.runtime import Runtime


def run(
    context: typer.Context,
    level: LevelArgument,
    agent: Annotated[str, typer.Option(help=AGENTS)] = PLANNER,
    mode: Annotated[Mode, typer.Option(help=MODES)] = "team",
    observation: shared.ObservationOption = None,
    lessons: Annotated[bool, typer.Option(help=LESSONS)] = True,
    effort: shared.EffortOption = None,
    base_url: shared.BaseUrl = None,
    workspace_id: shared.WorkspaceOption = None,
    price: shared.PriceOption = None,
    max_cost: shared.MaxCost = DEFAULTS.max_cost,
    max_tokens: shared.MaxTokens = DEFAULTS.max_tokens,
    max_turns: shared.MaxTurns = DEFAULTS.max_turns,
    max_seconds: shared.MaxSeconds = DEFAULTS.max_seconds,
    max_moves: shared.MaxMoves = DEFAULTS.max_moves,
    max_explorers: shared.MaxExplorers = DEFAULTS.max_explorers,
    max_parallel: shared.MaxParallel = DEFAULTS.max_parallel,
    max_explorer_turns: shared.MaxExplorerTurns = DEFAULTS.max_explorer_turns,
    max_reply_tokens: shared.MaxReplyTokens = DEFAULTS.max_reply_tokens,
    max_explorer_reply_tokens: shared.MaxExplorerReplyTokens = DEFAULTS.max_explorer_reply_tokens,
    family: FamilyOption = None,
    size: SizeOption = None,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
) -> None:
    """Play a level, with a live board and journal. Ctrl-C stops the run.

    Keys come from ANTHROPIC_API_KEY, OPENAI_API_KEY or ARCADE_COMPATIBLE_KEY.
    """
    from arcade.runs.config import RunConfig
    from arcade.runs.create import SeededLevel

    config = RunConfig.model_validate(setup_fields(context.params))
    chosen = Source(level, family, size, reference).one()

    async def plan(_runtime: "Runtime") -> tuple[SeededLevel, RunConfig]:
        return SeededLevel(chosen), config

    play(plan, as_json=as_json)


def fork(
    context: typer.Context,
    run: RunArgument,
    at: Annotated[
        str | None,
        typer.Option(metavar="SEQ|fatal", help="Just after this event, or just before the fatal move. Else the end."),
    ] = None,
    branch: Annotated[str | None, typer.Option(help="Whose board to take. Else that event's.")] = None,
    agent: Annotated[str | None, typer.Option(help=f"{AGENTS} Else the parent's.")] = None,
    mode: Annotated[Mode | None, typer.Option(help=f"{MODES} Else the parent's.")] = None,
    observation: shared.ObservationOption = None,
    lessons: Annotated[bool | None, typer.Option(help=f"{LESSONS} Else as the parent.")] = None,
    effort: shared.EffortOption = None,
    base_url: shared.BaseUrl = None,
    workspace_id: shared.WorkspaceOption = None,
    price: shared.PriceOption = None,
    max_cost: shared.MaxCost = DEFAULTS.max_cost,
    max_tokens: shared.MaxTokens = DEFAULTS.max_tokens,
    max_turns: shared.MaxTurns = DEFAULTS.max_turns,
    max_seconds: shared.MaxSeconds = DEFAULTS.max_seconds,
    max_moves: shared.MaxMoves = DEFAULTS.max_moves,
    max_explorers: shared.MaxExplorers = DEFAULTS.max_explorers,
    max_parallel: shared.MaxParallel = DEFAULTS.max_parallel,
    max_explorer_turns: shared.MaxExplorerTurns = DEFAULTS.max_explorer_turns,
    max_reply_tokens: shared.MaxReplyTokens = DEFAULTS.max_reply_tokens,
    max_explorer_reply_tokens: shared.MaxExplorerReplyTokens = DEFAULTS.max_explorer_reply_tokens,
    as_json: AsJson = False,
) -> None:
    """Start a new run from any event of a finished one, with its board and its public notes."""
    from arcade.runs.config import ForkRequest

    request = ForkRequest.model_validate(setup_fields(context.params) | {"at": at, "branch": branch})
    play(lambda runtime: runtime.plan_fork(run, request), as_json=as_json)
