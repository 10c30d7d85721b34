"""A model as a player: it gets as many conversations as it needs, and longer replies after a cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.briefing import opening
from arcade.agents.endings import Ending
from arcade.agents.patience import Patience
from arcade.agents.stage import Decision, Stage
from arcade.agents.talk import Answered, ContextFull, ModelLink, Talk, UnreadableCall
from arcade.journal.events import LEAD, Notice, Refusal
from arcade.journal.writer import Journal
from arcade.providers.contract import Message, Model, Provider, ProviderError

FIRST_CONTACT_SECONDS = 5.0
"""How long to retry an address that has never answered: it is more likely mistyped than down."""
MAX_CUT_OFFS = 5
"""In a row, at a limit that cannot be raised."""


async def meet(provider: Provider, model_id: str, stage: Stage, journal: Journal) -> Model:
    """Ask the provider about the model. This checks the key and costs nothing."""
    busy, absent = Patience(), Patience(FIRST_CONTACT_SECONDS)
    while True:
        try:
            model, stage.outage = await provider.model(model_id), None
            return model
        except ProviderError as error:
            patience = busy if error.fault in ("rate_limited", "busy") else absent
            journal.add(patience.judge(error, LEAD))
            stage.outage = error
        await patience.wait()


@dataclass
class ModelAgent:
    link: ModelLink

    def player(self, branch: Branch, question: str | None) -> "ModelPlayer":
        return ModelPlayer(self.link, branch, question)


class ModelPlayer:
    def __init__(self, link: ModelLink, branch: Branch, question: str | None) -> None:
        self._link = link
        self._branch = branch
        self._question = question
        self._talk: Talk | None = None
        self._restart: str | None = None
        """Why the next turn needs a new conversation."""
        self._cut_offs = 0
        self._longest_reply = 0

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        try:
            talk, answered = await self._ask(turn, answers)
        except UnreadableCall:
            return Decision((), "malformed")
        reply = answered.reply
        if reply.refusal:
            raise Ending("failed", describe_refusal(reply.refusal))
        if reply.stop == "cut_off":
            return Decision(reply.tool_calls, reply.stop, self._after_cut_off(talk, answered))
        self._cut_offs = 0
        if self._branch.is_lead:
            self._longest_reply = max(self._longest_reply, reply.usage.output if reply.usage else 0)
            self._link.budget.keep_for_lead(talk.input_bound, self._longest_reply * 11 // 10)
        return Decision(reply.tool_calls, reply.stop, reply.text)

    async def _ask(self, turn: int, answers: Sequence[Message]) -> tuple[Talk, Answered]:
        why, self._restart = self._restart, None
        if self._talk and not why:
            try:
                answered = await self._talk.ask(turn, answers)
                if answered.reply.stop != "context_full":
                    return self._talk, answered
                why = "The context is full."
            except ContextFull as full:
                why = str(full)
        if why:
            text = f"{why} A new conversation starts from the board and the public notes."
            self._branch.journal.add(Notice(branch=self._branch.name, kind="new_conversation", text=text))
        self._talk = Talk(self._link, self._branch)
        answered = await self._talk.ask(turn, [await opening(self._branch, self._question, turn, answers)])
        if answered.reply.stop == "context_full":
            advice = "Choose a smaller level, a lower effort, or a model or server with a larger context."
            raise Ending("failed", f"The board and one reply fill this model's context. {advice}", "context_full")
        return self._talk, answered

    def _after_cut_off(self, talk: Talk, answered: Answered) -> str:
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
        if limits.most(talk.input_estimate) > cut_at and not by_server:
            return f"{said} The next may be longer, as far as the cap allows. Reach a tool call within it."
        self._cut_offs += 1
        if self._cut_offs == MAX_CUT_OFFS:
            raise Ending(
                "out_of_budget",
                f"The model was cut off {MAX_CUT_OFFS} times in a row at {cut_at:,} tokens, the most that it or its "
                "server allows. Choose a lower effort, or a model or server that allows longer replies.",
            )
        if limits.most(talk.input_estimate) < limits.ceiling or (by_server and self._cut_offs == 2):
            self._restart = "The context may leave too little room for a reply."
        return f"{said} The limit cannot be raised, so think less, and call a tool sooner."


def describe_refusal(refusal: Refusal) -> str:
    category = f" ({refusal.category})" if refusal.category else ""
    explanation = f": {refusal.explanation}" if refusal.explanation else ""
    return f"The model refused to go on{category}{explanation}. Start again, or choose another model or level."
