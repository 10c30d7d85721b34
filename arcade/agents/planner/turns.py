"""What every kind of turn plan needs: running a search where the mode allows, and playing the moves that it prints."""

import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded
from arcade.agents.planner.process import search_in_worker, search_world_in_worker
from arcade.agents.protocol import RunContext
from arcade.agents.tools.board import Act, Drag
from arcade.agents.tools.executor import Tool
from arcade.agents.tools.helper import HELPER_FAILURES, RunHelper
from arcade.journal.values import has_helpers
from puzzles.core.family import Strategy
from puzzles.cursor.drags import read_drag

Turns = AsyncIterator[list[Tool]]
"""The calls of each turn. A turn that solves the real board is the last."""


class TurnPlan(ABC):
    """Generates the calls of one branch's turns."""

    def __init__(self, context: RunContext, branch: Branch) -> None:
        self.last_result = ""
        self._context = context
        self._branch = branch
        self._sandboxed = has_helpers(context.mode) and context.sandbox.status().state == "ready"
        self._outputs: list[str] = []
        """What each of its searches printed."""

    def turns(self) -> Turns:
        question = self._branch.question
        return self._lead() if question is None else self._explore(question)

    @abstractmethod
    def _lead(self) -> Turns: ...

    @abstractmethod
    def _explore(self, question: str) -> Turns: ...

    async def _search(self, strategy: Strategy, calls: list[Tool], *, announce: bool) -> Turns:
        """After `calls`, run the search once, and add what it prints to `_outputs`."""
        if self._sandboxed and not strategy.world_search:
            yield [*calls, RunHelper(code=strategy.script)]
            output = self.last_result
            if output.startswith(HELPER_FAILURES["unavailable"]):  # No reason to give up on the level.
                raise BranchEnded("failed", "service", " ".join(output.split()))
        else:
            if calls:
                yield calls
            output = await self._search_in_worker(strategy, announce=announce)
        self._outputs.append(output)

    async def _search_in_worker(self, strategy: Strategy, *, announce: bool) -> str:
        branch = self._branch
        if strategy.world_search:
            if announce:
                branch.notice(
                    f"The planner runs its own search ({strategy.name}) in a worker process, on the family's rules and "
                    "the board's exact state. No helper runs: a sandbox does not have the family's code."
                )
            return await search_world_in_worker(
                self._context.visitor, branch.session.search_job(strategy), branch.waits
            )
        if announce:
            cause = "No sandbox is available" if has_helpers(self._context.mode) else "This mode has no helpers"
            branch.notice(f"{cause}, so the planner runs its own search ({strategy.name}) in a worker process.")
        board = await branch.session.helper_input()
        return await search_in_worker(self._context.visitor, strategy.script, board, branch.waits)

    def _calls_for(self, moves: str, strategy: Strategy) -> list[Tool]:
        """The calls that play a plan in one turn."""
        if self._context.spec.by_cursor:
            return [Drag(**drag._asdict()) for drag in map(read_drag, moves.split()) if drag]
        return [Act(moves=batch) for batch in (moves.split("; ") if strategy.tentative else [moves]) if batch]


def split_output(output: str) -> tuple[str, str]:
    """Split what a search printed into its summary for people and its moves."""
    summary, *moves = re.split(r"^moves:", output, maxsplit=1, flags=re.MULTILINE)
    return " ".join(summary.split())[:1_000], "".join(moves).strip()
