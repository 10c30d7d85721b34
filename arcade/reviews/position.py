"""One board of a run, as the moves that lead to it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from arcade.journal import events as ev
from arcade.journal.values import Record
from arcade.traces.replay import Replayer
from arcade.traces.trace import Trace
from puzzles.core.family import Family
from puzzles.core.history import History
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level, Move, World
from puzzles.cursor.world import base_world
from puzzles.registry import family_of


class Place(Record):
    """A branch's board just after an event, as a fork takes it."""

    at: int
    branch: str


class States(Sequence[Hashable]):
    """The states of a history, which on a large board would not all fit in memory."""

    def __init__(self, history: History, revisions: range | None = None) -> None:
        self._history = history
        self._revisions = range(len(history)) if revisions is None else revisions

    def __len__(self) -> int:
        return len(self._revisions)

    def __iter__(self) -> Iterator[Hashable]:
        return map(self._history.state_at, self._revisions)

    def __getitem__(self, index: Any) -> Any:
        at = self._revisions[index]
        return States(self._history, at) if isinstance(at, range) else self._history.state_at(at)


@dataclass(frozen=True)
class RunPosition:
    level: Level
    seed: str
    moves: tuple[Move, ...]
    """From the level's start."""
    places: tuple[tuple[int, str], ...] = ()
    """The `Place` before each of the last `moves`: those that this run played, and no fork's parent."""
    next_moves: tuple[Move, ...] = ()
    """Those that the branch played from here, up to any rewind."""
    wrong_verdict: str | None = None
    """The words of a live world's checker, if it has judged against this board."""

    def replay(self) -> tuple[Family, World[Any], Sequence[Hashable]]:
        """The family, its world, and every state from the level's start to this board."""
        family = family_of(self.level)
        world = base_world(family.build(self.level, self.seed))
        workspace = Workspace(world, world.start)
        for move in self.moves:
            workspace.step(move)
        return family, world, States(workspace.history)


def position_at(trace: Trace, at: int, branch: str | None, seed: str | None = None) -> RunPosition:
    """Just after event `at`, by default on that event's branch. A run in play needs its `seed` given."""
    seed = trace.seed if seed is None else seed
    seqs: dict[str, list[int]] = defaultdict(list)
    """By branch and revision, the event that led to that board."""
    snapshots: dict[str, ev.BranchStarted] = {}

    def noted() -> Iterator[ev.Event]:
        for event in trace.events:
            if event.type in ("moved", "rewound", "branch_started", "run_started"):
                seqs[event.branch].append(event.seq)
                if isinstance(event, ev.BranchStarted):
                    snapshots[event.branch] = event
            yield event

    def places_back(branch: str, revision: int) -> Iterator[tuple[int, str]]:
        earlier = boards.workspaces[branch].history.revisions_to(revision)[:-1]
        yield from ((seqs[branch][one], branch) for one in reversed(earlier))
        if first := snapshots.get(branch):
            yield from places_back(first.parent, first.parent_revision)

    boards, events = Replayer(trace, seed), noted()
    branch = boards.follow_to(events, at, branch)
    places = tuple(places_back(branch, -1))[::-1]
    later = (event for event in events if event.branch == branch)
    until_rewind = takewhile(lambda event: not isinstance(event, ev.Rewound), later)
    next_moves = tuple(event.move for event in until_rewind if isinstance(event, ev.Moved))
    return RunPosition(trace.level, seed, boards.moves_from_the_start(branch), places, next_moves, boards.lost(branch))
