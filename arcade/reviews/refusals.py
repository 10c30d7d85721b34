"""Counts the moves that the rules refused."""

from collections import Counter

from arcade.journal.events import BranchReported, Rejected


class Refusals:
    """The replay of a report tries its moves too, so a refusal that first occurs there counts."""

    def __init__(self) -> None:
        self.by_branch = Counter[str]()
        self._reasons: set[tuple[str, str]] = set()

    def add(self, event: Rejected | BranchReported) -> None:
        if isinstance(event, Rejected):
            self._reasons.add((event.branch, event.reason))
            self.by_branch[event.branch] += 1
        elif event.replay.error and (event.branch, event.replay.error) not in self._reasons:
            self.by_branch[event.branch] += 1
