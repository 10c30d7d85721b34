"""One pass over a run's journal, which gathers what its tables and conversations both need."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, Fault, Price, Reservation
from arcade.reviews.refusals import Refusals


class PlayedMove(NamedTuple):
    branch: str
    number: int
    seq: int
    move: str
    call: int | None


@dataclass
class ModelCall:
    branch: str
    turn: int
    seq: int
    """Of its prompt."""
    identity: object
    """The same in every attempt that copies it."""
    reservation: Reservation | None
    """None once it is settled or released."""
    price: Price | None
    """As it stood when the call was made."""
    made_by: str | None = None
    """The earlier attempt that made it, if one did."""
    reply: ev.Replied | None = None
    has_failed: bool = False
    fault: Fault | None = None
    moves: list[PlayedMove] = field(default_factory=list)
    refused: int = 0
    is_corrected: bool = False
    """Whether the reply, or a tool call in it, could not be run."""
    claims_falsely: bool = False
    """Whether it reported a solution that was none."""


class Game:
    def __init__(self, started: ev.RunStarted, events: Iterable[ev.Event] = ()) -> None:
        self.started = started
        self.totals = RunTotals()
        self.calls: dict[int, ModelCall] = {}
        self.moves: list[PlayedMove] = []
        self.moves_by_branch = Counter[str]()
        self.refusals = Refusals()
        self.questions: dict[str, str | None] = {LEAD: None}
        """By branch."""
        self.reports: dict[str, ev.BranchReported] = {}
        self._acting: dict[str, ModelCall | None] = {}
        """By branch, the call whose reply it is carrying out."""
        for event in events:
            self.add(event)

    def add(self, event: ev.Event) -> None:
        self.totals.add(event)
        branch, acting = event.branch, self._acting.get(event.branch)
        if event.type == "moved":
            self.moves_by_branch[branch] += 1
            call = acting.reply.call if acting and acting.reply else None
            self.moves.append(move := PlayedMove(branch, self.moves_by_branch[branch], event.seq, event.move, call))
            if acting:
                acting.moves.append(move)
        elif event.type == "rejected":
            self.refusals.add(event)
            if acting:
                acting.refused += 1
        elif event.type == "branch_started":
            self.questions[branch] = event.question
        elif event.type == "branch_reported":
            self.reports[branch] = event
            self.refusals.add(event)
            if acting:
                acting.claims_falsely = event.claim_held is False
        elif event.type in ("prompted", "replied", "notice", "resumed"):
            self._add_call(event, acting)

    def _add_call(self, event: ev.Event, acting: ModelCall | None) -> None:
        match event:
            case ev.Prompted():
                identity, price = (event.call, event.at), self.totals.price_of(event.branch)
                call = ModelCall(event.branch, event.turn, event.seq, identity, event.reservation, price)
                self.calls[event.call] = call
                self._acting[event.branch] = None
            case ev.Replied():
                call = self.calls[event.call]
                call.reply, call.reservation = event, None if event.usage else call.reservation
                # A plug-in decides for itself what to play, so no move is its model's.
                self._acting[event.branch] = call if self.started.agent_kind == "model" else None
            case ev.Resumed():
                for call in self.calls.values():
                    call.made_by = call.made_by or event.attempt
            case ev.Notice(kind="adoption"):
                self._acting[event.branch] = None
            case ev.Notice(kind="correction") if acting:
                acting.is_corrected = True
            case ev.Notice() if failed := self.calls.get(event.failed_call or event.releases or 0):
                failed.has_failed, failed.fault = True, event.fault
                failed.reservation = None if event.releases else failed.reservation
