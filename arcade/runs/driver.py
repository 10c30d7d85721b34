"""Drives one run from its first event to its last."""

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import NoReturn

from arcade.agents.budget import Budget
from arcade.agents.clock import Clock
from arcade.agents.endings import Ending
from arcade.agents.lead import adopt_for_lead, lead
from arcade.agents.model import ModelAgent, meet
from arcade.agents.planner import Planner
from arcade.agents.reply_limits import ReplyLimits
from arcade.agents.stage import Agent, Stage
from arcade.agents.talk import ModelLink
from arcade.agents.tools import has_helpers
from arcade.errors import StorageError
from arcade.journal.events import Notice, Price
from arcade.journal.store import Overtaken
from arcade.providers.connect import connect
from arcade.providers.contract import ProviderError
from arcade.providers.faults import silent
from arcade.runs.opening import Draft, Opened, pricing_of
from arcade.runs.waiting import wait_for_sandbox
from sandbox.contract import Sandbox

SHORTEST_SILENCE = 2.0
"""Seconds. A provider is not blamed for less."""

log = logging.getLogger(__name__)


class Run:
    """A run that this process drives. Its key lives here, and goes when the run does."""

    def __init__(self, opened: Opened, draft: Draft, sandbox: Sandbox, silence_seconds: float) -> None:
        self.id = opened.id
        self.journal = opened.board.journal
        self.unsaved: StorageError | None = None
        """Why the run's end could not be saved. Its lease will then expire."""
        self._setup = setup = draft.setup
        self._access = draft.access
        self._sponsor = draft.sponsor
        self._silence_seconds = silence_seconds
        self._clock = Clock(setup.limits.max_seconds, draft.sponsor)
        self._stage = Stage(opened.board.view, setup.mode, setup.limits, sandbox, self._clock)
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
            await self._clock.wait({playing, self._halted, self.journal.failure})
            out_of_time = self._out_of_time()
            playing.cancel()
            await asyncio.wait({playing})
            raised = None if playing.cancelled() else playing.exception()
            ending = self._ending(raised) or out_of_time
            if ending in (raised, out_of_time) and ending.outcome in ("out_of_budget", "failed"):
                ending = await adopt_for_lead(self._stage, self._board, ending)
            tally = self.journal.tally
            self.journal.add(tally.finish(ending.outcome, ending.reason, self._seed, ending.fault, ending.retry_after))
            try:
                await self.journal.flush()
            except Overtaken:
                log.warning("Run %s lost its lease, and was ended by another process", self.id)
            except StorageError as error:
                self.unsaved = StorageError(f"The run has stopped spending, but its end could not be saved. {error}")
                log.error("The end of run %s was not saved. %s", self.id, error)

    def _ending(self, error: BaseException | None) -> Ending | None:
        if isinstance(error, Ending):
            return error
        if self.journal.failure.done():
            return Ending(
                "failed", f"The run stopped, because it could not be recorded. {self.journal.failure.result()}"
            )
        if error:
            log.error("Run %s crashed", self.id, exc_info=error)
            return Ending("failed", "The arcade hit an error of its own. The log has the details.")
        return self._halted.result() if self._halted.done() else None

    def _out_of_time(self) -> Ending:
        """The ending if the clock is what stopped play. If the provider was silent or failing, that is its fault."""
        cap = self._setup.limits.max_seconds
        reason = f"The time cap of {cap:g} s was reached."
        calls, error = self.journal.progress.now(), self._stage.outage
        waited = max((call.seconds for call in calls if call.phase == "waiting"), default=0)
        if self._access and waited >= max(SHORTEST_SILENCE, min(cap / 2, self._silence_seconds / 2)):
            error = silent(self._access, round(waited))
        if error and all(call.phase == "waiting" for call in calls):
            return Ending("failed", f"{error.what} {reason} {error.advice}", error.fault, error.retry_after)
        return Ending("out_of_budget", reason)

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
        try:
            provider = await connect(self._access)
        except ProviderError as error:
            raise Ending("failed", str(error), error.fault) from None
        connections.push_async_callback(provider.close)
        model = await meet(provider, setup.model, stage, self.journal)
        if stage.view.needs_vision and model.vision is False:
            otherwise = "another kind of puzzle" if stage.view.family.needs_vision else "the text observation"
            raise Ending(
                "failed",
                f"{model.id} is text-only and cannot see images, which this run needs. Nothing was spent. "
                f"Choose a model with vision, or {otherwise}.",
                "no_vision",
            )
        pricing = pricing_of(setup, self._access, model.price)
        self._tell_price(pricing(), model.id)
        if setup.effort and model.efforts is not None and setup.effort not in model.efforts:
            self._say(f"{model.id} does not offer the effort {setup.effort}, so it gets the nearest that it has.")
        budget = Budget(setup.limits, self.journal.tally, pricing, self._sponsor)
        limits = ReplyLimits(setup.limits, model)
        return ModelAgent(
            ModelLink(stage, self._access, provider, model, setup.effort, budget, limits, self._silence_seconds)
        )

    def _tell_price(self, price: Price, model_id: str) -> None:
        rates = f"${price.input:g} for a million tokens in, and ${price.output:g} out"
        words = {
            "assumed": f"The price of {model_id} is not known, so the cap holds it at a cautious one: {rates}. "
            "Its costs are shown as at most. Give its real price to go further under the same cap.",
            "free": "This is a local server with no key, so its calls are free.",
            "provider": f"The provider lists {model_id} at {rates}.",
        }
        if price.source in words:
            changed = price if price != self.journal.tally.price else None
            self.journal.add(Notice(kind="info", text=words[price.source], price=changed))

    def _say(self, text: str) -> None:
        self.journal.add(Notice(kind="info", text=text))
