"""Connects to a provider, checks its model, and supplies the players that call it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.budget import Budget
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded, ExplorersFailed
from arcade.agents.llm.client import ModelClient, ModelOptions, RunModels
from arcade.agents.llm.player import ModelPlayer
from arcade.agents.protocol import RunContext
from arcade.agents.retry import Backoff
from arcade.journal.paths import model_name, without_paths
from arcade.providers.errors import silent
from arcade.providers.protocol import ModelInfo, Provider, ProviderError
from arcade.providers.registry import connect

FIRST_CONTACT_SECONDS = 5.0
"""How long to retry an address that has never answered: it is more likely mistyped than down."""
SHORTEST_SILENCE = 2.0
"""Seconds. A provider is not blamed for less."""


@dataclass
class ModelAgent:
    lead: ModelClient
    explorer: ModelClient
    """The lead's, unless explorers have a model of their own."""

    def client(self, branch: Branch) -> ModelClient:
        return self.lead if branch.is_lead else self.explorer

    def player(self, branch: Branch) -> ModelPlayer:
        return ModelPlayer(self.client(branch), branch)

    def blame_timeout(self, reason: str, clock: Clock) -> BranchEnded | None:
        """If the provider is silent or failing, that is its fault. A failed call's time is known only once it fails."""
        context = self.lead.context
        client = self.explorer if context.exploration else self.lead
        options, calls = client.options, context.branches.lead.journal.progress.snapshot()
        if not calls or any(call.phase != "waiting" for call in calls):
            return None
        error, waited = client.outage, max(call.seconds for call in calls)
        if waited >= max(SHORTEST_SILENCE, min(clock.seconds / 2, options.silence_seconds / 2)):
            error = silent(options.credentials, round(waited))
        if error is None:
            return None
        text = f"{error.message} {reason} {error.advice}"
        return BranchEnded("failed", "provider", text, error.fault, error.retry_after)


@asynccontextmanager
async def open_model_agent(context: RunContext, models: RunModels) -> AsyncIterator[ModelAgent]:
    """Both models are checked before either is paid."""
    budget = Budget(context.limits, context.branches.lead.journal.totals, models.shared_budget)
    async with AsyncExitStack() as connections:
        lead = explorer = await _connect(connections, context, models.lead, budget, explorers_only=False)
        if models.explorer:
            try:
                explorer = await _connect(connections, context, models.explorer, budget, explorers_only=True)
            except BranchEnded as ending:
                raise ExplorersFailed(ending) from None
        for branch in context.branches.values():
            if branch.resume_point and not branch.is_lead:
                explorer.reply_limits.restore_explorer_limit(branch.resume_point.model_calls)
        yield ModelAgent(lead, explorer)


async def _connect(
    connections: AsyncExitStack, context: RunContext, options: ModelOptions, budget: Budget, *, explorers_only: bool
) -> ModelClient:
    try:
        provider = await connect(options.credentials)
    except ProviderError as error:
        raise BranchEnded("failed", "service", without_paths(str(error)), error.fault) from None
    connections.push_async_callback(provider.close)
    model = await _fetch_model_info(provider, options.model_id, context.branches.lead)
    client = ModelClient(context, options, provider, model, budget, explorers_only=explorers_only)
    _check_model(client)
    return client


async def _fetch_model_info(provider: Provider, model_id: str, lead: Branch) -> ModelInfo:
    """This checks the key, and costs nothing."""
    busy, unreachable = Backoff(), Backoff(FIRST_CONTACT_SECONDS)
    while True:
        try:
            return await provider.model(model_id)
        except ProviderError as error:
            backoff = busy if error.fault in ("rate_limited", "busy") else unreachable
            lead.journal.add(backoff.record_failure(error, lead.name))
        with lead.waits.during("retries"):
            await backoff.wait()


def _check_model(client: ModelClient) -> None:
    """End the run if the model cannot play it. Journal anything unexpected in its price or its effort."""
    model, effort, spec, lead = client.model, client.options.effort, client.context.spec, client.context.branches.lead
    name = model_name(f":{client.options.model_id}").removeprefix(":")
    if spec.needs_vision and model.vision is False:
        otherwise = "the text observation" if spec.offers_text else "another kind of puzzle"
        reason = f"{name} is text-only and cannot see images, which this run needs. Nothing was spent."
        raise BranchEnded("failed", "agent", f"{reason} Choose a model with vision, or {otherwise}.", "no_vision")
    price = client.pricing(0)
    rates = f"${price.input:g} for a million tokens in, and ${price.output:g} out"
    explanations = {
        "assumed": f"The price of {name} is not known, so the cap assumes a high one: {rates}. "
        "Its costs are shown as at most. Give its real price to go further under the same cap.",
        "free": f"{name + ' is on' if client.explorers_only else 'This is'} a local server with no key, "
        "so its calls are free.",
        "provider": f"The provider lists {name} at {rates}.",
    }
    if text := explanations.get(price.source):
        client.announce_price(lead, text)
    if effort and model.efforts is not None and effort not in model.efforts:
        lead.notice(without_paths(f"{name} does not offer the effort {effort}, so it gets the nearest that it has."))
