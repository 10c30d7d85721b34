"""Where a fork begins, and what it inherits from its parent."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from arcade import pools
from arcade.agents.notes import format_checkpoint, format_hint, format_report
from arcade.errors import BadInput
from arcade.journal import events as ev
from arcade.journal.learning import Learning
from arcade.journal.memory import MEMORY_KINDS, Recall, merged
from arcade.journal.values import LEAD, Fork, has_explorers, kind_of
from arcade.providers.registry import PROVIDERS
from arcade.quotas import Visitor
from arcade.reviews.jobs import packed_review
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime
from arcade.storage.store import Store
from arcade.traces.jobs import run_quick_job
from arcade.traces.replay import Replayer
from arcade.traces.stored import stored_trace
from arcade.traces.trace import Trace

MAX_NOTES = 50
"""The newest are kept."""


async def plan_fork(
    runtime: Runtime, visitor: Visitor, run: str, request: ForkRequest
) -> tuple[SeededLevel, RunConfig]:
    parent = await runtime.store.finished(run)
    if request.at == "fatal":
        if request.branch not in (None, LEAD):
            raise BadInput("The fatal move is the lead's. Leave out the branch, or give an event's number.")
        await runtime.reviews.packed(visitor, run)
    start, started = await run_quick_job(
        pools.FORKS, visitor, runtime.store, _plan, parent.id, request.at, request.branch
    )
    config = _config(request, started)
    if start.inherited_memory and config.agent_kind not in MEMORY_KINDS:
        # It reads none of it, but its board was reached with a memory, so it is still marked.
        start = replace(start, inherited_memory=start.inherited_memory.model_copy(update={"entries": ()}))
    return start, config


def _plan(
    store: Store, run: str, at: int | Literal["fatal"] | None, branch: str | None
) -> tuple[SeededLevel, ev.RunStarted]:
    trace = stored_trace(store, run)
    if at == "fatal":
        if (fatal := packed_review(store, run).without_moves().fatal) is None:
            raise BadInput("This run has no fatal move. Give an event's number, or leave it out to go on from the end.")
        at, branch = fatal.seq - 1, LEAD
    return _start_of(trace, at or len(trace.events), branch), trace.started


def _start_of(trace: Trace, seq: int, asked: str | None) -> SeededLevel:
    notes: dict[str, deque[tuple[int, str]]] = defaultdict(lambda: deque(maxlen=MAX_NOTES))
    """With their events' numbers, by the branch that gets them. Every branch gets the lead's."""
    learning = Learning(trace.started.level)

    def noted() -> Iterator[ev.Event]:
        for event in trace.events:
            learning.add(event)
            if event.type == "checkpoint":
                notes[event.branch].append((event.seq, format_checkpoint(event)))
            elif event.type == "branch_reported":
                notes[LEAD].append((event.seq, format_report(event)))
            elif event.type == "hint":
                notes[LEAD].append((event.seq, format_hint(event.text)))
            yield event

    replayer, started = Replayer(trace), trace.started
    branch = replayer.follow_to(noted(), seq, asked)
    own = (note for _, note in sorted({*notes[LEAD], *notes[branch]}))
    latest = (*(started.fork.notes if started.fork else ()), *own)[-MAX_NOTES:]
    fork = Fork(run=started.run, seq=seq, branch=branch, moves=replayer.moves_from_the_start(branch), notes=latest)
    seen = replayer.view.world.scene(replayer.workspaces[branch].state) if replayer.recording else None
    recall = started.memory
    memory = recall and Recall(name=recall.name, entries=merged(recall.entries, learning.lessons), inherited=True)
    return SeededLevel(trace.level, trace.seed, fork, seen=seen, inherited_memory=memory)


def _config(request: ForkRequest, started: ev.RunStarted) -> RunConfig:
    """Caps, prices and addresses are the forker's own: the parent may be anyone's."""
    asked = request.model_dump(exclude={"at", "branch", "prompts"}, exclude_none=True)
    inherited: dict[str, object] = started.model_dump(include={"mode", "observation", "lessons"})
    mode, lead = request.mode or started.mode, started.roles.lead
    keeps_explorers = request.agent is None and request.explorer_agent is None and has_explorers(mode)
    explorer = started.roles.own_explorer if keeps_explorers else None
    reads_prompts = kind_of(request.agent or started.agent) == "model"
    prompts = dict(started.prompts.used_in(mode)) if started.prompts and reads_prompts else {}
    if (given := request.prompts) is not None:  # An empty table brings back all the built-in ones.
        prompts = (
            prompts | {name: getattr(given, name) for name in given.model_fields_set} if given.model_fields_set else {}
        )
    inherited["prompts"] = prompts
    if request.agent is None:
        inherited |= {"agent": started.agent, "effort": started.effort, **dict((lead and lead.sampling) or ())}
    if explorer:
        options = {"agent": explorer.agent, "effort": explorer.effort, **dict(explorer.sampling or ())}
        inherited |= {f"explorer_{name}": value for name, value in options.items()}
    config = RunConfig.model_validate(inherited | asked)
    inherited_addresses = [started.base_url if request.agent is None else None, explorer and explorer.base_url]
    for model, address in zip(config.models, inherited_addresses, strict=False):
        if address and not model.base_url and address != PROVIDERS[model.provider].address:
            whose = "model was" if model.role == "lead" else "explorers were"
            raise BadInput(
                f"Choose an agent for this fork. Its parent's {whose} at {address}, which whoever made that run "
                "chose. Your key would go there, so give that base URL only if you trust it."
            )
    return config
