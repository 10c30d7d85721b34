"""What a plug-in was told in an interrupted attempt. Its function is run again on this, to get its memory back."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from arcade.agents.branch import ResumePoint
from arcade.agents.llm.conversation import labelled
from arcade.agents.plugin.handles import Calls, Prompt, Reply, Report, Result, View
from arcade.journal import events as ev
from arcade.journal.values import ToolCall
from puzzles.core.world import Observation


def view_of(
    observation: Observation, solved: bool, results: Sequence[Result], reports: Sequence[ev.BranchReported]
) -> View:
    """A batch of drags has the result of the first that failed, or else of the last."""
    result = next((one for one in results if not one.ok), results[-1] if results else Result(True, ""))
    found = tuple(Report(one.branch, one.summary, one.moves, one.replay.solved) for one in reports)
    return View(observation, solved, result, found)


@dataclass
class RecordedTurn:
    """Each turn of a plug-in begins with one `observed`."""

    observation: Observation
    solved: bool
    calls: Calls = ()
    results: list[Result] = field(default_factory=list)
    explorers: list[str] = field(default_factory=list)


class Recording:
    def __init__(self, point: ResumePoint | None = None) -> None:
        self.turns: list[RecordedTurn] = []
        """Since the function last started."""
        self.last_prompt = 0
        self._replies: dict[Hashable, deque[Reply]] = defaultdict(deque)
        if point:
            self._read_turns(point)
            self._read_replies(point.events)

    def take_reply(self, prompt: Prompt) -> Reply | None:
        """One that the same prompt got, each once. So no reply is paid for twice, or drawn again."""
        replies = self._replies.get(_key(prompt.system, prompt.text, [one.hash for one in prompt.pictures]))
        return replies.popleft() if replies else None

    def _read_turns(self, point: ResumePoint) -> None:
        solved = False
        for event in point.events:
            match event:
                case ev.Observed():
                    seen = Observation(event.text, labelled(event.pictures, point.pictures))
                    self.turns.append(RecordedTurn(seen, solved))
                case ev.Notice(kind="new_conversation"):
                    del self.turns[:-1]
                case ev.Moved() | ev.Rewound():
                    solved = isinstance(event, ev.Moved) and event.solved
                case ev.ToolCalled():
                    self.turns[-1].calls += (ToolCall(id="", name=event.name, arguments=event.arguments),)
                case ev.BranchStarted() if self.turns:
                    self.turns[-1].explorers.append(event.branch)
                case ev.ToolReturned():
                    self.turns[-1].results.append(Result(event.status == "ok", event.text))

    def _read_replies(self, events: Sequence[ev.Event]) -> None:
        prompts = {event.call: event for event in events if isinstance(event, ev.Prompted)}
        self.last_prompt = max((event.prompt or 0 for event in prompts.values()), default=0)
        replies: list[ev.Replied] = []
        cut_off: list[ev.Replied] = []
        for event in events:
            match event:
                case ev.Replied(stop="cut_off"):
                    cut_off = [event]
                case ev.Replied():
                    replies.append(event)
                case ev.Notice(kind="cut_off"):  # Without one, the cut-off ended the attempt and was never handed over.
                    replies += cut_off
        for reply in sorted(replies, key=lambda one: prompts[one.call].prompt or 0):
            prompt = prompts[reply.call]
            key = _key(prompt.system, prompt.messages[0].text, [one.hash for one in prompt.messages[0].pictures])
            self._replies[key].append(Reply(reply.text, reply.stop))


def _key(system: str | None, text: str, pictures: Sequence[str]) -> Hashable:
    return system, text, *pictures
