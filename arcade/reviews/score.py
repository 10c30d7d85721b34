"""The report card's score, which is computed only here. docs/traces.md explains it."""

import re
from collections.abc import Iterator

from arcade.journal.events import RunStarted
from arcade.reviews.endings import counts_for_agent
from arcade.reviews.report import Review, Scorecard
from arcade.text import pluralize

SOLVE_POINTS = ECONOMY_POINTS = 50
"""So the longest solution is above any loss."""
ENDED_BY = {"provider": "The provider's failure", "service": "A failure of the arcade", "person": "A person"}


def with_score(review: Review, started: RunStarted, undone: int | None = None) -> Review:
    """`undone` is what the lead took back, in the review's metric. Without it, each such move counts as one."""
    card = review.card
    card = card.model_copy(update={"undone": undone_moves(card) if undone is None else undone})
    if reason := _why_unscored(review, started):
        card = card.model_copy(update={"score_note": reason})
    elif card.outcome != "solved":
        card = card.model_copy(update={"score": 0, "score_note": "An unsolved run scores 0."})
    else:
        card = _scored_solve(card, started, review.metric, is_live=bool(review.caveat))
    return review.model_copy(update={"card": card})


def undone_moves(card: Scorecard) -> int:
    return card.branches[0].moves - card.moves


def _why_unscored(review: Review, started: RunStarted) -> str | None:
    card = review.card
    if started.fork:
        return "A fork starts with another run's moves and finds."
    if card.outcome == "claimed":
        return "Nothing has checked the agent's claim."
    if card.outcome != "solved" and not counts_for_agent(card.outcome, card.cause):
        if card.cause is None:
            return "The trace does not say what ended the run."
        return f"{ENDED_BY[card.cause]} ended the run, which is not the player's loss."
    return "The board could not be solved from the start." if review.solvable is False else None


def _scored_solve(card: Scorecard, started: RunStarted, metric: str, *, is_live: bool) -> Scorecard:
    # In a live world, a length without a par would let idle actions dilute the wrong ones.
    par, length = (1, 1) if is_live else (card.par_lower_bound or 0, card.length)
    spent = length + card.undone + card.wrong_attempts
    points, rest = divmod(ECONOMY_POINTS * par, spent) if spent else (ECONOMY_POINTS, 0)
    at_least = not is_live and card.par_length is None and points < ECONOMY_POINTS
    terms = [
        "1 solution" if is_live else _with_unit(length, metric),
        f"{card.undone:,} undone",
        pluralize(card.wrong_attempts, "wrong attempt"),
    ]
    formula = f"{SOLVE_POINTS} for solving + {ECONOMY_POINTS} × par {par:,} ÷ ({' + '.join(terms)})"  # noqa: RUF001
    note = " ".join(
        [formula + (", rounded down." if rest else "."), *_caveats(card, started, is_live=is_live, at_least=at_least)]
    )
    return card.model_copy(update={"score": SOLVE_POINTS + points, "score_at_least": at_least, "score_note": note})


def _with_unit(length: int, metric: str) -> str:
    """A metric is a plural noun."""
    return f"{length:,} {re.sub(r'(?<=[cs]h|ss)es$|s$', '', metric) if length == 1 else metric}"


def _caveats(card: Scorecard, started: RunStarted, *, is_live: bool, at_least: bool) -> Iterator[str]:
    if is_live:
        yield "A live world has no par, so a solution of any length counts as 1."
    if at_least:
        yield "Par was not proved, so this uses its lower bound."
    if copied := sum(one.moves for one in card.branches[1:]):
        yield f"It leaves out {pluralize(copied, 'legal move')} on copies."
    if card.hints:
        yield f"The player had {pluralize(card.hints, 'hint')}."
    if started.memory:
        yield "It had a memory of earlier runs."
