"""The part of verifying that follows tool calls: a reply leads to its calls, and a call to its effects."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from arcade.agents.tools import schemas
from arcade.agents.tools.parsing import read_call, tidy_call
from arcade.agents.tools.schemas import BadCall, Tool, tools_for
from arcade.journal import events as ev
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.traces.replay import Replayer, as_played
from arcade.traces.verify.errors import require
from puzzles.core.world import IllegalMove, Move
from puzzles.cursor.drags import write_drag


@dataclass
class _Call:
    event: ev.ToolCalled
    tool: Tool | None
    status: CallStatus | None = None
    moves: deque[Move] = field(default_factory=deque)
    """Those that it asks for, and that are still to be played."""


class ToolCallCheck:
    """Give it each event before the boards take that event."""

    def __init__(self, started: ev.RunStarted, boards: Replayer) -> None:
        self._started = started
        self._boards = boards
        self._calls: dict[int, _Call] = {}
        self._open: dict[str, _Call] = {}
        self._asked: dict[str, deque[ToolCall]] = {}
        """By branch, the calls of the model's last reply that have not been made."""
        self._reports: dict[str, str] = {}
        self._adopting = False

    def check(self, event: ev.Event) -> None:
        match event:
            case ev.Effect():
                self._check_effect(event)
                if isinstance(event, ev.BranchReported):
                    self._reports[event.branch] = event.moves
            case ev.Prompted():
                require(not self._asked.get(event.branch), "a call of the last reply is missing")
                require(event.branch not in self._open, "a tool call has no result")
            case ev.Replied():
                made = event.stop not in ("refusal", "context_full")
                self._asked[event.branch] = deque(event.tool_calls if made else ())
            case ev.ToolCalled():
                self._begin(event)
            case ev.ToolReturned():
                self._end(event)
            case ev.Notice(kind="adoption"):
                self._adopting = True

    def _begin(self, event: ev.ToolCalled) -> None:
        require(event.tool_call > next(reversed(self._calls), 0), "tool calls are numbered in order")
        require(event.branch not in self._open, "the call before it has no result")
        role: schemas.Role = "lead" if event.branch == LEAD else "explorer"
        if self._started.agent_kind == "external":
            role = "external"
        offered = tools_for(role, self._started.mode, self._boards.view.by_cursor)
        call = ToolCall(id=event.id or "", name=event.name, arguments=event.arguments)
        if self._started.agent_kind == "model":
            asked = self._asked.get(event.branch)
            written = asked.popleft() if asked else None
            same = written and (call == written or call == tidy_call(written, offered))
            require(same, "it is not what the model's last reply asked for next")
        begun = self._calls[event.tool_call] = self._open[event.branch] = _Call(event, None)
        with suppress(BadCall, IllegalMove):
            begun.tool = read_call(call, offered)
            begun.moves += self._moves_of(begun.tool)

    def _moves_of(self, tool: Tool) -> list[Move]:
        world, workspaces = self._boards.view.world, self._boards.workspaces
        match tool:
            case schemas.Act():
                return world.parse(tool.moves)
            case schemas.Drag():
                return [write_drag((tool.from_x, tool.from_y), (tool.to_x, tool.to_y))]
            case schemas.Adopt() if tool.branch in self._reports:
                return world.parse(self._reports[tool.branch])
            case schemas.Adopt() if tool.branch in workspaces:
                return workspaces[tool.branch].moves
        return []

    def _end(self, event: ev.ToolReturned) -> None:
        call = self._open.pop(event.branch, None)
        require(call and call.event.tool_call == event.tool_call, "that call was not being carried out")
        assert call
        call.status = event.status
        played_all = not call.moves or self._boards.workspaces[event.branch].solved
        require(played_all or event.status != "ok", "a move that the call asked for is missing")

    def _needs_no_call(self, event: ev.Effect) -> bool:
        match event:
            case ev.BranchReported():
                return event.solves is None
            case ev.RunFinished():
                return event.outcome != "gave_up"
        return isinstance(event, ev.Observed) or (self._adopting and isinstance(event, ev.Moved))

    def _check_effect(self, event: ev.Effect) -> None:
        if event.tool_call is None:
            require(self._needs_no_call(event), "it names no tool call")
            return
        call = self._calls.get(event.tool_call)
        require(call, "the tool call that it names was not made")
        assert call
        if isinstance(event, ev.Observed):  # A picture comes after the turn's last call, and can be of a new snapshot.
            return
        ends = isinstance(event, ev.BranchReported | ev.RunFinished)
        branch = event.parent if isinstance(event, ev.BranchStarted) else event.branch
        in_its_time = call.status == ("final" if ends else None) and call.event.branch == branch
        require(in_its_time and _brings_about(call, event), "it is not what its tool call asked for")


def _brings_about(call: _Call, event: ev.Effect) -> bool:
    tool = call.tool
    match event, tool:
        case ev.Moved(), _:
            adopted = tool.branch if isinstance(tool, schemas.Adopt) else None
            return bool(call.moves) and (call.moves.popleft(), adopted) == (as_played(event), event.adopted)
        case ev.Rejected(), schemas.Act() | schemas.Drag() | schemas.Adopt():
            return not call.moves or call.moves[0] == event.move
        case ev.Rewound(), schemas.Reset() | schemas.Rewind():
            return event.to == getattr(tool, "revision", 0)
        case ev.BranchStarted(), schemas.Explore():
            return event.question in tool.questions
        case (
            (ev.Checkpoint(), schemas.Publish())
            | (ev.HelperStarted(), schemas.RunHelper())
            | (ev.BranchStarted(), schemas.OpenBranch())
            | (ev.BranchReported(), schemas.Report())
        ):
            return tool is not None and all(getattr(event, name) == value for name, value in tool)
        case ev.RunFinished(outcome="gave_up"), schemas.GiveUp():
            return event.reason.startswith(tool.reason)
        case (ev.RunFinished(outcome="solved"), _) | (ev.HelperFinished(), schemas.RunHelper()):
            return True
    return False
