"""The tools for playing a board."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated

from pydantic import BeforeValidator, Field

from arcade.agents.endings import BranchEnded, OutOfMoves
from arcade.agents.notes import format_checkpoint
from arcade.agents.tools.executor import Tool, ToolExecutor
from arcade.agents.tools.schema import Moves, Note, ToolResult
from arcade.journal.events import Checkpoint, Effect, RunFinished
from arcade.text import pluralize
from puzzles.core.world import Played
from puzzles.cursor.drags import write_drag

PlanOf = Callable[[str], str]
"""The moves of a branch, by its name, as `adopt` would play them."""


class MoveTool(Tool):
    """A tool that plays moves. Verification matches its `moved` and `rejected` events against `requested_moves`."""

    shows_board = True

    @abstractmethod
    def requested_moves(self, plan_of: PlanOf) -> str: ...

    @property
    def adopted(self) -> str | None:
        """The branch that the moves come from, if they are not the player's own."""
        return None

    async def run(self, executor: ToolExecutor) -> ToolResult:
        context, session = executor.context, executor.branch.session
        if not context.moves_left:
            raise OutOfMoves(context.limits.max_moves)
        moves = self.requested_moves(context.branches.plan_of)
        result = await executor.branch.play(moves, context.limits.max_moves, self.adopted)
        standing = "solved" if session.solved else "lost" if session.lost else "not solved yet"
        text = describe_batch(
            result.played, standing if context.spec.checked else None, by_cursor=context.spec.by_cursor
        )
        if result.refused_again and context.spec.gives_lessons:
            # Weak models send the same refused move again and again when every answer reads the same.
            text += ". That was refused here last time too. Choose a different first move."
        if session.solved and executor.role == "external":
            text += " Adopt this branch to play its moves on the real board."
        elif session.solved:
            text += f" Call report now. Your moves from the snapshot: {session.format_moves(session.moves)}"
        elif session.lost:
            text += f" Call {'rewind' if executor.role == 'external' else 'reset'} to try again."
        text = "\n".join([*result.narration, text])
        return await executor.show_board(text, "error" if result.played.refusal else "ok")

    def causes(self, event: Effect) -> bool:
        return isinstance(event, RunFinished) and event.outcome in ("solved", "failed")


def describe_batch(played: Played, standing: str | None, *, by_cursor: bool) -> str:
    """Say how many moves were played, and why the next was not."""
    count, refusal = len(played.moves), played.refusal
    state = f" The board is {standing}." if standing else ""
    if by_cursor and played.requested == 1:
        return f"Nothing moved: {refusal.reason}" if refusal else f"Moved.{state}"
    if refusal and not played.requested:
        return f"No move was played: {refusal.reason}"
    text = f"Played {count} of {pluralize(played.requested, 'move')}."
    return f"{text} Move {count + 1} ({refusal.move}) was refused: {refusal.reason}" if refusal else text + state


class Act(MoveTool):
    """Play moves on your board, in order. Stops at the first illegal move and says why. Returns the new board."""

    name = "act"
    by_cursor = False
    moves: Moves
    """One or more moves as one string, in the notation of the rules."""

    def requested_moves(self, plan_of: PlanOf) -> str:
        return self.moves


def _rounded(value: object) -> object:
    """Models that work out the middle of a piece often send a fraction."""
    return round(value) if isinstance(value, float) and math.isfinite(value) else value


Pixel = Annotated[int, BeforeValidator(_rounded)]


class Drag(MoveTool):
    """Press the mouse at one point of the screenshot, move it and let go. Returns a new screenshot.

    Points are pixels from the top left. Several drags in one reply happen in order, and share one screenshot.
    After one is refused, the rest are not run.
    """

    name = "drag"
    by_cursor = True
    from_x: Pixel
    from_y: Pixel
    to_x: Pixel
    to_y: Pixel

    def requested_moves(self, plan_of: PlanOf) -> str:
        return write_drag((self.from_x, self.from_y), (self.to_x, self.to_y))


class Observe(Tool):
    """See all of your board as it stands. Rarely needed: the first message and the results of your moves show it."""

    name = "observe"
    read_only = shows_board = True

    async def run(self, executor: ToolExecutor) -> ToolResult:
        return await executor.show_board("Your board:", whole=True)


class Publish(Tool):
    """Post a short public checkpoint for the people watching. It changes nothing on the board."""

    name = "publish"
    observation: Note
    """What matters on the board now, in a sentence or two."""
    plan: Note
    """What you will do next, in a sentence or two."""
    goal: Note | None = None
    """What you are working towards now."""
    hypothesis: Note | None = None
    """What you believe, and have not yet shown."""
    confidence: Annotated[float, Field(ge=0, le=1)] | None = None
    """In the hypothesis, from 0 to 1."""

    async def run(self, executor: ToolExecutor) -> ToolResult:
        checkpoint = Checkpoint(branch=executor.branch.name, **dict(self))
        executor.branch.record(checkpoint)
        executor.branch.notes.append(format_checkpoint(checkpoint))
        return ToolResult("Published.")

    def causes(self, event: Effect) -> bool:
        return isinstance(event, Checkpoint) and self.is_copied_in(event)


class Finish(Tool):
    """End the run, because you have seen that the goal is met. Nothing checks this, so say only what you saw."""

    name = "finish"
    roles = ("lead",)
    unchecked_only = real_board_only = True
    summary: Note
    """What you did, with the answer if the goal asked for one."""

    async def run(self, executor: ToolExecutor) -> ToolResult:
        raise BranchEnded("claimed", "agent", self.summary)

    def causes(self, event: Effect) -> bool:
        return isinstance(event, RunFinished) and (event.outcome, event.reason) == ("claimed", self.summary)


class GiveUp(Tool):
    """End the run unsolved. Never needed after a solution: a solved board ends the run by itself."""

    name = "give_up"
    roles = ("lead", "external")
    real_board_only = True
    reason: Note

    async def run(self, executor: ToolExecutor) -> ToolResult:
        raise BranchEnded("gave_up", "agent", self.reason)

    def causes(self, event: Effect) -> bool:
        return isinstance(event, RunFinished) and event.outcome == "gave_up" and event.reason.startswith(self.reason)
