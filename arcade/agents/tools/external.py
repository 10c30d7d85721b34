"""The tools of an external player: a person, or an agent that the arcade does not drive."""

import json
from collections.abc import Hashable

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded
from arcade.agents.prompts import outsider_briefing
from arcade.agents.protocol import RunContext
from arcade.agents.tools import schemas
from arcade.agents.tools.executor import Toolbox
from arcade.agents.tools.schemas import BadCall, Tool, ToolResult
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.text import pluralize
from puzzles.core.workspace import Workspace

TOOL_FIELDS = {name for tool in schemas.PLAYING for name in tool.model_fields}
LONGEST_BAD_CALL = 4_000
"""The characters of its arguments that are journalled."""


class OutsiderToolbox(Toolbox):
    """Works on one of `branches`. It opens snapshots and plays them itself, where a lead would send explorers."""

    role = "external"

    def __init__(self, context: RunContext, branch: Branch, branches: dict[str, Branch]) -> None:
        super().__init__(context, branch)
        self._branches = branches
        self.observing = True

    async def use(self, tool: Tool) -> ToolResult:
        if isinstance(tool, schemas.REAL_BOARD_ONLY) and not self.branch.is_lead:
            raise BadCall(f"Call {tool.name} without a branch: it is for the real board only.")
        match tool:
            case schemas.OpenBranch():
                return await self._open_branch(tool.question)
            case schemas.Adopt():
                return await self._adopt(tool.branch)
            case schemas.Rewind():
                if tool.revision > self.branch.workspace.revision:
                    raise BadCall(f"This board has revisions 0 to {self.branch.workspace.revision}.")
                self.branch.rewind(tool.revision)
                return await self.show(f"The board is as it was at revision {tool.revision}.")
            case schemas.ReadRules():
                return await self.show(f"{await outsider_briefing(self.context)}\n\n# The board", whole=True)
            case schemas.GiveUp():
                raise BranchEnded("gave_up", "agent", tool.reason)
        return await super().use(tool)

    async def show(self, preface: str, status: CallStatus = "ok", *, whole: bool = False) -> ToolResult:
        return await super().show(preface, status, whole=whole) if self.observing else ToolResult(preface, status)

    def decline(self, call: ToolCall, status: CallStatus, why: str) -> ToolResult:
        """The journal is public, and a misplaced field may hold one of the caller's secrets."""
        arguments = {name: value for name, value in json.loads(call.arguments).items() if name in TOOL_FIELDS}
        shown = ToolCall(id="", name=repr(call.name[:60])[1:-1], arguments=json.dumps(arguments)[:LONGEST_BAD_CALL])
        return super().decline(shown, status, why)

    def when_solved(self) -> str:
        return "Adopt this branch to play its moves on the real board."

    async def _open_branch(self, question: str) -> ToolResult:
        if len(self._branches) > (cap := self.context.limits.max_explorers):
            raise BadCall(f"This run has opened all of its {pluralize(cap, 'snapshot')}. Rewind one to use it again.")
        name = f"explorer-{len(self._branches)}"
        real = self.branch
        self.branch = self._branches[name] = real.snapshot(name, question)
        self.branch.tool_call = real.tool_call
        return await self.show(f"Opened {name}. Name it as the branch of a call to play there.")

    async def _adopt(self, name: str) -> ToolResult:
        if name == LEAD or name not in self._branches:
            opened = ", ".join(one for one in self._branches if one != LEAD)
            advice = f"Yours are {opened}." if opened else "Call open_branch first."
            raise BadCall(f"There is no snapshot named {name!r}. {advice}")
        workspace = self._branches[name].workspace
        if not workspace.moves:
            raise BadCall(f"{name} has no moves on its board, so there is nothing to adopt.")
        format_moves, line = workspace.world.format_moves, workspace.moves
        if made := _moves_to(workspace, self.branch.workspace.state):
            # Played again from here, they would lead somewhere that was never tried.
            rest = f"Play the rest yourself: {format_moves(line[made:])}" if line[made:] else "It has no more."
            raise BadCall(f"Nothing was done: the real board is already {pluralize(made, 'move')} along {name}. {rest}")
        return await self.act(format_moves(line), adopted=name)


def _moves_to(snapshot: Workspace, state: Hashable) -> int:
    """How far along the snapshot's line this state last comes. It is 0 at the start, and off the line."""
    position = snapshot.history[-1]
    if state != snapshot.history[0].state:
        for made in range(len(snapshot.moves), 0, -1):
            if position.state == state:
                return made
            position = snapshot.history[position.previous or 0]
    return 0
