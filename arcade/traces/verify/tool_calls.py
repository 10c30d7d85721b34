"""Verifies that each tool call follows from a reply, and each effect from a tool call."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from arcade.agents.tools.board import MoveTool
from arcade.agents.tools.executor import Role, Tool
from arcade.agents.tools.parsing import normalize_call, read_call
from arcade.agents.tools.schema import BadCall
from arcade.agents.tools.table import tools_for
from arcade.journal import events as ev
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.traces.replay import Replayer
from arcade.traces.verify.errors import VerificationError, require
from puzzles.core.world import IllegalMove, Move

NO_CALL = "it names no tool call"
NOT_MADE = "the tool call that it names was not made"
NOT_ASKED = "it is not what its tool call asked for"
_ENDINGS = ev.BranchReported, ev.RunFinished
SHORT_CALL, SHORT_MOVES = 200, 8
"""Characters. Players repeat their short calls, so reading those is cached."""


@dataclass(slots=True)
class _Call:
    number: int
    branch: str
    tool: Tool | None
    status: CallStatus | None = None
    moves: deque[Move] = field(default_factory=deque)
    """Those that it asks for, and that are still to be played."""
    adopted: str | None = None


class ToolCallCheck:
    """Give it each event before the replayer takes that event."""

    def __init__(self, started: ev.RunStarted, replayer: Replayer) -> None:
        self._started = started
        self._replayer = replayer
        self._calls: dict[int, _Call | None] = {}
        """By number. None stands for one that has returned, and can have no more effects."""
        self._last_number = 0
        self._read = lru_cache(1_024)(self._read_call)
        self._parse = lru_cache(64)(replayer.view.world.parse)
        self._open: dict[str, _Call] = {}
        self._asked: dict[str, deque[ToolCall]] = {}
        """By branch, the calls of the model's last reply that have not been made."""
        self._reports: dict[str, str] = {}
        self._adopting = False

    def check_move(self, event: ev.Moved, move: Move) -> None:
        """In place of `check`. `move` is as its player gave it."""
        if (number := event.tool_call) is None:
            require(self._adopting, NO_CALL)
            return
        call = self._open.get(event.branch)
        if not (call and call.number == number and call.moves):
            raise VerificationError(NOT_ASKED if number in self._calls else NOT_MADE)
        if call.moves.popleft() != move or call.adopted != event.adopted:
            raise VerificationError(NOT_ASKED)

    def check(self, event: ev.Event) -> None:
        match event:
            case ev.ToolCalled():
                self._begin(event)
            case ev.ToolReturned():
                self._end(event)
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
            case ev.Notice(kind="adoption"):
                self._adopting = True

    def _begin(self, event: ev.ToolCalled) -> None:
        number, branch, name, arguments = event.tool_call, event.branch, event.name, event.arguments
        require(number > self._last_number, "tool calls are numbered in order")
        require(branch not in self._open, "the call before it has no result")
        if self._started.agent_kind == "model":
            asked = self._asked.get(branch)
            written, made = asked.popleft() if asked else None, {"id": event.id or "", "name": name}
            made["arguments"] = arguments
            same = written and (made == vars(written) or made == vars(normalize_call(written, self._offered(branch))))
            require(same, "it is not what the model's last reply asked for next")
        tool = (self._read if len(name) + len(arguments) <= SHORT_CALL else self._read_call)(branch, name, arguments)
        self._calls[number] = self._open[branch] = begun = _Call(number, branch, tool)
        self._last_number = number
        if isinstance(tool, MoveTool):
            begun.adopted = tool.adopted
            with suppress(BadCall, IllegalMove):
                text = tool.requested_moves(self._plan_of)
                begun.moves += (self._parse if len(text) <= SHORT_MOVES else self._replayer.view.world.parse)(text)

    def _offered(self, branch: str) -> list[type[Tool]]:
        role: Role = "lead" if branch == LEAD else "explorer"
        if self._started.agent_kind == "external":
            role = "external"
        recording = self._replayer.recording
        checked = not recording or recording.family.checker is not None
        return tools_for(role, self._started.mode, self._replayer.view.by_cursor, checked, self._started.keeps_memory)

    def _read_call(self, branch: str, name: str, arguments: str) -> Tool | None:
        try:
            return read_call(ToolCall(id="", name=name, arguments=arguments), self._offered(branch))
        except BadCall:
            return None

    def _plan_of(self, branch: str) -> str:
        workspace = self._replayer.workspaces.get(branch)
        return self._reports.get(branch, workspace.world.format_moves(workspace.moves) if workspace else "")

    def _end(self, event: ev.ToolReturned) -> None:
        call = self._open.pop(event.branch, None)
        require(call and call.number == event.tool_call, "that call was not being executed")
        assert call
        call.status = event.status
        boards = self._replayer
        played_all = not call.moves or boards.workspaces[event.branch].solved or boards.lost(event.branch)
        require(played_all or event.status != "ok", "a move that the call asked for is missing")
        if event.status != "final":
            self._calls[call.number] = None

    def _needs_no_call(self, event: ev.Effect) -> bool:
        match event:
            case ev.BranchReported():
                return event.solves is None
            case ev.RunFinished():
                return event.outcome not in ("gave_up", "claimed")
        return isinstance(event, ev.Observed)

    def _check_effect(self, event: ev.Effect) -> None:
        if event.tool_call is None:
            require(self._needs_no_call(event), NO_CALL)
            return
        require(event.tool_call in self._calls, NOT_MADE)
        call = self._calls[event.tool_call]
        if isinstance(event, ev.Observed):  # A picture comes after the turn's last call, and can be of a new snapshot.
            return
        status = "final" if isinstance(event, _ENDINGS) else None
        branch = event.parent if isinstance(event, ev.BranchStarted) else event.branch
        caused = call and call.status == status and call.branch == branch and _causes(call, event)
        require(caused, NOT_ASKED)


def _causes(call: _Call, event: ev.Effect) -> bool:
    tool = call.tool
    if isinstance(tool, MoveTool) and isinstance(event, ev.Rejected):
        return not call.moves or call.moves[0] == event.move
    return tool is not None and tool.causes(event)
