"""What all the branches of one run share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.exploration import Exploration
from arcade.journal.events import BranchReported, Limits, Mode, StopReason, ToolCall
from arcade.providers.contract import Message, ProviderError
from puzzles.views import View
from sandbox.contract import Sandbox


@dataclass
class Stage:
    view: View
    mode: Mode
    limits: Limits
    sandbox: Sandbox
    clock: Clock = field(default_factory=Clock)
    outage: ProviderError | None = None
    """The provider's latest failure, until it next answers."""
    exploration: Exploration | None = None
    """Set while explorers are out. The lead waits meanwhile."""
    reports: dict[str, BranchReported] = field(default_factory=dict)
    """Of the explorers that have ended, by name."""


@dataclass(frozen=True)
class Decision:
    """A player's turn."""

    calls: Sequence[ToolCall]
    stop: StopReason = "done"
    text: str = ""
    """What it wrote beside its calls, or after a cut-off what it is to be told."""


class Player(Protocol):
    """Decides the turns of one branch."""

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        """Take in the answers to the last turn, of which the first turn has none, and choose the next calls."""


class Agent(Protocol):
    """Supplies a player for each branch of a run."""

    def player(self, branch: Branch, question: str | None) -> Player:
        """`question` is None for the lead."""
