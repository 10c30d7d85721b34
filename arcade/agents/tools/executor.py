"""Carries out the tools that every branch has."""

from dataclasses import replace
from typing import Any

from arcade.agents.branch import Branch, checkpoint_note, describe
from arcade.agents.endings import BranchEnded, Solved
from arcade.agents.protocol import RunContext
from arcade.agents.tools import schemas
from arcade.agents.tools.parsing import as_read, read_call
from arcade.agents.tools.schemas import BadCall, Role, Tool, ToolResult, tools_for
from arcade.journal.events import Checkpoint, HelperFinished, HelperStarted
from arcade.journal.paths import without_paths
from arcade.journal.values import CallStatus, ToolCall
from arcade.text import pluralize
from puzzles.cursor.drags import write_drag

CUT_SHORT = "The branch ended before this call did."
HELPER_FAULTS = {
    "error": "The helper failed.",
    "timeout": "The helper ran out of time.",
    "memory": "The helper ran out of memory.",
    "output_limit": "The helper printed too much, and was stopped.",
    "unavailable": "The helper could not be run.",
}


class Toolbox:
    """One branch's tools. The lead's and the explorers' toolboxes add their own."""

    role: Role

    def __init__(self, context: RunContext, branch: Branch) -> None:
        self.context = context
        self.branch = branch
        self.offered = tools_for(self.role, context.mode, context.view.by_cursor)

    async def __call__(self, call: ToolCall) -> ToolResult:
        """Read a call, carry it out, and journal both it and its result."""
        try:
            tool = read_call(call, self.offered)
        except BadCall as bad:
            return self.decline(call, "invalid", str(bad))
        return await self.carry_out(self.branch.begin_call(as_read(call, tool)), tool)

    def decline(self, call: ToolCall, status: CallStatus, why: str) -> ToolResult:
        self.branch.end_call(number := self.branch.begin_call(call), status, why)
        return ToolResult(why, status, tool_call=number)

    async def carry_out(self, number: int, tool: Tool) -> ToolResult:
        branch = self.branch
        branch.tool_call = number
        try:
            result = await self.use(tool)
        except BadCall as bad:
            result = ToolResult(str(bad), "invalid")
        except BaseException as error:
            if isinstance(error, BranchEnded) and error.cause == "agent":
                error.tool_call = number
                branch.end_call(number, "final", error.reason)
            else:
                branch.end_call(number, "unfinished", error.reason if isinstance(error, BranchEnded) else CUT_SHORT)
            raise
        branch.end_call(number, result.status, result.text)
        return replace(result, tool_call=number)

    async def use(self, tool: Tool) -> ToolResult:
        branch = self.branch
        match tool:
            case schemas.Act():
                return await self.act(tool.moves)
            case schemas.Drag():
                return await self.act(write_drag((tool.from_x, tool.from_y), (tool.to_x, tool.to_y)))
            case schemas.Observe():
                return await self.show("Your board:", whole=True)
            case schemas.Publish():
                checkpoint = Checkpoint(branch=branch.name, tool_call=branch.tool_call, **dict(tool))
                branch.journal.add(checkpoint)
                branch.notes.append(checkpoint_note(checkpoint))
                return ToolResult("Published.")
            case schemas.RunHelper():
                return await self._run_helper(tool.code)
        raise TypeError(f"The {self.role} was offered {tool.name}, which it cannot carry out.")

    async def act(self, moves: str, adopted: str | None = None) -> ToolResult:
        workspace, view = self.branch.workspace, self.branch.view
        if self.branch.journal.totals.moves_in_all_branches >= (cap := self.context.limits.max_moves):
            raise BranchEnded("out_of_budget", "limit", f"The cap of {pluralize(cap, 'move')} was reached.")
        played = await self.branch.play(moves, adopted)
        text = describe(played, workspace.solved, by_cursor=view.by_cursor)
        if played.refusal and view.teaches and workspace.refusals[-2:-1] == workspace.refusals[-1:]:
            # Weak models send the same refused move again and again when every answer reads the same.
            text += ". That was refused here last time too. Choose a different first move."
        if workspace.solved:
            if self.branch.is_lead:
                raise Solved(len(workspace.moves))
            text += f" {self.when_solved()}"
        told = view.narrate(workspace, len(played.moves))
        return await self.show("\n".join([*told, text]), "error" if played.refusal else "ok")

    def when_solved(self) -> str:
        """What to do with a solved snapshot."""
        workspace = self.branch.workspace
        return f"Call report now. Your moves from the snapshot: {workspace.world.format_moves(workspace.moves)}"

    async def show(self, preface: str, status: CallStatus = "ok", *, whole: bool = False) -> ToolResult:
        if self.branch.view.needs_vision:
            return ToolResult(preface, status, needs_observation=True)
        return ToolResult(preface, status, (await self.branch.observe(whole=whole)).text)

    async def _run_helper(self, code: str) -> ToolResult:
        branch, journal, sandbox = self.branch, self.branch.journal, self.context.sandbox
        board = await branch.board()
        named: dict[str, Any] = {
            "branch": branch.name,
            "tool_call": branch.tool_call,
            "helper": journal.totals.helpers + 1,
        }
        journal.add(HelperStarted(**named, sandbox=sandbox.status().name, code=code))
        with branch.waits.during("queues") as stop_waiting:
            result = await sandbox.run(code, {"board": board}, stop_waiting)
        output = without_paths(result.output) if result.status == "unavailable" else result.output
        journal.add(HelperFinished(**named, status=result.status, output=output, seconds=round(result.seconds, 4)))
        if result.status == "ok":
            return ToolResult(output if output.strip() else "The helper ran, and printed nothing.")
        if result.status == "unavailable":
            self.context.suffer(BranchEnded("failed", "service", f"A helper could not run. {output}"))
        return ToolResult(f"{HELPER_FAULTS[result.status]}\n{output}", "error")
