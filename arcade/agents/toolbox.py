"""Carries out the tools that every branch has."""

from arcade.agents import tools
from arcade.agents.branch import Branch, checkpoint_note, describe
from arcade.agents.calls import read_call
from arcade.agents.endings import Ending, count
from arcade.agents.stage import Stage
from arcade.agents.tools import Role, Tool, ToolResult, tools_for
from arcade.journal.events import Checkpoint, HelperFinished, HelperStarted, ToolCall
from puzzles.drags import write_drag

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

    def __init__(self, stage: Stage, branch: Branch) -> None:
        self.stage = stage
        self.branch = branch
        self.offered = tools_for(self.role, stage.mode, stage.view)

    async def __call__(self, call: ToolCall) -> ToolResult:
        return await self.use(read_call(call, self.offered))

    async def use(self, tool: Tool) -> ToolResult:
        branch = self.branch
        match tool:
            case tools.Act():
                return await self.act(tool.moves)
            case tools.Drag():
                return await self.act(write_drag((tool.from_x, tool.from_y), (tool.to_x, tool.to_y)))
            case tools.Observe():
                return await self.show("Your board:", whole=True)
            case tools.Publish():
                checkpoint = Checkpoint(branch=branch.name, **dict(tool))
                branch.journal.add(checkpoint)
                branch.notes.append(checkpoint_note(checkpoint))
                return ToolResult("Published.")
            case tools.RunHelper():
                return await self._run_helper(tool.code)
        raise TypeError(f"The {self.role} was offered {tool.name}, which it cannot carry out.")

    async def act(self, moves: str, adopted: str | None = None) -> ToolResult:
        workspace, view = self.branch.workspace, self.branch.view
        if self.branch.journal.tally.moves_everywhere >= (cap := self.stage.limits.max_moves):
            raise Ending("out_of_budget", f"The cap of {count(cap, 'move')} was reached.")
        played = await self.branch.play(moves, adopted)
        text = describe(played, workspace.solved, by_cursor=view.by_cursor)
        if played.refusal and view.teaches and workspace.refusals[-2:-1] == workspace.refusals[-1:]:
            # Weak models send the same refused move again and again when every answer reads the same.
            text += ". That was refused here last time too. Choose a different first move."
        if workspace.solved:
            if self.branch.is_lead:
                raise Ending("solved", f"Solved in {count(len(workspace.line), 'move')}.")
            text += f" {self.when_solved()}"
        told = view.narrate(workspace, len(played.moves))
        return await self.show("\n".join([*told, text]), ok=played.refusal is None)

    def when_solved(self) -> str:
        """What to do with a solved snapshot."""
        workspace = self.branch.workspace
        return f"Call report now. Your moves from the snapshot: {workspace.world.spell(workspace.line)}"

    async def show(self, preface: str, *, ok: bool = True, whole: bool = False) -> ToolResult:
        if self.branch.view.needs_vision:
            return ToolResult(preface, ok, owes_board=True)
        seen = await self.branch.observe(whole=whole)
        return ToolResult(f"{preface}\n\n{seen.text}", ok)

    async def _run_helper(self, code: str) -> ToolResult:
        branch, sandbox = self.branch, self.stage.sandbox
        board = await branch.board()
        number = branch.journal.tally.helpers + 1
        branch.journal.add(HelperStarted(branch=branch.name, helper=number, sandbox=sandbox.report().name, code=code))
        result = await sandbox.run(code, {"board": board})
        branch.journal.add(
            HelperFinished(
                branch=branch.name,
                helper=number,
                status=result.status,
                output=result.output,
                seconds=round(result.seconds, 4),
            )
        )
        if result.status == "ok":
            return ToolResult(result.output if result.output.strip() else "The helper ran, and printed nothing.")
        return ToolResult(f"{HELPER_FAULTS[result.status]}\n{result.output}", ok=False)
