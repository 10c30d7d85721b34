"""One board of a run, as the moves that lead to it. Workers get this, since a journal is slow to send."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import Any

from arcade.journal import events as ev
from arcade.journal.values import Record
from arcade.traces.replay import Replayer, boards_at
from arcade.traces.trace import Trace
from puzzles.core.family import Family
from puzzles.core.world import Level, Move, World
from puzzles.cursor.world import base_world
from puzzles.registry import family_of


class Place(Record):
    """A branch's board just after an event, as a fork takes it."""

    at: int
    branch: str


@dataclass(frozen=True)
class RunPosition:
    level: Level
    seed: str
    moves: tuple[Move, ...]
    """From the level's start."""
    places: tuple[Place, ...] = ()
    """The board before each of the last `moves`: those that this run played, and no fork's parent."""
    next_moves: tuple[Move, ...] = ()
    """Those that the branch played from here, up to any rewind."""

    def replay(self) -> tuple[Family, World[Any], list[Hashable]]:
        """The family, its world, and every state from the level's start to this board."""
        family = family_of(self.level)
        world = base_world(family.build(self.level, self.seed))
        return family, world, list(accumulate(self.moves, world.apply, initial=world.start))


def position_at(trace: Trace, at: int, branch: str | None, seed: str | None = None) -> RunPosition:
    """Just after event `at`, by default on that event's branch. A run in play needs its `seed` given."""
    seed = trace.seed if seed is None else seed
    boards, branch = boards_at(trace, at, branch, seed)
    places = list(_places_back(boards, trace.events[:at], branch, boards.workspaces[branch].revision))
    later = (event for event in trace.events[at:] if event.branch == branch)
    until_rewind = takewhile(lambda event: not isinstance(event, ev.Rewound), later)
    next_moves = tuple(event.move for event in until_rewind if isinstance(event, ev.Moved))
    return RunPosition(trace.level, seed, boards.moves_from_the_start(branch), tuple(reversed(places)), next_moves)


def _places_back(boards: Replayer, events: Sequence[ev.Event], branch: str, revision: int) -> Iterator[Place]:
    own = [event for event in events if event.branch == branch]
    first, history = own[0], boards.workspaces[branch].history
    seqs = {0: first.seq} | {one.revision: one.seq for one in own if isinstance(one, ev.Moved | ev.Rewound)}
    while (previous := history[revision].previous) is not None:
        yield Place(at=seqs[revision := previous], branch=branch)
    if isinstance(first, ev.BranchStarted):
        yield from _places_back(boards, events, first.parent, first.parent_revision)
