"""The lead: its own tools, which send explorers and adopt their plans."""

import asyncio
from collections.abc import Sequence
from typing import NoReturn

from arcade.agents.branch import Branch
from arcade.agents.budget import LEAD_SHARE
from arcade.agents.endings import BranchEnded, Solved
from arcade.agents.exploration import Exploration
from arcade.agents.explorer import explore, format_report, replay, unclaimed_report
from arcade.agents.loop import play
from arcade.agents.protocol import Agent, RunContext
from arcade.agents.tools import schemas
from arcade.agents.tools.executor import Toolbox
from arcade.agents.tools.schemas import BadCall, Tool, ToolResult
from arcade.journal.events import BranchReported, Notice
from arcade.journal.values import AGENT_CAUSES, LEAD
from arcade.text import pluralize


async def lead(context: RunContext, agent: Agent, branch: Branch) -> NoReturn:
    """Play the real board until the run's `BranchEnded` is raised."""
    if branch.workspace.solved:
        raise BranchEnded("solved", "agent", "The level starts solved.")
    await play(branch, agent.player(branch, None), LeadToolbox(context, branch, agent), context.limits.max_turns)


async def adopt_for_lead(context: RunContext, branch: Branch, ending: BranchEnded) -> BranchEnded:
    """Play the shortest verified solution that still solves the real board, if the lead left one unplayed."""
    verified = [report for report in context.reports.values() if report.replay.solved]
    solving = [report for report in verified if replay(branch.workspace.fork(), report.moves).solved]
    if not solving or context.exploration or branch.journal.totals.moves_in_all_branches >= context.limits.max_moves:
        return ending
    best = min(solving, key=lambda report: len(report.replay.moves))
    text = f"The lead cannot go on, so the arcade plays the verified solution of {best.branch}. {ending.reason}"
    branch.journal.add(Notice(kind="adoption", text=text))
    await branch.play(best.moves, best.branch)
    return Solved(len(branch.workspace.moves))


class LeadToolbox(Toolbox):
    role = "lead"

    def __init__(self, context: RunContext, branch: Branch, agent: Agent) -> None:
        super().__init__(context, branch)
        self._agent = agent
        self._seats = asyncio.Semaphore(context.limits.max_parallel)

    async def use(self, tool: Tool) -> ToolResult:
        match tool:
            case schemas.Explore():
                return await self._explore(tool)
            case schemas.Adopt():
                return await self._adopt(tool.branch)
            case schemas.GiveUp():
                raise BranchEnded("gave_up", "agent", tool.reason)
        return await super().use(tool)

    async def _explore(self, call: schemas.Explore) -> ToolResult:
        context, reports, cap = self.context, self.context.reports, self.context.limits.max_explorers
        past = context.past.get(LEAD)
        if past and past.exploring == self.branch.tool_call:
            explorers = past.explorers
        elif len(reports) >= cap:
            raise BadCall(f"This run has used all of its {pluralize(cap, 'explorer')}. Go on without more.")
        else:
            explorers = [
                (self.branch.snapshot(f"explorer-{number}", question), question)
                for number, question in enumerate(call.questions[: cap - len(reports)], len(reports) + 1)
            ]
        names = [branch.name for branch, _ in explorers]
        out = [(branch, question) for branch, question in explorers if branch.name not in reports]
        solver = next((name for name in reports if name in names and reports[name].replay.solved), None)
        clock = context.clock.keeping_back(LEAD_SHARE)
        context.exploration = Exploration(clock, len(out), context.limits.max_parallel, call.wait_for_all, solver)
        with self.branch.journal.delays.exploration():
            await self._send_all(context.exploration, out)
        told = [format_report(reports[name]) for name in names]
        self.branch.notes += told
        unsent = f" So only your first {len(names)} went." if len(names) < len(call.questions) else ""
        closing = f"The real board has not changed. Explorers left in this run: {cap - len(reports)}.{unsent}"
        return ToolResult("\n\n".join([*told, closing]))

    async def _send_all(self, exploration: Exploration, explorers: Sequence[tuple[Branch, str]]) -> None:
        """Until each has reported. Those at work when their time is up, or the run ends, report their boards."""
        tasks = [asyncio.create_task(self._send(exploration, *explorer)) for explorer in explorers]
        why = "The explorers' part of the time cap is used up. The rest is kept for the lead."
        try:
            await exploration.clock.wait([everyone := asyncio.gather(*tasks)])
            out_of_time = self._agent.out_of_time(why, exploration.clock)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(everyone, *tasks, return_exceptions=True)
        failure = next(filter(None, (task.exception() for task in tasks if not task.cancelled())), None)
        if failure is not None and not isinstance(failure, BranchEnded):
            raise failure
        ending = failure or out_of_time
        late = [branch for branch, _ in explorers if branch.name not in self.context.reports]
        for branch in late:
            self._file(exploration, branch, unclaimed_report(branch, ending))
        self.context.exploration = None
        if failure:
            raise failure
        if late and ending.cause not in AGENT_CAUSES:
            self.context.suffer(ending)

    async def _send(self, exploration: Exploration, branch: Branch, question: str) -> None:
        async with self._seats:
            with branch.journal.delays.explorer(branch.name):
                report = await explore(self.context, self._agent, exploration, branch, question)
            self._file(exploration, branch, report)

    def _file(self, exploration: Exploration, branch: Branch, report: BranchReported) -> None:
        branch.journal.add(report)
        self.context.reports[branch.name] = report
        exploration.unfinished -= 1
        if report.replay.solved:
            exploration.solved_by = exploration.solved_by or branch.name

    async def _adopt(self, name: str) -> ToolResult:
        report = self.context.reports.get(name)
        if report is None:
            known = ", ".join(sorted(self.context.reports)) or "none yet, so call explore first"
            raise BadCall(f"No explorer named {name!r} has reported. Reports: {known}.")
        if not report.moves.strip():
            raise BadCall(f"{name} reported no moves, so there is nothing to adopt.")
        return await self.act(report.moves, adopted=name)
