"""Valid traces of any length, written event by event: playing so long a run against a model would take minutes."""

import asyncio
import json
import random
from collections.abc import Hashable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arcade.journal import events as ev
from arcade.journal.patches import merge_patch
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, Price, PromptMessage, Replay, Reservation, RunLimits, ToolCall, Usage
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.traces.stored import trace_in_memory
from puzzles.core.world import IllegalMove
from puzzles.registry import FAMILIES, find_level

SEED = "benchmark"
PRICE = Price(input=1, output=5, cache_read=0.1, cache_write=1.25, source="user")
USAGE = Usage(input=40, output=60, cache_read=3_000, cache_write=200)
LIMITS = RunLimits(max_cost=1_000, max_tokens=10**9, max_turns=10_000, max_explorers=100, max_explorer_turns=100)


class Player:
    """Walks at random. It neither pushes nor solves, so a review's time is spent on the events and not on searches."""

    def __init__(self, level_id: str) -> None:
        self.level = find_level(level_id)
        family = FAMILIES[self.level.family]
        self.world = family.build(self.level, SEED)
        self.rules = family.grading(self.world)
        self.boards: dict[str, tuple[Hashable, int]] = {LEAD: (self.world.start, 0)}
        self.chance, self.tool_calls, self.calls = random.Random(1), count(1), count(1)

    def started(self, **changes: Any) -> ev.Event:
        async def create(folder: Path) -> ev.Event:
            async with open_runtime(Settings(data=folder, sandbox="off", database_url=None)) as runtime:
                run = await create_run(runtime, OPERATOR, SeededLevel(self.level, SEED), RunConfig(agent="external"))
                return (await trace_in_memory(runtime.store, run.id, sealed=True)).started

        with TemporaryDirectory() as folder:
            return asyncio.run(create(Path(folder))).model_copy(update=changes)

    def act(self, branch: str, length: int) -> tuple[ToolCall, list[ev.Event]]:
        number, moved = next(self.tool_calls), list[ev.Moved]()
        state, revision = self.boards[branch]
        own: dict[str, Any] = {"branch": branch, "tool_call": number}
        for _ in range(100 * length + 100):
            if len(moved) == length:
                break
            with suppress(IllegalMove):
                after = self.world.apply(state, move := self.chance.choice("lurd"))
                if not self.world.solved(after) and (self.rules.metric == "moves" or not self.rules.cost(state, after)):
                    patch = merge_patch(self.world.scene(state), self.world.scene(after))
                    state, revision = after, revision + 1
                    facts: dict[str, Any] = {"by": "agent", "adopted": None, "solved": False}
                    moved.append(ev.Moved(**own, **facts, move=move, revision=revision, patch=patch))
        else:
            raise ValueError(f"On {self.level.id}, every step is illegal, a push or a solution.")
        self.boards[branch] = state, revision
        call, called = self.call(branch, number, "act", moves="".join(one.move for one in moved))
        observed = ev.Observed(**own, revision=revision, text=self.world.observe(state).text, pictures=())
        return call, [called, *moved, observed, ev.ToolReturned(**own, status="ok", text=f"Played {length} moves.")]

    def call(self, branch: str, number: int, name: str, **arguments: object) -> tuple[ToolCall, ev.Event]:
        call = ToolCall(id=f"call_{number}", name=name, arguments=json.dumps(arguments, separators=(",", ":")))
        return call, ev.ToolCalled(branch=branch, tool_call=number, by="agent", **dict(call))

    def reply(self, branch: str, turn: int, *calls: ToolCall) -> Iterator[ev.Event]:
        own: dict[str, Any] = {"branch": branch, "call": next(self.calls)}
        board = PromptMessage(text=self.world.observe(self.boards[branch][0]).text)
        reservation = Reservation(tokens=5_000, reply_tokens=1_000, cost_usd=0.01)
        yield ev.Prompted(**own, turn=turn, system=None, tools=None, messages=(board,), reservation=reservation)
        cost: dict[str, Any] = {"usage": USAGE, "price": PRICE, "cost_usd": PRICE.of(USAGE)}
        yield ev.Replied(**own, **cost, text="I will look round first.", tool_calls=calls, stop="done", seconds=1.5)

    def turn(self, branch: str, turn: int) -> Iterator[ev.Event]:
        (first, effects), (second, later) = self.act(branch, 1), self.act(branch, 1)
        yield from (*self.reply(branch, turn, first, second), *effects, *later)

    def explore(self, turn: int, turns: int) -> Iterator[ev.Event]:
        """The explorer runs out of turns, and so claims nothing."""
        branch, number, question = f"explorer-{len(self.boards)}", next(self.tool_calls), "What is over there?"
        call, called = self.call(LEAD, number, "explore", questions=[question])
        yield from (*self.reply(LEAD, turn, call), called)
        state, revision = self.boards[LEAD]
        self.boards[branch] = state, 0
        yield ev.BranchStarted(
            branch=branch, tool_call=number, parent=LEAD, parent_revision=revision, question=question
        )
        played = [event for own_turn in range(1, turns + 1) for event in self.turn(branch, own_turn)]
        moves = tuple(event.move for event in played if isinstance(event, ev.Moved))
        yield from played
        yield ev.BranchReported(
            branch=branch,
            status="out_of_turns",
            cause="limit",
            summary="It ran out of turns.",
            moves=self.world.format_moves(moves),
            solves=None,
            replay=Replay(moves=moves, solved=False, error=None),
        )
        yield ev.ToolReturned(tool_call=number, status="ok", text=f"{branch} ran out of turns.")


def batches(level: str = "maze/51x51@1") -> Iterator[ev.Event]:
    """An external agent plays 1,000 moves a call."""
    player = Player(level)
    yield player.started()
    while True:
        yield from player.act(LEAD, 1_000)[1]


def turns(level: str = "sokoban/night-shift") -> Iterator[ev.Event]:
    """A model makes two calls of one move in each turn, and sends an explorer in every 70th."""
    player = Player(level)
    yield player.started(agent="compatible:scripted", agent_kind="model", mode="team", price=PRICE, limits=LIMITS)
    for turn in count(1):
        yield from player.turn(LEAD, turn) if turn % 70 else player.explore(turn, 40)


def write_trace(file: Path, events: Iterator[ev.Event], length: int) -> None:
    """The run is stopped after `length` events."""
    totals, digest = RunTotals(), None
    with file.open("w") as lines:
        for seq in range(1, length + 1):
            event = next(events) if seq < length else totals.finish("stopped", "person", "Stopped.", SEED)
            totals.add(event := event.chained(seq, digest))
            digest = event.digest
            lines.write(event.line() + "\n")
