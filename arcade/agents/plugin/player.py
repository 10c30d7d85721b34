"""A plug-in's function as the player of one branch: its prompts are served, and its tool calls are its turns."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import count, pairwise

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded, Crashed, RunEnded
from arcade.agents.llm.client import ModelClient
from arcade.agents.plugin.handles import Calls, Game, Model, Prompt, Result, View
from arcade.agents.plugin.prompting import PromptConversation
from arcade.agents.plugin.recording import RecordedTurn, Recording, view_of
from arcade.agents.plugin.thread import Ended, PluginThread, Request
from arcade.agents.protocol import Decision, RunContext
from arcade.agents.tools.board import Observe
from arcade.agents.tools.table import tools_for
from arcade.errors import OverLimit
from arcade.providers.protocol import Message, ProviderError
from arcade.providers.redaction import safe_quote, without_key

log = logging.getLogger(__name__)

Play = Callable[..., Awaitable[object]]

MAX_PARALLEL_PROMPTS = 8
REPLAY_MARGIN_SECONDS = 10
METER_SECONDS = 0.25
RESTARTED = "The agent did not repeat the calls of its interrupted attempt, so it starts again from this board."


class PluginPlayer:
    def __init__(self, play: Play, context: RunContext, branch: Branch, client: ModelClient | None) -> None:
        self._play = play
        self._context = context
        self._branch = branch
        self._client = client
        self._recording = Recording(branch.resume_point)
        self._thread: PluginThread | None = None
        self._view: View
        self._pending: Request | None = None
        """The tool calls that the function is waiting for."""
        self._snapshots_before = 0
        self._slots = asyncio.Semaphore(MAX_PARALLEL_PROMPTS)
        self._calls_in_flight = 0
        self._was_answered = False
        """Whether the function has had a reply in this turn."""
        self._abandoned_failure: ProviderError | None = None
        self._prompt_numbers = count(self._recording.last_prompt + 1)
        self._outlasts_time_cap = bool(branch.resume_point and branch.resume_point.after_provider_fault)

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        results, recorded = [Result(not one.is_error, one.text) for one in answers], self._recording.turns
        if recorded and recorded[-1].calls and not recorded[-1].results:
            if not answers:  # The earlier attempt was cut short while its explorers were at work.
                return Decision(recorded[-1].calls, by_model=False)
            recorded[-1].results = results
        try:
            if recorded:
                await self._resume()
            else:
                await self._begin_turn(results)
            request = await self._serve_prompts(turn)
        except BaseException:
            self._cancel()
            raise
        assert not isinstance(request.content, Prompt)
        self._pending, self._snapshots_before = request, len(self._context.branches.snapshots)
        self._outlasts_time_cap = False
        if self._client and self._branch.is_lead:
            self._client.budget.set_aside_for_lead(self._client.pricing, 0, 0)
        return Decision(request.content, by_model=False)

    async def aclose(self) -> None:
        if self._thread:
            await self._thread.aclose()

    def _cancel(self) -> None:
        if self._thread:
            self._thread.close()

    async def _begin_turn(self, results: Sequence[Result]) -> None:
        branches, now = self._context.branches, await self._observe()
        sent = branches.snapshots[self._snapshots_before :] if self._pending and self._branch.is_lead else []
        self._show(now, results, sent)

    async def _observe(self) -> RecordedTurn:
        return RecordedTurn(await self._branch.observe(), self._branch.session.solved)

    def _show(self, turn: RecordedTurn, results: Sequence[Result] = (), explorers: Sequence[str] = ()) -> None:
        """Answer the function's last tool calls, or start it if it has made none."""
        reports = [self._context.branches.reports[name] for name in explorers]
        self._view = view_of(turn.observation, turn.solved, results, reports)
        if self._pending:
            self._pending.answer(self._view)
        else:
            self._start()

    def _start(self) -> None:
        branch, spec = self._branch, self._context.spec
        self._thread = thread = PluginThread(f"plug-in agent of run {branch.journal.run} ({branch.name})")
        offered = tools_for("lead" if branch.is_lead else "explorer", *self._context.tool_terms)
        game = Game(
            rules=spec.rules,
            tools=tuple(tool.name for tool in offered if tool is not Observe),
            helper_guide=spec.helper_guide,
            question=branch.question,
            memory=branch.recalled,
            _view=lambda: self._view,
            _send=thread.send,
        )
        model = [Model(_send=thread.send)] if self._client else []
        thread.start(lambda: self._play(game, *model))

    async def _serve_prompts(self, turn: int) -> Request:
        """Until the function calls a tool, and the model calls that it began before that have ended.

        A provider's error or a cap is raised here and not in the function, which therefore cannot catch it.
        """
        self._was_answered, self._abandoned_failure = False, None
        try:
            async with asyncio.TaskGroup() as calls:
                metering = calls.create_task(self._charge_own_time())
                while isinstance(request := await self._next_request(), Request):
                    if not isinstance(request.content, Prompt):
                        break
                    calls.create_task(self._ask(turn, request, request.content, next(self._prompt_numbers)))
                metering.cancel()
                ending = self._ending(request) if isinstance(request, Ended) else None
                if error := self._abandoned_failure:
                    reason = f"The agent stopped waiting for a call that the provider had failed. {error.message}"
                    self._context.record_fault(BranchEnded("failed", "provider", reason, error.fault))
                if ending:
                    raise ending  # This drops the calls in flight, so that nothing they meet can excuse the loss.
        except ExceptionGroup as group:
            raise group.exceptions[0] from None
        assert isinstance(request, Request)
        return request

    async def _charge_own_time(self) -> None:
        """The function's time outside model calls counts against its visitor's quota, as a helper's does."""
        visitor = self._context.visitor
        while True:
            try:
                visitor.check("helper_seconds")
            except OverLimit as refusal:
                raise RunEnded("failed", "service", f"The agent could not go on. {refusal}") from None
            began, was_idle = time.monotonic(), not self._calls_in_flight
            try:
                await asyncio.sleep(METER_SECONDS)
            finally:
                if was_idle and not self._calls_in_flight:
                    visitor.spend("helper_seconds", time.monotonic() - began)

    async def _next_request(self) -> Request | Ended:
        """The next that no recorded reply answers."""
        assert self._thread
        while isinstance(request := await self._thread.next_request(), Request):
            if not (isinstance(request.content, Prompt) and (reply := self._recording.take_reply(request.content))):
                break
            request.answer(reply)
        return request

    async def _ask(self, turn: int, request: Request, prompt: Prompt, number: int) -> None:
        assert self._client, "Only a run with a model has a handle for it."
        async with self._slots:
            if request.abandoned:
                return
            with self._branch.waits.parallel() as waits:
                conversation = PromptConversation(self._client, self._branch, waits, prompt, number)
                conversation.outlasts_time_cap = self._outlasts_time_cap
                request.future.add_done_callback(lambda _: self._note_abandonment(request, conversation.last_error))
                self._calls_in_flight += 1
                try:
                    reply = await conversation.send(turn)
                finally:
                    self._calls_in_flight -= 1
                self._was_answered |= not request.abandoned
                request.answer(reply)

    def _note_abandonment(self, request: Request, error: ProviderError | None) -> None:
        """The provider is at fault only if the function gave up on a failing call while it had no reply to act on."""
        if request.abandoned and error and not self._was_answered and self._thread and not self._thread.has_ended:
            self._abandoned_failure = error

    async def _resume(self) -> None:
        """Replay the recorded turns, off the agent's clock. If the function's calls differ, restart it here."""
        turns, self._recording.turns = self._recording.turns, []
        if turns[-1].calls:
            turns.append(await self._observe())
        # The limit is on the wall clock, since nothing else would end a replay that never comes back.
        played = self._context.limits.max_seconds - self._context.clock.left
        with self._branch.waits.during("queues"), suppress(TimeoutError):
            async with asyncio.timeout(2 * played + REPLAY_MARGIN_SECONDS):
                if await self._replay(turns):
                    return
        self._cancel()
        self._pending = None
        self._branch.notice(RESTARTED, "new_conversation")
        self._show(turns[-1])

    async def _replay(self, turns: Sequence[RecordedTurn]) -> bool:
        self._show(turns[0])
        for before, after in pairwise(turns):
            request = await self._next_request()
            if isinstance(request, Ended) or not _begins_with(request.content, before.calls):
                return False
            self._pending = request
            self._show(after, before.results, before.explorers)
        return True

    def _ending(self, ended: Ended) -> BranchEnded:
        branch = self._branch
        if (crash := ended.crash) is None:
            missing = "with the board unsolved" if branch.is_lead else "without a report"
            reason = (
                f"The agent returned {missing}.{'' if self._pending else ' It called no tool: is an await missing?'}"
            )
            return (Crashed if branch.is_lead else BranchEnded)("failed", "agent", reason)
        key = self._client.options.credentials.key.get_secret_value() if self._client else ""
        log.error("The plug-in agent of run %s crashed\n%s", branch.journal.run, without_key(crash.traceback, key))
        kind, message = (safe_quote(text, key, ()) for text in (crash.kind, crash.message))
        raised = f"{kind}: {message}" if message else kind
        return Crashed("failed", "agent", f"The agent crashed with {raised}. The log has the traceback.")


def _begins_with(content: Prompt | Calls, recorded: Calls) -> bool:
    """The drags that were not run after a refused one may be missing from the record."""
    return not isinstance(content, Prompt) and content[: len(recorded)] == recorded
