"""What Inspect knows by name. Each function imports the arcade when it is called."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, TypeVar, cast

from inspect_ai import Task, task
from inspect_ai.agent import Agent, agent, react
from inspect_ai.scorer import Scorer, grouped, mean, scorer, stderr
from inspect_ai.tool import ToolSource

Function = TypeVar("Function", bound=Callable[..., Any])

PREFIX, DISTRIBUTION = "arcade", "agent-puzzle-arcade"
AVERAGED = ("moves_over_par", "fatal", "best_share", "wasted_share", "refused", "snapshot_moves")


def named(name: str, register: Callable[..., Any], **options: Any) -> Callable[[Function], Function]:
    """Register a function as `arcade/NAME`, however the arcade was installed.

    Inspect takes a prefix from the function's module. In an editable install it finds none, because the distribution
    has another name, and treats the module as a user's script. A function with no module keeps the name it is given.
    """

    def decorate(function: Function) -> Function:
        function.__module__ = DISTRIBUTION
        return cast(Function, register(name=f"{PREFIX}/{name}", **options)(function))

    return decorate


@named("suite", task)
def suite(file: str, mode: str | None = None, observation: str | None = None, seed_offset: int | None = None) -> Task:
    """The levels, limits and repeats of a suite file, or of a built-in suite by its name."""
    from arcade.evals.tasks import make_task

    return make_task(str(file), {}, mode, observation, seed_offset)


@named("levels", task)
def levels(
    levels: str | list[str], mode: str | None = None, observation: str | None = None, seed_offset: int | None = None
) -> Task:
    """Levels as a suite lists them: ids, ranges such as `maze/9x9@1..20`, families and files."""
    from arcade.evals.tasks import make_task

    listed = {"name": "levels", "levels": [levels] if isinstance(levels, str) else levels}
    return make_task(None, listed, mode, observation, seed_offset)


def _built_in(name: str, file: str) -> Callable[..., Task]:
    @named(name, task)
    def built_in(mode: str | None = None, observation: str | None = None, seed_offset: int | None = None) -> Task:
        from arcade.evals.tasks import make_task

        return make_task(file, {}, mode, observation, seed_offset)

    return built_in


_FILES = {file.name: str(file) for file in (files("arcade.sweeps") / "suites").iterdir()}
SUITES = {
    name: _built_in(name, _FILES[file]) for file in sorted(_FILES) if (name := file.removesuffix(".toml")) != file
}
"""The task of each built-in suite, by name."""


def puzzle_tools() -> ToolSource:
    """The tools of whichever sample is in play, for an agent such as `react(tools=[puzzle_tools()])`."""
    from arcade.evals.tools import SampleTools

    return SampleTools()


@named("player", agent)
def player(prompt: str | None = None) -> Agent:
    """Inspect's ReAct agent with the arcade's tools, which plays until the run ends.

    Args:
        prompt: A system message. The rules are in the first user message.
    """
    from inspect_ai.agent import AgentPrompt

    from arcade.evals.tasks import while_in_play

    system = AgentPrompt(prompt, handoff_prompt=None, assistant_prompt=None, submit_prompt=None) if prompt else None
    return react(prompt=system, tools=[puzzle_tools()], submit=False, on_continue=while_in_play, truncation="auto")


@named(
    "grades",
    scorer,
    metrics={
        "solved": [mean(), stderr(), grouped(mean(), "family", all=False)],
        **{name: [mean()] for name in AVERAGED},
    },
)
def grades() -> Scorer:
    """Ends the sample's run, verifies it, and grades its moves."""
    from arcade.evals.scoring import score_sample

    return score_sample
