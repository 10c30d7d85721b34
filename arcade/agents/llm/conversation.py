"""One conversation with a model: each call is reserved, journalled, made, and retried if that may help."""

import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

from arcade.agents.branch import Branch
from arcade.agents.budget import BudgetExceeded, BudgetRequest, Grant
from arcade.agents.llm.client import ModelClient
from arcade.agents.llm.messages import with_hints, with_status
from arcade.agents.llm.tokens import CLOSING_TOKENS, HistorySize
from arcade.agents.retry import Backoff
from arcade.agents.tools.executor import Tool
from arcade.agents.tools.parsing import normalize_call
from arcade.agents.tools.schema import spec_of
from arcade.journal.delays import Waits
from arcade.journal.events import Prompted, Replied
from arcade.journal.values import PictureRef, PromptMessage, Reservation
from arcade.providers.errors import too_long
from arcade.providers.partial import PartialReply
from arcade.providers.protocol import Message, ProviderError, Reply
from puzzles.core.blobs import Blob, Picture

MAX_PICTURES = 90
"""In one conversation. Anthropic takes 100 in a request."""
NO_ROOM = "Waiting for another call to end, since the cap has no room for more at once."


class ContextFull(Exception):
    """The conversation cannot continue, and a new one may. The message says why."""


class NeedsReasoning(Exception):
    """The server does not take an earlier attempt's replies without their private reasoning."""


class UnreadableCall(Exception):
    """The server could not read the model's tool call, and sent an error in place of the reply."""


class Answer(NamedTuple):
    reply: Reply
    grant: Grant


class ModelConversation:
    def __init__(
        self, client: ModelClient, branch: Branch, system: str, offered: Sequence[type[Tool]], waits: Waits
    ) -> None:
        self._client = client
        self._branch = branch
        self._waits = waits
        self._system, self._tools = system, [spec_of(tool) for tool in offered]
        options, normalize = client.options, partial(normalize_call, offered=offered)
        sampling = {"sampling": options.sampling} if options.sampling else {}
        self._history = client.provider.start_conversation(
            client.model, self._system, self._tools, options.effort, normalize, **sampling
        )
        self.size = HistorySize(client.model.id, self._system, self._tools)
        self._reservation: Reservation | None = None
        """Of its latest call. None before the first, which alone journals the system prompt and the tools."""
        self._unsent: Sequence[Message] = ()
        self._hints_sent = 0
        self._lacks_reasoning = False
        """Whether it holds restored replies that the server has not yet accepted."""
        self.cached_before = 0
        """The input tokens that its next call would read from the cache, had an earlier attempt made it."""
        self.outlasts_time_cap = False
        """Whether its next reply is awaited past the time cap, to tell a slow model from a silent provider."""
        self.last_error: ProviderError | None = None
        """The latest failure that it waited out."""

    async def ask(self, turn: int, messages: Sequence[Message], max_tokens: int | None = None) -> Answer:
        hints, generic = self._branch.hints, self._client.options.credentials.spec.is_generic
        self._unsent = with_hints(messages, hints[self._hints_sent :], generic_server=generic)
        self._hints_sent = len(hints)
        self.size.add_messages(self._unsent)
        self._raise_if_full()
        backoff, reply_limit = Backoff(), self._client.reply_limits.longest_after(self.size.estimate)
        reply_limit = min(reply_limit, max_tokens or reply_limit)
        while True:
            try:
                outcome = await self._attempt(turn, reply_limit, backoff)
            except BudgetExceeded as exceeded:
                if backoff.last_error and exceeded.fault:
                    raise backoff.ending(exceeded.reason) from None
                raise
            if isinstance(outcome, Answer):
                return outcome
            reply_limit = outcome

    def restore(self, event: Prompted | Replied, pictures: Mapping[str, Blob]) -> Answer | None:
        """Add a call of an earlier attempt to the history. The private reasoning of its reply was never stored."""
        if isinstance(event, Prompted):
            messages = [_as_sent(message, pictures) for message in event.messages]
            self.size.add_messages(messages)
            self._history.add(messages)
            self._reservation = event.reservation
            return None
        assert self._reservation is not None
        history_bytes = self._history.restore_reply(event.text, event.tool_calls)
        reply = Reply(event.text, event.tool_calls, event.stop, event.usage, None, event.refusal, history_bytes)
        self._lacks_reasoning = True
        if event.usage and (event.usage.cache_read or event.usage.cache_write):
            self.cached_before = event.usage.all_input
        self._count_reply(reply, self._reservation.reply_tokens)
        return Answer(reply, Grant(self._reservation, 0, None))

    def _raise_if_full(self) -> None:
        if self._is_truncated:
            raise ContextFull(
                f"The input that {self._client.options.credentials.host} counts has stopped growing at "
                f"{self.size.most_counted:,} tokens, so it is dropping the oldest messages. "
                "For Ollama, raise OLLAMA_CONTEXT_LENGTH, to 32768 or more."
            )
        if self.size.pictures > MAX_PICTURES:
            raise ContextFull("The conversation holds as many pictures as a provider takes.")
        if self.size.replies and self._client.truncates_at and self.size.may_exceed(self._client.truncates_at):
            raise ContextFull("The server's context is full.")

    async def _attempt(self, turn: int, reply_limit: int, backoff: Backoff) -> Answer | int:
        """Make one call. After a failure that is worth a retry, return the reply limit for that."""
        client, branch, exploration = self._client, self._branch, self._client.context.exploration
        role = client.reply_limits.lead if branch.is_lead else client.reply_limits.explorer
        running, on_wait = exploration.running if exploration else None, partial(branch.notice, NO_ROOM, "wait")
        request = BudgetRequest(
            client.pricing, self.size.bound, min(role.wanted, reply_limit), role.least, running, on_wait
        )
        throttled = await self._throttle(self.size.estimate + request.reply_tokens)
        async with AsyncExitStack() as in_flight:
            with self._waits.during("queues"):
                grant = await in_flight.enter_async_context(client.budget.reserve(request))
                if exploration:
                    exploration.raise_if_called_off()
                call, asked = self._journal_prompt(turn, grant), grant.reservation.reply_tokens
                await branch.journal.flush()
            if self.outlasts_time_cap:
                in_flight.enter_context(branch.journal.delays.pending_call())
            try:
                reply = await self._call(call, asked, client.options.silence_seconds * 2 ** backoff.failures["silent"])
            except ProviderError as error:
                client.throttle.give_back(0 if error.may_be_billed else throttled)
                if (adapted := self._adapt(error, call, asked, reply_limit)) is not None:
                    return adapted
                branch.journal.add(backoff.record_failure(error, branch.name, call))
                client.outage = self.last_error = error if error.retryable else None
            else:
                client.throttle.give_back(max(0, throttled - reply.usage.total) if reply.usage else 0)
                if reply.usage and reply.usage.output > asked + CLOSING_TOKENS:
                    overrun = too_long(client.options.credentials, asked, reply.usage.output)
                    branch.journal.add(backoff.record_failure(overrun, branch.name))
                    raise backoff.ending()
                return Answer(reply, grant)
        with self._waits.during("retries"):
            if backoff.pause and backoff.last_error and backoff.last_error.fault in ("rate_limited", "busy"):
                await client.budget.shared_budget.back_off(request.role, backoff.pause)
            await backoff.wait()
        return reply_limit

    async def _call(self, call: int, reply_limit: int, silence_seconds: float) -> Reply:
        """Send the request, show its progress, and settle its reply. A failed call's time is not the agent's."""
        branch, progress = self._branch, self._branch.journal.progress
        began, arriving = time.monotonic(), PartialReply(progress.changed)
        try:
            with progress.track(branch.name, call, arriving):
                reply = await self._history.reply(reply_limit, arriving, silence_seconds)
        except ProviderError:
            self._waits.add("retries", time.monotonic() - began)
            raise
        seconds = round(time.monotonic() - began, 4)
        first_token = arriving.first_output_at and round(arriving.first_output_at - began, 4)
        self._client.settle(
            branch, call, reply, seconds=seconds, first_token=first_token, cached_before=self.cached_before
        )
        self._client.outage, self._lacks_reasoning, self.cached_before = None, False, 0
        self._count_reply(reply, reply_limit)
        return reply

    async def _throttle(self, tokens: int) -> int:
        """Wait until the server's allowance for a minute has room, and return the tokens taken from it."""
        allowance = self._client.reply_limits.per_minute
        if allowance is None:
            return 0

        def announce(seconds: float) -> None:
            text = f"Waiting up to {seconds:.0f} s, to stay within the allowance of {allowance:,} tokens a minute."
            self._branch.notice(text, "wait")

        with self._waits.during("retries"):
            return await self._client.throttle.take(tokens, allowance, announce)

    def _adapt(self, error: ProviderError, call: int, asked: int, reply_limit: int) -> int | None:
        """If another request may suit the server, return its reply limit. If another conversation may, raise."""
        notice = partial(self._branch.notice, releases=None if error.may_be_billed else call)
        if error.quirk:
            notice(f"{error.message} The request is sent again, in a form that it may take.")
            return reply_limit
        if error.fault == "bad_call":
            notice(error.message)
            raise UnreadableCall
        limits, can_restart, oversize = self._client.reply_limits, self.size.replies > 0, error.oversize
        if oversize and (lower := limits.lower(oversize, asked, self.size.estimate, can_restart=can_restart)):
            notice(f"{error.message} The request is sent again, with a reply limit of {lower:,} tokens.")
            return lower
        too_much_input = error.fault == "context_full" and oversize and oversize.bound != "reply"
        if can_restart and (too_much_input or error.may_be_full):
            notice(str(error) if error.may_be_full else error.message)
            raise ContextFull("The server takes no more in this conversation.")
        if self._lacks_reasoning and error.fault == "bad_request":
            notice(error.message)
            raise NeedsReasoning
        return None

    def _journal_prompt(self, turn: int, grant: Grant) -> int:
        """Return the call's number. The turn's messages go with its first call, when it is known what is left."""
        messages = self._with_status(turn, grant)
        self._history.add(messages)
        self._branch.journal.add(event := self._prompted(turn, messages, grant))
        self._unsent, self._reservation, self._branch.hints_read = (), grant.reservation, self._hints_sent
        return event.call

    def _with_status(self, turn: int, grant: Grant) -> Sequence[Message]:
        free = self._branch.journal.totals.is_free
        return with_status(self._unsent, self._client.context, self._branch, turn, grant, free=free)

    def _prompted(self, turn: int, messages: Sequence[Message], grant: Grant) -> Prompted:
        journal, is_first = self._branch.journal, self._reservation is None
        recorded = tuple(
            PromptMessage(
                text=one.text,
                pictures=journal.attach_pictures(one.pictures),
                answers=one.answers,
                is_error=one.is_error,
            )
            for one in messages
        )
        return Prompted(
            branch=self._branch.name,
            call=journal.totals.calls + 1,
            turn=turn,
            system=self._system if is_first else None,
            tools=tuple(map(asdict, self._tools)) if is_first else None,
            messages=recorded,
            reservation=grant.reservation,
        )

    def _count_reply(self, reply: Reply, reply_limit: int) -> None:
        self.size.add_reply(reply, reply_limit)
        if self._is_truncated:
            self._client.truncates_at = self.size.most_counted

    @property
    def _is_truncated(self) -> bool:
        credentials = self._client.options.credentials
        may_be_ollama = credentials.spec.is_generic and (credentials.is_local or ":11434" in credentials.base_url)
        return may_be_ollama and self.size.stopped_growing


def _as_sent(message: PromptMessage, pictures: Mapping[str, Blob]) -> Message:
    return Message(message.text, labelled(message.pictures, pictures), message.answers, message.is_error)


def labelled(references: Sequence[PictureRef], pictures: Mapping[str, Blob]) -> tuple[Picture, ...]:
    """The pictures that an event names, as they were shown."""
    shown = [(pictures[reference.hash], reference.label) for reference in references]
    return tuple(replace(picture, label=label) for picture, label in shown if isinstance(picture, Picture))
