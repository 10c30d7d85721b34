"""The doctor's model calls. Each is reserved under the cap and settled as a run's is, and none is stored."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from arcade.agents.budget import SHORTEST_REPLY, Budget, BudgetExceeded, BudgetRequest, SharedBudget, worst_cost
from arcade.agents.llm.client import PRICE_TOLERANCE, reply_event
from arcade.agents.llm.reply_limits import ReplyLimits
from arcade.agents.llm.tokens import CLOSING_TOKENS, HistorySize, messages_bound, prefix_bound
from arcade.agents.retry import Backoff
from arcade.agents.tools.parsing import Offered, normalize_call
from arcade.agents.tools.schema import spec_of
from arcade.doctor.questions import SYSTEM
from arcade.journal.events import Notice, Prompted
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, Effort, RunLimits
from arcade.providers.errors import too_long
from arcade.providers.partial import PartialReply
from arcade.providers.prices import Pricing
from arcade.providers.protocol import Message, ModelInfo, Provider, ProviderError, Reply

CAP = 0.05
"""Dollars, for all calls together."""
PAID_REPLY_TOKENS, FREE_REPLY_TOKENS = 2_000, 8_000
"""Tokens, thinking included."""
RETRY_SECONDS = 2.0


class Unaffordable(Exception):
    """The call was not made. The message says why, and what to do."""


class ChunkCounter:
    """Counts the chunks in which one reply's characters arrive."""

    def __init__(self) -> None:
        self.partial = PartialReply(self._changed)
        self.count = 0
        self.seconds = 0.0
        """From the first chunk to the last."""
        self._characters = 0
        self._began = 0.0

    def _changed(self) -> None:
        if self.partial.characters > self._characters:
            self._began = self._began or time.monotonic()
            self.count += 1
            self._characters, self.seconds = self.partial.characters, time.monotonic() - self._began


@dataclass(frozen=True)
class CallResult:
    reply: Reply
    reply_limit: int
    chunks: ChunkCounter


class ModelCaller:
    """What all of the doctor's conversations share."""

    def __init__(self, provider: Provider, model: ModelInfo, effort: Effort | None, pricing: Pricing, silence: float):
        self.provider = provider
        self.model = model
        self.effort = effort
        self.pricing = pricing
        self.silence = silence
        self.totals = RunTotals()
        self.totals.price = price = pricing()
        limits = RunLimits(
            max_cost=CAP, max_reply_tokens=FREE_REPLY_TOKENS if price.source == "free" else PAID_REPLY_TOKENS
        )
        self.budget = Budget(limits, self.totals, SharedBudget())
        self.reply_limits = ReplyLimits(limits, model)
        self.answers: list[CallResult] = []
        self.notes: list[str] = []
        """One for each request that was sent again."""
        self.overrun: str | None = None
        """Set when a call cost more than its price or limit allows. No cap can hold then, so no call follows."""

    def affords_twice(self, messages: Sequence[Message]) -> bool:
        """Whether two calls that each hold these messages, with the shortest replies, are sure to fit."""
        tokens = prefix_bound(SYSTEM, ()) + messages_bound(messages, self.model.id)
        return self.totals.held_usd + 2 * worst_cost(self.pricing(tokens), tokens, SHORTEST_REPLY) <= CAP

    def unaffordable(self) -> Unaffordable:
        if self.overrun:
            return Unaffordable("Not tried, since the cap would not hold.")
        if self.totals.open:
            advice = "Calls with no reported usage count in full."
        elif self.pricing().source == "assumed":
            advice = "Give the model's real price with --price."
        else:
            advice = "Try a cheaper model of this provider."
        return Unaffordable(f"Not tried, since it could pass the cap of ${CAP:g}. {advice}")


class Chat:
    """One conversation. After an error it is not used again."""

    def __init__(self, caller: ModelCaller, offered: Offered = ()) -> None:
        tools = [spec_of(tool) for tool in offered]
        self._caller = caller
        self._conversation = caller.provider.start_conversation(
            caller.model, SYSTEM, tools, caller.effort, lambda call: normalize_call(call, offered)
        )
        self._size = HistorySize(caller.model.id, SYSTEM, tools, status=0)
        self.last_chunks = ChunkCounter()

    async def ask(self, messages: Sequence[Message], reply_tokens: int | None = None) -> CallResult:
        """Raises `Unaffordable`, or the `ProviderError` that would also end a run."""
        caller, limits = self._caller, self._caller.reply_limits
        if caller.overrun:
            raise caller.unaffordable()
        self._conversation.add(messages)
        self._size.add_messages(messages)
        estimate, backoff = self._size.estimate, Backoff(RETRY_SECONDS)
        wanted = min(reply_tokens or limits.lead.wanted, limits.longest_after(estimate))
        while True:
            request = BudgetRequest(caller.pricing, self._size.bound, wanted, SHORTEST_REPLY)
            try:
                async with caller.budget.reserve(request) as grant:
                    call, asked = caller.totals.calls + 1, grant.reservation.reply_tokens
                    caller.totals.add(
                        Prompted(call=call, turn=1, system=None, tools=None, messages=(), reservation=grant.reservation)
                    )
                    self.last_chunks = chunks = ChunkCounter()
                    reply = await self._conversation.reply(asked, chunks.partial, caller.silence)
                    return self._settle(call, CallResult(reply, asked, chunks))
            except BudgetExceeded:
                raise caller.unaffordable() from None
            except ProviderError as error:
                if error.fault == "too_long":
                    caller.overrun = str(error)
                if error.may_be_billed:
                    raise
                caller.totals.add(Notice(kind="info", text=error.message, releases=call))
                if error.quirk:
                    caller.notes.append(f"{error.message} It was sent again in another form, as a run would send it.")
                elif error.oversize and (less := limits.lower(error.oversize, asked, estimate, can_restart=False)):
                    caller.notes.append(f"{error.message} It was sent again, with a reply limit of {less:,} tokens.")
                    wanted = less
                else:
                    retry = backoff.record_failure(error, LEAD)
                    if backoff.pause is None:
                        raise
                    caller.notes.append(retry.text)
                    await backoff.wait()

    def _settle(self, call: int, result: CallResult) -> CallResult:
        caller, reply, usage = self._caller, result.reply, result.reply.usage
        caller.answers.append(result)
        self._size.add_reply(reply, result.reply_limit)
        caller.totals.add(reply_event(call, reply, caller.pricing))
        if usage is None:
            return result
        priced, reported = caller.pricing(usage.all_input).of(usage), reply.cost_usd
        if usage.output > result.reply_limit + CLOSING_TOKENS:
            caller.overrun = str(too_long(caller.pricing.credentials, result.reply_limit, usage.output))
        elif reported and reported > priced * PRICE_TOLERANCE:
            caller.overrun = (
                f"The provider charged ${reported:.6f} for a call that its price puts at ${priced:.6f}. "
                "Give the real price with --price."
            )
        return result
