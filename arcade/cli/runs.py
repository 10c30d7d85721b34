"""`arcade runs` and `arcade delete`."""

import csv
import io
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arcade.cli.stored import ask_store
from arcade.cli.terminal import AsJson, agent_label, dollars, escaped, out, print_json, print_table
from arcade.journal.events import Mode, Outcome

if TYPE_CHECKING:
    from arcade.journal.store import RunSummary, Store


def runs(
    level: Annotated[str | None, typer.Option(help="Only this level's.")] = None,
    family: Annotated[str | None, typer.Option(help="Only this family's.")] = None,
    agent: Annotated[str | None, typer.Option(help="Only this agent's, such as planner.")] = None,
    mode: Mode | None = None,
    outcome: Outcome | None = None,
    parent: Annotated[str | None, typer.Option(metavar="RUN", help="Only the forks of this run.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Only the newest.")] = None,
    form: Annotated[Literal["table", "json", "csv"], typer.Option("--format")] = "table",
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Short for --format csv.")] = False,
) -> None:
    """List the stored runs, newest first."""
    from arcade.journal.listing import RunFilter, list_runs

    only = RunFilter(level=level, family=family, agent=agent, mode=mode, outcome=outcome, parent=parent)
    found = ask_store(lambda store: list_runs(store, only, limit))
    if as_json or form == "json":
        for run in found:
            print_json(run.model_dump(mode="json"))
    elif as_csv or form == "csv":
        _print_csv(found)
    elif found:
        print_table(["Run", "Level", "Agent", "Mode", "Outcome", "Moves", "Cost", ""], map(_row, found))
    else:
        out.print("No runs yet. Start one with: arcade run LEVEL" if only == RunFilter() else "No run matches.")


def delete(name: Annotated[str, typer.Argument(metavar="ID", help="Of a run, a sweep or an upload.")]) -> None:
    """Delete a run or a sweep that has ended, or an upload, whoever owns it."""
    from arcade.journal.keeping import delete_run, delete_sweep, delete_upload

    async def whichever(store: "Store") -> None:
        if not (name.isprintable() and (await delete_upload(store, name) or await delete_sweep(store, name))):
            await delete_run(store, name)

    ask_store(whichever)
    out.print(f"Deleted {name}")


def _row(run: "RunSummary") -> list[str]:
    cost = dollars(run.cost_usd) + (f" + {dollars(run.estimated_usd)} estimated" if run.estimated_usd else "")
    marks = ", ".join(mark for mark, holds in (("fork", run.parent), ("imported", run.imported)) if holds)
    return [run.id, run.level, agent_label(run.agent), run.mode, run.outcome or "in play", str(run.moves), cost, marks]


def _print_csv(found: "Sequence[RunSummary]") -> None:
    from arcade.journal.store import RunSummary

    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(RunSummary.model_fields)
    table.writerows(map(_cell, run.model_dump(mode="json").values()) for run in found)
    sys.stdout.buffer.write(text.getvalue().encode())


def _cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if not isinstance(value, str):
        return value
    return f"'{escaped(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else escaped(value)
