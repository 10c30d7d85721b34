"""What each branch of a model's run is doing between events, and for how long."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from time import monotonic

from rich.text import Text

from arcade.cli.render.console import out, plain, print_status
from arcade.cli.render.events import BRANCH_WIDTH, branch_name
from arcade.journal import events as ev
from arcade.journal.progress import Progress
from arcade.journal.values import LEAD, calls_model
from arcade.text import pluralize

LONG_WAIT_SECONDS = 10
REMINDER_SECONDS = 30
"""Between reports of a long wait, where nothing can be redrawn."""
LONGEST_EXCERPT = 8
"""Rows of one branch's text or code."""
BETWEEN_CALLS = "waiting to call the model"


@dataclass(frozen=True)
class Activity:
    words: str
    began: float
    call: int | None = None
    tries: int = 0
    """The failed tries of this request. Their time counts too."""


class Activities:
    """`progress` holds each call's latest by its number, and another thread keeps it up to date."""

    def __init__(self, progress: Mapping[int, Progress], clock: Callable[[], float] = monotonic) -> None:
        self._progress = progress
        self._clock = clock
        self._by_model = False
        self._current: dict[str, Activity] = {}
        self._open_calls: dict[str, dict[int, Activity]] = defaultdict(dict)
        self._explorers: set[str] = set()
        """Those that have not reported, queued ones included."""
        self._reported_at = -math.inf

    def take(self, event: ev.Event) -> None:
        if isinstance(event, ev.RunStarted):
            self._by_model = calls_model(event.agent)
        if not self._by_model:
            return
        match event:
            case ev.RunStarted():
                self._begin(LEAD, "starting")
            case ev.Prompted():
                self._call(event.branch, event.call)
            case ev.Notice(kind="retry"):
                failed = self._current[event.branch]
                self._current[event.branch] = Activity("waiting to try again", failed.began, tries=failed.tries + 1)
            case ev.HelperStarted():
                self._begin(event.branch, f"running helper {event.helper}")
            case ev.Replied() | ev.HelperFinished() | ev.Notice(releases=int()):
                self._begin(event.branch, BETWEEN_CALLS)
            case ev.BranchStarted():
                self._explorers.add(event.branch)
                self._begin(LEAD, "waiting for explorers")
            case ev.BranchReported():
                self._explorers.discard(event.branch)
                self._current.pop(event.branch, None)
                if not self._explorers:
                    self._begin(LEAD, BETWEEN_CALLS)
            case ev.RunFinished():
                self._current.clear()
        if isinstance(event, ev.Replied | ev.Prompted | ev.Notice):
            self._follow_parallel_calls(event)

    def _follow_parallel_calls(self, event: ev.Replied | ev.Prompted | ev.Notice) -> None:
        """A plug-in agent can have several calls open on one branch. The newest is shown."""
        calls = self._open_calls[event.branch]
        if not isinstance(event, ev.Prompted):
            ended = event.call if isinstance(event, ev.Replied) else event.failed_call or event.releases
            if calls.pop(ended or 0, None) and calls:
                self._current[event.branch] = calls[max(calls)]
        elif event.prompt:
            calls[event.call] = self._current[event.branch]

    def waited(self, branch: str) -> float:
        """Seconds, over all tries of its request."""
        return self._clock() - self._current[branch].began

    @property
    def rows_needed(self) -> int:
        """For each branch's status and a row of its text. It does not follow the text, so the board keeps its size."""
        return max(4, 2 * len(self._current) - 1) if self._current else 0

    def lines(self, rows: int, columns: int) -> list[Text]:
        """A status for each branch, and under it as much of the end of its text or code as these rows allow."""
        calling = sum(activity.call is not None for activity in self._current.values())
        each = min(LONGEST_EXCERPT, (rows - len(self._current)) // max(calling, 1))
        lines = []
        for branch in self._branches():
            lines.append(branch_name(branch) + plain(self._status(branch)))
            if each > 0 and (progress := self._arriving(branch)):
                lines += (Text(" " * BRANCH_WIDTH) + row for row in _excerpt(progress, each, columns - BRANCH_WIDTH))
        for line in lines:
            line.truncate(columns, overflow="ellipsis")
        return lines

    def report_long_waits(self) -> None:
        """Print to standard error now and then. It gives counts and no text, which the next events will have."""
        now = self._clock()
        waiting = [branch for branch in self._branches() if self.waited(branch) >= LONG_WAIT_SECONDS]
        if waiting and now - self._reported_at >= REMINDER_SECONDS:
            self._reported_at = now
            for branch in waiting:
                print_status(f"{branch_name(branch).plain}{self._status(branch)}")

    def _begin(self, branch: str, words: str) -> None:
        self._current[branch] = Activity(words, self._clock())

    def _call(self, branch: str, call: int) -> None:
        before = self._current.get(branch)
        # The model is looked up before the first call, and that request's tries are its own.
        began, tries = (before.began, before.tries) if before and call > 1 and before.tries else (self._clock(), 0)
        self._current[branch] = Activity("waiting for the provider", began, call, tries)

    def _branches(self) -> list[str]:
        return sorted(self._current, key=lambda name: (len(name), name))

    def _arriving(self, branch: str) -> Progress | None:
        """Progress and events come by different routes, so progress counts only while its own call is open."""
        return self._progress.get(self._current[branch].call or 0)

    def _status(self, branch: str) -> str:
        activity, progress = self._current[branch], self._arriving(branch)
        words = activity.words
        if progress and progress.phase == "calling":
            words = f"calling {' '.join((progress.tool or 'a tool').split())}"
        elif progress and progress.phase != "waiting":
            words = progress.phase
        elif branch == LEAD and self._explorers:
            words = f"waiting for {pluralize(len(self._explorers), 'explorer')}"
        minutes, seconds = divmod(int(self.waited(branch)), 60)
        counted = f", {pluralize(progress.characters, 'character')}" if progress and progress.characters else ""
        again = f" (try {activity.tries + 1})" if activity.tries else ""
        return f"{words}{again}, {minutes}:{seconds:02}{counted}"


def _excerpt(progress: Progress, rows: int, columns: int) -> Iterable[Text]:
    if progress.code.strip():
        code = progress.code.rstrip().expandtabs(4).splitlines()
        return [plain(line, "green") for line in code[-rows:]]
    text = " ".join(progress.text.split())
    return list(plain(text, "italic").wrap(out, max(columns, 1)))[-rows:] if text else []
