"""Every branch's board, rebuilt from the journal by playing its moves again."""

from collections.abc import Iterable
from functools import reduce

from arcade.agents.branch import Branch
from arcade.errors import BadInput
from arcade.journal.events import BranchStarted, Event, Moved, Observed, Rejected, Rewound
from arcade.journal.values import LEAD
from arcade.storage.writer import Journal
from arcade.traces.trace import Trace
from puzzles.core.workspace import Workspace
from puzzles.core.world import Move, Refusal
from puzzles.cursor.drags import write_drag
from puzzles.cursor.world import base_world
from puzzles.registry import family_named
from puzzles.views import View, view_of


class Replayer:
    """Raises `BadLevel` or `IllegalMove` for a journal that the rules do not allow."""

    def __init__(self, trace: Trace, seed: str | None = None) -> None:
        """A run in play needs its `seed` given. Any other has it in its trace."""
        started = trace.started
        family = family_named(started.level.family)
        self.view = view_of(
            family, family.build(trace.level, trace.seed if seed is None else seed), started.observation
        )
        self.view.teaches = started.lessons
        self.workspaces = {LEAD: opening_workspace(self.view, started.fork.moves if started.fork else ())}
        self._prologues = {LEAD: started.fork.moves if started.fork else ()}
        self._shown: dict[str, int] = {}

    def follow(self, events: Iterable[Event]) -> "Replayer":
        for event in events:
            self.take(event)
        return self

    def take(self, event: Event) -> None:
        match event:
            case BranchStarted():
                self.workspaces[event.branch] = self.workspaces[event.parent].fork()
                self._prologues[event.branch] = self.moves_from_the_start(event.parent)
            case Moved():
                self.workspaces[event.branch].step(as_played(event))
            case Rejected():
                self.workspaces[event.branch].note(Refusal(event.move, event.reason))
            case Rewound():
                self.workspaces[event.branch].rewind(event.to)
            case Observed():
                self._shown[event.branch] = event.revision

    def branches(self, journal: Journal) -> dict[str, Branch]:
        """To play on from here."""
        branches = {name: Branch(name, workspace, self.view, journal) for name, workspace in self.workspaces.items()}
        for name, revision in self._shown.items():
            branches[name].shown = revision
        return branches

    def moves_from_the_start(self, branch: str) -> tuple[Move, ...]:
        """The ordinary moves that lead from the level's start to this branch's board."""
        history = self.workspaces[branch].history
        moves, position = [], history[-1]
        while position.move is not None and position.previous is not None:
            move, position = position.move, history[position.previous]
            moves.append(self.view.ordinary_move(position.state, move))
        return (*self._prologues[branch], *reversed(moves))


def boards_at(trace: Trace, at: int, branch: str | None, seed: str | None = None) -> tuple[Replayer, str]:
    """The boards just after an event that a person named, and the branch that they meant: by default that event's."""
    if at > len(trace.events):
        raise BadInput(f"This run has events 1 to {len(trace.events):,}, and no event {at:,}.")
    boards, branch = Replayer(trace, seed).follow(trace.events[:at]), branch or trace.events[at - 1].branch
    if branch not in boards.workspaces:
        raise BadInput(f"At event {at:,} the branches are {', '.join(boards.workspaces)}.")
    return boards, branch


def opening_workspace(view: View, prologue: Iterable[Move]) -> Workspace:
    """The lead's workspace, on the board that a fork's ordinary moves lead to."""
    world = base_world(view.world)
    return Workspace(view.world, reduce(world.apply, prologue, world.start))


def as_played(event: Moved) -> Move:
    """The move as its player gave it: on a cursor level, the drag."""
    return write_drag(event.drag[:2], event.drag[2:]) if event.drag else event.move
