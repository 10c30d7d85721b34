"""Runs explorers in parallel, each from its snapshot to its report."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from arcade.agents.branch import Branch
from arcade.agents.budget import LEAD_SHARE
from arcade.agents.endings import INTERNAL_ERROR, BranchEnded, LimitReached, RunEnded
from arcade.agents.loop import play
from arcade.agents.protocol import Agent, Exploration
from arcade.agents.tools.executor import ToolExecutor
from arcade.errors import OverLimit, SessionFailed, StorageError
from arcade.journal.events import BranchReported
from arcade.journal.values import AGENT_CAUSES, Replay
from puzzles.core.world import FamilyError

log = logging.getLogger(__name__)

OUT_OF_TIME = "The explorers' part of the time cap is used up. The rest is kept for the lead."


class Reported(BranchEnded):
    """An explorer's own ending: its claim, and the engine's replay of it."""

    def __init__(self, summary: str, moves: str, solves: bool, replay: Replay) -> None:
        super().__init__("stopped", "agent", "The report went to the lead.")
        self.summary, self.moves, self.solves, self.replay = summary, moves, solves, replay


async def run_explorers(lead: ToolExecutor, names: Sequence[str], *, wait_for_all: bool) -> None:
    """Until each has reported. Those still running when their time is up, or the run ends, report their boards."""
    context, agent, branches = lead.context, lead.agent, lead.context.branches
    assert agent, "Only a lead is offered `explore`."
    reports = branches.reports
    explorers = [branches[name] for name in names if name not in reports]
    solver = next((name for name in reports if name in names and reports[name].replay.solved), None)
    clock, max_parallel = context.clock.reserving(LEAD_SHARE), context.limits.max_parallel
    context.exploration = exploration = Exploration(clock, len(explorers), max_parallel, wait_for_all, solver)
    slots, delays = asyncio.Semaphore(max_parallel), lead.branch.journal.delays

    async def run(branch: Branch) -> None:
        async with slots:
            with delays.explorer(branch.name):
                report = await _explore(agent, replace(lead, branch=branch, role="explorer"))
            branches.end_explorer(report)
            exploration.unfinished -= 1
            if report.replay.solved:
                exploration.solved_by = exploration.solved_by or branch.name

    tasks = [asyncio.create_task(run(branch)) for branch in explorers]
    try:
        await clock.wait([everyone := asyncio.gather(*tasks)])
        out_of_time = agent.blame_timeout(OUT_OF_TIME, clock) or LimitReached(OUT_OF_TIME)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(everyone, *tasks, return_exceptions=True)
    failure = next(filter(None, (task.exception() for task in tasks if not task.cancelled())), None)
    if failure is not None and not isinstance(failure, BranchEnded):
        raise failure
    unfinished = [branch for branch in explorers if branch.name not in reports]
    for branch in unfinished:
        branches.end_explorer(_report_board(branch, failure or out_of_time))
    context.exploration = None
    if failure:
        raise failure
    if unfinished and out_of_time.cause not in AGENT_CAUSES:
        context.record_fault(out_of_time)


async def _explore(agent: Agent, executor: ToolExecutor) -> BranchReported:
    """Play one explorer to its end. Unless that ends the whole run, there is a report."""
    branch = executor.branch
    try:
        await play(agent.player(branch), executor)
    except Reported as claim:
        return BranchReported(
            branch=branch.name,
            tool_call=claim.tool_call,
            status="reported",
            cause="agent",
            summary=claim.summary,
            moves=claim.moves,
            solves=claim.solves,
            replay=claim.replay,
        )
    except (RunEnded, StorageError, FamilyError, SessionFailed, OverLimit):
        raise
    except BranchEnded as raised:
        ending = raised.with_traceback(None)  # It would refer to this frame, and keep the run in memory.
    except Exception:
        log.exception("Explorer %s of run %s crashed", branch.name, branch.journal.run)
        ending = BranchEnded("failed", "service", INTERNAL_ERROR)
    if ending.cause not in AGENT_CAUSES:
        executor.context.record_fault(ending)
    return _report_board(branch, ending)


def _report_board(branch: Branch, ending: BranchEnded) -> BranchReported:
    """For an explorer that made no report: the moves on its board, or the shortest solution that it has played."""
    session = branch.session
    solutions = [session.moves] if session.solved else session.solutions()
    moves = min(solutions, key=len, default=session.moves)
    return BranchReported(
        branch=branch.name,
        status=ending.report_status or ("out_of_budget" if ending.outcome == "out_of_budget" else "failed"),
        cause=ending.cause,
        summary=ending.reason,
        moves=session.format_moves(moves),
        solves=None,
        replay=Replay(moves=tuple(moves), solved=bool(solutions), error=None),
    )
