"""A run that has been created, and what it was created from."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from arcade.agents.branches import Branches
from arcade.agents.budget import SharedBudget
from arcade.journal.memory import Recall
from arcade.journal.values import Fork
from arcade.live.world import LiveWorld
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.entrant import Entrant
from arcade.runs.resume import ResumedAttempt
from arcade.storage.runs import NewRun
from arcade.storage.writer import Journal
from puzzles.core.world import Level, Scene

Save = Callable[[Sequence[NewRun]], Awaitable[None]]


def new_run_id() -> str:
    return f"r{secrets.token_hex(10)}"  # The letter keeps a spreadsheet from reading an id as a number.


@dataclass(frozen=True)
class SeededLevel:
    """The board that a run starts from."""

    level: Level
    seed: str = field(default_factory=partial(secrets.token_hex, 16), repr=False)
    fork: Fork | None = None
    shared_as: str | None = None
    """The name under which several runs share the seed. See `arcade.storage.seeds`."""
    seen: Scene | None = None
    """In a fork of a live world, the parent's scene at that point."""
    world: LiveWorld | None = None
    """A live world that exists already, such as a person's tab."""
    inherited_memory: Recall | None = None
    """In a fork, what its parent recalled and had learned at that point."""

    @property
    def inherited_moves(self) -> tuple[str, ...]:
        return self.fork.moves if self.fork else ()


@dataclass(frozen=True)
class Attempt:
    """What a sweep adds to a run. Such a run is ranked, so any fault of the provider or the service ends it."""

    run: str
    """The id that the run will have."""
    save: Save
    shared_budget: SharedBudget = field(default_factory=SharedBudget)
    resumed: ResumedAttempt | None = None
    recall: Recall | None = None
    """What its entry's earlier trials left, if it plays with a memory."""


@dataclass(frozen=True)
class Run:
    """A run whose first event is saved."""

    start: SeededLevel
    entrant: Entrant
    visitor: Visitor
    attempt: Attempt | None
    branches: Branches
    """Whoever drives the run closes them."""
    memory_mb: float
    """Of its visitor's quota, while it is driven."""
    owner_token: str = field(repr=False)

    @property
    def id(self) -> str:
        return self.journal.run

    @property
    def config(self) -> RunConfig:
        return self.entrant.config

    @property
    def journal(self) -> Journal:
        return self.branches.lead.journal

    @property
    def needs_driver(self) -> bool:
        """An external run is played by its caller, unless its board starts solved and the run must end at once."""
        return self.config.agent_kind != "external" or self.branches.lead.session.solved
