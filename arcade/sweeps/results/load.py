"""Groups the stored trials and attempts of one suite by entry and board."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arcade.storage.sweeps.results import AttemptRow, ResultRows, SuiteLevel
from arcade.storage.sweeps.schema import Score, SuiteSummary, SweepSummary, TrialState
from arcade.sweeps.suite.plan import Entry


@dataclass(slots=True)
class TrialResult:
    """A trial, with the totals of its attempts."""

    state: TrialState
    run: str | None
    failure: str | None
    score: Score | None
    stopped: bool
    """Whether it is begun, and no process is playing it."""
    attempts: int = 0
    cut_offs: int | None = 0
    faults: int | None = 0
    priced: bool = True
    cost_at_most: bool = False
    ended_usd: float = 0
    """Measured, over the attempts that have ended."""
    in_play_usd: float = 0
    reserved_usd: float = 0

    @property
    def is_open(self) -> bool:
        """Begun, and not finished."""
        return self.state != "done" and self.run is not None

    @property
    def play_usd(self) -> float | None:
        """What its finished play cost, however many attempts it took."""
        return self.score.cost_usd if self.score and self.priced and not self.score.unmeasured else None

    @property
    def lost_usd(self) -> float:
        return max(self.ended_usd - self._scored_usd, 0)

    @property
    def spent_usd(self) -> float | None:
        if not self.priced or (self.score and self.score.cost_usd is None):
            return None
        return self._scored_usd + self.lost_usd + self.in_play_usd

    @property
    def _scored_usd(self) -> float:
        return (self.score.cost_usd or 0) if self.score else 0


Trials = Mapping[str, Sequence[TrialResult]]
"""One entry's, by board."""


@dataclass(frozen=True)
class SweepData:
    suite: SuiteSummary
    sweep: SweepSummary | None
    boards: Sequence[SuiteLevel]
    entries: Mapping[str, Entry]
    trials: Mapping[str, Trials]
    """By entry id."""


def sweep_data(rows: ResultRows) -> SweepData:
    by_number: dict[tuple[str, int], TrialResult] = {}
    by_entry: dict[str, dict[str, list[TrialResult]]] = defaultdict(dict)
    unfinished = {(row.sweep, row.entry) for row in rows.trials if row.state != "done"}
    complete = {row.entry for row in rows.trials if (row.sweep, row.entry) not in unfinished}
    for sweep, number, entry, board, state, run, failure, score in rows.trials:
        # Once an entry has finished one sweep, the runs that another never began are not waited for.
        if run is None and state != "done" and entry in complete:
            continue
        stopped = run is not None and state not in ("done", "failed") and sweep not in rows.active
        result = by_number[sweep, number] = TrialResult(state, run, failure, score, stopped)
        by_entry[entry].setdefault(board, []).append(result)
    for attempt in rows.attempts:
        if trial := by_number.get((attempt.sweep, attempt.trial)):
            _add_attempt(trial, attempt)
    entries = {name: Entry.stored(text) for name, text in rows.entries.items() if name in by_entry}
    return SweepData(rows.suite, rows.sweep, rows.levels, entries, {name: by_entry[name] for name in entries})


def _add_attempt(trial: TrialResult, run: AttemptRow) -> None:
    trial.attempts += 1
    # Like a stop, a failure can be caused on purpose, and long games meet more of them.
    trial.stopped |= trial.state == "failed" and bool(run.cause and run.tokens)
    if run.outcome:
        trial.cut_offs = _add(trial.cut_offs, run.cut_offs)
        trial.faults = _add(trial.faults, run.faults)
    trial.priced &= not run.unpriced
    trial.cost_at_most |= run.cost_at_most
    trial.reserved_usd += run.estimated_usd or 0
    if run.id == trial.run and trial.state == "playing":
        trial.in_play_usd += run.cost_usd or 0
    else:
        trial.ended_usd += run.cost_usd or 0


def _add(total: int | None, more: int | None) -> int | None:
    return None if total is None or more is None else total + more
