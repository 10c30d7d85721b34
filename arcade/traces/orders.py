"""The part of verifying that holds a model to its replies: all that it asked for happened, and nothing else."""

from collections.abc import Iterator

from arcade.agents import tools
from arcade.agents.calls import read_call, read_exact_call
from arcade.agents.loop import is_drag, most_calls
from arcade.agents.tools import BadCall, Tool, tools_for
from arcade.journal import events as ev
from arcade.traces.boards import Boards, as_played
from arcade.traces.format1 import reading_is_known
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
        self._unread: set[str] = set()
        """The branches whose last reply has moves that only the rules can check: see `format1`."""
        self._moves = 0
        self._adopting = False

    def check(self, event: ev.Event) -> None:
        branch = event.parent if isinstance(event, ev.BranchStarted) else event.branch
        due = self._due.get(branch, iter(()))
        self._adopting |= isinstance(event, ev.Notice) and event.kind == "adoption"
        if self._adopting:  # The arcade plays from here on, and the referee checks that.
            return
        if effect := _effect(event):
            unread = branch in self._unread and isinstance(event, ev.Moved | ev.Rejected)
            require(unread or next(due, None) == effect, "it is not what the model's last reply asked for next")
        elif isinstance(event, ev.Prompted):
            require(not next(due, None), "something that the last reply asked for is missing")
        elif isinstance(event, ev.BranchReported):
            # Since format 2, an explorer can be ended at any point. Before, only the cap on moves cut a reply short.
            if self._started.format == 1 and self._moves < self._started.limits.max_moves:
                require(all(effect[0] != event.type for effect in due), "it leaves out the report that the model made")
        elif isinstance(event, ev.Replied):
            self._take(event)
        self._moves += isinstance(event, ev.Moved)
        if isinstance(event, ev.BranchReported):
            self._reports[branch] = event.moves

    def _take(self, reply: ev.Replied) -> None:
        usable = reply.stop == "done" and len(reply.tool_calls) <= most_calls(self._boards.view)
        calls = [(call, self._read(call, reply.branch)) for call in (reply.tool_calls if usable else ())]
        self._due[reply.branch] = self._effects(calls, reply.branch)
        self._unread.discard(reply.branch)
        if not self._moves_are_known([tool for _, tool in calls if tool]):
            self._unread.add(reply.branch)

    def _read(self, call: ev.ToolCall, branch: str) -> Tool | None:
        offered = tools_for("lead" if branch == ev.LEAD else "explorer", self._started.mode, self._boards.view)
        try:
            return (read_exact_call if self._started.format == 1 else read_call)(call, offered)
        except BadCall:
            return None

    def _moves_are_known(self, asked: list[Tool]) -> bool:
        adopted = [tool.branch for tool in asked if isinstance(tool, tools.Adopt)]
        explores = any(isinstance(tool, tools.Explore) for tool in asked)
        if self._started.format == 1 and explores and not self._reports.keys() >= set(adopted):
            return False  # The text to be adopted is not written yet. The referee compares the moves with it.
        texts = [tool.moves for tool in asked if isinstance(tool, tools.Act)]
        texts += [self._reports.get(name, "") for name in adopted]
        return all(reading_is_known(self._started, self._boards.view.world, text) for text in texts)

    def _effects(self, calls: list[tuple[ev.ToolCall, Tool | None]], branch: str) -> Iterator[Effect]:
        """Lazy, so that each call meets the board that the calls before it left."""
        drag_refused = False
        for call, tool in calls:
            # In format 1, a refused drag did not stop the next.
            drags = self._started.format > 1 and is_drag(call, self._boards.view)
            if drags and (drag_refused or tool is None):
                drag_refused = True
            elif tool:
                for effect in self._effects_of(tool, branch):
                    drag_refused |= drags and effect[0] == "rejected"
                    yield effect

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
        if branch in self._unread:
            return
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
