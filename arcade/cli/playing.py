"""What `arcade run` and `arcade fork` share: starting a run, and showing it in the terminal."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Iterator
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

import typer

from arcade.cli.continuing import EndedRun
from arcade.cli.host_keys import host_keys
from arcade.cli.options import ask_for_workspace
from arcade.cli.render.console import on_signals, out, plain, print_json, restoring_signals
from arcade.journal.events import EVENT, BranchStarted, Event, RunFinished
from arcade.journal.progress import INTERVAL, Progress
from arcade.providers.registry import PROVIDERS

if TYPE_CHECKING:
    from arcade.runs.config import RunConfig
    from arcade.runs.run import Run, SeededLevel
    from arcade.runs.runtime import Runtime

Plan = Callable[["Runtime"], Awaitable[tuple["SeededLevel", "RunConfig"]]]


def play(plan: Plan, *, as_json: bool) -> None:
    workspace_id = None
    while True:
        with restoring_signals():
            ended = asyncio.run(_play(plan, workspace_id, as_json))
        if ended is None:
            return
        # An answer starts the run again, so it is asked for only when nothing was played.
        provider = None if ended.end.explorers_failed else ended.entrant.config.provider
        may_ask = provider and ended.end.fault == "needs_workspace" and PROVIDERS[provider].takes_workspace
        if as_json or not may_ask or ended.end.usage.total or not (workspace_id := ask_for_workspace()):
            break
    for words, command in () if as_json else ended.offers():
        out.print(plain(f"\n{words}\n") + plain(f"  {command}", "bold"), soft_wrap=True)
    raise typer.Exit(1 if ended.end.outcome in ("failed", "interrupted") and not ended.is_lost else 0)


async def _play(plan: Plan, workspace_id: str | None, as_json: bool) -> EndedRun | None:
    """None for a run that is left for an outside agent to play."""
    from arcade.quotas import OPERATOR
    from arcade.runs.create import create_run
    from arcade.runs.entrant import Entrant
    from arcade.runs.runtime import open_runtime
    from arcade.settings import Settings

    async with open_runtime(Settings()) as runtime:
        start, config = await plan(runtime)
        config = config.model_copy(update={"workspace_id": workspace_id or config.workspace_id})
        entrant = Entrant.from_operator(config, host_keys())
        run = await create_run(runtime, OPERATOR, start, *entrant)
        named = {"id": run.id, "level": start.level.id, "agent": config.agent, "mode": config.mode}
        named |= {"explorer_agent": config.explorer_agent} if config.explorer_agent else {}
        named |= {"memory": recall.name} if (recall := run.journal.totals.recall) else {}
        named |= {"parent": start.fork.run} if start.fork else {}
        if config.agent_kind == "external":
            if as_json:
                print_json({**named, "owner_token": run.owner_token})
            else:
                out.print(f"Run {run.id} is yours to play, through `arcade serve`:", soft_wrap=True)
                out.print(f"POST /api/runs/{run.id}/tools/observe", soft_wrap=True)
                out.print(f"Authorization: Bearer {run.owner_token}", soft_wrap=True)
            return None
        ended = EndedRun(run.id, entrant, *await _follow(runtime, run, quiet=as_json))
    if as_json:
        sums = ended.end.model_dump(
            mode="json", exclude={"seq", "at", "branch", "type", "secret_seed", "digest", "tool_call"}
        )
        sums |= {"wrong_answer": True} if ended.is_lost else {}
        print_json(named | sums | ({"continue_command": command} if (command := ended.command()) else {}))
    return ended


async def _follow(runtime: "Runtime", run: "Run", *, quiet: bool) -> tuple[RunFinished, int, bool]:
    """Show a run until it ends. Gives its last event, the number of its explorers, and whether it answered wrongly."""
    from arcade.cli.render.activity import Activities
    from arcade.cli.render.live_run import watch
    from arcade.live.scenes import is_wrong_answer
    from arcade.runs.feed import ProgressUpdate

    skip_animation = threading.Event()

    def stop(_signal: object) -> None:
        runtime.supervisor.halt(run.id)
        skip_animation.set()

    on_signals(stop)

    # A terminal can block for as long as it likes, so the screen has a thread, and the loop keeps the lease.
    queue: SimpleQueue[list[Event] | None] = SimpleQueue()
    progress: dict[int, Progress] = {}
    activities = Activities(progress)

    def show() -> None:
        if not quiet:
            watch(run.start, activities, skip_animation, _batches(queue))
            return
        for batch in _batches(queue):
            for event in batch:
                activities.take(event)
            activities.report_long_waits()

    shown = asyncio.create_task(asyncio.to_thread(show))
    shown.add_done_callback(lambda done: runtime.supervisor.halt(run.id) if done.exception() else None)
    explorers, is_lost = 0, False
    try:
        async for update in runtime.feed.follow_all(run.visitor, {run.id: 0}, progress=True):
            if isinstance(update, ProgressUpdate):
                progress.update((call.call, call) for call in update.calls)
            else:
                queue.put(events := [EVENT.validate_json(line) for line in update.lines])
                explorers += sum(isinstance(event, BranchStarted) for event in events)
                is_lost |= any(map(is_wrong_answer, events))
    finally:
        queue.put(None)
        await shown
    end = events[-1]
    assert isinstance(end, RunFinished)
    return end, explorers, is_lost


def _batches(queue: SimpleQueue[list[Event] | None]) -> Iterator[list[Event]]:
    """Until None comes. While nothing does, empty ones keep the screen's clocks going."""
    while True:
        try:
            batch = queue.get(timeout=INTERVAL)
        except Empty:
            batch = []
        if batch is None:
            return
        yield batch
