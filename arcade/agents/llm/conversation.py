"""One conversation with a model: every call is reserved, journalled, made and settled."""

import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from arcade.agents.branch import Branch
from arcade.agents.budget import Budget, BudgetExceeded, BudgetRequest, Grant
from arcade.agents.llm.hints import with_hints
from arcade.agents.llm.reply_limits import ReplyLimits
from arcade.agents.llm.status import STATUS_TOKENS, with_status
from arcade.agents.llm.throttle import Throttle
from arcade.agents.llm.tokens import BYTES_PER_TOKEN, CLOSING_TOKENS, messages_bound, prefix_bound
from arcade.agents.llm.truncation import TruncationWatch
from arcade.agents.prompts import system_prompt
from arcade.agents.protocol import RunContext
from arcade.agents.retry import Backoff
from arcade.agents.tools.parsing import tidy_call
from arcade.agents.tools.schemas import spec_of, tools_for
from arcade.journal.events import Notice, Prompted, Replied
from arcade.journal.values import Effort, Price, PromptMessage, Reservation, Usage
from arcade.providers.credentials import Credentials
from arcade.providers.errors import too_long
from arcade.providers.partial import PartialReply
from arcade.providers.prices import assumed_price
from arcade.providers.protocol import Message, ModelInfo, Provider, ProviderError, Reply
from puzzles.core.blobs import Blob, Picture

MAX_PICTURES = 90
"""In one conversation. Anthropic takes 100 in a request."""
NO_ROOM = "Waiting for another call to end, since the cap has no room for more at once."


class ContextFull(Exception):
    """The conversation cannot go on, and a new one may. The message says why."""


class NeedsReasoning(Exception):
    """The server does not take an earlier attempt's replies without their private reasoning."""


class UnreadableCall(Exception):
    """The server could not read the model's tool call, and sent an error in place of the reply."""


@dataclass
class ModelLink:
    """What all of a run's conversations with its model share."""

    context: RunContext
    credentials: Credentials
    provider: Provider
    model: ModelInfo
    effort: Effort | None
    budget: Budget
    reply_limits: ReplyLimits
    silence_seconds: float
    pace: Throttle = field(default_factory=Throttle)
    outage: ProviderError | None = None
    """The provider's latest failure, until it next answers."""
    parses_calls: bool = False
    """Whether the server has found a tool call in any reply."""
    drops_input_past: int | None = None
    """Tokens, at a server that was seen to drop old messages."""


@dataclass(frozen=True)
class Answered:
    reply: Reply
    grant: Grant


class ModelConversation:
    def __init__(self, link: ModelLink, branch: Branch) -> None:
        self._link = link
        self._branch = branch
        system = system_prompt(link.context, branch)
        offered = tools_for("lead" if branch.is_lead else "explorer", link.context.mode, branch.view.by_cursor)
        tools = [spec_of(tool) for tool in offered]
        self._conversation = link.provider.start_conversation(
            link.model, system, tools, link.effort, lambda call: tidy_call(call, offered)
        )
        self._prefix: dict[str, Any] = {"system": system, "tools": tuple(map(asdict, tools))}
        """Journalled with the first call only."""
        self._counted = 0
        """The tokens of the history, as far as the provider has counted them."""
        self._uncounted = prefix_bound(system, tools)
        """An upper bound on the rest."""
        self._unsent: Sequence[Message] = ()
        self._hints_told = 0
        self._pictures = 0
        self._truncation = TruncationWatch()
        self._truncation.sent(self._uncounted)
        self._full: str | None = None
        self._reservation: Reservation | None = None
        self._lacks_reasoning = False
        """Whether it holds recalled replies, and the server has not yet taken them."""
        self.once_cached = 0
        """The input tokens that its next call would read from the cache, had an earlier attempt made it."""
        self.pending_calls = False
        """Whether its next reply is awaited past the time cap, to tell a slow model from a silent provider."""
        self.replies = 0

    @property
    def input_bound(self) -> int:
        return self._counted + self._uncounted

    @property
    def input_estimate(self) -> int:
        return self._counted + self._uncounted // BYTES_PER_TOKEN

    def recall(self, event: Prompted | Replied, pictures: Mapping[str, Blob]) -> Answered | None:
        """Put a call of an earlier attempt into the history. The private reasoning of its reply was never kept."""
        if isinstance(event, Prompted):
            messages = [_as_sent(said, pictures) for said in event.messages]
            self._count(messages)
            self._conversation.add(messages)
            self._prefix, self._reservation = dict.fromkeys(self._prefix), event.reservation
            return None
        assert self._reservation is not None
        size = self._conversation.restore_reply(event.text, event.tool_calls)
        reply = Reply(event.text, event.tool_calls, event.stop, event.usage, None, event.refusal, size)
        self._lacks_reasoning = True
        if event.usage and (event.usage.cache_read or event.usage.cache_write):
            self.once_cached = event.usage.total - event.usage.output
        self._count_reply(reply, self._reservation)
        return Answered(reply, Grant(self._reservation, 0, None))

    def _count(self, messages: Sequence[Message]) -> None:
        self._pictures += sum(len(message.pictures) for message in messages)
        self._uncounted += (added := messages_bound(messages, self._link.model.id) + STATUS_TOKENS * bool(messages))
        self._truncation.sent(added)

    async def ask(self, turn: int, messages: Sequence[Message]) -> Answered:
        link, hints = self._link, self._branch.hints
        messages, self._hints_told = (
            with_hints(messages, hints[self._hints_told :], link.credentials.provider),
            len(hints),
        )
        self._count(messages)
        if self._full:
            raise ContextFull(self._full)
        if self._pictures > MAX_PICTURES:
            raise ContextFull("The conversation holds as many pictures as a provider takes.")
        if self.replies and self._truncation.counted + self._uncounted // 2 > (link.drops_input_past or 2**31):
            raise ContextFull("The server's context is full.")
        self._unsent = messages
        patience, most = Backoff(), link.reply_limits.longest_after(self.input_estimate)
        while True:
            try:
                outcome = await self._attempt(turn, most, patience)
            except BudgetExceeded as no_room:
                if patience.error and no_room.fault:
                    raise patience.ending(no_room.reason) from None
                raise
            if isinstance(outcome, Answered):
                return outcome
            most = outcome

    async def _attempt(self, turn: int, most: int, patience: Backoff) -> Answered | int:
        """Make one call. After a failure that may pass, give the reply limit for the next."""
        link, branch, exploration = self._link, self._branch, self._link.context.exploration
        role = link.reply_limits.lead if branch.is_lead else link.reply_limits.explorer
        at_work = exploration.at_work if exploration else None
        request = BudgetRequest(
            self.input_bound, min(role.wanted, most), role.least, at_work, lambda: self._wait(NO_ROOM)
        )
        paced = await self._keep_pace(self.input_estimate + request.reply_tokens)
        async with AsyncExitStack() as held:
            with branch.waits.during("queues"):
                grant = await held.enter_async_context(link.budget.reserve(request))
                if exploration:
                    exploration.require_open()
                call, asked = self._journal_prompt(turn, grant), grant.reservation.reply_tokens
                await branch.journal.flush()
            if self.pending_calls:
                held.enter_context(branch.journal.delays.pending_call())
            began, partial = time.monotonic(), PartialReply(branch.journal.progress.changed)
            silence = link.silence_seconds * 2 ** patience.failures["silent"]
            try:
                with branch.journal.progress.track(branch.name, call, partial):
                    reply = await self._conversation.reply(asked, partial, silence)
            except ProviderError as error:
                branch.waits.add("retries", time.monotonic() - began)
                link.pace.give_back(0 if error.may_be_billed else paced)
                if (adjusted := self._adjust(error, call, asked, most)) is not None:
                    return adjusted
                branch.journal.add(patience.record_failure(error, branch.name, call))
                link.outage = error if error.retryable else None
            else:
                link.outage, self._lacks_reasoning = None, False
                first_token = partial.first_output_at and round(partial.first_output_at - began, 4)
                self._settle(call, reply, grant.reservation, first_token, round(time.monotonic() - began, 4))
                link.pace.give_back(max(0, paced - reply.usage.total) if reply.usage else 0)
                if reply.usage and reply.usage.output > asked + CLOSING_TOKENS:
                    branch.journal.add(
                        patience.record_failure(too_long(link.credentials, asked, reply.usage.output), branch.name)
                    )
                    raise patience.ending()
                return Answered(reply, grant)
        with branch.waits.during("retries"):
            if patience.pause and patience.error and patience.error.fault in ("rate_limited", "busy"):
                await link.budget.shared_budget.back_off(patience.pause)
            await patience.wait()
        return most

    async def _keep_pace(self, tokens: int) -> int:
        """Wait until the server's allowance for a minute has room, and give the tokens taken from it."""
        allowance = self._link.reply_limits.per_minute
        if allowance is None:
            return 0

        def tell(seconds: float) -> None:
            self._wait(f"Waiting up to {seconds:.0f} s, to stay within the allowance of {allowance:,} tokens a minute.")

        with self._branch.waits.during("retries"):
            await self._link.pace.take(tokens, allowance, tell)
        return min(tokens, allowance)

    def _adjust(self, error: ProviderError, call: int, asked: int, most: int) -> int | None:
        """Where another request would suit the server, say so and give its reply limit, or raise what follows."""
        releases = None if error.may_be_billed else call
        if error.quirk:
            self._say(f"{error.message} The request is sent again, in a form that it may take.", releases)
            return most
        if error.fault == "bad_call":
            self._say(error.message, releases)
            raise UnreadableCall
        limits, can_restart = self._link.reply_limits, self.replies > 0
        if error.oversize and (
            less := limits.lower(error.oversize, asked, self.input_estimate, can_restart=can_restart)
        ):
            self._say(f"{error.message} The request is sent again, with a reply limit of {less:,} tokens.", releases)
            return less
        too_much_input = error.fault == "context_full" and error.oversize and error.oversize.bound != "reply"
        if can_restart and (too_much_input or error.may_be_full):
            self._say(str(error) if error.may_be_full else error.message, releases)
            raise ContextFull("The server takes no more in this conversation.")
        if self._lacks_reasoning and error.fault == "bad_request":
            self._say(error.message, releases)
            raise NeedsReasoning
        return None

    def _journal_prompt(self, turn: int, grant: Grant) -> int:
        """The turn's messages go with its first call, when it is known what is left."""
        link, branch = self._link, self._branch
        free = link.budget.pricing(0).source == "free"
        messages, self._unsent = with_status(self._unsent, link.context, branch, turn, grant, free=free), ()
        self._conversation.add(messages)
        branch.hints_read = self._hints_told
        said = tuple(
            PromptMessage(
                text=one.text,
                pictures=branch.journal.attach_pictures(one.pictures),
                answers=one.answers,
                is_error=one.is_error,
            )
            for one in messages
        )
        call = branch.journal.totals.calls + 1
        branch.journal.add(
            Prompted(
                branch=branch.name, call=call, turn=turn, messages=said, reservation=grant.reservation, **self._prefix
            )
        )
        self._prefix = dict.fromkeys(self._prefix)
        return call

    def _settle(
        self, call: int, reply: Reply, reservation: Reservation, first_token: float | None, seconds: float
    ) -> None:
        usage = reply.usage
        price = self._link.budget.pricing(usage.total - usage.output) if usage else None
        priced = price.of(usage) if price and usage else None
        reported = reply.cost_usd if usage else None
        cost = priced if reported is None else reported
        resume_usd = min(_uncached_excess(usage, price, self.once_cached), cost or 0) if usage and price else 0
        self.once_cached = 0
        self._branch.journal.add(
            Replied(
                branch=self._branch.name,
                call=call,
                text=reply.text,
                tool_calls=reply.tool_calls,
                stop=reply.stop,
                usage=usage,
                price=price,
                cost_usd=cost,
                resume_usd=resume_usd or None,
                cost_reported=reported is not None,
                refusal=reply.refusal,
                reasoning_tokens=reply.reasoning_tokens,
                first_token_seconds=first_token,
                seconds=seconds,
            )
        )
        self._count_reply(reply, reservation)
        if price and priced is not None and reported and reported > priced * 1.01:
            self._reprice(price, priced, reported)

    def _count_reply(self, reply: Reply, reservation: Reservation) -> None:
        self.replies += 1
        self._truncation.sent(reply.history_bytes)
        # What the provider counted replaces the guess, so the bound never drifts far above the truth.
        if usage := reply.usage:
            self._uncounted = 0
            self._counted = usage.total if reply.history_bytes else usage.total - usage.output + CLOSING_TOKENS
            self._watch_input(usage)
        else:
            self._uncounted += min(reservation.reply_tokens, reply.history_bytes)

    def _watch_input(self, usage: Usage) -> None:
        credentials = self._link.credentials
        may_be_ollama = credentials.spec.is_generic and (credentials.is_local or ":11434" in credentials.base_url)
        if self._truncation.stopped_growing(usage.total - usage.output) and may_be_ollama:
            self._link.drops_input_past = self._truncation.counted
            self._full = (
                f"The input that {credentials.host} counts has stopped growing at {self._truncation.counted:,} tokens, "
                "so it is dropping the oldest messages. For Ollama, raise OLLAMA_CONTEXT_LENGTH, to 32768 or more."
            )

    def _reprice(self, price: Price, priced: float, reported: float) -> None:
        """Later reservations must cover what the provider really charges."""
        if priced:
            rates = {part: round(getattr(price, part) * reported / priced, 6) for part in Usage.model_fields}
            dearer = price.model_copy(update=rates | {"source": "assumed"})
        else:
            dearer = assumed_price(self._link.model.id)
        self._link.budget.pricing = lambda _input_tokens: dearer
        text = "The provider charged more than its price says, so later calls are reserved at a higher one."
        self._branch.journal.add(Notice(branch=self._branch.name, kind="info", text=text, price=dearer))

    def _say(self, text: str, releases: int | None = None) -> None:
        self._branch.journal.add(Notice(branch=self._branch.name, kind="info", text=text, releases=releases))

    def _wait(self, text: str) -> None:
        self._branch.journal.add(Notice(branch=self._branch.name, kind="wait", text=text))


def _as_sent(said: PromptMessage, pictures: Mapping[str, Blob]) -> Message:
    shown = [(pictures[named.hash], named.label) for named in said.pictures]
    labelled = tuple(replace(picture, label=label) for picture, label in shown if isinstance(picture, Picture))
    return Message(said.text, labelled, said.answers, said.is_error)


def _uncached_excess(usage: Usage, price: Price, cached: int) -> float:
    """What a call cost beyond one that read so many tokens from the cache."""
    missed = max(0, cached - usage.cache_read)
    written = min(missed, usage.cache_write)
    paid = Usage(cache_write=written, input=min(missed - written, usage.input))
    return max(0, round(price.of(paid) - price.of(Usage(cache_read=paid.total)), 12))
