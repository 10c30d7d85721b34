"""Each sample is an external run in the usual store. Its calls are made on the Python API's event loop."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from inspect_ai.util import StoreModel

from arcade.agents.endings import BranchEnded
from arcade.agents.tools.helper import HELPER_FAILURES
from arcade.api.background import submit
from arcade.errors import Conflict
from arcade.journal.agent_tokens import new_agent_token
from arcade.journal.values import EXTERNAL, Mode, has_helpers
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.external import ExternalResult
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime, stored_value
from puzzles.core.world import Level

T = TypeVar("T")

MAX_NAME = 80


class ArcadeFault(RuntimeError):
    """A failure of the arcade. The sample gets an error, and no score."""


class SampleRun(StoreModel):
    """In the sample's store, which the model does not see."""

    run: str = ""
    mode: Mode = "solo"
    by_cursor: bool = False
    ended: bool = False


async def with_runtime(job: Callable[[Runtime], Awaitable[T]]) -> T:
    """A job is finished even if a time limit ends its sample, so that it leaves no half of a call in the journal."""
    try:
        return await asyncio.shield(asyncio.wrap_future(submit(job)))
    except Exception as error:
        # Inspect would show the model some kinds of exception, as if they were its own mistakes.
        raise ArcadeFault(f"The arcade failed: {error}") from error


async def start_run(sample: SampleRun, level: Level, options: dict[str, Any], model: str) -> None:
    """`options` are fields of `RunConfig`."""

    async def start(runtime: Runtime) -> tuple[str, bool]:
        if has_helpers(options["mode"]) and (status := await runtime.sandbox.settled()).state == "unavailable":
            raise ArcadeFault(f"Helpers need a sandbox, so use the mode solo or explorers. {status.detail}")
        token = await asyncio.to_thread(stored_value, runtime.settings.data, "agent-token", new_agent_token)
        config = RunConfig(agent=EXTERNAL, agent_name=f"Inspect: {model}"[:MAX_NAME], agent_token=token, **options)
        run = await create_run(runtime, OPERATOR, SeededLevel(level), config)
        return run.id, run.branches.lead.session.spec.by_cursor

    sample.run, sample.by_cursor = await with_runtime(start)
    sample.mode = options["mode"]


async def call_tool(sample: SampleRun, tool: str, arguments: dict[str, Any]) -> ExternalResult | None:
    """None if the run had ended."""
    run = sample.run

    async def call(runtime: Runtime) -> ExternalResult | None:
        with suppress(Conflict):
            return await runtime.external_runs.call(OPERATOR, run, tool, arguments | {"by": "agent", "observe": True})
        return None

    result = await with_runtime(call)
    sample.ended = result is None or result.outcome is not None
    if result and not result.ok and result.text.startswith(HELPER_FAILURES["unavailable"]):
        raise ArcadeFault(result.text)
    return result


async def end_run(sample: SampleRun, ending: BranchEnded) -> None:
    """A run that has ended stays as it is."""
    run = sample.run

    async def end(runtime: Runtime) -> None:
        with suppress(Conflict):
            await runtime.external_runs.end(OPERATOR, run, ending)

    if run and not sample.ended:
        await with_runtime(end)
        sample.ended = True
