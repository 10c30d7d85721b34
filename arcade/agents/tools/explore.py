"""The tools for sending explorers, for being one, and for adopting what was found on a snapshot."""

from typing import Annotated

from pydantic import Field

from arcade.agents.explorers import Reported, run_explorers
from arcade.agents.notes import format_report
from arcade.agents.tools.board import MoveTool, PlanOf
from arcade.agents.tools.executor import Tool, ToolExecutor
from arcade.agents.tools.schema import BadCall, Moves, Note, ToolResult
from arcade.journal.events import BranchReported, BranchStarted, Effect, Rewound
from arcade.journal.values import EXPLORER_MODES
from arcade.text import pluralize


class Explore(Tool):
    """Send an explorer for each question, to try moves in parallel on copies of your board. Returns their reports."""

    name = "explore"
    roles = ("lead",)
    waits = True
    modes = EXPLORER_MODES
    questions: Annotated[list[Note], Field(min_length=1, fail_fast=True)]
    """A different idea for each explorer. An explorer sees only the rules, the board and its own question."""
    wait_for_all: bool = False
    """Let all finish, to compare their solutions. Otherwise the rest stop once one has solved the board."""

    async def run(self, executor: ToolExecutor) -> ToolResult:
        lead, branches, cap = executor.branch, executor.context.branches, executor.context.limits.max_explorers
        if lead.resume_point and lead.resume_point.explore_call == lead.tool_call:
            names = lead.resume_point.explorers
        elif left := cap - len(branches.snapshots):
            names = [branch.name for branch in await branches.open_snapshots(self.questions[:left])]
        else:
            raise BadCall(f"This run has used all of its {pluralize(cap, 'explorer')}. Go on without more.")
        await run_explorers(executor, names, wait_for_all=self.wait_for_all)
        reports = [format_report(branches.reports[name]) for name in names]
        lead.notes += reports
        closing = f"The real board has not changed. Explorers left in this run: {cap - len(branches.snapshots)}."
        if len(names) < len(self.questions):
            closing += f" So only your first {len(names)} went."
        return ToolResult("\n\n".join([*reports, closing]))

    def causes(self, event: Effect) -> bool:
        return isinstance(event, BranchStarted) and event.question in self.questions


class Adopt(MoveTool):
    """Play a branch's moves on the real board, without retyping them. They start from the board as it is now."""

    name = "adopt"
    roles = ("lead", "external")
    modes = EXPLORER_MODES
    real_board_only = True
    branch: Annotated[str, Field(max_length=100)]
    """The name of the explorer or snapshot, such as explorer-1."""

    @property
    def adopted(self) -> str:
        return self.branch

    def requested_moves(self, plan_of: PlanOf) -> str:
        return plan_of(self.branch)

    async def run(self, executor: ToolExecutor) -> ToolResult:
        branches, name = executor.context.branches, self.branch
        if name not in branches.snapshots:
            raise BadCall(self._describe_unknown(branches.snapshots, is_lead=executor.role == "lead"))
        snapshot, reported = branches[name].session, name in branches.reports
        if not branches.plan_of(name).strip():
            lack = "reported no moves" if reported else "has no moves on its board"
            raise BadCall(f"{name} {lack}, so there is nothing to adopt.")
        if not reported and (made := await snapshot.moves_shared_with(branches.lead.session)):
            # Played again from here, they would lead somewhere that was never tried.
            rest = snapshot.moves[made:]
            advice = f"Play the rest yourself: {snapshot.format_moves(rest)}" if rest else "It has no more."
            along = f"{pluralize(made, 'move')} along {name}"
            raise BadCall(f"Nothing was done: the real board is already {along}. {advice}")
        if not snapshot.can_be_played_on(branches.lead.session):
            moved = f"the real board has moved since {name} began, so its moves could land on other things"
            raise BadCall(f"Nothing was done: {moved}. Make them yourself, by what you see now.")
        return await super().run(executor)

    def _describe_unknown(self, known: list[str], *, is_lead: bool) -> str:
        if is_lead:
            reports = ", ".join(sorted(known)) or "none yet, so call explore first"
            return f"No explorer named {self.branch!r} has reported. Reports: {reports}."
        advice = f"Yours are {', '.join(known)}." if known else "Call open_branch first."
        return f"There is no snapshot named {self.branch!r}. {advice}"


class Reset(Tool):
    """Put your board back to the snapshot that you started from."""

    name = "reset"
    roles = ("explorer",)
    shows_board = True

    async def run(self, executor: ToolExecutor) -> ToolResult:
        await executor.branch.rewind(0)
        return await executor.show_board("Your board is back at the snapshot.")

    def causes(self, event: Effect) -> bool:
        return isinstance(event, Rewound) and event.to == 0


class Report(Tool):
    """Finish, and tell the lead what you found. Your moves are replayed from the snapshot to check your claim."""

    name = "report"
    roles = ("explorer",)
    recommends_moves = True
    summary: Note
    """Your answer to the question, in a sentence or two."""
    moves: Moves
    """The moves that you recommend, all the way from the snapshot. Empty if you recommend none."""
    solves: bool
    """Whether those moves solve the puzzle."""

    async def run(self, executor: ToolExecutor) -> ToolResult:
        # The lead waits for its explorers, so the real board is still the one that their snapshots began on.
        raise Reported(self.summary, self.moves, self.solves, await executor.context.branches.replay(self.moves))

    def causes(self, event: Effect) -> bool:
        return isinstance(event, BranchReported) and self.is_copied_in(event)
