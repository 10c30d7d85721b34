"""Every branch's board, rebuilt from the journal by playing its moves again."""

import asyncio
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING, cast

from arcade.errors import BadInput
from arcade.journal.events import Event, Moved
from arcade.journal.patches import patched
from arcade.journal.values import LEAD, Replay
from arcade.live.family import live_family
from arcade.live.recording import Recording
from arcade.live.session import LiveLevel, LiveSession, live_spec
from arcade.quotas import Visitor
from arcade.sessions.protocol import Session
from arcade.sessions.workspace import WorkspaceSession, open_workspace, state_at
from arcade.time_slices import yield_if_due
from arcade.traces.trace import Trace
from puzzles.core.workspace import Workspace
from puzzles.core.world import Move, Refusal
from puzzles.cursor.drags import write_drag
from puzzles.views import View, view_of_level, workspace_after

if TYPE_CHECKING:
    from arcade.settings import Settings


class Replayer:
    """Raises `BadLevel` or `IllegalMove` for a journal that the rules do not allow.

    A live world is not run again: its boards are those that the journal has.
    """

    def __init__(self, trace: Trace, seed: str | None = None, opened: tuple[View, Workspace] | None = None) -> None:
        """A run in play needs its `seed` given. Any other has it in its trace."""
        started, seed = trace.started, trace.seed if seed is None else seed
        self._fork_moves = started.fork.moves if started.fork else ()
        self._snapshots: dict[str, tuple[str, int]] = {}
        """By explorer, the branch and revision that it began from."""
        self._trace, self._seed = trace, seed
        family = live_family(started.level.family)
        self.recording = Recording(family, started.scene) if family else None
        if recording := self.recording:
            opened = View(recording.family, recording, started.observation), Workspace(recording, recording.start)
        elif opened is None:
            view = view_of_level(trace.level, seed, started.observation, lessons=started.lessons)
            opened = view, workspace_after(view.world, self._fork_moves)
        self.view, self.workspaces = opened[0], {LEAD: opened[1]}

    @classmethod
    async def open_in_slices(cls, trace: Trace, seed: str) -> "Replayer":
        """For the event loop, as `take_in_slices` is."""
        if live_family(trace.started.level.family):
            return cls(trace, seed)
        started, level = trace.started, await asyncio.to_thread(lambda: trace.level)
        moves = started.fork.moves if started.fork else ()
        return cls(trace, seed, await open_workspace(level, seed, started.observation, moves, lessons=started.lessons))

    async def take_in_slices(self, event: Event) -> None:
        await yield_if_due()
        if event.type == "rewound":
            await state_at(self.workspaces[event.branch], event.to)
        self.take(event)

    def follow(self, events: Iterable[Event]) -> "Replayer":
        for event in events:
            self.take(event)
        return self

    def take(self, event: Event) -> None:
        if event.type == "moved":
            self.play(event, as_played(event))
        elif event.type == "branch_started":
            self.workspaces[event.branch] = self.workspaces[event.parent].fork()
            self._snapshots[event.branch] = event.parent, self.workspaces[event.parent].revision
        elif event.type == "rejected":
            self.workspaces[event.branch].record_refusal(Refusal(event.move, event.reason))
        elif event.type == "rewound":
            self.workspaces[event.branch].rewind(event.to)

    def play(self, event: Moved, move: Move) -> None:
        workspace = self.workspaces[event.branch]
        if self.recording:
            self.recording.step(workspace, move, patched(workspace.world.scene(workspace.state), event.patch))
        else:
            workspace.step(move)

    def sessions(self, settings: "Settings", visitor: Visitor) -> dict[str, Session]:
        """By branch, to continue the run from here."""
        if not self.recording:
            return {name: WorkspaceSession(self.view, workspace) for name, workspace in self.workspaces.items()}
        family = self.recording.family
        world = family.open_world(self._trace.level, self._seed, settings, visitor)
        level = LiveLevel(world, self.recording, live_spec(family, self.view.kind))
        return {
            name: LiveSession(level, workspace, self.moves_from_the_start(name, 0))
            for name, workspace in self.workspaces.items()
        }

    def lost(self, branch: str) -> str | None:
        """The words of a live world's checker, if it has judged against this branch's board."""
        return self.recording.lost(cast(int, self.workspaces[branch].state)) if self.recording else None

    def moves_from_the_start(self, branch: str, revision: int = -1) -> tuple[Move, ...]:
        """The ordinary moves that lead from the level's start to this branch's board."""
        workspace, snapshot = self.workspaces[branch], self._snapshots.get(branch)
        inherited = self.moves_from_the_start(*snapshot) if snapshot else self._fork_moves
        if not self.view.by_cursor:
            return (*inherited, *workspace.history.moves_to(revision))
        steps = pairwise(workspace.path(revision))
        own = (self.view.ordinary_move(before.state, after.move) for before, after in steps if after.move)
        return (*inherited, *own)

    def follow_to(self, events: Iterable[Event], at: int, branch: str | None) -> str:
        """Take the events up to one that a person named, and return the branch that they meant: by default its own."""
        for event in events:
            self.take(event)
            if event.seq == at:
                break
        else:
            raise BadInput(f"This run has events 1 to {event.seq:,}, and no event {at:,}.")
        if (branch := branch or event.branch) not in self.workspaces:
            raise BadInput(f"At event {at:,} the branches are {', '.join(self.workspaces)}.")
        return branch


def replay_report(snapshot: Workspace, moves: str) -> Replay:
    """What an explorer's reported moves do. It may have reported none."""
    if not moves.strip():
        return Replay(moves=(), solved=snapshot.solved, error=None)
    return Replay.of(snapshot.play(moves), solved=snapshot.solved)


def as_played(event: Moved) -> Move:
    """The move as its player gave it: on a cursor level, the drag."""
    return write_drag(event.drag[:2], event.drag[2:]) if event.drag else event.move
