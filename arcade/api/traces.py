"""`arcade.Run`, and loading, verifying and reviewing one."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

from arcade.api.background import submit, wait
from arcade.errors import BadTrace
from arcade.journal.events import Event
from arcade.journal.totals import RunTotals
from arcade.journal.values import Cause, Outcome
from arcade.levels.files import is_file, read_file
from arcade.quotas import OPERATOR
from arcade.reviews import reviewer
from arcade.reviews.report import Review
from arcade.traces import trace as traces
from arcade.traces.export.html import html_file
from arcade.traces.trace import MAX_TRACE_BYTES, Trace, read_trace
from arcade.traces.verify import VerificationResult, check_trace
from arcade.traces.verify import verify as require_valid

REPLAY_HEIGHT = 760


@dataclass(frozen=True, repr=False)
class Run:
    """A run and its events. In a notebook, a finished one shows itself as a replay."""

    _trace: Trace

    @property
    def id(self) -> str:
        """What the page, the command and `load_trace` know it by."""
        return self._trace.started.run

    @property
    def level(self) -> str:
        """The level's id."""
        return self._trace.started.level.id

    @property
    def outcome(self) -> Outcome | None:
        """solved, gave_up, out_of_budget, stopped, failed or interrupted. None while it is in play."""
        return self._totals.outcome

    @property
    def cause(self) -> Cause | None:
        """Who ended it: agent, limit, provider, service or person."""
        return self._trace.finished.cause if self.outcome else None

    @property
    def reason(self) -> str | None:
        """Why it ended, as a sentence."""
        return self._trace.finished.reason if self.outcome else None

    @property
    def moves(self) -> int:
        """The moves played on the real board."""
        return self._totals.moves

    @property
    def cost_usd(self) -> float | None:
        """Of its settled model calls. The last event says whether that is an upper bound, and what else may be owed."""
        return self._totals.cost_usd

    @property
    def events(self) -> Sequence[Event]:
        """The journal. Each event is a pydantic model with a `type`."""
        return self._trace.events

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the trace as JSON Lines, with its pictures."""
        Path(path).write_bytes(self._trace.as_file())

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}={getattr(self, name)!r}" for name in ("id", "level", "outcome", "moves", "cost_usd")
        )
        return f"Run({fields})"

    def _repr_html_(self) -> str | None:
        try:
            page = html_file(self._trace, self._review, imported=False).decode()
        except BadTrace:
            return None  # The notebook then shows the text.
        # Without a base of its own, a link to an event would load the notebook into the frame.
        page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        size = f"width: 100%; height: {REPLAY_HEIGHT}px; border: 0"
        return f'<iframe title="Replay" sandbox="allow-scripts" style="{size}" srcdoc="{escape(page)}"></iframe>'

    @cached_property
    def _totals(self) -> RunTotals:
        return RunTotals(self.events)

    @cached_property
    def _review(self) -> Review:
        require_valid(self._trace)
        return reviewer.review(self._trace)


Source = Run | str | os.PathLike[str]


def load_trace(source: str | os.PathLike[str]) -> Run:
    """Read a trace file, or a stored run by its id. It is not verified."""
    if _is_id(source):
        return Run(wait(submit(lambda runtime: traces.load_trace(runtime.store, str(source)))))
    return Run(read_trace(_read(source)))


def verify(source: Source) -> VerificationResult:
    """Replay a run, a run's id or a trace file. The result has `valid`, and else the `error` and the `seq` at fault."""
    if isinstance(source, Run):
        return check_trace(source._trace)
    return verify(load_trace(source)) if _is_id(source) else check_trace(_read(source))


def review(source: Source) -> Review:
    """Grade every move of a run, a run's id or a trace file. Raises `BadInput` if it is unfinished or not valid."""
    if isinstance(source, Run):
        return source._review
    if _is_id(source):
        return wait(submit(lambda runtime: runtime.reviews.review(OPERATOR, str(source))))
    return load_trace(source)._review


def _is_id(source: str | os.PathLike[str]) -> bool:
    return isinstance(source, str) and not is_file(source)


def _read(path: str | os.PathLike[str]) -> bytes:
    return read_file(os.fspath(path), MAX_TRACE_BYTES)
