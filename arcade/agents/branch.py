"""A workspace whose every change goes into the journal."""

import asyncio
from dataclasses import replace
from time import thread_time
from typing import Literal

from arcade.agents.endings import BranchEnded
from arcade.journal.delays import Waits
from arcade.journal.events import (
    BranchStarted,
    Checkpoint,
    Moved,
    Observed,
    Rejected,
    Rewound,
    ToolCalled,
    ToolReturned,
)
from arcade.journal.patches import merge_patch
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.storage.writer import Journal
from arcade.text import pluralize
from puzzles.core.workspace import Workspace
from puzzles.core.world import HelperInput, Observation, Played
from puzzles.views import View

MOVES_AT_A_TIME, SECONDS_AT_A_TIME = 200, 0.05
"""A long batch makes way this often, for Stop and for other runs. A large scene takes milliseconds to build."""


class Branch:
    """The lead's real board, or an explorer's snapshot."""

    def __init__(self, name: str, workspace: Workspace, view: View, journal: Journal) -> None:
        self.name = name
        self.workspace = workspace
        self.view = view
        self.journal = journal
        self.by: Literal["agent", "person"] = "agent"
        self.notes: list[str] = []
        """What this branch has published or been told by explorers: all that outlives a conversation."""
        self.hints: list[str] = []
        """What a person has written to its player."""
        self.hints_read = 0
        self.shown: int | None = None
        """The revision that its player was last shown."""
        self.tool_call: int | None = None
        """The call that is being carried out, which its effects name."""

    @property
    def is_lead(self) -> bool:
        return self.name == LEAD

    @property
    def waits(self) -> Waits:
        return self.journal.delays.of(self.name)

    def begin_call(self, call: ToolCall) -> int:
        self.tool_call = number = self.journal.totals.tool_calls + 1
        self.journal.add(
            ToolCalled(
                branch=self.name,
                tool_call=number,
                id=call.id or None,
                name=call.name,
                arguments=call.arguments,
                by=self.by,
            )
        )
        return number

    def end_call(self, number: int, status: CallStatus, text: str) -> None:
        self.journal.add(ToolReturned(branch=self.name, tool_call=number, status=status, text=text))
        self.tool_call = None

    def end_run(self, ending: BranchEnded, seed: str | None) -> None:
        totals = self.journal.totals
        totals.lost = self.journal.delays.lost
        details = {name: getattr(ending, name) for name in ("fault", "retry_after", "tool_call")}
        self.journal.add(totals.finish(ending.outcome, ending.cause, ending.reason, seed).model_copy(update=details))

    async def play(self, moves: str, adopted: str | None = None) -> Played:
        workspace, world = self.workspace, self.workspace.world
        first, before = workspace.revision + 1, world.scene(workspace.state)
        played, since = workspace.play(moves), thread_time()
        for revision, move in enumerate(played.moves, first):
            state = workspace.history[revision].state
            after = world.scene(state)
            self.journal.add(
                Moved(
                    branch=self.name,
                    tool_call=self.tool_call,
                    move=self.view.ordinary_move(workspace.history[revision - 1].state, move),
                    drag=self.view.drag(move),
                    by=self.by,
                    adopted=adopted,
                    revision=revision,
                    solved=world.solved(state),
                    patch=merge_patch(before, after),
                )
            )
            before = after
            due = revision % MOVES_AT_A_TIME == 0 or thread_time() - since > SECONDS_AT_A_TIME
            if due and not world.solved(state):
                try:
                    await asyncio.sleep(0)
                except asyncio.CancelledError:
                    workspace.truncate(revision)  # The board must not be ahead of the journal.
                    raise
                since = thread_time()
        if refusal := played.refusal:
            self.journal.add(
                Rejected(
                    branch=self.name,
                    tool_call=self.tool_call,
                    move=refusal.move,
                    drag=self.view.drag(refusal.move),
                    reason=refusal.reason,
                    revision=workspace.revision,
                )
            )
        return played

    def snapshot(self, name: str, question: str) -> "Branch":
        self.journal.add(
            BranchStarted(
                branch=name,
                tool_call=self.tool_call,
                parent=self.name,
                parent_revision=self.workspace.revision,
                question=question,
            )
        )
        return Branch(name, self.workspace.fork(), self.view, self.journal)

    def rewind(self, to: int) -> None:
        workspace = self.workspace
        before = workspace.world.scene(workspace.state)
        workspace.rewind(to)
        patch = merge_patch(before, workspace.world.scene(workspace.state))
        self.journal.add(
            Rewound(branch=self.name, tool_call=self.tool_call, to=to, revision=workspace.revision, patch=patch)
        )

    async def observe(self, *, whole: bool = True, tool_call: int | None = None) -> Observation:
        """Unless it is `whole`, a family with a guide leaves out what the player has been shown already.

        `tool_call` is an earlier call whose result it completes.
        """
        view, workspace = self.view, self.workspace
        # Pictures take long enough to hold up other runs. Text does not wait, so that a turn stays one commit.
        if view.needs_vision:
            seen = await asyncio.to_thread(view.observe, workspace)
        else:
            seen = view.observe(workspace) if whole or self.shown is None else view.update(workspace, self.shown)
        self.shown = workspace.revision
        if lessons := tuple(view.lessons(workspace)):
            seen = replace(seen, text="\n- ".join([f"{seen.text}\n\nLessons:", *lessons]))
        pictures = self.journal.attach_pictures(seen.pictures)
        self.journal.add(
            Observed(
                branch=self.name,
                tool_call=tool_call or self.tool_call,
                revision=workspace.revision,
                text=seen.text,
                pictures=pictures,
                lessons=lessons,
            )
        )
        return seen

    async def board(self) -> HelperInput:
        return await asyncio.to_thread(self.view.helper_input, self.workspace)


def checkpoint_note(checkpoint: Checkpoint) -> str:
    said = checkpoint.model_dump(include={"plan", "goal", "hypothesis", "confidence"})
    parts = (f"{name.title()}: {value}" for name, value in said.items())
    return " ".join([f"{checkpoint.branch} published: {checkpoint.observation}", *parts])


def describe(played: Played, solved: bool, *, by_cursor: bool) -> str:
    """Say how many moves were played, and why the next was not."""
    held, refusal = len(played.moves), played.refusal
    state = f"The board is {'solved' if solved else 'not solved yet'}."
    if by_cursor and played.requested == 1:
        return f"Nothing moved: {refusal.reason}" if refusal else f"Moved. {state}"
    if refusal and not played.requested:
        return f"No move was played: {refusal.reason}"
    text = f"Played {held} of {pluralize(played.requested, 'move')}."
    if refusal:
        return f"{text} Move {held + 1} ({refusal.move}) was refused: {refusal.reason}"
    return f"{text} {state}"
