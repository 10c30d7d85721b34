"""A model as a player: it gets as many conversations as it needs, and longer replies after a cut-off."""

from collections.abc import Sequence

from arcade.agents.branch import Branch, ResumePoint
from arcade.agents.endings import BranchEnded, LimitReached
from arcade.agents.llm.client import ModelClient
from arcade.agents.llm.conversation import Answer, ContextFull, ModelConversation, NeedsReasoning, UnreadableCall
from arcade.agents.prompts import first_message, system_prompt, transcript_message
from arcade.agents.protocol import Decision
from arcade.agents.tools.table import tools_for
from arcade.journal.events import Prompted
from arcade.journal.values import Refusal
from arcade.providers.protocol import Message
from arcade.providers.registry import is_official_address

MAX_CUT_OFFS = 5
"""In a row, at a limit that cannot be raised."""
CONTEXT_FULL = "The context is full."


class ModelPlayer:
    def __init__(self, client: ModelClient, branch: Branch) -> None:
        self._client = client
        self._branch = branch
        self._conversation = self._new_conversation()
        self._has_begun = False
        self._restart_reason: str | None = None
        """Why the next turn needs a new conversation."""
        self._cut_offs = 0
        self._longest_reply = 0
        self._restored: Answer | None = None
        """The reply that an earlier attempt got in the turn that it did not finish."""
        if branch.resume_point:
            self._restore(branch.resume_point)

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        restored, self._restored = self._restored, None
        try:
            answer = restored or await self._ask(turn, answers)
        except UnreadableCall:
            return Decision((), "malformed")
        if self._conversation.outlasts_time_cap:
            self._conversation.outlasts_time_cap = False
            if self._client.context.seconds_left <= 0:
                raise LimitReached("The time cap was reached while the model was replying.")
        return self._decision(answer)

    async def _ask(self, turn: int, answers: Sequence[Message]) -> Answer:
        reason, self._restart_reason = self._restart_reason, None
        if self._has_begun and not reason:
            try:
                answer = await self._conversation.ask(turn, answers)
                if answer.reply.stop != "context_full":
                    return answer
                reason = CONTEXT_FULL
            except ContextFull as full:
                reason = str(full)
            except NeedsReasoning:
                return await self._ask_with_transcript(turn, answers)
        if reason:
            self._restart(f"{reason} A new conversation starts from the board and the public notes.")
        self._has_begun = True
        answer = await self._conversation.ask(turn, [await first_message(self._branch, turn, answers)])
        if answer.reply.stop == "context_full":
            advice = "Choose a smaller level, a lower effort, or a model or server with a larger context."
            reason = f"The board and one reply fill this model's context. {advice}"
            raise BranchEnded("failed", "limit", reason, "context_full")
        return answer

    async def _ask_with_transcript(self, turn: int, answers: Sequence[Message]) -> Answer:
        refused, resume_point = self._conversation, self._branch.resume_point
        assert resume_point, "Only a resumed conversation lacks its reasoning."
        text = "The server does not take the earlier attempt's replies without their reasoning, so they go as text."
        self._restart(text)
        self._conversation.cached_before = refused.cached_before
        self._conversation.outlasts_time_cap = refused.outlasts_time_cap
        message = await transcript_message(self._branch, resume_point.model_calls, answers)
        return await self._conversation.ask(turn, [message])

    def _new_conversation(self) -> ModelConversation:
        context, branch = self._client.context, self._branch
        offered = tools_for("lead" if branch.is_lead else "explorer", *context.tool_terms)
        return ModelConversation(self._client, branch, system_prompt(context, branch), offered, branch.waits)

    def _restart(self, notice: str) -> None:
        self._branch.notice(notice, "new_conversation")
        self._conversation = self._new_conversation()

    def _restore(self, resume_point: ResumePoint) -> None:
        """Go through an earlier attempt's calls as if they were being made, at no cost."""
        for event in resume_point.model_calls:
            if self._restored:
                self._decision(self._restored)
            if self._has_begun and isinstance(event, Prompted) and event.system is not None:
                self._conversation, self._restart_reason = self._new_conversation(), None
            self._has_begun, self._restored = True, self._conversation.restore(event, resume_point.pictures)
            if self._restored and self._restored.reply.stop == "context_full":
                self._restored, self._restart_reason = None, CONTEXT_FULL
        self._conversation.outlasts_time_cap = resume_point.after_provider_fault and not self._restored

    def _decision(self, answer: Answer) -> Decision:
        client, reply = self._client, answer.reply
        if reply.refusal:
            raise BranchEnded("failed", "agent", describe_refusal(reply.refusal))
        if reply.stop == "cut_off":
            return Decision(reply.tool_calls, reply.stop, self._after_cut_off(answer))
        self._cut_offs = 0
        if self._branch.is_lead:
            self._longest_reply = max(self._longest_reply, reply.usage.output if reply.usage else 0)
            client.budget.set_aside_for_lead(
                client.pricing, self._conversation.size.bound, self._longest_reply * 11 // 10
            )
        client.parses_calls |= bool(reply.tool_calls) or is_official_address(client.options.credentials.base_url)
        return Decision(reply.tool_calls, reply.stop, reply.text, client.parses_calls)

    def _after_cut_off(self, answer: Answer) -> str:
        """Make more room for the next reply, or end the branch. The text is for the model and the journal."""
        limits, grant, usage = self._client.reply_limits, answer.grant, answer.reply.usage
        asked = grant.reservation.reply_tokens
        # Some servers apply a lower limit of their own, or run out of context, and do not say so.
        by_server = usage is not None and usage.output < asked * 0.9
        cut_at = usage.output if usage and by_server else asked
        if grant.ending_if_cut_off and not by_server:
            raise grant.ending_if_cut_off()
        text = f"Your reply was cut off at its limit of {cut_at:,} tokens, thinking included, so none of it was run."
        limits.raise_after_cut_off(limits.lead if self._branch.is_lead else limits.explorer, cut_at)
        longest = limits.longest_after(self._conversation.size.estimate)
        if longest > cut_at and not by_server:
            return f"{text} The next may be longer, as far as the cap allows. Reach a tool call within it."
        self._cut_offs += 1
        if self._cut_offs == MAX_CUT_OFFS:
            raise LimitReached(
                f"The model was cut off {MAX_CUT_OFFS} times in a row at {cut_at:,} tokens, the most that it or its "
                "server allows. Choose a lower effort, or a model or server that allows longer replies."
            )
        if longest < limits.ceiling or (by_server and self._cut_offs == 2):
            self._restart_reason = "The context may leave too little room for a reply."
        return f"{text} The limit cannot be raised, so think less, and call a tool sooner."


def describe_refusal(refusal: Refusal) -> str:
    category = f" ({refusal.category})" if refusal.category else ""
    explanation = f": {refusal.explanation}" if refusal.explanation else ""
    return f"The model refused to go on{category}{explanation}. Start again, or choose another model or level."
