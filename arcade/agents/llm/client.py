"""What all of a run's conversations with one model share, and the accounting for each reply."""

from collections.abc import Callable
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.budget import Budget, SharedBudget
from arcade.agents.llm.reply_limits import ReplyLimits
from arcade.agents.protocol import RunContext
from arcade.agents.retry import Throttle
from arcade.journal.events import Notice, Replied
from arcade.journal.values import Effort, Price, Sampling, Usage
from arcade.providers.credentials import Credentials
from arcade.providers.prices import Pricing, assumed_price
from arcade.providers.protocol import ModelInfo, Provider, ProviderError, Reply

PRICE_TOLERANCE = 1.01
"""A provider that charges more than this multiple of its price has another price."""


@dataclass(frozen=True)
class ModelOptions:
    credentials: Credentials
    model_id: str
    effort: Effort | None
    sampling: Sampling | None
    pricing: Callable[[Price | None], Pricing]
    """Takes the price that the provider lists, if it does."""
    silence_seconds: float


@dataclass(frozen=True)
class RunModels:
    lead: ModelOptions
    explorer: ModelOptions | None
    """None if explorers share the lead's."""
    shared_budget: SharedBudget


class ModelClient:
    def __init__(
        self,
        context: RunContext,
        options: ModelOptions,
        provider: Provider,
        model: ModelInfo,
        budget: Budget,
        *,
        explorers_only: bool,
    ) -> None:
        self.context = context
        self.options = options
        self.provider = provider
        self.model = model
        self.budget = budget
        self.explorers_only = explorers_only
        self.pricing: Callable[[int], Price] = options.pricing(model.price)
        """The price of a request with so many input tokens."""
        self.reply_limits = ReplyLimits(context.limits, model)
        self.throttle = Throttle()
        self.outage: ProviderError | None = None
        """The provider's latest failure, until it next answers."""
        self.parses_calls = False
        """Whether the server has found a tool call in any reply."""
        self.truncates_at: int | None = None
        """Input tokens, at a server that was seen to drop old messages."""

    def settle(
        self, branch: Branch, call: int, reply: Reply, *, seconds: float, first_token: float | None, cached_before: int
    ) -> None:
        """Journal a reply with its cost. `cached_before` is the input that an earlier attempt had in the cache."""
        event = reply_event(call, reply, self.pricing)
        usage, price, cost = event.usage, event.price, event.cost_usd
        resume_usd = min(_cost_of_cache_miss(usage, price, cached_before), cost or 0) if usage and price else 0
        timing = {"seconds": seconds, "first_token_seconds": first_token}
        branch.journal.add(event.model_copy(update={"branch": branch.name, "resume_usd": resume_usd or None, **timing}))
        if usage and price and cost and cost > price.of(usage) * PRICE_TOLERANCE:
            self._raise_price(branch, price, price.of(usage), cost)

    def announce_price(self, branch: Branch, text: str) -> None:
        """Journal a notice, with the price if that has changed."""
        field, price = "explorer_price" if self.explorers_only else "price", self.pricing(0)
        changed = {field: price} if price != getattr(branch.journal.totals, field) else {}
        branch.journal.add(Notice(branch=branch.name, kind="info", text=text).model_copy(update=changed))

    def _raise_price(self, branch: Branch, price: Price, priced: float, reported: float) -> None:
        """Later reservations must cover what the provider really charges."""
        if priced:
            rates = {part: round(getattr(price, part) * reported / priced, 6) for part in Usage.model_fields}
            higher = price.model_copy(update=rates | {"source": "assumed"})
        else:
            higher = assumed_price(self.model.id)
        self.pricing = lambda _input_tokens: higher
        text = "The provider charged more than its price says, so later calls are reserved at a higher one."
        self.announce_price(branch, text)


def reply_event(call: int, reply: Reply, pricing: Callable[[int], Price]) -> Replied:
    """A reply with its cost, which is the provider's own figure if it gives one. Without usage, it is unknown."""
    usage = reply.usage
    price = pricing(usage.all_input) if usage else None
    reported = reply.cost_usd if usage else None
    return Replied(
        call=call,
        text=reply.text,
        tool_calls=reply.tool_calls,
        stop=reply.stop,
        usage=usage,
        price=price,
        cost_usd=price.of(usage) if price and usage and reported is None else reported,
        cost_reported=reported is not None,
        refusal=reply.refusal,
        reasoning_tokens=reply.reasoning_tokens,
        seconds=0,
    )


def _cost_of_cache_miss(usage: Usage, price: Price, cached: int) -> float:
    """What a call cost beyond one that read so many tokens from the cache."""
    missed = max(0, cached - usage.cache_read)
    written = min(missed, usage.cache_write)
    paid = Usage(cache_write=written, input=min(missed - written, usage.input))
    return max(0, round(price.of(paid) - price.of(Usage(cache_read=paid.total)), 12))
