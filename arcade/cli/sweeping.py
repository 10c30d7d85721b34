"""Sees a sweep through in the terminal."""

import asyncio
import signal
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from rich.progress import BarColumn, Progress, TextColumn

from arcade.cli.commands.results import OutputFormat, print_results, spending
from arcade.cli.render.console import err, on_signals, print_status
from arcade.cli.render.forecast import outlook
from arcade.cli.suites import price_notes
from arcade.errors import StorageError
from arcade.money import dollars
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.storage.store import Store
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution.status import SweepSummary
from arcade.sweeps.execution.worker import Worker
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.plan import Plan
from arcade.text import pluralize

REDRAW_SECONDS = 0.5
LINE_SECONDS = 10
"""Between lines of progress, where there is no terminal to redraw."""


class BenchOptions(NamedTuple):
    fresh: bool
    retry_failed: bool
    publish: bool
    work: bool
    form: OutputFormat


async def sweep(plan: Plan, keyring: Keyring, orders: BenchOptions) -> int:
    """The exit code: 1 if it was stopped, or if the service failed a run."""
    async with open_runtime(Settings()) as runtime:
        store, worker = runtime.store, Worker(runtime, keyring, print_status)
        if orders.work:
            plan = replace(plan, entries=await worker.prepare(plan.entries))
        ahead = await outlook(store, plan, fresh=orders.fresh, retry_failed=orders.retry_failed)
        name = await sweep_store.enter_own(
            store, plan, fresh=orders.fresh, retry_failed=orders.retry_failed, publish=orders.publish
        )
        _introduce(summary := await sweep_store.summary(store, name))
        for note in (*price_notes(plan), *ahead.sentences):
            print_status(note)
        works = orders.work and summary.state == "running"
        signalled: asyncio.Future[signal.Signals] = asyncio.Future()
        on_signals(lambda number: None if signalled.done() else signalled.set_result(number))
        watching = asyncio.create_task(_show_progress(store, name))
        working = asyncio.create_task(worker.work_on(name)) if works else watching
        ends: set[asyncio.Future[Any]] = {working, signalled}
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if signalled.done():
            print_status("Stopping. Finished runs are kept.")
            # A terminal that closes must not stop the other machines. Ctrl-C does.
            alone = works and (await sweep_store.summary(store, name)).workers <= 1
            if alone or signalled.result() == signal.SIGINT:
                await sweep_store.stop(store, name, "It was stopped from the command line.")
            else:
                worker.leave()
        try:
            if works:
                await working
        finally:
            watching.cancel()
            await asyncio.wait({watching})
        summary = await sweep_store.summary(store, name)
        print_results(await sweep_results(store, name), orders.form)
    _conclude(summary)
    return int(summary.failed > 0 or summary.state in ("running", "stopped"))


def _introduce(now: SweepSummary) -> None:
    if now.attempts:
        done = f"{now.done:,} of {pluralize(now.runs, 'run')} done"
        print_status(f"Going on with sweep {now.id}: {done}, {spending(now)} spent{_reserve(now)}.")
    else:
        print_status(f"Sweep {now.id}: {pluralize(now.runs, 'run')} of {now.name}, under a cap of ${now.max_cost:g}.")


def _conclude(end: SweepSummary) -> None:
    print_status(_progress(end))
    if end.failed:
        print_status(
            f"The service or the network failed {pluralize(end.failed, 'run')}. Add --retry-failed to try again."
        )
    if end.state == "out_of_budget":
        print_status(f"The cap of ${end.max_cost:g} was reached. Raise max_cost, and the same command goes on.")
    elif end.state != "finished":
        print_status("The sweep is not finished. The same command goes on.")


async def _show_progress(store: Store, name: str) -> None:
    """Until the sweep ends."""
    first = now = await sweep_store.summary(store, name)
    began = told = time.monotonic()
    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        bar = progress.add_task("", total=now.runs)
        while now.state == "running":
            ended = now.done + now.failed
            words = f"{_progress(now)} · {_time_left(now, ended - first.done - first.failed, time.monotonic() - began)}"
            progress.update(bar, completed=ended, total=now.runs, description=words)
            if not err.is_terminal and time.monotonic() - told >= LINE_SECONDS:
                told = time.monotonic()
                print_status(words)
            await asyncio.sleep(REDRAW_SECONDS)
            with suppress(StorageError):
                now = await sweep_store.summary(store, name)


def _progress(now: SweepSummary) -> str:
    failed = f" · {now.failed:,} failed" if now.failed else ""
    money = f"{spending(now)} of ${now.max_cost:g}{_reserve(now)}"
    return f"{now.done:,}/{now.runs:,} runs · {now.solved:,} solved{failed} · {money}"


def _reserve(now: SweepSummary) -> str:
    return f", and {dollars(now.reserved_usd)} in reserve" if now.reserved_usd else ""


def _time_left(now: SweepSummary, ended: int, seconds: float) -> str:
    if not now.workers:
        return "waiting for a worker"
    if not ended:
        return "time left unknown"
    left = (now.runs - now.done - now.failed) * seconds / ended
    return f"about {left:.0f} s left" if left < 120 else f"about {left / 60:.0f} min left"
