"""What an agent provides, and what a run gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from arcade.agents.branch import Branch
from arcade.agents.branches import Branches
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded, CalledOff, ExplorersFailed, RunEnded
from arcade.journal.prompts import Prompts
from arcade.journal.values import Mode, RunLimits, StopReason, ToolCall
from arcade.providers.protocol import Message
from arcade.quotas import Visitor
from arcade.sessions.protocol import SessionSpec
from sandbox.protocol import Sandbox


@dataclass(frozen=True)
class Decision:
    """A player's turn."""

    calls: Sequence[ToolCall]
    stop: StopReason = "done"
    text: str = ""
    """What it wrote beside its calls or, after a cut-off, what it is to be told."""
    server_parses_calls: bool = False
    """Whether the server is known to find tool calls, so that one in the text is the model's mistake."""
    by_model: bool = True


class Player(Protocol):
    """Decides the turns of one branch."""

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        """Choose the next calls, given the answers to the last turn's. The first turn has none."""


class Agent(Protocol):
    """Supplies a player for each branch of a run."""

    def player(self, branch: Branch) -> Player: ...

    def blame_timeout(self, reason: str, clock: Clock) -> BranchEnded | None:
        """If this clock is running out through another's fault, the ending that says so."""


@dataclass
class Exploration:
    """What the explorers of one `explore` call share."""

    clock: Clock
    unfinished: int
    max_parallel: int
    wait_for_all: bool
    solved_by: str | None = None
    """The first explorer whose replay solved the board."""

    def running(self) -> int:
        return min(self.unfinished, self.max_parallel)

    def raise_if_called_off(self) -> None:
        """Before an explorer starts a turn, or pays for one."""
        if self.solved_by and not self.wait_for_all:
            raise CalledOff(self.solved_by)


@dataclass
class RunContext:
    """What all the branches of one run share."""

    branches: Branches
    mode: Mode
    limits: RunLimits
    sandbox: Sandbox
    visitor: Visitor
    clock: Clock = field(default_factory=Clock)
    ranked: bool = False
    """Whether its result counts in a sweep."""
    prompts: Prompts | None = None
    explorer_model: str | None = None
    """Its name, if it is not the lead's."""
    exploration: Exploration | None = None
    """Set while explorers are running. The lead waits meanwhile."""
    earlier_fault: BranchEnded | None = None
    """The first fault of the provider or the service that cost the run an explorer or a helper."""

    @property
    def spec(self) -> SessionSpec:
        return self.branches.lead.session.spec

    @property
    def keeps_memory(self) -> bool:
        return self.branches.lead.journal.totals.learning is not None

    @property
    def tool_terms(self) -> tuple[Mode, bool, bool, bool]:
        """All but the role that decides which tools a player has."""
        return self.mode, self.spec.by_cursor, self.spec.checked, self.keeps_memory

    @property
    def seconds_left(self) -> float:
        """For the branches that are playing now."""
        return (self.exploration or self).clock.left

    @property
    def moves_left(self) -> int:
        return max(0, self.limits.max_moves - self.branches.lead.journal.totals.moves_in_all_branches)

    def max_turns(self, branch: Branch) -> int:
        return self.limits.max_turns if branch.is_lead else self.limits.max_explorer_turns

    def record_fault(self, fault: BranchEnded) -> None:
        """A ranked run ends here, so that its next attempt can continue with nothing missing. Any other continues."""
        if self.ranked and fault.cause == "provider" and self.branches.lead.journal.totals.explorer_price:
            raise ExplorersFailed(fault)
        if self.ranked:
            raise RunEnded("failed", fault.cause, fault.reason, fault.fault, fault.retry_after)
        self.earlier_fault = self.earlier_fault or fault
