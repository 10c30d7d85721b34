"""`arcade.Run`, and loading, verifying and reviewing one."""

import os
from collections import deque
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
from arcade.levels.files import is_file
from arcade.reviews import reviewer
from arcade.reviews.jobs import whole_review
from arcade.reviews.packing import json_pieces
from arcade.reviews.report import Review
from arcade.runs.runtime import Runtime
from arcade.storage.store import Store
from arcade.traces.export.html import html_file
from arcade.traces.file import open_trace, trace_file
from arcade.traces.stored import copy_of_stored, stored_trace
from arcade.traces.trace import Trace
from arcade.traces.verify import VerificationResult, check_trace, verified

REPLAY_HEIGHT = 760


@dataclass(frozen=True, repr=False)
class Run:
    """A run and its events. In a notebook, a finished one shows itself as a replay."""

    _trace: Trace
    """It holds the events as JSON, which takes a tenth of the memory that `events` does."""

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
        """solved, claimed (unchecked), gave_up, out_of_budget, stopped, failed or interrupted. None while in play."""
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
        return self._events

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the trace as JSON Lines, with its pictures."""
        with Path(path).open("wb") as file:
            file.writelines(self._trace.file_lines())

    def __repr__(self) -> str:
        fields = ", ".join(
            f"{name}={getattr(self, name)!r}" for name in ("id", "level", "outcome", "moves", "cost_usd")
        )
        return f"Run({fields})"

    def _repr_html_(self) -> str | None:
        try:
            page = b"".join(html_file(self._trace, json_pieces(self._review), imported=False)).decode()
        except BadTrace:
            return None  # The notebook then shows the text.
        # Without a base of its own, a link to an event would load the notebook into the frame.
        page = page.replace("<head>", '<head><base href="about:srcdoc">', 1)
        size = f"width: 100%; height: {REPLAY_HEIGHT}px; border: 0"
        return f'<iframe title="Replay" sandbox="allow-scripts" style="{size}" srcdoc="{escape(page)}"></iframe>'

    @cached_property
    def _totals(self) -> RunTotals:
        return RunTotals(self._trace.events)

    @cached_property
    def _events(self) -> Sequence[Event]:
        return list(self._trace.events)

    @cached_property
    def _review(self) -> Review:
        return _review(self._trace)


Source = Run | str | os.PathLike[str]


def load_trace(source: str | os.PathLike[str]) -> Run:
    """Read a trace file, or a stored run by its id. It is not verified."""
    if _is_id(source):
        return Run(copy_of_stored(_store(), str(source)))
    file = trace_file(os.fspath(source))
    open_trace(file)  # Refuses a file that is too large before it is read.
    trace = open_trace(file.read_bytes() if isinstance(file, Path) else file)
    deque(trace.events, maxlen=0)  # Checks each event's form.
    return Run(trace)


def verify(source: Source) -> VerificationResult:
    """Replay a run, a run's id or a trace file. The result has `valid`, and else the `error` and the `seq` at fault.

    For a run in a live world, its `caveat` says what that cannot establish.
    """
    if isinstance(source, Run):
        return check_trace(source._trace)
    return check_trace(stored_trace(_store(), str(source)) if _is_id(source) else trace_file(os.fspath(source)))


def review(source: Source) -> Review:
    """Grade every move of a run, a run's id or a trace file. Raises `BadInput` if it is unfinished or not valid."""
    if isinstance(source, Run):
        return source._review
    if _is_id(source):
        return whole_review(_store(), str(source))
    return _review(open_trace(trace_file(os.fspath(source))))


def _review(trace: Trace) -> Review:
    return reviewer.review(trace, events=verified(trace))


def _store() -> Store:
    async def store_of(runtime: Runtime) -> Store:
        return runtime.store

    return wait(submit(store_of))


def _is_id(source: str | os.PathLike[str]) -> bool:
    return isinstance(source, str) and not is_file(source)
