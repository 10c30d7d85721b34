"""Runs that an external player plays, one call at a time. They hold no lease: any process can rebuild one.

A cached run is used again only if the stored journal still ends where it does.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from arcade import pools
from arcade.agents.branch import Branch
from arcade.agents.branches import Branches
from arcade.agents.endings import BranchEnded, OutOfStorage, WorldFailed
from arcade.agents.finish import finish_run
from arcade.agents.protocol import RunContext
from arcade.agents.tools.board import Observe
from arcade.agents.tools.executor import ToolExecutor
from arcade.agents.tools.explore import Adopt
from arcade.agents.tools.external import Rewind
from arcade.agents.tools.helper import RunHelper
from arcade.agents.tools.parsing import tool_name
from arcade.agents.tools.schema import BadCall, ToolResult
from arcade.agents.tools.table import EXTERNAL_TOOLS, TOOLS
from arcade.errors import Conflict, OverLimit, SessionFailed
from arcade.journal.events import Event
from arcade.journal.observations import with_whole_observations
from arcade.journal.values import EXTERNAL, LEAD, Outcome, ToolCall
from arcade.quotas import MEGABYTE, Visitor
from arcade.runs.helpers import Helpers
from arcade.runs.memory import run_bytes, world_bytes
from arcade.runs.open_programs import OpenPrograms
from arcade.runs.run_cache import RunCache
from arcade.settings import Settings
from arcade.storage.pages import read_page
from arcade.storage.runs import WriteConflict
from arcade.storage.store import Store
from arcade.storage.writer import CLOSING_BYTES, Journal
from arcade.time_slices import time_sliced
from arcade.traces.replay import Replayer
from arcade.traces.stored import stored_trace
from arcade.traces.trace import read_event
from arcade.validation import explain
from puzzles.core.blobs import Picture
from puzzles.core.world import FamilyError

CALL_BYTES = 1_000
"""What a call's events take beside its arguments and effects."""
MIN_ROOM_BYTES = 3 * CLOSING_BYTES
"""With less storage left, a call is refused, since it would only be cut short."""
MAX_TRIES = 3
MAX_DECLINED_CHARACTERS = 4_000
"""How much of a declined call's arguments is journalled."""
TOOL_FIELDS = {name for tool in EXTERNAL_TOOLS for name in tool.model_fields}
WAITING_TOOLS = {tool.name for tool in EXTERNAL_TOOLS if tool.waits}
CONCURRENT_CALL = (
    "Another call changed this run at the same time, and cut this one short. Observe the board before you go on."
)


class CallTarget(BaseModel):
    """What any call may add to its arguments."""

    branch: str = LEAD
    revision: int | None = None
    """The one that the caller expects. If the board has moved on, the call is refused."""
    by: Literal["agent", "person"] | None = None
    """Left out, it is the agent in a run that has an `agent_name`, and otherwise a person."""
    observe: bool = True
    """Whether the answer shows the board. A caller that draws it from the events has no use for that."""


def target_keys(tool: str) -> dict[str, str]:
    """The fields of `CallTarget`, by their names in a call. Two tools have an argument that takes one of the names."""
    keys = {name: name for name in CallTarget.model_fields}
    if tool == Adopt.name:
        del keys["branch"]
    elif tool == Rewind.name:
        keys["from_revision"] = keys.pop("revision")
    return keys


@dataclass(frozen=True)
class ExternalResult:
    ok: bool
    text: str
    pictures: tuple[Picture, ...]
    branch: str
    revision: int
    solved: bool
    outcome: Outcome | None


@dataclass
class _LoadedRun:
    """A run as its journal has it, up to the event `seq`."""

    seq: int
    context: RunContext
    seed: str = field(repr=False)
    by: Literal["agent", "person"]
    world_bytes: int
    is_live: bool

    @property
    def memory_bytes(self) -> int:
        """An estimate."""
        branches = self.context.branches
        own = sum(branch.session.memory_bytes + len(branch.observed_text) for branch in branches.values())
        return self.world_bytes + own + sum(map(len, branches.lead.journal.saved))


class ExternalRuns:
    def __init__(self, store: Store, helpers: Helpers, settings: Settings) -> None:
        self._settings = settings
        self._store = store
        self._helpers = helpers
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._slots: WeakValueDictionary[tuple[Visitor, bool], asyncio.Semaphore] = WeakValueDictionary()
        self._cache: RunCache[_LoadedRun] = RunCache(pools.CACHED_RUNS_BYTES)
        self.programs = OpenPrograms(store, lambda run: _close(filter(None, [self._cache.take(run)])))

    async def call(
        self, visitor: Visitor, run: str, tool: str, arguments: dict[str, Any], owner_token: str = ""
    ) -> ExternalResult:
        """The call is journalled for all to see, so the caller's token is taken out of it, wherever it was put."""
        if owner_token:
            tool, arguments = json.loads(json.dumps([tool, arguments]).replace(owner_token, "[owner_token]"))
        tool = tool_name(tool, EXTERNAL_TOOLS)
        is_helper, size = tool == RunHelper.name, len(json.dumps(arguments))
        slots = asyncio.Semaphore(pools.EXTERNAL_HELPER_CALLS if is_helper else pools.EXTERNAL_CALLS)
        async with self._locks.setdefault(run, asyncio.Lock()), self._slots.setdefault((visitor, is_helper), slots):
            if is_helper:
                visitor.check("helpers", 1)
                visitor.check("helper_seconds")
                size += self._helpers.for_visitor(visitor).limits.output_bytes
            # Arguments and a helper's output are each journalled twice. Moves and boards are reserved as they come.
            reserved = 2 * size + CALL_BYTES
            visitor.check("storage_mb", (reserved + MIN_ROOM_BYTES) / MEGABYTE, in_play=True)
            with visitor.holding("storage_mb", reserved / MEGABYTE, in_play=True):
                for _ in range(MAX_TRIES):
                    with suppress(WriteConflict):
                        async with self._load(visitor, run) as loaded:
                            return await _call(loaded, tool, arguments)
        raise Conflict(CONCURRENT_CALL)

    async def end(self, visitor: Visitor, run: str, ending: BranchEnded) -> None:
        """For the harness that drives the player, when that stops. Raises `Conflict` if the run has ended."""
        async with self._locks.setdefault(run, asyncio.Lock()), self._load(visitor, run) as loaded:
            finish_run(loaded.context, ending, loaded.seed)
            await loaded.context.branches.lead.journal.flush()

    async def aclose(self) -> None:
        """Close the cached runs' sessions. A call that is still in progress closes its own."""
        await _close(self._cache.close())

    @asynccontextmanager
    async def _load(self, visitor: Visitor, run: str) -> AsyncIterator[_LoadedRun]:
        """The run is cached again only if the block succeeds, so no failure leaves it ahead of the journal."""
        loaded = self._cache.take(run)
        try:
            if loaded and (loaded.context.visitor, loaded.seq) != (visitor, (await self._store.summary(run)).last_seq):
                await loaded.context.branches.aclose()
                loaded = None
            loaded = loaded or await self._rebuild(visitor, run)
            journal = loaded.context.branches.lead.journal
            with visitor.holding("memory_mb", visitor.memory_mb(loaded.memory_bytes)):
                async with self.programs.during_call(run, visitor, journal) if loaded.is_live else nullcontext():
                    yield loaded
            if not journal.totals.outcome:
                evicted, loaded = self._cache.put(run, loaded, visitor, loaded.memory_bytes), None
                await _close(evicted)
        finally:
            if loaded:
                await loaded.context.branches.aclose()

    async def _rebuild(self, visitor: Visitor, run: str) -> _LoadedRun:
        store, journal = self._store, Journal(self._store, visitor, run)
        latest: dict[tuple[str, str], Event] = {}
        """Each branch's last event of each type, which is all that `Branches` needs."""
        async with time_sliced(visitor):
            trace, seed = await asyncio.to_thread(stored_trace, store, run, sealed=True), await store.seed(run)
            started = trace.started
            if started.agent_kind != "external":
                advice = f"Fork it with the agent {EXTERNAL} to take over."
                raise Conflict(f"This run is played by {started.agent}. {advice}")
            _require_in_play(trace.events[-1])
            replayer, boards = await Replayer.open_in_slices(trace, seed), dict[str, str]()
            pictures, moves = replayer.view.world.scene_pictures, min(len(trace.events), started.limits.max_moves)
            with visitor.holding("memory_mb", visitor.memory_mb(run_bytes(started, pictures, moves))):
                while lines := (await read_page(store, run, journal.stored)).lines:
                    for event in with_whole_observations(map(read_event, lines, count(journal.stored + 1)), boards):
                        _require_in_play(event)
                        await replayer.take_in_slices(event)
                        journal.restore(event)
                        latest[event.branch, event.type] = event
        branches = Branches(journal, replayer.sessions(self._settings, visitor), latest.values())
        context = RunContext(branches, started.mode, started.limits, self._helpers.for_visitor(visitor), visitor)
        by: Literal["agent", "person"] = "agent" if started.agent_name else "person"
        is_live = replayer.recording is not None
        return _LoadedRun(journal.stored, context, seed, by, world_bytes(started.scene, pictures), is_live)


def _require_in_play(event: Event) -> None:
    if event.type == "run_finished":
        raise Conflict(f"This run has ended as {event.outcome}. {event.reason}")


async def _close(runs: Iterable[_LoadedRun]) -> None:
    for loaded in runs:
        await loaded.context.branches.aclose()


async def _call(loaded: _LoadedRun, tool: str, arguments: dict[str, Any]) -> ExternalResult:
    """Execute and save one call. Raises `WriteConflict` if another process wrote first, and none of it was saved."""
    lead, journal = loaded.context.branches.lead, loaded.context.branches.lead.journal
    executor = ToolExecutor(loaded.context, TOOLS, "external", lead, redact=_redact)
    try:
        async with nullcontext() if tool in WAITING_TOOLS else lead.time_sliced():
            result = await _result_of(loaded, executor, tool, arguments)
            await journal.flush()
    except WriteConflict:
        if journal.stored > loaded.seq:
            raise Conflict(CONCURRENT_CALL) from None
        raise
    loaded.seq = journal.stored
    for branch in loaded.context.branches.values() if loaded.is_live else ():
        if branch not in (lead, executor.branch):  # Snapshots stay open until the run ends, and may be many.
            await branch.session.release()
    executor.branch.notes.clear()  # They are for a model's next conversation.
    name, session, outcome = executor.branch.name, executor.branch.session, journal.totals.outcome
    return ExternalResult(result.ok, result.full_text, result.pictures, name, session.revision, session.solved, outcome)


async def _result_of(loaded: _LoadedRun, executor: ToolExecutor, tool: str, arguments: dict[str, Any]) -> ToolResult:
    try:
        result = await _execute(executor, loaded.by, tool, arguments)
        return await executor.add_observation(result) if result.needs_observation else result
    except OutOfStorage as full:
        return ToolResult("\n".join([*full.narration, f"The call was cut short. {full.reason}"]), "unfinished")
    except OverLimit as refusal:  # No browser is free, or its time is used up. The player can call again.
        return ToolResult(f"The call was cut short. {refusal}", "unfinished")
    except (BranchEnded, FamilyError, SessionFailed) as raised:
        ending = raised if isinstance(raised, BranchEnded) else WorldFailed(raised)
        finish_run(loaded.context, ending, loaded.seed)
        text = "\n".join([*ending.narration, f"The run has ended. {ending.reason}"])
        return ToolResult(text, "final" if ending.cause == "agent" else "unfinished")


async def _execute(
    executor: ToolExecutor, by: Literal["agent", "person"], tool: str, arguments: dict[str, Any]
) -> ToolResult:
    keys, branches = target_keys(tool), executor.context.branches
    own = {name: value for name, value in arguments.items() if name not in keys}
    call = ToolCall(id="", name=tool, arguments=json.dumps(own))
    executor.branch.by = by
    try:
        target = _read_target(tool, arguments, branches)
    except BadCall as bad:
        return executor.decline(call, "invalid", str(bad))
    executor.branch = branch = branches[target.branch]
    branch.by = target.by or by
    executor.shows_boards = target.observe or tool == Observe.name
    if target.revision is None or target.revision == branch.session.revision:
        return await executor.execute(call)
    reason = _describe_stale(branch, target.revision, has_snapshots=bool(branches.snapshots))
    branch.tool_call = number = executor.decline(call, "not_run", reason).tool_call
    return replace(await executor.show_board(reason, "not_run", whole=True), tool_call=number)


def _redact(call: ToolCall) -> ToolCall:
    """The journal is public, and a misplaced field may hold one of the caller's secrets."""
    arguments = {name: value for name, value in json.loads(call.arguments).items() if name in TOOL_FIELDS}
    return ToolCall(id="", name=repr(call.name[:60])[1:-1], arguments=json.dumps(arguments)[:MAX_DECLINED_CHARACTERS])


def _read_target(tool: str, arguments: dict[str, Any], branches: Branches) -> CallTarget:
    keys = target_keys(tool)
    # Models often fill in a field that they have no use for.
    given = {keys[name]: value for name, value in arguments.items() if name in keys and value not in (None, "")}
    try:
        target = CallTarget.model_validate(given)
    except ValidationError as error:
        problems = explain(error)
        for name, field_name in keys.items():
            problems = problems.replace(f"{field_name}:", f"{name}:")
        raise BadCall(f"The call to {tool[:60]} was not run ({problems}).") from None
    if target.branch not in branches:
        raise BadCall(f"The branches of this run are {', '.join(branches)}. Leave out branch for the real board.")
    return target


def _describe_stale(branch: Branch, sent: int, *, has_snapshots: bool) -> str:
    now, board = branch.session.revision, "the real board" if branch.is_lead else branch.name
    parts = [f"Nothing was done: {board} is at revision {now}, and not at yours."]
    if sent < now:
        parts.append("Your last call got through, or someone else has moved.")
    if has_snapshots:
        parts.append("Each board counts its own revisions: check that you named the one that you meant.")
    return " ".join(parts)
