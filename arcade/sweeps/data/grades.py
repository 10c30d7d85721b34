"""Looks up a run's moves and explorers in its stored review."""

from collections.abc import Iterable

from arcade.reviews.jobs import any_stored_review
from arcade.reviews.report import ExplorerReview, GradedMove, Review
from arcade.storage.store import Store
from arcade.sweeps.data.game import PlayedMove
from arcade.sweeps.data.selection import SelectedRun
from puzzles.solving.grading import Grade

WORST_FIRST: tuple[Grade, ...] = ("fatal", "wasted", "unknown", "exploring", "best")


class Grades:
    """A run's stored review, if it has one and may show it."""

    def __init__(self, store: Store, run: SelectedRun) -> None:
        packed = any_stored_review(store, run.id) if run.id and run.is_open else None
        self.review: Review | None = packed.unpack() if packed else None
        self.explorers: dict[str, ExplorerReview] = {}
        self.moves: dict[int, GradedMove] = {}
        """By `seq`."""
        if self.review:
            self.explorers = {one.branch: one for one in self.review.explorers}
            for moves in (self.review.moves, *(one.moves for one in self.review.explorers)):
                self.moves |= {move.seq: move for move in moves}
        self.adopted = {move.explorer for move in self.review.moves} if self.review else set()

    def of(self, move: PlayedMove) -> Grade:
        return graded.grade if (graded := self.moves.get(move.seq)) else "unknown"

    def worst(self, moves: Iterable[PlayedMove]) -> Grade | None:
        return min(map(self.of, moves), key=WORST_FIRST.index, default=None)
