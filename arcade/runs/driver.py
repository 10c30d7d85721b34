"""Drives one run from its first event to its last."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing
from functools import partial
from typing import NoReturn

from arcade.agents.budget import SharedBudget
from arcade.agents.clock import Clock
from arcade.agents.endings import INTERNAL_ERROR, BranchEnded, LimitReached, OutOfStorage, WorldFailed
from arcade.agents.finish import adopt_solution, finish_run, may_adopt_solution
from arcade.agents.llm.client import ModelOptions, RunModels
from arcade.agents.loop import play
from arcade.agents.protocol import Agent, RunContext
from arcade.agents.registry import AGENTS
from arcade.agents.tools.executor import ToolExecutor
from arcade.agents.tools.table import TOOLS
from arcade.errors import OverLimit, SessionFailed, StorageError
from arcade.journal.events import Hint
from arcade.journal.paths import without_paths
from arcade.journal.values import has_helpers, split_agent
from arcade.quotas import MEGABYTE
from arcade.runs.helpers import wait_for_sandbox
from arcade.runs.run import Run
from arcade.storage.memories import size_of
from arcade.storage.runs import WriteConflict
from puzzles.core.world import FamilyError
from sandbox.protocol import Sandbox

log = logging.getLogger(__name__)


class RunDriver:
    """A run that this process drives. Its key lives here, and goes when the run does."""

    def __init__(self, run: Run, sandbox: Sandbox, silence_seconds: float) -> None:
        self.run = run
        self.unsaved: StorageError | None = None
        """Why the run's end could not be saved. Its lease will then expire."""
        journal, limits, ranked = run.journal, run.config.limits, bool(run.attempt)
        journal.progress.shows_content = not ranked
        played = journal.totals.seconds_until(journal.totals.latest)
        clock = Clock(limits.max_seconds - played - journal.delays.seconds, journal.delays)
        config, explorers = run.config, run.config.explorer_model
        other_model = explorers.public_agent if explorers and explorers.model != config.model else None
        self._context = RunContext(
            run.branches, config.mode, limits, sandbox, run.visitor, clock, ranked, config.prompts, other_model
        )
        self._lead = run.branches.lead
        self._silence_seconds = silence_seconds
        self._agent: Agent | None = None
        self._in_play = True
        self._halted: asyncio.Future[BranchEnded] = asyncio.get_running_loop().create_future()

    async def drive(self) -> None:
        """Play until the agent, a cap, `halt` or the database ends the run, and then save its `run_finished`."""
        run, context = self.run, self._context
        async with aclosing(run.branches), AsyncExitStack() as connections:
            playing = asyncio.create_task(self._play(connections))
            await context.clock.wait({playing, self._halted, run.journal.failure, run.journal.over_quota})
            self._in_play, out_of_time = False, self._out_of_time()
            raised = await _cancel(playing)
            ending = self._ending(raised) or out_of_time
            if ending in (raised, out_of_time) and may_adopt_solution(context, ending):
                adopting = asyncio.create_task(adopt_solution(context, ending))
                await Clock().wait({adopting, self._halted})  # It has no time cap, but it can be stopped.
                ending = self._ending(await _cancel(adopting)) or ending
            # A shared seed is not this run's to publish.
            finish_run(context, ending, None if run.start.shared_as else run.start.seed)
            if (end := run.journal.totals.end) and end.kept and not run.attempt:
                run.visitor.spend("storage_mb", size_of(end.kept) / MEGABYTE)
            try:
                await run.journal.flush()
            except WriteConflict:
                log.warning("Run %s lost its lease, and was ended by another process", run.id)
            except StorageError as error:
                self.unsaved = StorageError(f"The run has stopped spending, but its end could not be saved. {error}")
                log.error("The end of run %s was not saved. %s", run.id, error)

    def halt(self, ending: BranchEnded) -> None:
        if not self._halted.done():
            self._halted.set_result(ending)

    def take_hints(self, sent: Sequence[str]) -> None:
        """Journal those that are new. One that comes as the run ends can reach nobody, and is dropped."""
        if self._in_play and not self._lead.session.solved:
            for text in sent[len(self._lead.hints) :]:
                self.run.journal.add(Hint(text=text))
                self._lead.hints.append(text)

    async def _play(self, connections: AsyncExitStack) -> NoReturn:
        context, lead = self._context, self._lead
        if lead.session.solved:
            raise BranchEnded("solved", "agent", "The level starts solved.")
        with lead.waits.during("queues"):
            self._agent = agent = await connections.enter_async_context(self._open_agent())
            if has_helpers(context.mode):
                status = await wait_for_sandbox(context.sandbox, context.sandbox.ready(), self._notice)
                if status.state != "ready":
                    self._notice(f"Helpers cannot run. {status.detail}")
        shows_boards = self.run.config.agent_kind != "plugin"  # A plug-in's player observes as each turn begins.
        await play(agent.player(lead), ToolExecutor(context, TOOLS, "lead", lead, agent, shows_boards))

    def _open_agent(self) -> AbstractAsyncContextManager[Agent]:
        run = self.run
        options = {
            one.role: ModelOptions(
                credentials,
                one.model,
                one.effort,
                one.sampling,
                partial(one.pricing, credentials),
                self._silence_seconds,
            )
            for one, credentials in run.entrant.models
        }
        shared_budget = run.attempt.shared_budget if run.attempt else SharedBudget()
        models = RunModels(options["lead"], options.get("explorer"), shared_budget) if options else None
        return AGENTS[split_agent(run.config.agent).name].open(self._context, models)

    def _ending(self, raised: BaseException | None) -> BranchEnded | None:
        """What stopped play, unless it was the clock."""
        if isinstance(raised, BranchEnded):
            return raised
        if isinstance(raised, FamilyError | SessionFailed | OverLimit):
            return WorldFailed(raised)
        if (failure := self.run.journal.failure).done():
            detail = without_paths(str(failure.result()))
            return BranchEnded("failed", "service", f"The run stopped, because it could not be recorded. {detail}")
        if raised:
            log.error("Run %s crashed", self.run.id, exc_info=raised)
            return BranchEnded("failed", "service", INTERNAL_ERROR)
        if self._halted.done():
            return self._halted.result()
        return OutOfStorage(over_quota.result()) if (over_quota := self.run.journal.over_quota).done() else None

    def _out_of_time(self) -> BranchEnded:
        """The ending if the clock stopped play. The agent must be asked while its calls are still in flight."""
        reason = f"The time cap of {self._context.limits.max_seconds:g} s was reached."
        return (self._agent and self._agent.blame_timeout(reason, self._context.clock)) or LimitReached(reason)

    def _notice(self, text: str) -> None:
        self._lead.notice(without_paths(text))


async def _cancel(task: "asyncio.Task[None]") -> BaseException | None:
    """Cancel a task unless it is done, wait for it, and return what it raised."""
    task.cancel()
    await asyncio.wait({task})
    return None if task.cancelled() else task.exception()
