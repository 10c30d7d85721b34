"""The part of verifying that holds a model to its replies: all that it asked for happened, and nothing else."""

from collections.abc import Iterator
from contextlib import suppress

from arcade.agents import tools
from arcade.agents.loop import most_calls
from arcade.agents.tools import BadCall, Tool, read_call, tools_for
from arcade.journal import events as ev
from arcade.traces.boards import Boards, as_played
from arcade.traces.fouls import require
from puzzles.drags import write_drag

Effect = tuple[object, ...]


class Orders:
    """Give it each event before the boards take that event."""

    def __init__(self, started: ev.RunStarted, boards: Boards) -> None:
        self._started = started
        self._boards = boards
        self._reports: dict[str, str] = {}
        self._due: dict[str, Iterator[Effect]] = {}
        self._moves = 0

    def check(self, event: ev.Event) -> None:
        branch = event.parent if isinstance(event, ev.BranchStarted) else event.branch
        due = self._due.get(branch, iter(()))
        if effect := _effect(event):
            require(next(due, None) == effect, "it is not what the model's last reply asked for next")
        elif isinstance(event, ev.Prompted):
            require(not next(due, None), "something that the last reply asked for is missing")
        elif isinstance(event, ev.BranchReported) and self._moves < self._started.limits.max_moves:
            require(all(effect[0] != event.type for effect in due), "it leaves out the report that the model made")
        elif isinstance(event, ev.Replied):
            self._due[branch] = self._effects(event)
        self._moves += isinstance(event, ev.Moved)
        if isinstance(event, ev.BranchReported):
            self._reports[branch] = event.moves

    def _effects(self, reply: ev.Replied) -> Iterator[Effect]:
        """Lazy, so that each call meets the board that the calls before it left."""
        offered = tools_for("lead" if reply.branch == ev.LEAD else "explorer", self._started.mode, self._boards.view)
        usable = reply.stop == "done" and len(reply.tool_calls) <= most_calls(self._boards.view)
        for call in reply.tool_calls if usable else ():
            with suppress(BadCall):
                yield from self._effects_of(read_call(call, offered), reply.branch)

    def _effects_of(self, tool: Tool, branch: str) -> Iterator[Effect]:
        match tool:
            case tools.Act():
                yield from self._play(branch, tool.moves)
            case tools.Drag():
                yield from self._play(branch, write_drag((tool.from_x, tool.from_y), (tool.to_x, tool.to_y)))
            case tools.Adopt() if self._reports.get(tool.branch, "").strip():
                yield from self._play(branch, self._reports[tool.branch], tool.branch)
            case tools.Publish():
                yield "checkpoint", tool.model_dump(exclude_none=True)
            case tools.RunHelper():
                yield "helper_started", tool.code
            case tools.Explore():
                left = self._started.limits.max_explorers - len(self._reports)
                yield from (("branch_started", question) for question in tool.questions[:left])
            case tools.Reset():
                yield ("rewound",)
            case tools.Report():
                yield "branch_reported", tool.summary, tool.moves, tool.solves
            case tools.GiveUp():
                yield "gave_up", tool.reason

    def _play(self, branch: str, moves: str, adopted: str | None = None) -> Iterator[Effect]:
        played = self._boards.workspaces[branch].fork().play(moves)
        yield from (("moved", move, adopted) for move in played.moves)
        if played.refusal:
            yield "rejected", played.refusal.move


def _effect(event: ev.Event) -> Effect | None:
    match event:
        case ev.Moved():
            return event.type, as_played(event), event.adopted
        case ev.Rejected():
            return event.type, event.move
        case ev.Checkpoint():
            return event.type, event.model_dump(include=set(tools.Publish.model_fields))
        case ev.HelperStarted():
            return event.type, event.code
        case ev.BranchStarted():
            return event.type, event.question
        case ev.Rewound():
            return (event.type,)
        case ev.BranchReported() if event.status == "reported" or event.solves is not None:
            return event.type, event.summary, event.moves, event.solves
        case ev.RunFinished(outcome="gave_up"):
            return event.outcome, event.reason
    return None
