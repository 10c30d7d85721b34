"""Drives one run from its first event to its last."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import NoReturn

from arcade.agents.budget import Budget, SharedBudget
from arcade.agents.clock import Clock
from arcade.agents.endings import INTERNAL_ERROR, BranchEnded
from arcade.agents.lead import adopt_for_lead, lead
from arcade.agents.llm.conversation import ModelLink
from arcade.agents.llm.player import ModelAgent, fetch_model_info
from arcade.agents.llm.reply_limits import ReplyLimits
from arcade.agents.planner.agent import Planner
from arcade.agents.protocol import Agent, RunContext
from arcade.errors import StorageError
from arcade.journal.events import Hint, Notice
from arcade.journal.paths import model_name, without_paths
from arcade.journal.values import AGENT_CAUSES, Price, has_helpers
from arcade.providers.protocol import ProviderError
from arcade.providers.redaction import MIN_SECRET_LENGTH
from arcade.providers.registry import connect
from arcade.runs.helpers import wait_for_sandbox
from arcade.runs.run import Run, pricing_of
from arcade.storage.runs import WriteConflict
from arcade.text import pluralize
from sandbox.protocol import Sandbox

log = logging.getLogger(__name__)


class RunDriver:
    """A run that this process drives. Its key lives here, and goes when the run does."""

    def __init__(self, run: Run, sandbox: Sandbox, silence_seconds: float) -> None:
        self.run = run
        self.id = run.id
        self.journal = run.journal
        self.unsaved: StorageError | None = None
        """Why the run's end could not be saved. Its lease will then expire."""
        self._config = config = run.config
        self._credentials = run.credentials
        self._shared_budget = run.attempt.shared_budget if run.attempt else SharedBudget()
        self._silence_seconds = silence_seconds
        played = self.journal.totals.seconds_until(self.journal.totals.latest)
        self._clock = Clock(config.limits.max_seconds - played - self.journal.delays.seconds, self.journal.delays)
        self._context = RunContext(
            run.lead.view, config.mode, config.limits, sandbox, run.visitor, self._clock, ranked=bool(run.attempt)
        )
        self._context.past, self._context.reports = run.past, run.reports
        self.journal.progress.shows_content = not run.attempt
        self._agent: Agent | None = None
        self._board = run.lead
        self._seed = None if run.start.shared_as else run.start.seed  # A shared seed is not this run's to publish.
        self._in_play = True
        self._halted: asyncio.Future[BranchEnded] = asyncio.get_running_loop().create_future()

    def halt(self, ending: BranchEnded) -> None:
        if not self._halted.done():
            self._halted.set_result(ending)

    def holds_key(self, text: str) -> bool:
        """Or any long part of it."""
        key = self._credentials.key.get_secret_value() if self._credentials else ""
        return any(key[start : start + MIN_SECRET_LENGTH] in text for start in range(len(key) - MIN_SECRET_LENGTH + 1))

    def take_hints(self, sent: Sequence[str]) -> None:
        """Journal those that are new. One that comes as the run ends can reach nobody, and is dropped."""
        board = self._board
        if self._in_play and not board.workspace.solved:
            for text in sent[len(board.hints) :]:
                self.journal.add(Hint(text=text))
                board.hints.append(text)

    async def drive(self) -> None:
        """Play until the agent, a cap, `halt` or the database ends it, and then write the one `run_finished`."""
        async with AsyncExitStack() as connections:
            playing = asyncio.create_task(self._play(connections))
            await self._clock.wait({playing, self._halted, self.journal.failure})
            self._in_play, out_of_time = False, self._out_of_time()
            playing.cancel()
            await asyncio.wait({playing})
            raised = None if playing.cancelled() else playing.exception()
            ending = self._ending(raised) or out_of_time
            if ending in (raised, out_of_time):
                ending = await self._last_word(ending)
            if unread := len(self._board.hints) - self._board.hints_read:
                missed = f"The run ended before the lead's next turn, so it never got {pluralize(unread, 'hint')}."
                self._say(f"{missed} A fork from here gets every hint.")
            self._board.end_run(ending, self._seed)
            try:
                await self.journal.flush()
            except WriteConflict:
                log.warning("Run %s lost its lease, and was ended by another process", self.id)
            except StorageError as error:
                self.unsaved = StorageError(f"The run has stopped spending, but its end could not be saved. {error}")
                log.error("The end of run %s was not saved. %s", self.id, error)

    def _ending(self, error: BaseException | None) -> BranchEnded | None:
        if isinstance(error, BranchEnded):
            return error
        if self.journal.failure.done():
            why = without_paths(str(self.journal.failure.result()))
            return BranchEnded("failed", "service", f"The run stopped, because it could not be recorded. {why}")
        if error:
            log.error("Run %s crashed", self.id, exc_info=error)
            return BranchEnded("failed", "service", INTERNAL_ERROR)
        return self._halted.result() if self._halted.done() else None

    def _out_of_time(self) -> BranchEnded:
        """The ending if the clock is what stopped play."""
        reason = f"The time cap of {self._config.limits.max_seconds:g} s was reached."
        return (
            self._agent.out_of_time(reason, self._clock)
            if self._agent
            else BranchEnded("out_of_budget", "limit", reason)
        )

    async def _last_word(self, ending: BranchEnded) -> BranchEnded:
        """Play a solution that the lead could not. A loss that followed another's fault is not the agent's."""
        context, own = self._context, ending.cause in AGENT_CAUSES
        # A ranked run that others cut short is played on by its next attempt.
        if ending.outcome in ("out_of_budget", "failed") and (own or not context.ranked):
            ending = await adopt_for_lead(context, self._board, ending)
        if own and ending.outcome != "solved" and context.setback:
            ending.cause = context.setback.cause
            ending.reason += f" That may be due to an earlier fault: {context.setback.reason}"
        return ending

    async def _play(self, connections: AsyncExitStack) -> NoReturn:
        with self._board.waits.during("queues"):
            self._agent = agent = await self._prepare_agent(connections)
            if has_helpers(self._context.mode):
                sandbox = self._context.sandbox
                report = await wait_for_sandbox(sandbox, sandbox.ready(), self._say)
                if report.state != "ready":
                    self._say(f"Helpers cannot run. {report.detail}")
        await lead(self._context, agent, self._board)

    async def _prepare_agent(self, connections: AsyncExitStack) -> Agent:
        config, context = self._config, self._context
        if self._credentials is None:
            return Planner(context)
        try:
            provider = await connect(self._credentials)
        except ProviderError as error:
            raise BranchEnded("failed", "service", without_paths(str(error)), error.fault) from None
        connections.push_async_callback(provider.close)
        model = await fetch_model_info(provider, config.model, self.journal)
        name = model_name(config.agent).partition(":")[2]
        if context.view.needs_vision and model.vision is False:
            otherwise = "another kind of puzzle" if context.view.family.needs_vision else "the text observation"
            raise BranchEnded(
                "failed",
                "agent",
                f"{name} is text-only and cannot see images, which this run needs. Nothing was spent. "
                f"Choose a model with vision, or {otherwise}.",
                "no_vision",
            )
        pricing = pricing_of(config, self._credentials, model.price)
        self._tell_price(pricing(), name)
        if config.effort and model.efforts is not None and config.effort not in model.efforts:
            self._say(f"{name} does not offer the effort {config.effort}, so it gets the nearest that it has.")
        budget = Budget(config.limits, self.journal.totals, pricing, self._shared_budget)
        limits = ReplyLimits(config.limits, model)
        return ModelAgent(
            ModelLink(
                context, self._credentials, provider, model, config.effort, budget, limits, self._silence_seconds
            ),
            self.journal.progress,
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
            changed = price if price != self.journal.totals.price else None
            self.journal.add(Notice(kind="info", text=words[price.source], price=changed))

    def _say(self, text: str) -> None:
        self.journal.add(Notice(kind="info", text=without_paths(text)))
