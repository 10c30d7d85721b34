"""A session whose every change goes into the journal."""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic_core import to_json

from arcade.agents.endings import Lost, OutOfMoves, OutOfStorage, Solved
from arcade.agents.tools.schema import ToolResult
from arcade.errors import OverLimit
from arcade.journal import events as ev
from arcade.journal.delays import Waits
from arcade.journal.observations import edits_between
from arcade.journal.patches import merge_patch
from arcade.journal.values import LEAD, CallStatus, ToolCall
from arcade.sessions.protocol import Session, Step, play_moves
from arcade.text import pluralize
from arcade.time_slices import time_sliced
from puzzles.core.blobs import Blob
from puzzles.core.world import Move, Observation, Played, Refusal
from puzzles.cursor.drags import Drag, read_drag

if TYPE_CHECKING:  # Verifying a file needs the tools, and no database.
    from arcade.storage.writer import Journal

MAX_NARRATED = 100
"""Of a longer batch, only the last moves are narrated."""


class MoveResult(NamedTuple):
    played: Played
    narration: Sequence[str]
    refused_again: bool
    """Whether its refusal is the same as the last, on the same board."""


@dataclass
class ResumePoint:
    """Where a branch stood when the run's previous attempt was cut short."""

    pictures: Mapping[str, Blob]
    after_provider_fault: bool
    model_calls: list[ev.Prompted | ev.Replied] = field(default_factory=list)
    events: list[ev.Event] = field(default_factory=list)
    """For a plug-in agent: all of the branch's, and the starts of its explorers."""
    turn: int = 1
    """The one that it had not finished."""
    misses: int = 0
    """The turns in a row before that one that had no usable call."""
    results: list[ToolResult] = field(default_factory=list)
    """Of that turn's finished tool calls."""
    explore_call: int | None = None
    """The number of that turn's next tool call, if it had sent explorers."""
    explorers: list[str] = field(default_factory=list)
    """Those that it had sent."""


@dataclass(eq=False)
class Branch:
    """The lead's real board, or a snapshot of it. Only its methods may change its session."""

    name: str
    session: Session
    journal: "Journal"
    question: str | None = None
    """What an explorer was asked. None for the lead."""
    by: Literal["agent", "person"] = "agent"
    tool_call: int | None = None
    """The number of the call that is being executed, which its effects name."""
    notes: list[str] = field(default_factory=list)
    """Its checkpoints and its explorers' reports: all that outlives a conversation."""
    hints: list[str] = field(default_factory=list)
    """What a person has written to its player."""
    hints_read: int = 0
    observed_revision: int | None = None
    observed_text: str = ""
    last_refusal: tuple[int, Refusal] | None = None
    """With the revision that it met."""
    resume_point: ResumePoint | None = None

    @property
    def is_lead(self) -> bool:
        return self.name == LEAD

    @property
    def recalled(self) -> tuple[str, ...]:
        """An explorer knows only its question."""
        recall = self.journal.totals.recall
        return recall.lines if recall and self.is_lead else ()

    @property
    def waits(self) -> Waits:
        return self.journal.delays.of(self.name)

    def time_sliced(self) -> AbstractAsyncContextManager[None]:
        return time_sliced(self.journal.visitor, self.journal.flush)

    def record(self, event: ev.Event) -> None:
        """Journal an event of the call that is being executed."""
        self.journal.add(event.model_copy(update={"branch": self.name, "tool_call": self.tool_call}))

    def notice(self, text: str, kind: ev.NoticeKind = "info", releases: int | None = None) -> None:
        self.journal.add(ev.Notice(branch=self.name, kind=kind, text=text, releases=releases))

    def begin_call(self, call: ToolCall) -> int:
        self.tool_call = number = self.journal.totals.tool_calls + 1
        self.record(
            ev.ToolCalled(tool_call=number, id=call.id or None, name=call.name, arguments=call.arguments, by=self.by)
        )
        return number

    def end_call(self, number: int, status: CallStatus, text: str) -> None:
        self.journal.add(ev.ToolReturned(branch=self.name, tool_call=number, status=status, text=text))
        self.tool_call = None

    async def play(self, moves: str, max_moves: int, adopted: str | None = None) -> MoveResult:
        """Journal each move as it is made. Raises `Solved` or `Lost` when the real board is.

        Each move is reserved before it is played, under the run's `max_moves` and the visitor's quota on storage.
        """
        session, journal = self.session, self.journal
        scene, narration = session.scene, deque[str](maxlen=MAX_NARRATED)

        def reserve_move(played: int, requested: int) -> None:
            try:
                if journal.totals.moves_in_all_branches + len(journal.moving) >= max_moves:
                    raise OutOfMoves(max_moves)
                self._require_room()
            except (OutOfMoves, OutOfStorage) as ending:
                ending.narration = [*narration, f"Played {played} of {pluralize(requested, 'move')}."]
                raise
            journal.moving.add(self.name)

        def record_step(move: Move, step: Step) -> None:
            nonlocal scene
            journal.moving.remove(self.name)
            if (patch := step.patch) is None:
                before, scene = scene, session.scene
                patch = merge_patch(before, scene)
            if step.pictures:
                narration.extend(self._report_differences())
                journal.attach_pictures(step.pictures)
            if step.narration:
                narration.append(step.narration)
            journal.add(  # Not through `record`, whose copy would slow a long batch.
                ev.Moved(
                    branch=self.name,
                    tool_call=self.tool_call,
                    move=step.move,
                    drag=self._as_drag(move),
                    by=self.by,
                    adopted=adopted,
                    revision=session.revision,
                    solved=session.solved,
                    patch=patch,
                    scene_hash=session.scene_hash,
                )
            )

        async with self.time_sliced():
            try:
                played, previous = await play_moves(session, moves, reserve_move, record_step), self.last_refusal
            finally:
                journal.moving.discard(self.name)
            if refusal := played.refusal:
                narration.extend(self._report_differences())
                self.last_refusal, drag = (session.revision, refusal), self._as_drag(refusal.move)
                self.record(ev.Rejected(move=refusal.move, drag=drag, reason=refusal.reason, revision=session.revision))
            if self.is_lead and session.solved:
                raise Solved(len(session.moves), narration)
            if self.is_lead and (verdict := session.lost):
                raise Lost(verdict, narration)
        return MoveResult(played, narration, bool(refusal) and self.last_refusal == previous)

    async def rewind(self, to: int) -> None:
        session, before = self.session, self.session.scene
        # Its patch may be as large as the scene.
        self._require_room(len(to_json(before)))
        await session.rewind(to)
        self.record(ev.Rewound(to=to, revision=session.revision, patch=merge_patch(before, session.scene)))

    async def observe(self, *, whole: bool = True, tool_call: int | None = None) -> Observation:
        """Unless `whole`, it may omit what the player has seen. `tool_call` is an earlier call that it belongs to."""
        session = self.session
        async with self.time_sliced():
            seen = await session.observe(None if whole else self.observed_revision)
            if differences := self._report_differences():
                seen = replace(seen, text="\n\n".join([*differences, seen.text]))
            if lessons := tuple(session.lessons()):
                seen = replace(seen, text="\n- ".join([f"{seen.text}\n\nLessons:", *lessons]))
            edits = edits_between(self.observed_text, seen.text)
            text = seen.text if edits is None else ""
            size = len(text) + sum(len(edit.insert) for edit in edits or ())
            self._require_room(size + self.journal.new_bytes(seen.pictures))
            self.observed_revision, self.observed_text = session.revision, seen.text
            self.journal.add(
                ev.Observed(
                    branch=self.name,
                    tool_call=tool_call or self.tool_call,
                    revision=session.revision,
                    text=text,
                    edits=edits,
                    pictures=self.journal.attach_pictures(seen.pictures),
                    lessons=lessons,
                )
            )
        return seen

    def _report_differences(self) -> Sequence[str]:
        """Journal them, and return them for the player."""
        for text in (differences := self.session.take_differences()):
            self.notice(text, "differs")
        return differences

    def _require_room(self, size: int = 0) -> None:
        try:
            self.journal.require_room(size)
        except OverLimit as refusal:
            raise OutOfStorage(refusal) from None

    def _as_drag(self, move: Move) -> Drag | None:
        return read_drag(move) if self.session.spec.by_cursor else None
