"""Verifies that each tool call follows from a reply, and each effect from a tool call."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from arcade.agents.tools.board import MoveTool
from arcade.agents.tools.executor import Role, Tool
from arcade.agents.tools.parsing import normalize_call, read_call
from arcade.agents.tools.schema import BadCall
from arcade.agents.tools.table import tools_for
from arcade.journal import events as ev
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.traces.replay import Replayer, as_played
from arcade.traces.verify.errors import require
from puzzles.core.world import IllegalMove, Move


@dataclass
class _Call:
    event: ev.ToolCalled
    tool: Tool | None
    status: CallStatus | None = None
    moves: deque[Move] = field(default_factory=deque)
    """Those that it asks for, and that are still to be played."""


class ToolCallCheck:
    """Give it each event before the replayer takes that event."""

    def __init__(self, started: ev.RunStarted, replayer: Replayer) -> None:
        self._started = started
        self._replayer = replayer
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
            case ev.Replied() if self._started.agent_kind == "model":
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
        role: Role = "lead" if event.branch == LEAD else "explorer"
        if self._started.agent_kind == "external":
            role = "external"
        offered = tools_for(role, self._started.mode, self._replayer.view.by_cursor)
        call = ToolCall(id=event.id or "", name=event.name, arguments=event.arguments)
        if self._started.agent_kind == "model":
            asked = self._asked.get(event.branch)
            written = asked.popleft() if asked else None
            same = written and (call == written or call == normalize_call(written, offered))
            require(same, "it is not what the model's last reply asked for next")
        begun = self._calls[event.tool_call] = self._open[event.branch] = _Call(event, None)
        with suppress(BadCall, IllegalMove):
            begun.tool = read_call(call, offered)
            if isinstance(begun.tool, MoveTool):
                begun.moves += self._replayer.view.world.parse(begun.tool.requested_moves(self._plan_of))

    def _plan_of(self, branch: str) -> str:
        workspace = self._replayer.workspaces.get(branch)
        return self._reports.get(branch, workspace.world.format_moves(workspace.moves) if workspace else "")

    def _end(self, event: ev.ToolReturned) -> None:
        call = self._open.pop(event.branch, None)
        require(call and call.event.tool_call == event.tool_call, "that call was not being executed")
        assert call
        call.status = event.status
        played_all = not call.moves or self._replayer.workspaces[event.branch].solved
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
        during_call = call.status == ("final" if ends else None) and call.event.branch == branch
        require(during_call and _causes(call, event), "it is not what its tool call asked for")


def _causes(call: _Call, event: ev.Effect) -> bool:
    tool = call.tool
    if isinstance(tool, MoveTool) and isinstance(event, ev.Moved):
        return bool(call.moves) and (call.moves.popleft(), tool.adopted) == (as_played(event), event.adopted)
    if isinstance(tool, MoveTool) and isinstance(event, ev.Rejected):
        return not call.moves or call.moves[0] == event.move
    return tool is not None and tool.causes(event)
