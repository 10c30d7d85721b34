"""Makes a task of a suite: a sample for each level, and the steps that start and end each one's run."""

import logging
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from math import ceil
from typing import Any, get_args

from inspect_ai import Task
from inspect_ai.agent import AgentState
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageAssistant, ContentText, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import store_as

from arcade.agents.endings import BranchEnded
from arcade.agents.loop import MAX_MISSES, NO_CALL
from arcade.agents.tools.external import ReadRules
from arcade.errors import BadInput
from arcade.evals.costs import ensure_price
from arcade.evals.registry import grades, named, player
from arcade.evals.runs import SampleRun, call_tool, end_run, start_run
from arcade.evals.tools import NO_UNDO, SampleTools, content_of
from arcade.journal.values import PLANNER
from arcade.runs.config import RunConfig
from arcade.settings import Settings
from arcade.sweeps.suite.load import load_plan
from arcade.sweeps.suite.plan import Plan
from arcade.version import VERSION
from puzzles.core.world import Level, ObservationKind
from puzzles.registry import family_of

REQUEST = f"Solve this puzzle. Whatever the instructions below say, your turns and time are limited. {NO_UNDO}"

Start = tuple[Level, dict[str, Any]]
"""A sample's level, and the options of its run."""

log = logging.getLogger(__name__)


def make_task(
    source: str | None, listed: Mapping[str, object], mode: str | None, observation: str | None, seed_offset: int | None
) -> Task:
    """`source` and `listed` are the suite and the overrides of `load_plan`."""
    if observation not in (None, *get_args(ObservationKind)):
        raise BadInput(f"There is no observation {observation!r}. Use {', '.join(get_args(ObservationKind))}.")
    # Inspect supplies the model, so the suite's own agents, and their memory, play no part.
    overrides = {**listed, "agents": [PLANNER], "remember": [False]}
    overrides |= {"modes": [mode]} if mode else {}
    overrides |= {} if seed_offset is None else {"seed_offset": seed_offset}
    with ThreadPoolExecutor(1) as thread:  # Inspect may make a task on its event loop, and this runs its own.
        plan = thread.submit(load_plan, source, Settings(), log.warning, overrides=overrides).result()
    modes, limits = {entry.config.mode for entry in plan.entries}, plan.entries[0].config.limits
    options = {"mode": modes.pop() if len(modes) == 1 else RunConfig().mode, "limits": limits}
    starts = _starts(plan, observation, options)
    samples = [
        Sample(
            REQUEST, id=name, metadata={"level": level.id, "family": level.family, "observation": run["observation"]}
        )
        for name, (level, run) in starts.items()
    ]
    return Task(
        dataset=MemoryDataset(samples, name=plan.name),
        setup=_setup(starts),
        solver=player(),
        scorer=grades(),
        cleanup=_cleanup,
        epochs=plan.repeats,
        turn_limit=limits.max_turns,
        token_limit=limits.max_tokens,
        working_limit=ceil(limits.max_seconds),
        version=plan.version,
        metadata={"suite": plan.suite, "mode": options["mode"], "seed_offset": plan.seed_offset, "arcade": VERSION},
    )


async def while_in_play(state: AgentState) -> bool | str:
    """For `react`: go on until the run ends, or the model keeps making no call."""
    if store_as(SampleRun).ended:
        return False
    replies = (message for message in reversed(state.messages) if isinstance(message, ChatMessageAssistant))
    misses = len(list(takewhile(lambda reply: not reply.tool_calls, replies)))
    return not misses or (misses < MAX_MISSES and NO_CALL)


def _starts(plan: Plan, observation: str | None, options: dict[str, Any]) -> dict[str, Start]:
    """By sample id. A kind of observation skips the families that lack it, as it does in a sweep."""
    kinds = [observation] if observation else list(dict.fromkeys(entry.config.observation for entry in plan.entries))
    starts: dict[str, Start] = {}
    for level in plan.levels:
        offered = family_of(level).observations
        for kind in (kind or offered[0] for kind in kinds if kind in (None, *offered)):
            starts[level.id if len(kinds) == 1 else f"{level.id} {kind}"] = level, options | {"observation": kind}
    if not starts:
        raise BadInput(f"None of the levels can be observed as {observation!r}.")
    if skipped := {level.family for level in plan.levels} - {level.family for level, _ in starts.values()}:
        log.warning("The levels of %s are left out: they cannot be observed as %s.", ", ".join(sorted(skipped)), *kinds)
    return starts


def _setup(starts: Mapping[str, Start]) -> Solver:
    """The levels are no argument of the solver, since Inspect would write them into its log."""

    @named("start_run", solver)
    def start() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            sample = state.store_as(SampleRun)
            level, options = starts[str(state.sample_id)]
            if ensure_price(get_model()) and state.cost_limit is None:
                state.cost_limit = options["limits"].max_cost
            await start_run(sample, level, options, str(state.model))
            if rules := await call_tool(sample, ReadRules.name, {}):
                state.user_prompt.content = [ContentText(text=state.user_prompt.text), *content_of(rules)]
            state.tools = await SampleTools(state).tools()
            state.completed = sample.ended
            return state

        return solve

    return start()


async def _cleanup(state: TaskState) -> None:
    """The scorer ends the run of a sample that gets so far."""
    ending = BranchEnded("interrupted", "service", "Inspect ended the sample without scoring it.")
    await end_run(state.store_as(SampleRun), ending)
