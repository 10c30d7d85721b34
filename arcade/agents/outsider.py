"""The tools of an external player: a person, or an agent that the arcade does not drive."""

from arcade.agents import tools
from arcade.agents.branch import Branch
from arcade.agents.briefing import outsider_briefing
from arcade.agents.endings import Ending, count
from arcade.agents.stage import Stage
from arcade.agents.toolbox import Toolbox
from arcade.agents.tools import BadCall, Tool, ToolResult
from arcade.journal.events import LEAD


class OutsiderToolbox(Toolbox):
    """Works on one of `branches`. It opens snapshots and plays them itself, where a lead would send explorers."""

    role = "external"

    def __init__(self, stage: Stage, branch: Branch, branches: dict[str, Branch]) -> None:
        super().__init__(stage, branch)
        self._branches = branches
        self.observing = True

    async def use(self, tool: Tool) -> ToolResult:
        if isinstance(tool, tools.REAL_BOARD_ONLY) and not self.branch.is_lead:
            raise BadCall(f"Only the lead can call {tool.name}. Leave out the branch.")
        match tool:
            case tools.OpenBranch():
                return await self._open_branch(tool.question)
            case tools.Adopt():
                return await self._adopt(tool.branch)
            case tools.Rewind():
                if tool.revision > self.branch.workspace.revision:
                    raise BadCall(f"This board has revisions 0 to {self.branch.workspace.revision}.")
                self.branch.rewind(tool.revision)
                return await self.show(f"The board is as it was at revision {tool.revision}.")
            case tools.ReadRules():
                return await self.show(f"{await outsider_briefing(self.stage)}\n\n# The board")
            case tools.GiveUp():
                raise Ending("gave_up", tool.reason)
        return await super().use(tool)

    async def show(self, preface: str, *, ok: bool = True) -> ToolResult:
        return await super().show(preface, ok=ok) if self.observing else ToolResult(preface, ok)

    def when_solved(self) -> str:
        return "Adopt this branch to play its moves on the real board."

    async def _open_branch(self, question: str) -> ToolResult:
        if len(self._branches) > (cap := self.stage.limits.max_explorers):
            raise BadCall(f"This run has opened all of its {count(cap, 'snapshot')}. Rewind one to use it again.")
        name = f"explorer-{len(self._branches)}"
        self.branch = self._branches[name] = self.branch.snapshot(name, question)
        return await self.show(f"Opened {name}. Name it as the branch of a call to play there.")

    async def _adopt(self, name: str) -> ToolResult:
        if name == LEAD or name not in self._branches:
            raise BadCall(f"There is no snapshot named {name!r}. Call open_branch first.")
        workspace = self._branches[name].workspace
        if not workspace.line:
            raise BadCall(f"{name} has no moves on its board, so there is nothing to adopt.")
        return await self.act(workspace.world.spell(workspace.line), adopted=name)
