"""The lead: its own tools, which send explorers and adopt their plans."""

import asyncio
from typing import NoReturn

from arcade.agents import tools
from arcade.agents.branch import Branch
from arcade.agents.endings import Ending, count
from arcade.agents.explorer import explore, retell
from arcade.agents.loop import play
from arcade.agents.stage import Agent, Stage
from arcade.agents.toolbox import Toolbox
from arcade.agents.tools import BadCall, Tool, ToolResult
from arcade.errors import StorageError


async def lead(stage: Stage, agent: Agent, branch: Branch) -> NoReturn:
    """Play the real board until the run's `Ending` is raised."""
    if branch.workspace.solved:
        raise Ending("solved", "The level starts solved.")
    await play(branch, agent.player(branch, None), LeadToolbox(stage, branch, agent), stage.limits.max_turns)


class LeadToolbox(Toolbox):
    role = "lead"

    def __init__(self, stage: Stage, branch: Branch, agent: Agent) -> None:
        super().__init__(stage, branch)
        self._agent = agent
        self._seats = asyncio.Semaphore(stage.limits.max_parallel)

    async def use(self, tool: Tool) -> ToolResult:
        match tool:
            case tools.Explore():
                return await self._explore(tool.questions)
            case tools.Adopt():
                return await self._adopt(tool.branch)
            case tools.GiveUp():
                raise Ending("gave_up", tool.reason)
        return await super().use(tool)

    async def _explore(self, questions: list[str]) -> ToolResult:
        reports, cap = self.stage.reports, self.stage.limits.max_explorers
        sent = questions[: cap - len(reports)]
        if not sent:
            raise BadCall(f"This run has used all of its {count(cap, 'explorer')}. Go on without more.")
        names = [f"explorer-{number}" for number in range(len(reports) + 1, len(reports) + len(sent) + 1)]
        try:
            async with asyncio.TaskGroup() as explorers:
                for name, question in zip(names, sent, strict=True):
                    explorers.create_task(self._send(self.branch.snapshot(name, question), question))
        except* StorageError as failures:
            raise failures.exceptions[0] from None
        told = [retell(reports[name]) for name in names]
        self.branch.notes += told
        unsent = f" So only your first {len(sent)} went." if len(sent) < len(questions) else ""
        closing = f"The real board has not changed. Explorers left in this run: {cap - len(reports)}.{unsent}"
        return ToolResult("\n\n".join([*told, closing]))

    async def _send(self, branch: Branch, question: str) -> None:
        async with self._seats:
            report = await explore(self.stage, self._agent, branch, question)
        branch.journal.add(report)
        self.stage.reports[branch.name] = report

    async def _adopt(self, name: str) -> ToolResult:
        report = self.stage.reports.get(name)
        if report is None:
            known = ", ".join(sorted(self.stage.reports)) or "none yet, so call explore first"
            raise BadCall(f"No explorer named {name!r} has reported. Reports: {known}.")
        if not report.moves.strip():
            raise BadCall(f"{name} reported no moves, so there is nothing to adopt.")
        return await self.act(report.moves, adopted=name)
