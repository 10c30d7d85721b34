"""How a sweep and each of its trials stand."""

from datetime import datetime
from typing import Literal

from arcade.journal.events import Outcome, Record

SweepState = Literal["running", "finished", "out_of_budget", "stopped"]
TrialState = Literal["waiting", "queued", "playing", "done", "failed"]
"""Only `done` ranks. `failed` is the fault of the service or the network, never of the agent, and can be retried."""


class Score(Record):
    """What the last attempt of a trial achieved. Only a run that verifies gets one."""

    outcome: Outcome
    moves: int
    refused: int
    """The lead's moves that the rules turned down."""
    par: int | None
    """The fewest moves, if that was proved."""
    difficulty: int | None
    """The shortest solution in the family's own metric, such as pushes, if that was proved."""
    cost_usd: float | None
    """Of this attempt alone, estimates included. Null for a run of trace format 1 with no known price."""
    seconds: float
    """Without the waits for the sweep's cap and rate limit."""
    fatal: bool | None
    """Whether it lost the board. Null when no search could tell."""
    claims: int
    """By explorers."""
    true_claims: int


class SweepSummary(Record):
    id: str
    suite: str
    """Shared by all sweeps of this name and version over the same boards."""
    name: str
    version: int
    seed_offset: int
    state: SweepState
    reason: str | None
    """Why it ended with runs left to play."""
    by_visitor: bool
    published: bool
    unattended: bool
    started_at: datetime
    runs: int
    """One for each entry, level and repeat, however many attempts it takes."""
    done: int
    solved: int
    failed: int
    """Through the fault of the service or the network."""
    playing: int
    attempts: int
    spent_usd: float
    """By every attempt, with estimates."""
    cost_at_most: bool
    """Whether `spent_usd` rests on an assumed price, and so is an upper bound."""
    unpriced: bool
    """Whether `spent_usd` leaves out runs of trace format 1 whose price was unknown."""
    max_cost: float
    workers: int
