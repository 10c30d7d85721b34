"""The states, scores and summaries that are stored or served."""

from datetime import datetime
from typing import Literal

from arcade.journal.values import Outcome, Record

SweepState = Literal["running", "finished", "out_of_budget", "stopped"]
TrialState = Literal["waiting", "playing", "done", "failed"]
"""Only `done` ranks. `failed` is the fault of the service or the network, never of the agent, and can be retried."""


class Assistance(Record):
    """What explorers and helpers did in one run."""

    explorers_sent: int
    explorers_adopted: int
    """Those whose moves the lead played."""
    helpers_run: int
    moves: int
    """The lead's."""
    helper_moves: int
    """Those of them that a helper had printed."""
    wrong_answers: int = 0
    """That explorers gave on their copies of a live world."""


class Score(Record):
    """What a trial achieved. Only a run that verifies gets one."""

    outcome: Outcome
    moves: int
    all_moves: int | None = None
    """Played on every branch, the lead's included. The first release did not record it."""
    refused: int
    """Moves that the rules refused, in any branch."""
    par: int | None
    """The fewest moves, if that was proved."""
    difficulty: int | None
    """The shortest solution in the family's own metric, such as pushes, if that was proved."""
    length: int | None = None
    """`moves`, in that metric. The first release did not record it."""
    cost_usd: float | None
    """Measured, of the whole play over all its attempts. Null for a run of trace format 1 with no known price."""
    seconds: float
    """Without the time lost to retries, queues and pauses."""
    fatal: bool | None
    """Whether it lost the board. Null when no search could tell."""
    claims: int
    """By explorers."""
    true_claims: int
    assistance: Assistance | None = None
    """The first release did not record it."""
    unmeasured: bool = False
    """Whether a paid reply came with no usage, so that `cost_usd` is too low."""
    wrong_answer: bool = False
    """Whether a live world's checker judged against it. Its `outcome` is then `failed`."""

    @property
    def ending(self) -> str:
        return "wrong_answer" if self.wrong_answer else self.outcome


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
    failed_holding_seeds: int
    """Of those, the ones that keep a secret seed back, and with it the data of every run that shares it."""
    failed_in_order: int
    """Of those, the ones that have a memory, so that their entry's later runs wait for them."""
    abandoned: int
    """Of those, the ones that will not be retried, because they were given up."""
    playing: int
    attempts: int
    spent_usd: float
    """Measured, over every attempt."""
    reserved_usd: float
    """The worst case of calls that are in flight or never settled. It holds the cap, and may not have been billed."""
    cost_at_most: bool
    """Whether `spent_usd` rests on an assumed price, and so is an upper bound."""
    unpriced: bool
    """Whether `spent_usd` leaves out runs of trace format 1 whose price was unknown."""
    max_cost: float
    workers: int


class SuiteSummary(Record):
    id: str
    """Shared by all sweeps of this name and version over the same boards."""
    name: str
    version: int
    seed_offset: int
    levels: int
    entries: int
    sweeps: int
    done: int
    """Runs that rank."""
    latest_at: datetime
    """When its newest sweep started."""
