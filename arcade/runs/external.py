"""Runs that are played from outside. They hold no lease: any process can rebuild one from its journal.

The latest few are kept between calls, so that a move costs the same however long the run. One is used again only if
the stored journal still ends where it does.
"""

import asyncio
import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, ValidationError

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded
from arcade.agents.protocol import RunContext
from arcade.agents.tools.external import OutsiderToolbox
from arcade.agents.tools.parsing import tool_name
from arcade.agents.tools.schemas import PLAYING, Adopt, BadCall, Observe, Rewind, RunHelper, ToolResult
from arcade.errors import Conflict
from arcade.journal.values import EXTERNAL, LEAD, Outcome, ToolCall
from arcade.quotas import Visitor
from arcade.runs.helpers import Helpers
from arcade.storage.runs import WriteConflict
from arcade.storage.store import Store
from arcade.storage.writer import Journal
from arcade.traces.replay import Replayer
from arcade.traces.trace import load_trace
from arcade.validation import explain
from puzzles.core.blobs import Picture

RUNS_KEPT = 16
TRIES = 3
OVERTAKEN = (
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


@dataclass(frozen=True)
class ExternalState:
    """A run as its journal has it."""

    context: RunContext
    branches: dict[str, Branch]
    seed: str = field(repr=False)
    by: Literal["agent", "person"]


class ExternalRuns:
    def __init__(self, store: Store, helpers: Helpers) -> None:
        self._store = store
        self._helpers = helpers
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._kept: dict[str, tuple[int, ExternalState]] = {}
        """With the `seq` that each has reached. The one called longest ago comes first."""

    async def call(
        self, visitor: Visitor, run: str, tool: str, arguments: dict[str, Any], owner_token: str = ""
    ) -> ExternalResult:
        """The call is journalled for all to see, so the caller's token is taken out of it, wherever it was put."""
        if owner_token:
            tool, arguments = json.loads(json.dumps([tool, arguments]).replace(owner_token, "[owner_token]"))
        tool = tool_name(tool, PLAYING)
        visitor.check("storage_mb")
        if tool == RunHelper.name:
            visitor.check("helpers", 1)
            visitor.check("helper_seconds")
        async with self._turns.setdefault(run, asyncio.Lock()):
            for _ in range(TRIES):
                if answer := await self._try(visitor, run, tool, arguments):
                    return answer
        raise Conflict(OVERTAKEN)

    async def _try(self, visitor: Visitor, run: str, tool: str, arguments: dict[str, Any]) -> ExternalResult | None:
        """None if another process wrote first, and nothing of this call was saved."""
        # It is put back only after a call that was saved whole, so no failure leaves it ahead of the journal.
        seq, sitting = self._kept.pop(run, (0, None))
        if sitting is None or sitting.context.visitor != visitor or seq != (await self._store.summary(run)).last_seq:
            seq, sitting = await self._rebuild(visitor, run)
        branches = sitting.branches
        toolbox, journal = OutsiderToolbox(sitting.context, branches[LEAD], branches), branches[LEAD].journal
        real = branches[LEAD].workspace
        before = real.revision
        try:
            result = await _use(toolbox, sitting, tool, arguments)
        except BranchEnded as ending:
            branches[LEAD].end_run(ending, sitting.seed)
            told = [*sitting.context.view.narrate(real, real.revision - before), f"The run has ended. {ending.reason}"]
            result = ToolResult("\n".join(told), "final" if ending.cause == "agent" else "unfinished")
        seen = await toolbox.branch.observe(tool_call=result.tool_call) if result.needs_observation else None
        try:
            await journal.flush()
        except WriteConflict:
            if journal.saved:
                raise Conflict(OVERTAKEN) from None
            return None
        if not journal.totals.outcome:
            self._kept[run] = (seq + len(journal.saved), sitting)
            journal.saved.clear()  # Viewers read an external run from the store.
            if len(self._kept) > RUNS_KEPT:
                del self._kept[next(iter(self._kept))]
        text = f"{result.text}\n\n{seen.text}" if seen else result.whole
        branch, pictures = toolbox.branch, seen.pictures if seen else ()
        revision, solved = branch.workspace.revision, branch.workspace.solved
        return ExternalResult(result.ok, text, pictures, branch.name, revision, solved, journal.totals.outcome)

    async def _rebuild(self, visitor: Visitor, run: str) -> tuple[int, ExternalState]:
        trace, seed = await load_trace(self._store, run, sealed=True), await self._store.seed(run)
        started = trace.started
        if started.agent_kind != "external":
            raise Conflict(f"This run is played by {started.agent}. Fork it with the agent {EXTERNAL} to take over.")
        journal = Journal.resume(self._store, visitor, run, trace.events)
        if journal.totals.outcome:
            raise Conflict(f"This run has ended as {journal.totals.outcome}. {trace.finished.reason}")
        boards = await asyncio.to_thread(lambda: Replayer(trace, seed).follow(trace.events))
        branches = boards.branches(journal)
        context = RunContext(boards.view, started.mode, started.limits, self._helpers.for_visitor(visitor), visitor)
        return len(trace.events), ExternalState(context, branches, seed, "agent" if started.agent_name else "person")


async def _use(toolbox: OutsiderToolbox, sitting: ExternalState, tool: str, arguments: dict[str, Any]) -> ToolResult:
    keys, branches = target_keys(tool), sitting.branches
    own = {name: value for name, value in arguments.items() if name not in keys}
    call = ToolCall(id="", name=tool, arguments=json.dumps(own))
    toolbox.branch.by = sitting.by
    try:
        address = _address(tool, arguments, branches)
    except BadCall as bad:
        return toolbox.decline(call, "invalid", str(bad))
    toolbox.branch = branch = branches[address.branch]
    branch.by = address.by or sitting.by
    toolbox.observing = address.observe or tool == Observe.name
    if address.revision is not None and address.revision != branch.workspace.revision:
        why = _stale(branch, address.revision, len(branches) > 1)
        branch.tool_call = number = toolbox.decline(call, "not_run", why).tool_call
        return replace(await toolbox.show(why, "not_run", whole=True), tool_call=number)
    return await toolbox(call)


def _address(tool: str, arguments: dict[str, Any], branches: dict[str, Branch]) -> CallTarget:
    keys = target_keys(tool)
    # Models often fill in a field that they have no use for.
    given = {keys[name]: value for name, value in arguments.items() if name in keys and value not in (None, "")}
    try:
        address = CallTarget.model_validate(given)
    except ValidationError as error:
        faults = explain(error)
        for name, meant in keys.items():
            faults = faults.replace(f"{meant}:", f"{name}:")
        raise BadCall(f"The call to {tool[:60]} was not run ({faults}).") from None
    if address.branch not in branches:
        raise BadCall(f"The branches of this run are {', '.join(branches)}. Leave out branch for the real board.")
    return address


def _stale(branch: Branch, sent: int, has_snapshots: bool) -> str:
    now, board = branch.workspace.revision, "the real board" if branch.is_lead else branch.name
    parts = [f"Nothing was done: {board} is at revision {now}, and not at yours."]
    if sent < now:
        parts.append("Your last call got through, or someone else has moved.")
    if has_snapshots:
        parts.append("Each board counts its own revisions: check that you named the one that you meant.")
    return " ".join(parts)
