"""An explorer: its own tools, and its life from snapshot to report."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.endings import INTERNAL_ERROR, BranchEnded, CalledOff, OutOfTurns, RunEnded
from arcade.agents.exploration import Exploration
from arcade.agents.loop import play
from arcade.agents.protocol import Agent, Decision, Player, RunContext
from arcade.agents.tools import schemas
from arcade.agents.tools.executor import Toolbox
from arcade.agents.tools.schemas import Tool, ToolResult
from arcade.errors import StorageError
from arcade.journal.events import BranchReported
from arcade.journal.values import AGENT_CAUSES, Replay, ReportStatus
from arcade.providers.protocol import Message
from arcade.text import pluralize
from puzzles.core.workspace import Workspace

log = logging.getLogger(__name__)


class Reported(BranchEnded):
    def __init__(self, report: schemas.Report) -> None:
        super().__init__("stopped", "agent", "The report went to the lead.")
        self.report = report


class ExplorerToolbox(Toolbox):
    role = "explorer"

    async def use(self, tool: Tool) -> ToolResult:
        match tool:
            case schemas.Reset():
                self.branch.rewind(0)
                return await self.show("Your board is back at the snapshot.")
            case schemas.Report():
                raise Reported(tool)
        return await super().use(tool)


@dataclass
class _UntilCalledOff:
    player: Player
    exploration: Exploration
    paid_turn: int | None
    """One that an earlier attempt had begun."""

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        if turn != self.paid_turn:
            self.exploration.require_open()
        return await self.player.decide(turn, answers)


async def explore(
    context: RunContext, agent: Agent, exploration: Exploration, branch: Branch, question: str
) -> BranchReported:
    """Play one explorer to its end. Unless that ends the whole run, the lead gets a report."""
    past = context.past.get(branch.name)
    try:
        player = _UntilCalledOff(agent.player(branch, question), exploration, past.turn if past else None)
        await play(branch, player, ExplorerToolbox(context, branch), context.limits.max_explorer_turns)
    except Reported as done:
        said = done.report
        return BranchReported(
            branch=branch.name,
            tool_call=done.tool_call,
            status="reported",
            cause="agent",
            summary=said.summary,
            moves=said.moves,
            solves=said.solves,
            replay=replay(branch.workspace.fork(0), said.moves),
        )
    except (RunEnded, StorageError):
        raise
    except BranchEnded as raised:
        ending = raised
    except Exception:
        log.exception("Explorer %s of run %s crashed", branch.name, branch.journal.run)
        ending = BranchEnded("failed", "service", INTERNAL_ERROR)
    if ending.cause not in AGENT_CAUSES:
        context.suffer(ending)
    return unclaimed_report(branch, ending)


def unclaimed_report(branch: Branch, ending: BranchEnded) -> BranchReported:
    """For an explorer that made none: the moves on its board, or the shortest solution that it has played."""
    workspace = branch.workspace
    solutions = [] if workspace.solved else workspace.solutions
    line = min(solutions, key=len, default=workspace.moves)
    return BranchReported(
        branch=branch.name,
        status=_status(ending),
        cause=ending.cause,
        summary=ending.reason,
        moves=workspace.world.format_moves(line),
        solves=None,
        replay=Replay(moves=tuple(line), solved=workspace.solved or bool(solutions), error=None),
    )


def _status(ending: BranchEnded) -> ReportStatus:
    match ending:
        case CalledOff():
            return "called_off"
        case OutOfTurns():
            return "out_of_turns"
    return "out_of_budget" if ending.outcome == "out_of_budget" else "failed"


def replay(snapshot: Workspace, moves: str) -> Replay:
    if not moves.strip():
        return Replay(moves=(), solved=snapshot.solved, error=None)
    played = snapshot.play(moves)
    return Replay(moves=played.moves, solved=snapshot.solved, error=played.refusal and played.refusal.reason)


def format_report(report: BranchReported) -> str:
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
    played = pluralize(len(checked.moves), "move")
    return f"{said}\nIts moves: {report.moves}\nThe engine's replay played {played}, and {verdict}.{refusal}"
