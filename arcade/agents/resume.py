"""Reads from a trial's journal where each branch stood when its attempt was cut short."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arcade.agents.branch import ResumePoint
from arcade.agents.branches import Branches
from arcade.agents.notes import format_checkpoint
from arcade.agents.tools.explore import Explore
from arcade.agents.tools.schema import ToolResult
from arcade.agents.tools.table import TOOLS
from arcade.journal import events as ev
from arcade.journal.observations import with_whole_observations
from arcade.journal.values import AGENT_CAUSES
from puzzles.core.blobs import Blob


def resumable_events(events: Sequence[ev.Event]) -> list[ev.Event]:
    """The events that the next attempt copies. All that follows them can be done again without calling the model.

    Each branch keeps its model calls and its finished tool calls. It loses a tool call that was cut short, and a last
    reply that was cut off because a sweep's cap or failed calls had shortened it.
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
    return isinstance(event, ev.Resumed) or (isinstance(event, ev.Notice) and bool(event.price or event.explorer_price))


def set_resume_points(
    branches: Branches, events: Sequence[ev.Event], pictures: Mapping[str, Blob], *, after_provider_fault: bool
) -> None:
    """From `resumable_events`. The branches get their notes back too."""
    events = list(with_whole_observations(events))
    points = {name: ResumePoint(pictures, after_provider_fault) for name in branches}
    pictured_tools = {tool.name for tool in TOOLS if tool.shows_board and branches.lead.session.spec.needs_vision}
    tool_names: dict[int, str] = {}
    boards: dict[int | None, str] = {}
    corrected: set[str] = set()
    for event in events:
        branch, point = branches[event.branch], points[event.branch]
        match event:
            case ev.Prompted():
                if event.turn > point.turn:
                    ran = any(result.ran for result in point.results)
                    point.misses = 0 if ran else point.misses + (event.branch in corrected)
                    point.turn, point.results = event.turn, []
                    corrected.discard(event.branch)
                point.model_calls.append(event)
                branch.resume_point = point
            case ev.Replied():
                point.model_calls.append(event)
            case ev.Notice(kind="correction"):
                corrected.add(event.branch)
            case ev.ToolCalled():
                tool_names[event.tool_call] = event.name
                point.explore_call, point.explorers = event.tool_call if event.name == Explore.name else None, []
            case ev.BranchStarted():
                points[event.parent].explorers.append(event.branch)
            case ev.Checkpoint():
                branch.notes.append(format_checkpoint(event))
            case ev.Observed():
                boards[event.tool_call] = event.text
            case ev.ToolReturned(tool_call=number):
                pictured = event.status in ("ok", "error") and tool_names[number] in pictured_tools
                point.results.append(ToolResult(event.text, event.status, boards.get(number, ""), pictured, number))
                if point.explorers:
                    branch.notes.append(event.text)
                point.explore_call = None
    if isinstance(events[0], ev.RunStarted) and events[0].agent_kind == "plugin":
        for name, point in points.items():
            branches[name].resume_point = _for_plugin(point, name, events)


def _for_plugin(point: ResumePoint, branch: str, events: Sequence[ev.Event]) -> ResumePoint | None:
    """A plug-in's turn begins with an observation and ends with its tool calls. It may have no model call."""
    own = [one for one in events if (one.parent if isinstance(one, ev.BranchStarted) else one.branch) == branch]
    marks = [event for event in own if isinstance(event, ev.Observed | ev.ToolReturned)]
    if not marks:
        return None
    turn = sum(isinstance(event, ev.Observed) for event in marks) + isinstance(marks[-1], ev.ToolReturned)
    return replace(point, events=own, model_calls=[], turn=turn, misses=0, results=[])
