"""Output for people and for scripts."""

import asyncio
import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated, Any, Literal, TextIO

import typer
from pydantic import BaseModel
from rich.console import Console
from rich.text import Text

from arcade.journal.values import BY_HAND, AgentKind, Outcome, PlayedBy, calls_model
from arcade.money import cost, dollars
from arcade.text import csv_text, escaped

_results: list[TextIO] = []
"""The real standard output, while `sys.stdout` leads to standard error."""


def _reserve_stdout(context: typer.Context, value: Any) -> Any:
    """In output for a script, what a plug-in prints must not mix with the results."""
    if value in (True, "json", "csv") and not _results:
        _results.append(sys.stdout)
        context.call_on_close(_results.clear)
        context.with_resource(redirect_stdout(sys.stderr))
    return value


def stdout() -> TextIO:
    return _results[0] if _results else sys.stdout


AsJson = Annotated[bool, typer.Option("--json", callback=_reserve_stdout, help="Print one JSON object a line.")]
AsCsv = Annotated[bool, typer.Option("--csv", callback=_reserve_stdout, help="Short for --format csv.")]
OutputFormat = Literal["table", "json", "csv"]
FormatOption = Annotated[OutputFormat, typer.Option("--format", callback=_reserve_stdout)]

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")

out = Console(highlight=False, markup=False, emoji=False)
err = Console(highlight=False, markup=False, emoji=False, stderr=True)


def plain(text: str, style: str = "") -> Text:
    return Text(escaped(text), style)


def print_error(text: str) -> None:
    err.print(Text.assemble(("Error: ", "bold red"), plain(text)), soft_wrap=True)


def warn(text: str) -> None:
    err.print(Text.assemble(("Warning: ", "bold yellow"), plain(text)), soft_wrap=True)


def print_status(text: str) -> None:
    """On standard error, so that the output stays fit for a script."""
    err.print(plain(text), soft_wrap=True)


def on_signals(act: Callable[[signal.Signals], object]) -> None:
    """Call it on the running loop, in place of ending the process, at Ctrl-C, a termination or a hang-up."""
    loop = asyncio.get_running_loop()
    for number in signal.Signals:
        spared = number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN  # As by nohup.
        if number.name in _ENDING_SIGNALS and not spared:
            signal.signal(
                number, lambda got, _: loop.is_closed() or loop.call_soon_threadsafe(act, signal.Signals(got))
            )


@contextmanager
def restoring_signals() -> Iterator[None]:
    """Undo `on_signals` afterwards, so that Ctrl-C ends the process again."""
    before = {number: signal.getsignal(number) for number in signal.Signals if number.name in _ENDING_SIGNALS}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), file=stdout(), flush=True)


def print_csv(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    stdout().buffer.write(csv_text(header, rows).encode())


def print_records(model: type[BaseModel], records: Iterable[BaseModel], form: OutputFormat, **tags: str) -> None:
    """As CSV, or as JSON lines that each start with the tags."""
    rows = (record.model_dump(mode="json") for record in records)
    if form == "csv":
        print_csv(model.model_fields, (row.values() for row in rows))
    else:
        for row in rows:
            print_json(tags | row)


def run_cost(settled: float | None, estimated: float | None, *, at_most: bool, called: bool) -> str:
    """Of a stored run or branch. `called` says that it called a model, which is then free if nothing is owed."""
    shown = cost(settled, at_most=at_most, free=called and settled == 0 and not estimated)
    return f"{shown} + {dollars(estimated)} estimated" if estimated else shown


def outcome_label(outcome: Outcome) -> str:
    return "claimed (unchecked)" if outcome == "claimed" else outcome.replace("_", " ")


def agent_label(agent: str, kind: AgentKind, name: str | None = None, played_by: PlayedBy | None = None) -> str:
    if name:
        return f"{name} (self-declared){', with a person' * (played_by == 'both')}"
    if kind == "external":
        return BY_HAND.get(played_by or "", "Played from outside")
    if kind == "plugin":
        return f"{agent} (plug-in{'' if calls_model(agent) else ', no model'})"
    return "planner (no model)" if kind == "planner" else agent
