"""The agent that is no model: classic searches, driven through the same tools from the same observations."""

import re
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded
from arcade.agents.planner.process import search_in_worker
from arcade.agents.protocol import Decision, RunContext
from arcade.agents.tools import schemas
from arcade.agents.tools.executor import HELPER_FAULTS
from arcade.agents.tools.schemas import Tool
from arcade.journal.events import Notice
from arcade.journal.values import ToolCall, has_explorers, has_helpers
from arcade.providers.protocol import Message
from arcade.text import pluralize
from puzzles.core.family import Strategy
from puzzles.cursor.drags import read_drag
from puzzles.cursor.world import base_world
from puzzles.planner.plan import LOOK_AGAIN
from puzzles.planner.search import EXHAUSTED

Turns = AsyncGenerator[list[Tool], str]
"""Yields the calls of each turn, and is sent the answer to the last of them."""


@dataclass
class Planner:
    context: RunContext

    def player(self, branch: Branch, question: str | None) -> "PlannerPlayer":
        return PlannerPlayer(self.context, branch, question)

    def out_of_time(self, reason: str, clock: Clock) -> BranchEnded:
        return BranchEnded("out_of_budget", "limit", reason)


class PlannerPlayer:
    def __init__(self, context: RunContext, branch: Branch, question: str | None) -> None:
        self._context = context
        self._branch = branch
        self._strategies = {strategy.question: strategy for strategy in context.view.strategies()}
        self._sandboxed = has_helpers(context.mode) and context.sandbox.status().state == "ready"
        self._searching: Strategy | None = None
        self._turns = self._lead() if question is None else self._explore(self._strategies[question])

    async def decide(self, turn: int, answers: Sequence[Message]) -> Decision:
        results = [message.text for message in answers if message.answers is not None]
        if not results:
            await self._branch.observe()
        chosen = await (self._turns.asend(results[-1]) if results else anext(self._turns))
        return Decision(
            [ToolCall(id="", name=tool.name, arguments=tool.model_dump_json(exclude_none=True)) for tool in chosen]
        )

    async def _lead(self) -> Turns:
        view, strategies = self._context.view, list(self._strategies.values())
        if deadlock := view.family.grading(base_world(view.world)).deadlock(self._branch.workspace.state):
            yield [schemas.GiveUp(reason=f"This board cannot be solved: {deadlock}.")]
        # Where the board is in plain sight, so is the goal.
        goal = "Find the way out, by trying everything in turn." if strategies[0].tentative else None
        if has_explorers(self._context.mode):
            sent = strategies[: self._context.limits.max_explorers]
            yield [
                schemas.Publish(
                    observation="There is more than one way to search this board.",
                    plan=f"Send an explorer with each of: {', '.join(one.name for one in sent)}.",
                    goal=goal,
                ),
                schemas.Explore(questions=[one.question for one in sent], wait_for_all=True),
            ]
            solving = [report for _, report in sorted(self._context.reports.items()) if report.replay.solved]
            if solving:
                best = min(solving, key=lambda report: len(report.replay.moves))
                length = pluralize(len(best.replay.moves), "move")
                yield [
                    schemas.Publish(
                        observation=f"{len(solving)} of {pluralize(len(sent), 'explorer')} solved the board in replay.",
                        plan=f"Adopt the plan of {best.branch}: none is shorter than its {length}.",
                    ),
                    schemas.Adopt(branch=best.branch),
                ]
            furthest = max(self._context.reports.values(), key=lambda report: len(report.replay.moves))
            if sent[0].tentative and furthest.moves:
                note = schemas.Publish(
                    observation="No explorer finished.", plan=f"Go on from where {furthest.branch} got.", goal=goal
                )
                yield [note, schemas.Adopt(branch=furthest.branch)]
        words, exhausted = "", False
        for strategy in strategies:
            calls: list[Tool] = [
                schemas.Publish(
                    observation="The board is not solved.", plan=f"Search it with {strategy.name}.", goal=goal
                )
            ]
            for _ in range(strategy.max_looks):
                if self._sandboxed:
                    output = _ran((yield [*calls, schemas.RunHelper(code=strategy.script)]))
                else:
                    if calls:
                        yield calls
                    output = await self._search(strategy)
                words, moves = _read(output)
                exhausted |= EXHAUSTED in output
                calls = self._play(moves, strategy)
                if LOOK_AGAIN not in output:
                    break
            if calls:
                yield calls
        plain = "None of the planner's searches found a plan within its limits of size and length."
        if exhausted:
            plain = "This board cannot be solved: a search tried every position within reach."
        yield [schemas.GiveUp(reason=words if strategies[-1].tentative else plain)]

    async def _explore(self, strategy: Strategy) -> Turns:
        calls: list[Tool] = []
        # A turn is kept for the last moves, and one for the report.
        for _ in range(min(strategy.max_looks, max(1, self._context.limits.max_explorer_turns - 2))):
            if self._sandboxed:
                output = _ran((yield [*calls, schemas.RunHelper(code=strategy.script)]))
            else:
                if calls:
                    yield calls
                output = await self._search(strategy)
            summary, moves = _read(output)
            calls = self._play(moves, strategy)
            if LOOK_AGAIN not in output:
                break
        else:
            summary = "It searched for as many turns as it had."
        if calls:
            yield calls
        workspace = self._branch.workspace
        yield [
            schemas.Report(
                summary=summary, moves=workspace.world.format_moves(workspace.moves), solves=workspace.solved
            )
        ]

    def _play(self, moves: str, strategy: Strategy) -> list[Tool]:
        """The calls that play a plan in one turn."""
        if self._context.view.by_cursor:
            return [schemas.Drag(**drag._asdict()) for drag in map(read_drag, moves.split()) if drag]
        return [schemas.Act(moves=one) for one in (moves.split("; ") if strategy.tentative else [moves]) if one]

    async def _search(self, strategy: Strategy) -> str:
        why = "No sandbox is available" if has_helpers(self._context.mode) else "This mode has no helpers"
        text = f"{why}, so the planner runs its own search ({strategy.name}) in a worker process."
        if strategy is not self._searching:
            self._branch.journal.add(Notice(branch=self._branch.name, kind="info", text=text))
        self._searching = strategy
        board = await self._branch.board()
        return await search_in_worker(self._context.visitor, strategy.script, board, self._branch.waits)


def _ran(answer: str) -> str:
    """A search that never ran is no reason to give up on the level."""
    if answer.startswith(HELPER_FAULTS["unavailable"]):
        raise BranchEnded("failed", "service", " ".join(answer.split()))
    return answer


def _read(output: str) -> tuple[str, str]:
    """Split what a search printed into its words for people and its moves."""
    words, *moves = re.split(r"^moves:", output, maxsplit=1, flags=re.MULTILINE)
    return " ".join(words.split())[:1_000], "".join(moves).strip()
