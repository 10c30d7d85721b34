"""Whether a board of a run can still be solved, for someone who is about to pay to continue from it."""

from bisect import bisect_left
from collections.abc import Hashable
from functools import partial

from arcade.journal.values import Record
from arcade.live.family import live_family
from arcade.reviews.position import Place, RunPosition
from puzzles.solving.evaluation import UNKNOWN
from puzzles.solving.grading import Grader

SECONDS = 3.0
"""For the search. It is short, because a person is waiting."""


class Solvability(Record):
    lost: bool
    """Whether the board is proved to have no solution. False does not prove that it has one."""
    cause: str | None = None
    """Null when only a search proves it."""
    before: Place | None = None
    """Just before the move that lost it. Null if it was lost when the run began."""
    moves_back: int | None = None
    """From this board to that one."""
    solvable: bool | None = None
    """Whether the board has a solution. Null when neither answer is proved. A run in play is not searched."""
    lower_bound: int | None = None
    """No solution is shorter, in the metric of the run's review."""
    upper_bound: int | None = None
    """The length of a known solution."""


def check_solvability(position: RunPosition, *, may_search: bool) -> Solvability:
    """Keep it off the event loop. Without a search it finds only the deadlocks that anyone can see on the board."""
    if live_family(position.level.family):
        return _as_judged(position)
    family, world, states = position.replay()
    grader = Grader(family, world, SECONDS)

    evaluate = partial(grader.evaluate, any_solution=True)

    def is_lost(state: Hashable) -> bool:
        return bool(grader.rules.deadlock(state) or (may_search and evaluate(state).solvable is False))

    states = states[-len(position.places) - 1 :]
    if may_search:
        grader.follow(states[-1], position.next_moves)
    solvable, lower, upper = evaluate(states[-1], share=1) if may_search else UNKNOWN
    if not is_lost(states[-1]):
        return Solvability(lost=False, solvable=solvable, lower_bound=lower, upper_bound=upper)
    cause, first = grader.rules.deadlock(states[-1]), bisect_left(states, True, key=is_lost)
    if not first:
        return Solvability(lost=True, solvable=False, cause=cause)
    at, branch = position.places[first - 1]
    before = Place(at=at, branch=branch)
    return Solvability(lost=True, solvable=False, cause=cause, before=before, moves_back=len(states) - first)


def _as_judged(position: RunPosition) -> Solvability:
    """A live world cannot be searched, so nothing is known of it but a wrong verdict."""
    if not position.wrong_verdict:
        return Solvability(lost=False)
    at, branch = position.places[-1]
    before = Place(at=at, branch=branch)
    return Solvability(lost=True, solvable=False, cause=position.wrong_verdict, before=before, moves_back=1)
