"""What all the branches of one run share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded, RunEnded
from arcade.agents.exploration import Exploration
from arcade.agents.resume import BranchProgress
from arcade.journal.events import BranchReported
from arcade.journal.values import Mode, RunLimits, StopReason, ToolCall
from arcade.providers.protocol import Message
from arcade.quotas import Visitor
from puzzles.views import View
from sandbox.protocol import Sandbox


@dataclass
class RunContext:
    view: View
    mode: Mode
    limits: RunLimits
    sandbox: Sandbox
    visitor: Visitor
    clock: Clock = field(default_factory=Clock)
    exploration: Exploration | None = None
    """Set while explorers are out. The lead waits meanwhile."""
    reports: dict[str, BranchReported] = field(default_factory=dict)
    """Of the explorers that have ended, by name."""
    ranked: bool = False
    """Whether its result counts in a sweep."""
    setback: BranchEnded | None = None
    """The first fault of the provider or the service that cost it an explorer or a helper."""
    past: dict[str, BranchProgress] = field(default_factory=dict)
    """By name, the branches that were at work when the attempt before this one ended."""

    def suffer(self, fault: BranchEnded) -> None:
        """A ranked run ends here, so that its next attempt can play on with nothing missing. Any other goes on."""
        if self.ranked:
            raise RunEnded("failed", fault.cause, fault.reason, fault.fault, fault.retry_after)
        self.setback = self.setback or fault


@dataclass(frozen=True)
class Decision:
    """A player's turn."""

    calls: Sequence[ToolCall]
    stop: StopReason = "done"
    text: str = ""
    """What it wrote beside its calls, or after a cut-off what it is to be told."""
    parser_is_sound: bool = False
    """Whether the server is known to find tool calls, so that one in the text is the model's mistake."""


class Player(Protocol):
    """Decides the turns of one branch."""

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        """Take in the answers to the last turn, of which the first turn has none, and choose the next calls."""


class Agent(Protocol):
    """Supplies a player for each branch of a run."""

    def player(self, branch: Branch, question: str | None) -> Player:
        """`question` is None for the lead."""

    def out_of_time(self, reason: str, clock: Clock) -> BranchEnded:
        """The ending for the branches that are at work as this clock runs out."""
