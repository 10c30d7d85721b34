"""`arcade run` and `arcade fork`."""

from typing import TYPE_CHECKING, Any

from arcade.cli.commands.traces import RunArgument
from arcade.cli.level_argument import FamilyOption, LevelArgument, ReferenceOption, SizeOption, level_source
from arcade.cli.options import options_from, request_fields
from arcade.cli.playing import play
from arcade.cli.render.console import AsJson
from arcade.runs.config import ForkRequest, RunConfig

if TYPE_CHECKING:
    from arcade.runs.runtime import Runtime


@options_from(RunConfig)
def run(
    level: LevelArgument,
    family: FamilyOption = None,
    size: SizeOption = None,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Play a level, with a live board and journal. Ctrl-C stops the run.

    Keys come from ANTHROPIC_API_KEY, OPENAI_API_KEY or ARCADE_COMPATIBLE_KEY.

    With _EXPLORER after it, each of those names a key for explorers alone.

    With --json: id, level, agent, mode, the totals of run_finished, and continue_command if it was cut short.

    A web task that was answered wrongly has the outcome failed, and wrong_answer.
    """
    from arcade.runs.run import SeededLevel

    config = RunConfig.model_validate(request_fields(options))
    start = SeededLevel(level_source(level, family, size, reference).one())

    async def plan(_runtime: "Runtime") -> tuple[SeededLevel, RunConfig]:
        return start, config

    play(plan, as_json=as_json)


@options_from(ForkRequest)
def fork(run: RunArgument, as_json: AsJson = False, **options: Any) -> None:
    """Start a new run from any event of a finished one, with its board and its public notes.

    The mode, observation, lessons and prompts are the parent's unless you give them.

    So is the agent, with its effort, its sampling and its explorers' model.

    Without --remember, it gets a copy of what its parent recalled and had learned, and keeps nothing.

    With --json: the same as for `arcade run`, and parent.
    """
    from arcade.quotas import OPERATOR
    from arcade.runs.fork import plan_fork

    request = ForkRequest.model_validate(request_fields(options))
    play(lambda runtime: plan_fork(runtime, OPERATOR, run, request), as_json=as_json)
