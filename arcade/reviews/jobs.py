"""The work on stored runs that needs a search. It blocks, so a service does it in worker processes."""

from collections.abc import Iterable

from arcade.reviews.packing import PackedReview
from arcade.reviews.position import RunPosition, position_at
from arcade.reviews.quiz import GradedGuess, Guess, grade_guess
from arcade.reviews.report import Review
from arcade.reviews.reviewer import add_score, review
from arcade.reviews.solvability import Solvability, check_solvability
from arcade.storage.reviews import save_missing_reviews, save_review, stored_review
from arcade.storage.runs import finished_run, seed_of
from arcade.storage.store import Store
from arcade.traces.stored import stored_trace

METHOD = 7
"""Raise this when a review would come out differently, and the stored ones are made again."""
BRIEF_METHOD = -METHOD
"""Marks a sweep's review that its short search left unsettled. Asking for that run's own review replaces it."""
UNSCORED_METHODS = {METHOD: 6, BRIEF_METHOD: -6}
"""Those whose reviews lack only the score. They gain it when they are read, since a long search is worth keeping."""
ANY_METHOD = METHOD, BRIEF_METHOD, *UNSCORED_METHODS.values()


def packed_review(store: Store, run: str, seconds: float | None = None) -> PackedReview:
    """A review is made once, and then stored. With `seconds` to search, it is made afresh and replaces that one."""
    return _stored(store, run, seconds) or _make(store, run, seconds)[1]


def whole_review(store: Store, run: str, seconds: float | None = None) -> Review:
    """`packed_review`, unpacked."""
    return stored.unpack() if (stored := _stored(store, run, seconds)) else _make(store, run, seconds)[0]


def keep_brief_reviews(store: Store, reviews: Iterable[Review]) -> int:
    """Store each, unless its run has one by now. Returns their size in bytes."""
    packed = [(one.run, METHOD if one.is_settled else BRIEF_METHOD, PackedReview.of(one).data) for one in reviews]
    store.query(save_missing_reviews, packed, ANY_METHOD)
    return sum(len(data) for *_, data in packed)


def any_stored_review(store: Store, run: str) -> PackedReview | None:
    """Brief or not. The caller must know that the run's seed is published."""
    return _load(store, run, METHOD, BRIEF_METHOD)


def grade_stored_guess(store: Store, run: str, guess: Guess) -> GradedGuess:
    return grade_guess(_position(store, run, guess.at, guess.branch), guess.moves)


def check_stored_solvability(store: Store, run: str, at: int, branch: str | None, *, may_search: bool) -> Solvability:
    return check_solvability(_position(store, run, at, branch), may_search=may_search)


def _stored(store: Store, run: str, seconds: float | None) -> PackedReview | None:
    store.query(finished_run, run)
    return None if seconds else _load(store, run, METHOD)


def _load(store: Store, run: str, *methods: int) -> PackedReview | None:
    if data := store.query(stored_review, run, *methods):
        return PackedReview(data)
    for method in methods:
        if data := store.query(stored_review, run, UNSCORED_METHODS[method]):
            packed = PackedReview.of(add_score(PackedReview(data).unpack(), stored_trace(store, run)))
            store.query(save_missing_reviews, [(run, method, packed.data)], list(UNSCORED_METHODS))
            return packed
    # Another process may have added the score between those two queries.
    data = store.query(stored_review, run, *methods)
    return PackedReview(data) if data else None


def _make(store: Store, run: str, seconds: float | None) -> tuple[Review, PackedReview]:
    packed = PackedReview.of(made := review(stored_trace(store, run), seconds))
    store.query(save_review, run, METHOD, packed.data)
    return made, packed


def _position(store: Store, run: str, at: int, branch: str | None) -> RunPosition:
    return position_at(stored_trace(store, run, sealed=True), at, branch, store.query(seed_of, run))
