"""Reads from a trial's journal where each branch stood when its attempt was cut short."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arcade.agents.branch import Branch, checkpoint_note
from arcade.agents.tools.schemas import SHOWING_BOARD, Explore, ToolResult
from arcade.journal import events as ev
from arcade.journal.values import AGENT_CAUSES
from puzzles.core.blobs import Blob


@dataclass
class BranchProgress:
    """What one branch has done, as its player and its loop need to know it."""

    pictures: Mapping[str, Blob]
    after_fault: bool
    """Whether the provider ended the earlier attempt."""
    calls: list[ev.Prompted | ev.Replied] = field(default_factory=list)
    turn: int = 1
    """The one that it has not finished."""
    misses: int = 0
    """The turns in a row before it that had no usable call."""
    results: list[ToolResult] = field(default_factory=list)
    """Of the calls of that turn that are done."""
    exploring: int | None = None
    """The next call of that turn, if it has sent explorers."""
    explorers: list[tuple[Branch, str]] = field(default_factory=list)
    """Those that it sent, each with its question."""


def resumable_events(events: Sequence[ev.Event]) -> list[ev.Event]:
    """The events that the next attempt keeps. All that follows them can be done again without calling the model.

    Each branch keeps its model calls and its finished tool calls. It loses a tool call that was cut short, and a last
    reply that was cut off because someone else's cap or failed calls had shortened it.
    """
    last: dict[str, int] = {}
    cut_off: dict[str, int] = {}
    for event in events:
        match event:
            case ev.Replied(stop="cut_off"):
                cut_off[event.branch] = event.seq
            case ev.Notice(kind="cut_off"):
                last[event.branch] = cut_off[event.branch]
            case ev.RunStarted() | ev.Prompted() | ev.Replied() | ev.ToolReturned(status="ok" | "error"):
                last[event.branch] = event.seq
            case ev.BranchStarted():
                last[event.branch] = last[event.parent] = event.seq
            case ev.BranchReported() if event.cause in AGENT_CAUSES:
                last[event.branch] = event.seq
    return [event for event in events if event.seq <= last[event.branch] or _sets_price(event)]


def _sets_price(event: ev.Event) -> bool:
    return isinstance(event, ev.Resumed) or (isinstance(event, ev.Notice) and event.price is not None)


def pasts(
    events: Sequence[ev.Event], branches: Mapping[str, Branch], pictures: Mapping[str, Blob], *, after_fault: bool
) -> dict[str, BranchProgress]:
    """By branch, from events that are `resumable_events`. The branches get their notes back too."""
    found = {name: BranchProgress(pictures, after_fault) for name in branches}
    names: dict[int, str] = {}
    boards: dict[int | None, str] = {}
    missed: set[str] = set()
    for event in events:
        past = found[event.branch]
        match event:
            case ev.Prompted():
                if event.turn > past.turn:
                    ran = any(result.ran for result in past.results)
                    past.misses = 0 if ran else past.misses + (event.branch in missed)
                    past.turn, past.results = event.turn, []
                    missed.discard(event.branch)
                past.calls.append(event)
            case ev.Replied():
                past.calls.append(event)
            case ev.Notice(kind="correction"):
                missed.add(event.branch)
            case ev.ToolCalled():
                names[event.tool_call] = event.name
                past.exploring, past.explorers = event.tool_call if event.name == Explore.name else None, []
            case ev.BranchStarted():
                found[event.parent].explorers.append((branches[event.branch], event.question))
            case ev.Checkpoint():
                branches[event.branch].notes.append(checkpoint_note(event))
            case ev.Observed():
                boards[event.tool_call] = event.text
            case ev.ToolReturned():
                shows = event.status in ("ok", "error") and names[event.tool_call] in {
                    one.name for one in SHOWING_BOARD
                }
                owes = shows and branches[event.branch].view.needs_vision
                past.results.append(
                    ToolResult(event.text, event.status, boards.get(event.tool_call, ""), owes, event.tool_call)
                )
                if past.explorers:
                    branches[event.branch].notes.append(event.text)
                past.exploring = None
    return {name: past for name, past in found.items() if past.calls}
