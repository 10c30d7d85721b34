"""What a review needs of a run's events, gathered in one pass over them."""

from dataclasses import dataclass, field

from arcade.journal import events as ev
from arcade.journal.totals import BranchTotals, played_by
from arcade.journal.values import LEAD, LostTime, PlayedBy
from arcade.reviews.attribution import Change, Offer, Origin, change_of
from arcade.reviews.refusals import Refusals
from puzzles.core.world import Move


@dataclass(slots=True)
class Turn:
    """A model's reply, or a tool call of the planner or a plug-in."""

    seq: int
    content: int | None
    """A hash of its calls, or else of its text. None if it was cut off or had a move refused, which count apart."""
    has_moved: bool = False


@dataclass
class BranchLog:
    began: float = 0
    """On the agent's clock, as `ended` is."""
    question: str = ""
    parent: str = LEAD
    parent_revision: int = 0
    report: ev.BranchReported | None = None
    ended: float | None = None
    changes: list[Change | None] = field(default_factory=list)
    """By the revision that each began from. None is a rewind."""
    rejections: list[tuple[int, int, Move]] = field(default_factory=list)
    """The `seq`, revision and move of each."""
    turns: list[Turn] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    tool_calls: int = 0
    replies: int = 0
    requested_calls: int = 0
    """The tool calls in its replies."""
    corrections: int = 0
    cut_offs: list[int] = field(default_factory=list)
    """The `seq` of each reply that reached its limit."""
    last_turn: int = 0
    """The `seq` of its player's last reply or tool call."""


class BranchLogs(dict[str, BranchLog]):
    """By branch."""

    def __init__(self, started: ev.RunStarted) -> None:
        super().__init__({LEAD: BranchLog(began=-started.lost.total if started.lost else 0)})
        self.totals = BranchTotals(started)
        """Of their model calls."""
        self.refusals = Refusals()
        self.hints = 0
        self.differences = 0
        """How often a live world was rebuilt, and did not come out the same."""
        self.adopted: set[str] = set()
        self.costs: list[tuple[int, float]] = []
        """Of each model call that was answered, with the `seq` of its prompt."""
        self._started = started
        self._callers = {"agent"} if started.agent_name else set[str]()
        self._prompted: dict[int, int] = {}
        self._lost = started.lost or LostTime()
        self._ended = 0.0

    @property
    def played_by(self) -> PlayedBy | None:
        return played_by(self._callers) if self._started.agent_kind == "external" else None

    def seconds_of(self, branch: str) -> float:
        log = self[branch]
        return (self._ended if log.ended is None else log.ended) - log.began

    def add(self, event: ev.Event) -> None:
        self._lost = event.lost or self._lost
        if event.type == "moved":
            (log := self[event.branch]).changes.append(change_of(event))
            if log.turns:
                log.turns[-1].has_moved = True
            self._callers.add(event.by)
            if event.adopted:
                self.adopted.add(event.adopted)
        elif event.type == "tool_called":
            self._add_tool_call(event, self[event.branch])
        elif event.type in ("prompted", "replied", "notice", "resumed"):
            self._add_call(event, self[event.branch])
        elif event.type == "branch_started":
            self[event.branch] = BranchLog(self._clock(event), event.question, event.parent, event.parent_revision)
        elif event.type not in ("observed", "tool_returned"):
            self._add_other(event, self[event.branch])

    def _add_tool_call(self, event: ev.ToolCalled, log: BranchLog) -> None:
        log.tool_calls += 1
        log.last_turn = event.seq
        self._callers.add(event.by)
        if self._started.agent_kind in ("planner", "plugin"):
            log.turns.append(Turn(event.seq, hash((event.name, event.arguments))))

    def _add_call(self, event: ev.Event, log: BranchLog) -> None:
        self.totals.add(event)
        match event:
            case ev.Prompted():
                self._prompted[event.call] = event.seq
            case ev.Replied():
                log.replies += 1
                log.last_turn = event.seq
                if event.stop == "cut_off":
                    log.cut_offs.append(event.seq)
                if self._started.agent_kind == "model":
                    content = tuple((call.name, call.arguments) for call in event.tool_calls) or event.text
                    log.turns.append(Turn(event.seq, None if event.stop == "cut_off" else hash(content)))
                log.requested_calls += len(event.tool_calls)
                self.costs.append((self._prompted.pop(event.call, 0), event.cost_usd or 0))
            case ev.Notice(kind="correction"):
                log.corrections += 1
            case ev.Notice(kind="differs"):
                self.differences += 1
            case ev.Notice(kind="adoption"):  # The moves that follow are the arcade's.
                log.turns.append(Turn(event.seq, None))

    def _add_other(self, event: ev.Event, log: BranchLog) -> None:
        match event:
            case ev.Rewound():
                log.changes.append(None)
            case ev.Rejected():
                log.rejections.append((event.seq, event.revision, event.move))
                self.refusals.add(event)
                if log.turns:
                    log.turns[-1].content = None
            case ev.HelperFinished():
                origin = Origin("helper", helper=event.helper, matched=True)
                log.offers.append(Offer(event.seq, len(log.changes), (), event.output, origin))
            case ev.BranchReported():
                log.report, log.ended = event, self._clock(event)
                self.refusals.add(event)
                origin = Origin("explorer", event.branch, matched=True)
                self[log.parent].offers.append(Offer(event.seq, log.parent_revision, event.replay.moves, "", origin))
            case ev.Hint():
                self.hints += 1
            case ev.RunFinished():
                self._ended = self._clock(event)

    def _clock(self, event: ev.Event) -> float:
        return (event.at - self._started.at).total_seconds() - self._lost.total
