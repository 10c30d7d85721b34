"""Where a fork begins, and what it inherits from its parent."""

import asyncio

from arcade.agents.notes import format_checkpoint, format_hint, format_report
from arcade.errors import BadInput
from arcade.journal import events as ev
from arcade.journal.values import LEAD, Fork
from arcade.providers.registry import PROVIDERS
from arcade.quotas import Visitor
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime
from arcade.traces.replay import boards_at
from arcade.traces.trace import Trace, load_trace

MAX_NOTES = 50
"""The newest are kept."""


async def plan_fork(
    runtime: Runtime, visitor: Visitor, run: str, request: ForkRequest
) -> tuple[SeededLevel, RunConfig]:
    parent = await runtime.store.finished(run)
    trace = await load_trace(runtime.store, run)
    branch: str | None
    if request.at == "fatal":
        if request.branch not in (None, LEAD):
            raise BadInput("The fatal move is the lead's. Leave out the branch, or give an event's number.")
        fatal = (await runtime.reviews.review(visitor, run)).fatal
        if fatal is None:
            raise BadInput("This run has no fatal move. Give an event's number, or leave it out to go on from the end.")
        seq, branch = fatal.seq - 1, LEAD
    else:
        seq, branch = request.at or parent.last_seq, request.branch
    return await asyncio.to_thread(_start_of, trace, seq, branch), _config(request, trace.started)


def _start_of(trace: Trace, seq: int, asked: str | None) -> SeededLevel:
    events, seed = trace.events[:seq], trace.seed
    replayer, branch = boards_at(trace, seq, asked)
    notes = list(trace.started.fork.notes if trace.started.fork else ())
    for event in events:
        if isinstance(event, ev.Checkpoint) and event.branch in (LEAD, branch):
            notes.append(format_checkpoint(event))
        elif isinstance(event, ev.BranchReported):
            notes.append(format_report(event))
        elif isinstance(event, ev.Hint):
            notes.append(format_hint(event.text))
    moves = replayer.moves_from_the_start(branch)
    return SeededLevel(
        trace.level, seed, Fork(run=trace.started.run, seq=seq, branch=branch, moves=moves, notes=notes[-MAX_NOTES:])
    )


def _config(request: ForkRequest, started: ev.RunStarted) -> RunConfig:
    """Caps, price and address are the forker's own: the parent may be anyone's."""
    asked = request.model_dump(exclude={"at", "branch"}, exclude_none=True)
    inherited: dict[str, object] = started.model_dump(include={"mode", "observation", "lessons"})
    if request.agent is None:
        inherited |= {"agent": started.agent, "effort": started.effort}
    config = RunConfig.model_validate(inherited | asked)
    elsewhere = config.provider and started.base_url != PROVIDERS[config.provider].address
    if request.agent is None and elsewhere and not request.base_url:
        raise BadInput(
            f"Choose an agent for this fork. Its parent's model was at {started.base_url}, which whoever made that run "
            "chose. Your key would go there, so give that base URL only if you trust it."
        )
    return config
