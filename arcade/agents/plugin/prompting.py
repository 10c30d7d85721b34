"""A plug-in's prompts, each as a conversation of one message."""

from collections.abc import Sequence

from arcade.agents.branch import Branch
from arcade.agents.budget import Grant
from arcade.agents.endings import LimitReached
from arcade.agents.llm.client import ModelClient
from arcade.agents.llm.conversation import ModelConversation, UnreadableCall
from arcade.agents.plugin.handles import Prompt, Reply
from arcade.journal.delays import Waits
from arcade.journal.events import Prompted
from arcade.providers.protocol import Message


class PromptConversation(ModelConversation):
    """The arcade adds nothing to the prompt. Calls overlap, so a retry journals it again, under the same number."""

    def __init__(self, client: ModelClient, branch: Branch, waits: Waits, prompt: Prompt, number: int) -> None:
        super().__init__(client, branch, prompt.system, (), waits)
        self._prompt, self._number = prompt, number
        self._first: Prompted | None = None

    async def send(self, turn: int) -> Reply:
        prompt = self._prompt
        try:
            reply, grant = await self.ask(turn, [Message(prompt.text, prompt.pictures)], prompt.max_tokens)
        except UnreadableCall:
            return Reply("", "malformed")
        if self.outlasts_time_cap and self._client.context.seconds_left <= 0:
            raise LimitReached("The time cap was reached while the model was replying.")
        if reply.stop == "cut_off":
            if grant.ending_if_cut_off:
                raise grant.ending_if_cut_off()
            self._branch.notice(f"The reply to prompt {self._number} was cut off at its limit.", "cut_off")
        return Reply(reply.text, reply.stop)

    def _with_status(self, turn: int, grant: Grant) -> Sequence[Message]:
        return self._unsent

    def _prompted(self, turn: int, messages: Sequence[Message], grant: Grant) -> Prompted:
        event = super()._prompted(turn, messages, grant)
        self._first = first = self._first or event
        whole = {"system": first.system, "tools": first.tools, "messages": first.messages}
        return event.model_copy(update={**whole, "prompt": self._number})
