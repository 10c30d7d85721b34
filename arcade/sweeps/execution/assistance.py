"""What explorers and helpers did in a run."""

from collections.abc import Iterator
from itertools import groupby

from arcade.journal.events import HelperStarted
from arcade.review.report import Review
from arcade.sweeps.execution.status import Assistance
from arcade.traces.trace import Trace


def assistance_in(trace: Trace, review: Review) -> Assistance:
    return Assistance(
        explorers_sent=len(review.explorers),
        explorers_adopted=len({move.explorer for move in review.moves if move.explorer}),
        helpers_run=sum(isinstance(event, HelperStarted) for event in trace.events),
        moves=len(review.moves),
        helper_moves=sum(_from_helpers(review)),
    )


def _from_helpers(review: Review) -> Iterator[bool]:
    """For each of the lead's moves. One that an explorer took from a helper still came from that helper."""
    explored = {explorer.branch: explorer.moves for explorer in review.explorers}
    for explorer, moves in groupby(review.moves, key=lambda move: move.explorer):
        originals = iter(explored.get(explorer or "", ()))
        for move in moves:
            original = next(originals, move)
            yield (original if original.move == move.move else move).source == "helper"
