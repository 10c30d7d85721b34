"""The running sums of a journal."""

from array import array
from collections import Counter
from collections.abc import Container, Iterable
from datetime import UTC, datetime

from arcade.journal import events as ev
from arcade.journal.learning import Learning
from arcade.journal.memory import Recall
from arcade.journal.values import LEAD, Cause, Fault, LostTime, Outcome, PlayedBy, Price, Reservation, Usage


class RunTotals:
    """Moves, tokens, dollars and time so far, of a run or of the events of one branch.

    After a `resumed`, tokens, dollars, cut-offs and faults are this attempt's own. The caps count what was carried too.
    """

    def __init__(self, events: Iterable[ev.Event] = ()) -> None:
        self.usage = Usage()
        self.open: dict[int, Reservation] = {}
        """The calls that are not settled, by number."""
        self.failed: dict[int, Fault] = {}
        """Those among them that failed, and may have been billed."""
        self.unmetered: set[int] = set()
        """Those that were answered with no usage."""
        self.end: ev.RunFinished | None = None
        self.moves_in_all_branches = 0
        self.calls = 0
        self.tool_calls = 0
        self.helpers = 0
        self.refused = 0
        """The moves that the rules refused, on every board."""
        self._unadopted = Counter[str]()
        self.assisted = False
        """Whether a person moved, or the real board was rewound."""
        self.hints = 0
        self.recall: Recall | None = None
        self.learning: Learning | None = None
        """Set if the run keeps a memory."""
        self.cut_offs = 0
        self.faults = 0
        self.lost = LostTime()
        self.carried_usd: float | None = None
        self.price: Price | None = None
        """The run's latest price."""
        self.explorer_price: Price | None = None
        """In its place, for explorers that have a model of their own."""
        self._branch_of_call: dict[int, str] = {}
        self.began = self.latest = datetime.now(UTC)
        self._external = False
        self._callers: set[str] = set()
        self._assumed = False
        self._cost = 0.0
        self._priced = True
        self._resume_usd = 0.0
        self._carried_tokens = 0
        self._moves_by_revision = array("i", [0])
        for event in events:
            self.add(event)

    def add(self, event: ev.Event) -> None:
        self.latest, self.lost = event.at, event.lost or self.lost
        if event.type == "moved":
            self._add_move(event)
        elif event.type == "tool_called":
            self.tool_calls = event.tool_call
            self._callers.add(event.by)
        elif event.type not in ("observed", "tool_returned"):
            self._add_other(event)

    def _add_move(self, event: ev.Moved) -> None:
        self.moves_in_all_branches += 1
        self.assisted |= (by := event.by) == "person"
        self._callers.add(by)
        if event.branch == LEAD:
            self._moves_by_revision.append(self._moves_by_revision[-1] + 1)
        else:
            self._unadopted[event.branch] += 1
        if event.adopted:
            self._unadopted[event.adopted] -= 1

    def _add_other(self, event: ev.Event) -> None:
        if self.learning:
            self.learning.add(event)
        match event:
            case ev.Prompted():
                self.calls, self.open[event.call] = event.call, event.reservation
                self._branch_of_call[event.call] = event.branch
            case ev.Replied():
                self._settle(event)
            case ev.RunStarted():
                self.began, self.price = event.at, event.price
                self.explorer_price = event.roles.explorer_price
                self._priced = event.price is not None or event.agent_kind in ("planner", "plugin")
                self._external = event.agent_kind == "external"
                self._callers = {"agent"} if event.agent_name else set()
                self.recall = event.memory
                self.learning = Learning(event.level) if event.keeps_memory else None
            case ev.Resumed():
                self._carry_over()
                self.price, self.explorer_price = event.price, event.explorer_price
            case ev.Notice():
                self._apply_notice(event)
            case ev.Rejected():
                self.refused += 1
            case ev.Rewound() if event.branch == LEAD:
                self.assisted = True
                self._moves_by_revision.append(self._moves_by_revision[event.to])
            case ev.HelperStarted():
                self.helpers = event.helper
            case ev.Hint():
                self.hints += 1
            case ev.RunFinished():
                self.end = event

    def _settle(self, reply: ev.Replied) -> None:
        self.cut_offs += reply.stop == "cut_off"
        if reply.usage is None:
            self.unmetered.add(reply.call)
            return
        del self.open[reply.call]
        self.usage += reply.usage
        self._cost += reply.cost_usd or 0
        self._resume_usd += reply.resume_usd or 0
        self._assumed |= _is_assumed(reply.price) and not reply.cost_reported

    def _apply_notice(self, notice: ev.Notice) -> None:
        self.price = notice.price or self.price
        self.explorer_price = notice.explorer_price or self.explorer_price
        self.faults += notice.fault is not None
        if notice.releases is not None:
            del self.open[notice.releases]
        elif notice.fault and notice.failed_call in self.open:
            self.failed[notice.failed_call] = notice.fault

    def _carry_over(self) -> None:
        """Start a new attempt's sums. Calls that never settled stay with the earlier attempt, as its estimate."""
        self._carried_tokens += self.usage.total
        self.carried_usd = round((self.carried_usd or 0) + self._cost, 12)
        self.usage, self._cost, self.cut_offs, self.faults = Usage(), 0.0, 0, 0
        self.open, self.failed, self.unmetered = {}, {}, set()

    @property
    def outcome(self) -> Outcome | None:
        return self.end.outcome if self.end else None

    @property
    def played_by(self) -> PlayedBy | None:
        return played_by(self._callers) if self._external else None

    @property
    def moves(self) -> int:
        """The number of moves that lead to the real board."""
        return self._moves_by_revision[-1]

    @property
    def snapshot_moves(self) -> int:
        """Played on snapshots, and not adopted."""
        return (+self._unadopted).total()

    @property
    def cost_usd(self) -> float | None:
        return round(self._cost, 12) if self._priced else None

    @property
    def cost_at_most(self) -> bool:
        """Whether what is spent or reserved rests on an assumed price."""
        return self._assumed or any(_is_assumed(self.price_of(self._branch_of_call[call])) for call in self.open)

    def price_of(self, branch: str) -> Price | None:
        return self.explorer_price if branch != LEAD and self.explorer_price else self.price

    @property
    def is_free(self) -> bool:
        """Whether every model of the run is on a local server that takes no key."""
        return all(price and price.source == "free" for price in (self.price, self.explorer_price or self.price))

    @property
    def reserved_usd(self) -> float | None:
        return round(sum((call.cost_usd or 0 for call in self.open.values()), 0.0), 12) if self._priced else None

    @property
    def reserved_tokens(self) -> int:
        return sum(call.tokens for call in self.open.values())

    @property
    def own_held_usd(self) -> float:
        """What this attempt has spent and reserved."""
        return (self.cost_usd or 0) + (self.reserved_usd or 0)

    @property
    def held_usd(self) -> float:
        """What counts against the run's cap."""
        return self.own_held_usd + max((self.carried_usd or 0) - self._resume_usd, 0)

    @property
    def held_tokens(self) -> int:
        return self.usage.total + self.reserved_tokens + self._carried_tokens

    def seconds_until(self, moment: datetime) -> float:
        """On the agent's clock."""
        return max(0.0, round((moment - self.began).total_seconds() - self.lost.total, 3))

    def finish(self, outcome: Outcome, cause: Cause | None, reason: str, seed: str | None) -> ev.RunFinished:
        """The event that would end the run here."""
        return ev.RunFinished(
            at=(now := datetime.now(UTC)),
            lost=self.lost,
            outcome=outcome,
            cause=cause,
            reason=reason,
            moves=self.moves,
            # Nobody knows how long a process that died had continued.
            seconds=self.seconds_until(self.latest if outcome == "interrupted" else now),
            usage=self.usage,
            cost_usd=self.cost_usd,
            carried_usd=self.carried_usd,
            estimated_usd=self.reserved_usd,
            estimated_tokens=self.reserved_tokens,
            cost_at_most=self.cost_at_most,
            cut_offs=self.cut_offs,
            faults=self.faults,
            kept=self.learning.kept(outcome, self.moves) if self.learning and self.tool_calls else None,
            secret_seed=seed,
        )


class BranchTotals(dict[str, RunTotals]):
    """By branch: over all the attempts of a run's play, but without the estimates of earlier ones."""

    def __init__(self, started: ev.RunStarted) -> None:
        self._started = started

    def __missing__(self, branch: str) -> RunTotals:
        self[branch] = RunTotals([self._started])
        return self[branch]

    def add(self, event: ev.Event) -> None:
        if event.type == "resumed":
            for totals in self.values():
                totals.open = {}
        else:
            self[event.branch].add(event)


def played_by(callers: Container[str]) -> PlayedBy:
    """`callers` has the `by` of an external run's calls and moves."""
    return "person" if "agent" not in callers else "both" if "person" in callers else "agent"


def _is_assumed(price: Price | None) -> bool:
    return price is not None and price.source == "assumed"
