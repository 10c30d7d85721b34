"""A run's branches, and the owner of all its sessions."""

import asyncio
import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from arcade.agents.branch import Branch
from arcade.journal import events as ev
from arcade.journal.observations import observed_text
from arcade.journal.values import LEAD, Replay
from arcade.sessions.protocol import Session, play_moves
from puzzles.core.world import Refusal

if TYPE_CHECKING:  # Verifying a file needs the tools, and no database.
    from arcade.storage.writer import Journal

log = logging.getLogger(__name__)


class Branches(dict[str, Branch]):
    """By name. Every snapshot is taken here, and each session is closed once: when it is done with, or by `aclose`."""

    def __init__(self, journal: "Journal", sessions: Mapping[str, Session], events: Iterable[ev.Event] = ()) -> None:
        """`events` are those that brought the sessions to where they are."""
        super().__init__({name: Branch(name, session, journal) for name, session in sessions.items()})
        self.lead = self[LEAD]
        self.reports: dict[str, ev.BranchReported] = {}
        """Of the explorers that have ended, in that order."""
        self._open = set(sessions.values())
        self._closing: list[asyncio.Task[None]] = []
        self._lead_session_lock = asyncio.Lock()
        for event in events:
            match event:
                case ev.BranchStarted():
                    self[event.branch].question = event.question
                case ev.BranchReported():
                    self.reports[event.branch] = event
                case ev.Observed():
                    branch = self[event.branch]
                    branch.observed_revision = event.revision
                    branch.observed_text = observed_text(event, branch.observed_text)
                case ev.Rejected():
                    self[event.branch].last_refusal = event.revision, Refusal(event.move, event.reason)

    @property
    def snapshots(self) -> list[str]:
        return [name for name in self if name != LEAD]

    def plan_of(self, name: str) -> str:
        """The moves that adopting a snapshot plays: those that its explorer reported, or else those on its board."""
        session = self[name].session
        return self.reports[name].moves if name in self.reports else session.format_moves(session.moves)

    async def open_snapshots(self, questions: Sequence[str]) -> list[Branch]:
        """Copy the real board for each question. They are journalled together, so an attempt resumes all or none."""
        lead, sessions, opened = self.lead, [await self._snapshot() for _ in questions], []
        for session, question in zip(sessions, questions, strict=True):
            name = f"explorer-{len(self)}"
            self[name] = Branch(name, session, lead.journal, question)
            opened.append(self[name])
            lead.journal.add(
                ev.BranchStarted(
                    branch=name,
                    tool_call=lead.tool_call,
                    parent=LEAD,
                    parent_revision=lead.session.revision,
                    question=question,
                )
            )
        return opened

    async def replay(self, moves: str) -> Replay:
        """What these moves would do to the real board. They are played on a snapshot, and not journalled."""
        if not moves.strip():
            return Replay(moves=(), solved=self.lead.session.solved, error=None)
        snapshot = await self._snapshot()
        try:
            async with self.lead.time_sliced():
                played = await play_moves(snapshot, moves)
            for text in snapshot.take_differences():
                self.lead.notice(f"A report was replayed on a copy. {text}", "differs")
            return Replay.of(played, solved=snapshot.solved)
        finally:
            self._close(snapshot)

    def end_explorer(self, report: ev.BranchReported) -> None:
        self.lead.journal.add(report)
        self.reports[report.branch] = report
        self[report.branch].observed_text = ""
        self._close(self[report.branch].session)

    async def aclose(self) -> None:
        """Close every session that is still open, and wait for all to have closed. A failure is only logged."""
        for session in list(self._open):
            self._close(session)
        closing, self._closing = self._closing, []
        for error in filter(None, await asyncio.shield(asyncio.gather(*closing, return_exceptions=True))):
            log.error("A session of run %s failed to close", self.lead.journal.run, exc_info=error)

    async def _snapshot(self) -> Session:
        async with self._lead_session_lock:  # Explorers can report at the same time.
            session = await self.lead.session.snapshot()
            self._open.add(session)
            return session

    def _close(self, session: Session) -> None:
        """In a task of its own, so that the caller need not wait and its cancellation cannot interrupt it."""
        self._open.remove(session)
        self._closing.append(asyncio.create_task(session.close()))
