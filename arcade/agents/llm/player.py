"""A model as a player: it gets as many conversations as it needs, and longer replies after a cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded
from arcade.agents.llm.conversation import (
    Answered,
    ContextFull,
    ModelConversation,
    ModelLink,
    NeedsReasoning,
    UnreadableCall,
)
from arcade.agents.prompts import opening, transcript
from arcade.agents.protocol import Decision
from arcade.agents.resume import BranchProgress
from arcade.agents.retry import Backoff
from arcade.journal.events import Notice, Prompted, Replied
from arcade.journal.progress import CallsInFlight
from arcade.journal.values import LEAD, Refusal
from arcade.providers.errors import silent
from arcade.providers.protocol import Message, ModelInfo, Provider, ProviderError
from arcade.providers.registry import is_official_address
from arcade.storage.writer import Journal

FIRST_CONTACT_SECONDS = 5.0
"""How long to retry an address that has never answered: it is more likely mistyped than down."""
SHORTEST_SILENCE = 2.0
"""Seconds. A provider is not blamed for less."""
MAX_CUT_OFFS = 5
"""In a row, at a limit that cannot be raised."""


async def fetch_model_info(provider: Provider, model_id: str, journal: Journal) -> ModelInfo:
    """Ask the provider about the model. This checks the key and costs nothing."""
    busy, absent = Backoff(), Backoff(FIRST_CONTACT_SECONDS)
    while True:
        try:
            return await provider.model(model_id)
        except ProviderError as error:
            patience = busy if error.fault in ("rate_limited", "busy") else absent
            journal.add(patience.record_failure(error, LEAD))
        with journal.delays.of(LEAD).during("retries"):
            await patience.wait()


@dataclass
class ModelAgent:
    link: ModelLink
    calls: CallsInFlight

    def __post_init__(self) -> None:
        """Explorers share a reply limit, which those of an earlier attempt may have raised."""
        limits = self.link.reply_limits
        for past in self.link.context.past.values():
            for asked, got in pairwise(past.calls):
                if (
                    isinstance(asked, Prompted)
                    and isinstance(got, Replied)
                    and got.stop == "cut_off"
                    and got.branch != LEAD
                ):
                    limits.raise_after_cut_off(limits.explorer, asked.reservation.reply_tokens)

    def player(self, branch: Branch, question: str | None) -> "ModelPlayer":
        return ModelPlayer(self.link, branch, question)

    def out_of_time(self, reason: str, clock: Clock) -> BranchEnded:
        """If the provider is silent or failing, that is its fault. A failed call's time is known only once it fails."""
        link, calls = self.link, self.calls.snapshot()
        error, waited = link.outage, max((call.seconds for call in calls if call.phase == "waiting"), default=0)
        if waited >= max(SHORTEST_SILENCE, min(clock.seconds / 2, link.silence_seconds / 2)):
            error = silent(link.credentials, round(waited))
        if error and calls and all(call.phase == "waiting" for call in calls):
            return BranchEnded(
                "failed", "provider", f"{error.message} {reason} {error.advice}", error.fault, error.retry_after
            )
        return BranchEnded("out_of_budget", "limit", reason)


class ModelPlayer:
    def __init__(self, link: ModelLink, branch: Branch, question: str | None) -> None:
        self._link = link
        self._branch = branch
        self._question = question
        self._talk: ModelConversation | None = None
        self._restart: str | None = None
        """Why the next turn needs a new conversation."""
        self._cut_offs = 0
        self._longest_reply = 0
        self._recalled: Answered | None = None
        """The reply that an earlier attempt got in the turn that it did not finish."""
        if past := link.context.past.get(branch.name):
            self._recall(past)

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        recalled, self._recalled = self._recalled, None
        try:
            talk, answered = (self._talk, recalled) if self._talk and recalled else await self._ask(turn, answers)
        except UnreadableCall:
            return Decision((), "malformed")
        if talk.pending_calls:
            talk.pending_calls, context = False, self._link.context
            if (context.exploration.clock if context.exploration else context.clock).left <= 0:
                raise BranchEnded("out_of_budget", "limit", "The time cap was reached while the model was replying.")
        return self._decision(talk, answered)

    def _decision(self, talk: ModelConversation, answered: Answered) -> Decision:
        reply = answered.reply
        if reply.refusal:
            raise BranchEnded("failed", "agent", describe_refusal(reply.refusal))
        if reply.stop == "cut_off":
            return Decision(reply.tool_calls, reply.stop, self._after_cut_off(talk, answered))
        self._cut_offs = 0
        if self._branch.is_lead:
            self._longest_reply = max(self._longest_reply, reply.usage.output if reply.usage else 0)
            self._link.budget.keep_for_lead(talk.input_bound, self._longest_reply * 11 // 10)
        self._link.parses_calls |= bool(reply.tool_calls) or is_official_address(self._link.credentials.base_url)
        return Decision(reply.tool_calls, reply.stop, reply.text, self._link.parses_calls)

    def _recall(self, past: BranchProgress) -> None:
        """Go through an earlier attempt's calls as if they were being made, at no cost."""
        for event in past.calls:
            if self._talk and self._recalled:
                self._decision(self._talk, self._recalled)
            if self._talk is None or (isinstance(event, Prompted) and event.system is not None):
                self._talk, self._restart = ModelConversation(self._link, self._branch), None
            answered = self._talk.recall(event, past.pictures)
            if answered and answered.reply.stop == "context_full":
                answered, self._restart = None, "The context is full."
            self._recalled = answered
        if self._talk and not self._recalled:
            self._talk.pending_calls = past.after_fault

    async def _ask(self, turn: int, answers: Sequence[Message]) -> tuple[ModelConversation, Answered]:
        why, self._restart = self._restart, None
        if self._talk and not why:
            try:
                answered = await self._talk.ask(turn, answers)
                if answered.reply.stop != "context_full":
                    return self._talk, answered
                why = "The context is full."
            except ContextFull as full:
                why = str(full)
            except NeedsReasoning:
                return await self._ask_with_transcript(self._talk, turn, answers)
        if why:
            text = f"{why} A new conversation starts from the board and the public notes."
            self._branch.journal.add(Notice(branch=self._branch.name, kind="new_conversation", text=text))
        self._talk = ModelConversation(self._link, self._branch)
        answered = await self._talk.ask(turn, [await opening(self._branch, self._question, turn, answers)])
        if answered.reply.stop == "context_full":
            advice = "Choose a smaller level, a lower effort, or a model or server with a larger context."
            reason = f"The board and one reply fill this model's context. {advice}"
            raise BranchEnded("failed", "limit", reason, "context_full")
        return self._talk, answered

    async def _ask_with_transcript(
        self, refused: ModelConversation, turn: int, answers: Sequence[Message]
    ) -> tuple[ModelConversation, Answered]:
        branch = self._branch
        text = "The server does not take the earlier attempt's replies without their reasoning, so they go as text."
        branch.journal.add(Notice(branch=branch.name, kind="new_conversation", text=text))
        self._talk = talk = ModelConversation(self._link, branch)
        talk.once_cached, talk.pending_calls = refused.once_cached, refused.pending_calls
        calls = self._link.context.past[branch.name].calls
        return talk, await talk.ask(turn, [await transcript(branch, calls, answers)])

    def _after_cut_off(self, talk: ModelConversation, answered: Answered) -> str:
        """Make more room for the next reply, or end the branch. The words are for the model and the journal."""
        limits, grant, usage = self._link.reply_limits, answered.grant, answered.reply.usage
        asked = grant.reservation.reply_tokens
        # Some servers apply a lower limit of their own, or run out of context, and do not say so.
        by_server = usage is not None and usage.output < asked * 0.9
        cut_at = usage.output if usage and by_server else asked
        if grant.ending_if_cut_off and not by_server:
            raise grant.ending_if_cut_off()
        said = f"Your reply was cut off at its limit of {cut_at:,} tokens, thinking included, so none of it was run."
        limits.raise_after_cut_off(limits.lead if self._branch.is_lead else limits.explorer, cut_at)
        if limits.longest_after(talk.input_estimate) > cut_at and not by_server:
            return f"{said} The next may be longer, as far as the cap allows. Reach a tool call within it."
        self._cut_offs += 1
        if self._cut_offs == MAX_CUT_OFFS:
            raise BranchEnded(
                "out_of_budget",
                "limit",
                f"The model was cut off {MAX_CUT_OFFS} times in a row at {cut_at:,} tokens, the most that it or its "
                "server allows. Choose a lower effort, or a model or server that allows longer replies.",
            )
        if limits.longest_after(talk.input_estimate) < limits.ceiling or (by_server and self._cut_offs == 2):
            self._restart = "The context may leave too little room for a reply."
        return f"{said} The limit cannot be raised, so think less, and call a tool sooner."


def describe_refusal(refusal: Refusal) -> str:
    category = f" ({refusal.category})" if refusal.category else ""
    explanation = f": {refusal.explanation}" if refusal.explanation else ""
    return f"The model refused to go on{category}{explanation}. Start again, or choose another model or level."
