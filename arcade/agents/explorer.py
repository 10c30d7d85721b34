"""An explorer: its own tools, and its life from snapshot to report."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from arcade.agents import tools
from arcade.agents.branch import Branch
from arcade.agents.endings import CalledOff, Ending, OutOfTurns, RunEnding, count
from arcade.agents.exploration import Exploration
from arcade.agents.loop import play
from arcade.agents.stage import Agent, Decision, Player, Stage
from arcade.agents.toolbox import Toolbox
from arcade.agents.tools import Tool, ToolResult
from arcade.errors import StorageError
from arcade.journal.events import BranchReported, Replay, ReportStatus
from arcade.providers.contract import Message
from puzzles.workspace import Workspace

log = logging.getLogger(__name__)


class Reported(Exception):
    def __init__(self, report: tools.Report) -> None:
        self.report = report


class ExplorerToolbox(Toolbox):
    role = "explorer"

    async def use(self, tool: Tool) -> ToolResult:
        match tool:
            case tools.Reset():
                self.branch.rewind(0)
                return await self.show("Your board is back at the snapshot.")
            case tools.Report():
                raise Reported(tool)
        return await super().use(tool)


@dataclass
class _UntilCalledOff:
    player: Player
    exploration: Exploration

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        self.exploration.require_open()
        return await self.player.decide(turn, answers)


async def explore(
    stage: Stage, agent: Agent, exploration: Exploration, branch: Branch, question: str
) -> BranchReported:
    """Play one explorer to its end. Unless that ends the whole run, the lead gets a report."""
    status: ReportStatus
    try:
        player = _UntilCalledOff(agent.player(branch, question), exploration)
        await play(branch, player, ExplorerToolbox(stage, branch), stage.limits.max_explorer_turns)
    except Reported as done:
        said = done.report
        return BranchReported(
            branch=branch.name,
            status="reported",
            summary=said.summary,
            moves=said.moves,
            solves=said.solves,
            replay=replay(branch.workspace.fork(0), said.moves),
        )
    except (RunEnding, StorageError):
        raise
    except CalledOff as ending:
        status, summary = "called_off", ending.reason
    except OutOfTurns as ending:
        status, summary = "out_of_turns", ending.reason
    except Ending as ending:
        status, summary = "out_of_budget" if ending.outcome == "out_of_budget" else "failed", ending.reason
    except Exception:
        log.exception("Explorer %s of run %s crashed", branch.name, branch.journal.run)
        status, summary = "failed", "The arcade hit an error of its own. The log has the details."
    return unclaimed_report(branch, status, summary)


def unclaimed_report(branch: Branch, status: ReportStatus, why: str) -> BranchReported:
    """For an explorer that made none: the moves on its board, or the shortest solution that it has played."""
    workspace = branch.workspace
    solutions = [] if workspace.solved else branch.solutions
    line = min(solutions, key=len, default=workspace.line)
    return BranchReported(
        branch=branch.name,
        status=status,
        summary=why,
        moves=workspace.world.spell(line),
        solves=None,
        replay=Replay(moves=tuple(line), solved=workspace.solved or bool(solutions), error=None),
    )


def replay(snapshot: Workspace, moves: str) -> Replay:
    if not moves.strip():
        return Replay(moves=(), solved=snapshot.solved, error=None)
    played = snapshot.play(moves)
    return Replay(moves=played.moves, solved=snapshot.solved, error=played.refusal and played.refusal.reason)


def retell(report: BranchReported) -> str:
    """A report as the lead reads it: the explorer's word, then the engine's."""
    checked = report.replay
    if report.solves is None:
        said = f"{report.branch} made no report. {report.summary}"
    else:
        said = f"{report.branch} says: {report.summary}\nIt claims {'a' if report.solves else 'no'} solution."
    if not report.moves.strip():
        return f"{said}\nIt has no moves to adopt."
    verdict = "the puzzle is solved" if checked.solved else "the puzzle is not solved"
    refusal = f" The next was refused: {checked.error}" if checked.error else ""
    played = count(len(checked.moves), "move")
    return f"{said}\nIts moves: {report.moves}\nThe engine's replay played {played}, and {verdict}.{refusal}"
