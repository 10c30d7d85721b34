"""A sweep in the terminal: its dry run, its progress and its signals."""

import asyncio
import signal
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from rich.progress import BarColumn, Progress, TextColumn, track

from arcade.cli.commands.results import print_results, spending
from arcade.cli.render.console import (
    OutputFormat,
    agent_label,
    err,
    on_signals,
    out,
    plain,
    print_json,
    print_status,
    warn,
)
from arcade.cli.render.table import print_table
from arcade.cli.stored import with_store
from arcade.cli.sweep_worker import new_worker
from arcade.errors import StorageError
from arcade.journal.values import has_helpers, kind_of
from arcade.money import dollars, rough_dollars
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.storage.sweeps.schema import SweepSummary
from arcade.sweeps.execution.forecast import Preview, forecast, preview_start
from arcade.sweeps.execution.handle import SweepOptions, start_sweep
from arcade.sweeps.results.labels import labels
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.plan import Entry, Plan
from arcade.text import pluralize

PRICE_MARKS = {"assumed": " (assumed price)", "user": " (your price)", "free": " (free)"}
LINE_SECONDS = 10
"""Between lines of progress, where there is no terminal to redraw."""


def track_generation(ids: Sequence[str]) -> Iterable[str]:
    return track(ids, f"Generating {len(ids):,} levels", console=err, transient=True) if err.is_terminal else ids


async def run_sweep(
    settings: Settings, plan: Plan, options: SweepOptions, keyring: Keyring | None, form: OutputFormat
) -> SweepSummary:
    """With no keyring, this process only watches."""
    async with open_runtime(settings) as runtime:
        worker = new_worker(runtime, keyring) if keyring else None
        sweep = await start_sweep(runtime.store, plan, options, worker)
        _print_start(first := await sweep.summary(), sweep.plan, sweep.preview)
        signalled: asyncio.Future[signal.Signals] = asyncio.Future()
        on_signals(lambda number: None if signalled.done() else signalled.set_result(number))
        with _progress_display(first) as show:
            waiting = asyncio.create_task(sweep.wait(show))
            either: list[asyncio.Future[Any]] = [waiting, signalled]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if signalled.done():
                print_status("Stopping. Finished runs are kept.")
                # A terminal that closes must not stop the other machines. Ctrl-C does.
                leave = sweep.stop if signalled.result() == signal.SIGINT else sweep.detach
                await leave("It was stopped from the command line.")
            end = await waiting
        print_results(await sweep_results(runtime.store, sweep.id), form)
    _print_end(end)
    return end


def print_dry_run(plan: Plan, options: SweepOptions, *, as_json: bool) -> None:
    try:
        preview = with_store(partial(preview_start, plan=plan, fresh=options.fresh, retry_failed=options.retry_failed))
    except StorageError as error:
        warn(f"{error} Earlier sweeps are not taken into account.")
        preview = Preview(forecast(plan.workload, plan.max_cost, {}))
    described = _describe(plan)
    if as_json:
        print_json(described | {"goes_on_with": preview.continues, "forecast": preview.forecast.model_dump()})
        return
    offset = f", seed offset {plan.seed_offset}" if plan.seed_offset else ""
    size = f"{pluralize(len(plan.levels), 'level')}, {pluralize(plan.repeats, 'repeat')}"
    out.print(plain(f"{plan.name}, version {plan.version}{offset}: {size}", "bold"), soft_wrap=True)
    who = "Variant" if any(entry.variant for entry in plan.entries) else "Agent"
    print_table([who, "Mode", "Observation", "Runs", "At most"], map(_row, described["entries"]))
    for label in labels({entry.id: entry for entry in plan.entries}).values():
        if label.name != label.description:
            out.print(plain(f"{label.name} is {label.description}"), soft_wrap=True)
    for agent, address in dict.fromkeys(
        (one.player, one.base_url) for entry in plan.entries for one in entry.config.models
    ):
        out.print(plain(f"{agent} is called at {address}"), soft_wrap=True)
    continues = [f"It continues sweep {preview.continues}."] if preview.continues else []
    for note in (*_price_notes(plan), *continues, *_preview_notes(preview)):
        out.print(plain(note), soft_wrap=True)


def _print_start(sweep: SweepSummary, plan: Plan, preview: Preview) -> None:
    runs = pluralize(sweep.runs, "run")
    if sweep.attempts:
        spent = f"{spending(sweep)} spent{_reserved(sweep)}"
        print_status(f"Continuing sweep {sweep.id}: {sweep.done:,} of {runs} done, {spent}.")
    else:
        print_status(f"Sweep {sweep.id}: {runs} of {sweep.name}, under a cap of ${sweep.max_cost:g}.")
    for note in (*_price_notes(plan), *_preview_notes(preview)):
        print_status(note)


@contextmanager
def _progress_display(first: SweepSummary) -> Iterator[Callable[[SweepSummary], None]]:
    began = printed = time.monotonic()

    def show(sweep: SweepSummary) -> None:
        nonlocal printed
        ended, now = sweep.done + sweep.failed, time.monotonic()
        line = f"{_progress(sweep)} · {_time_left(sweep, ended - first.done - first.failed, now - began)}"
        progress.update(bar, completed=ended, total=sweep.runs, description=line)
        if not err.is_terminal and now - printed >= LINE_SECONDS:
            printed = now
            print_status(line)

    columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        bar = progress.add_task("", total=first.runs)
        yield show


def _print_end(sweep: SweepSummary) -> None:
    print_status(_progress(sweep))
    if sweep.failed:
        retry = " Add --retry-failed to try again." if sweep.failed > sweep.abandoned else ""
        print_status(f"The service or the network failed {pluralize(sweep.failed, 'run')}.{retry}")
    if sweep.failed_holding_seeds:
        print_status(
            "Until they finish, runs that share their secret seeds cannot be reviewed or exported. "
            f"To give them up: arcade stop {sweep.id} --abandon-failed"
        )
    elif sweep.failed_in_order:
        print_status(f"To go on without them: arcade stop {sweep.id} --abandon-failed")
    if sweep.state == "out_of_budget":
        print_status(f"The cap of ${sweep.max_cost:g} was reached. Raise max_cost, and the same command continues.")
    elif sweep.state != "finished":
        print_status(f"{sweep.reason or ''} The sweep is not finished. The same command continues it.".strip())


def _describe(plan: Plan) -> dict[str, Any]:
    """The runs, and the most that they can cost."""
    entries = [_describe_entry(plan, entry) for entry in plan.entries]
    most = round(min(plan.max_cost, sum(entry["max_cost_usd"] for entry in entries)), 6)
    return {
        **{key: getattr(plan, key) for key in ("suite", "name", "version", "seed_offset", "repeats", "concurrency")},
        "levels": len(plan.levels),
        "runs": sum(entry["runs"] for entry in entries),
        "cap_usd": plan.max_cost,
        "max_cost_usd": most,
        "max_priced_cost_usd": most,
        "max_tokens": sum(entry["max_tokens"] for entry in entries),
        "entries": entries,
    }


def _describe_entry(plan: Plan, entry: Entry) -> dict[str, Any]:
    runs, config, price = plan.runs_of(entry), entry.config, entry.price
    most = round(min(plan.max_cost, runs * config.limits.max_cost), 6) if entry.is_paid else 0
    return {
        # With helpers it depends on the sandbox, which a dry run does not open.
        "id": None if has_helpers(config.mode) else entry.id,
        "lessons": config.lessons,
        "remember": bool(config.remember),
        **config.model_dump(mode="json", include={"agent", "mode", "observation", "effort", "base_url", "limits"}),
        "price": price and price.model_dump(),
        "variant": entry.variant,
        "explorer_agent": config.explorer_agent,
        "explorer_price": entry.explorer_price and entry.explorer_price.model_dump(),
        "runs": runs,
        "max_cost_usd": most,
        "max_tokens": runs * config.limits.max_tokens if config.provider else 0,
    }


def _row(entry: Mapping[str, Any]) -> list[str]:
    sources = {price["source"] for price in (entry["price"], entry["explorer_price"]) if price}
    marks = (
        mark for source, mark in PRICE_MARKS.items() if source in sources and (source != "free" or len(sources) == 1)
    )
    most = rough_dollars(entry["max_cost_usd"]) + next(marks, "")
    mode = entry["mode"] + ("" if entry["lessons"] else ", no lessons") + (", memory" if entry["remember"] else "")
    agent = entry["variant"] or agent_label(entry["agent"], kind_of(entry["agent"]))
    return [agent, mode, entry["observation"] or "default", f"{entry['runs']:,}", most]


def _price_notes(plan: Plan) -> Iterator[str]:
    prices = {
        one.player: price
        for entry in plan.entries
        for one, price in zip(entry.config.models, entry.prices, strict=False)
    }
    for agent, price in prices.items():
        if price.source == "free":
            yield f"{agent} is on a local server with no key, so it is free."
        elif price.source == "assumed":
            yield (
                f"No price is known for {agent}. Unless its provider lists one, the caps assume ${price.input:g} "
                f"for a million tokens in and ${price.output:g} out, and its costs are shown as at most. "
                f'Give its real price under [models."{agent}"] to go further.'
            )


def _preview_notes(preview: Preview) -> Iterator[str]:
    ahead, earlier = preview.forecast, preview.earlier
    most = rough_dollars(ahead.max_cost_usd)
    if earlier and preview.why_new:
        why = f"This is a new sweep. Sweep {earlier.id} is not continued, because {preview.why_new}."
        cap = f" That one spent {spending(earlier)}, and this one has a cap of its own: it may spend up to {most} more."
        yield why + cap if ahead.max_cost_usd else why
    runs = pluralize(ahead.runs, "run") + (" left" if preview.continues else "")
    coverage = f" {ahead.sentence}" if ahead.likely_cost_usd else ""
    yield f"{runs}, which can cost at most {most}.{coverage}" if ahead.runs else "Nothing is left to play."


def _progress(sweep: SweepSummary) -> str:
    failed = f" · {sweep.failed:,} failed" if sweep.failed else ""
    money = f"{spending(sweep)} of ${sweep.max_cost:g}{_reserved(sweep)}"
    return f"{sweep.done:,}/{sweep.runs:,} runs · {sweep.solved:,} solved{failed} · {money}"


def _reserved(sweep: SweepSummary) -> str:
    return f", and {dollars(sweep.reserved_usd)} in reserve" if sweep.reserved_usd else ""


def _time_left(sweep: SweepSummary, ended: int, seconds: float) -> str:
    if not sweep.workers:
        return "waiting for a worker"
    if not ended:
        return "time left unknown"
    left = (sweep.runs - sweep.done - sweep.failed) * seconds / ended
    return f"about {left:.0f} s left" if left < 120 else f"about {left / 60:.0f} min left"
