"""A model as a player: every call is reserved, journalled, made and settled."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any

from arcade.agents.branch import Branch
from arcade.agents.briefing import opening, system_prompt
from arcade.agents.budget import Budget, NoRoom
from arcade.agents.endings import Ending
from arcade.agents.patience import Patience
from arcade.agents.sizing import messages_bound, prefix_bound
from arcade.agents.stage import Decision, Stage
from arcade.agents.tools import spec_of, tools_for
from arcade.journal.events import LEAD, Effort, Notice, Prompted, Replied, Reservation, Said
from arcade.journal.writer import Journal
from arcade.providers.contract import Message, Model, Provider, ProviderError, Reply

LEAD_REPLY_TOKENS = 16_000
EXPLORER_REPLY_TOKENS = 8_000
MAX_PICTURES = 90
"""In one conversation. Anthropic takes 100 in a request."""
FIRST_CONTACT_SECONDS = 5.0
"""How long to retry an address that has never answered: it is more likely mistyped than down."""


class ContextFull(Exception):
    def __init__(self, why: str = "The context is full") -> None:
        super().__init__(why)


async def meet(provider: Provider, model_id: str, journal: Journal) -> Model:
    """Ask the provider about the model. This checks the key and costs nothing."""
    busy, absent = Patience(), Patience(FIRST_CONTACT_SECONDS)
    while True:
        try:
            return await provider.model(model_id)
        except ProviderError as error:
            patience = busy if error.fault == "busy" else absent
            journal.add(patience.judge(error, LEAD))
        await patience.wait()


@dataclass
class ModelAgent:
    stage: Stage
    provider: Provider
    model: Model
    effort: Effort | None
    budget: Budget
    call_numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def player(self, branch: Branch, question: str | None) -> "ModelPlayer":
        return ModelPlayer(self, branch, question)


class ModelPlayer:
    """Carries one branch through as many conversations as it needs."""

    def __init__(self, agent: ModelAgent, branch: Branch, question: str | None) -> None:
        self._agent = agent
        self._branch = branch
        self._question = question
        self._talk: Talk | None = None

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        if self._talk is not None:
            try:
                return await self._talk.ask(turn, answers)
            except ContextFull as full:
                text = f"{full}, so a new conversation starts from the board and the public notes."
                self._branch.journal.add(Notice(branch=self._branch.name, kind="new_conversation", text=text))
        self._talk = Talk(self._agent, self._branch)
        try:
            return await self._talk.ask(turn, [await opening(self._branch, self._question, turn, answers)])
        except ContextFull:
            raise Ending(
                "failed",
                "The rules and the board alone fill this model's context. "
                "Choose a smaller level, or a model or server with a larger context.",
            ) from None


class Talk:
    """One conversation, and the accounts of its calls."""

    def __init__(self, agent: ModelAgent, branch: Branch) -> None:
        self._agent = agent
        self._branch = branch
        model = agent.model
        system = system_prompt(agent.stage, branch)
        offered = tools_for("lead" if branch.is_lead else "explorer", agent.stage.mode, branch.view)
        tools = [spec_of(tool) for tool in offered]
        self._conversation = agent.provider.converse(model, system, tools, agent.effort)
        self._prefix: dict[str, Any] = {"system": system, "tools": tuple(map(asdict, tools))}
        """Journalled with the first call only."""
        self._input_bound = prefix_bound(system, tools)
        self._pictures = 0
        wanted = LEAD_REPLY_TOKENS if branch.is_lead else EXPLORER_REPLY_TOKENS
        # Some servers refuse a request whose longest reply would not fit in the context.
        self._reply_tokens = min(wanted, model.reply_tokens or wanted, (model.context_tokens or 0) // 4 or wanted)

    async def ask(self, turn: int, messages: Sequence[Message]) -> Decision:
        self._pictures += sum(len(message.pictures) for message in messages)
        if self._pictures > MAX_PICTURES:
            raise ContextFull("The conversation holds as many pictures as a provider takes")
        self._conversation.add(messages)
        self._input_bound += messages_bound(messages, self._agent.model.id)
        patience = Patience()
        try:
            while (decision := await self._attempt(turn, messages, patience)) is None:
                await patience.wait()
                messages = ()
        except NoRoom:
            if not patience.last_words:
                raise
            # An outage is the provider's failure, not the agent's loss.
            why = "Failed calls may have been billed, and their estimates leave no room under the cap to try again."
            raise Ending("failed", f"{patience.last_words} {why}") from None
        return decision

    async def _attempt(self, turn: int, messages: Sequence[Message], patience: Patience) -> Decision | None:
        """Make one call. None means that it failed, and `patience` knows what follows."""
        branch, journal = self._branch.name, self._branch.journal
        async with self._agent.budget.reserve(self._input_bound, self._reply_tokens) as reservation:
            call = self._journal_prompt(turn, messages, reservation)
            await journal.flush()
            began = time.monotonic()
            try:
                reply = await self._conversation.reply(reservation.reply_tokens)
            except ProviderError as error:
                if error.fault != "context_full":
                    journal.add(patience.judge(error, branch, call))
                    if error.fault == "busy" and patience.pause:
                        await self._agent.budget.sponsor.hold_off(patience.pause)
                    return None
                journal.add(Notice(branch=branch, kind="info", text=str(error), releases=call))
                raise ContextFull from None
            self._journal_reply(call, reply, time.monotonic() - began)
        # What the provider counted replaces the guess, so the bound never drifts far above the truth.
        self._input_bound = reply.usage.total if reply.usage else reservation.tokens
        if reply.stop == "context_full":
            raise ContextFull
        if reply.stop == "refusal":
            raise Ending("failed", "The model refused to go on. Start again, or choose another model or level.")
        if reply.stop == "cut_off" and reservation.reply_tokens < self._reply_tokens:
            raise self._agent.budget.cut_short(self._input_bound)
        return Decision(reply.tool_calls, reply.stop)

    def _journal_prompt(self, turn: int, messages: Sequence[Message], reservation: Reservation) -> int:
        journal, call = self._branch.journal, next(self._agent.call_numbers)
        said = tuple(
            Said(text=one.text, pictures=journal.keep(one.pictures), answers=one.answers, is_error=one.is_error)
            for one in messages
        )
        journal.add(
            Prompted(
                branch=self._branch.name, call=call, turn=turn, messages=said, reservation=reservation, **self._prefix
            )
        )
        self._prefix = dict.fromkeys(self._prefix)
        return call

    def _journal_reply(self, call: int, reply: Reply, seconds: float) -> None:
        usage = reply.usage
        price = self._agent.budget.pricing(usage.total - usage.output) if usage else None
        self._branch.journal.add(
            Replied(
                branch=self._branch.name,
                call=call,
                text=reply.text,
                tool_calls=reply.tool_calls,
                stop=reply.stop,
                usage=usage,
                price=price,
                cost_usd=price.of(usage) if price and usage else None,
                seconds=round(seconds, 4),
            )
        )
