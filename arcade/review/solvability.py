"""Whether a board of a run can still be solved, for someone who is about to pay for playing on from it."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from arcade.journal import events as ev
from arcade.journal.values import Record
from arcade.traces.replay import Replayer, boards_at
from arcade.traces.trace import Trace
from puzzles.core.world import Level, Move
from puzzles.cursor.world import base_world
from puzzles.registry import family_named
from puzzles.solving.grading import Grader

SECONDS = 3.0
"""A person is waiting to press a button."""


class Place(Record):
    """A branch's board just after an event, as a fork takes it."""

    at: int
    branch: str


class Solvability(Record):
    lost: bool
    """Whether the board is proved to have no solution. False does not prove that it has one."""
    cause: str | None = None
    """Null when only a search proves it."""
    before: Place | None = None
    """Just before the move that lost it. Null if it was lost when the run began."""
    moves_back: int | None = None
    """From this board to that one."""


@dataclass(frozen=True)
class Line:
    """The way to one board of a run, without the journal, which is slow to send to a worker."""

    level: Level
    seed: str
    moves: tuple[Move, ...]
    """From the level's start."""
    places: tuple[Place, ...]
    """Before each of those that were played in this run, which come last."""


def line_to(trace: Trace, seed: str, at: int, branch: str | None) -> Line:
    boards, branch = boards_at(trace, at, branch, seed)
    places = list(_places_back(boards, trace.events[:at], branch, boards.workspaces[branch].revision))
    return Line(trace.level, seed, boards.moves_from_the_start(branch), tuple(reversed(places)))


def _places_back(boards: Replayer, events: Sequence[ev.Event], branch: str, revision: int) -> Iterator[Place]:
    own = [event for event in events if event.branch == branch]
    first, history = own[0], boards.workspaces[branch].history
    seqs = {0: first.seq} | {one.revision: one.seq for one in own if isinstance(one, ev.Moved | ev.Rewound)}
    while (previous := history[revision].previous) is not None:
        yield Place(at=seqs[revision := previous], branch=branch)
    if isinstance(first, ev.BranchStarted):
        yield from _places_back(boards, events, first.parent, first.parent_revision)


def outlook_of(line: Line, *, may_search: bool) -> Solvability:
    """Keep it off the event loop. Without a search it tells only what anyone can see on the board."""
    family = family_named(line.level.family)
    world = base_world(family.build(line.level, line.seed))
    grader = Grader(family, world, SECONDS)

    def is_lost(state: Hashable) -> bool:
        return grader.evaluate(state).solvable is False if may_search else bool(grader.rules.deadlock(state))

    states = list(accumulate(line.moves, world.apply, initial=world.start))[-len(line.places) - 1 :]
    if not is_lost(states[-1]):
        return Solvability(lost=False)
    cause, first = grader.rules.deadlock(states[-1]), bisect_left(states, True, key=is_lost)
    if not first:
        return Solvability(lost=True, cause=cause)
    return Solvability(lost=True, cause=cause, before=line.places[first - 1], moves_back=len(states) - first)
