"""Drives one run from its first event to its last."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack
from typing import Any, NoReturn

from arcade.agents.budget import Budget
from arcade.agents.endings import Ending
from arcade.agents.lead import lead
from arcade.agents.model import ModelAgent, meet
from arcade.agents.planner import Planner
from arcade.agents.stage import Agent, Stage
from arcade.agents.tools import has_helpers
from arcade.errors import StorageError
from arcade.journal.events import Notice
from arcade.journal.store import Overtaken
from arcade.providers.connect import connect
from arcade.runs.opening import Draft, Opened, pricing_of
from arcade.runs.waiting import wait_for_sandbox
from sandbox.contract import Sandbox

log = logging.getLogger(__name__)


class Run:
    """A run that this process drives. Its key lives here, and goes when the run does."""

    def __init__(self, opened: Opened, draft: Draft, sandbox: Sandbox) -> None:
        self.id = opened.id
        self.journal = opened.board.journal
        self.unsaved: StorageError | None = None
        """Why the run's end could not be saved. Its lease will then expire."""
        self._setup = setup = draft.setup
        self._access = draft.access
        self._sponsor = draft.sponsor
        self._stage = Stage(opened.board.view, setup.mode, setup.limits, sandbox)
        self._board = opened.board
        self._seed = opened.seed
        self._halted: asyncio.Future[Ending] = asyncio.get_running_loop().create_future()

    def halt(self, ending: Ending) -> None:
        if not self._halted.done():
            self._halted.set_result(ending)

    async def drive(self) -> None:
        """Play until the agent, a cap, `halt` or the database ends it, and then write the one `run_finished`."""
        async with AsyncExitStack() as connections:
            playing = asyncio.create_task(self._play(connections))
            ends: set[asyncio.Future[Any]] = {playing, self._halted, self.journal.failure}
            deadline = time.monotonic() + self._setup.limits.max_seconds
            while (left := deadline + self._sponsor.waited - time.monotonic()) > 0:
                if (await asyncio.wait(ends, timeout=left, return_when=asyncio.FIRST_COMPLETED))[0]:
                    break
            playing.cancel()
            await asyncio.wait({playing})
            ending = self._ending(None if playing.cancelled() else playing.exception())
            self.journal.add(self.journal.tally.finish(ending.outcome, ending.reason, self._seed))
            try:
                await self.journal.flush()
            except Overtaken:
                log.warning("Run %s lost its lease, and was ended by another process", self.id)
            except StorageError as error:
                self.unsaved = StorageError(f"The run has stopped spending, but its end could not be saved. {error}")
                log.error("The end of run %s was not saved. %s", self.id, error)

    def _ending(self, error: BaseException | None) -> Ending:
        if isinstance(error, Ending):
            return error
        if self.journal.failure.done():
            return Ending(
                "failed", f"The run stopped, because it could not be recorded. {self.journal.failure.result()}"
            )
        if error:
            log.error("Run %s crashed", self.id, exc_info=error)
            return Ending("failed", "The arcade hit an error of its own. The log has the details.")
        if self._halted.done():
            return self._halted.result()
        return Ending("out_of_budget", f"The time cap of {self._setup.limits.max_seconds:g} s was reached.")

    async def _play(self, connections: AsyncExitStack) -> NoReturn:
        agent = await self._agent(connections)
        if has_helpers(self._stage.mode):
            sandbox = self._stage.sandbox
            report = await wait_for_sandbox(sandbox, sandbox.ready(), self._say)
            if report.state != "ready":
                self._say(f"Helpers cannot run. {report.detail}")
        await lead(self._stage, agent, self._board)

    async def _agent(self, connections: AsyncExitStack) -> Agent:
        setup, stage = self._setup, self._stage
        if self._access is None:
            return Planner(stage)
        provider = await connect(self._access)
        connections.push_async_callback(provider.close)
        model = await meet(provider, setup.model, self.journal)
        if stage.view.needs_vision and model.vision is False:
            otherwise = "another kind of puzzle" if stage.view.family.needs_vision else "the text observation"
            raise Ending(
                "failed",
                f"{model.id} is text-only and cannot see images, which this run needs. Nothing was spent. "
                f"Choose a model with vision, or {otherwise}.",
            )
        pricing = pricing_of(setup, self._access)
        if pricing(0) is None:
            self._say(
                f"The price of {model.id} is unknown, so the dollar cap cannot apply. "
                f"The cap of {setup.limits.max_tokens:,} tokens bounds this run."
            )
        if setup.effort and model.efforts is not None and setup.effort not in model.efforts:
            self._say(f"{model.id} does not offer the effort {setup.effort}, so it gets the nearest that it has.")
        budget = Budget(setup.limits, self.journal.tally, pricing, self._sponsor)
        return ModelAgent(stage, provider, model, setup.effort, budget)

    def _say(self, text: str) -> None:
        self.journal.add(Notice(kind="info", text=text))
