"""`arcade results`."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcade.cli.render.console import (
    AsCsv,
    AsJson,
    FormatOption,
    OutputFormat,
    out,
    print_json,
    print_records,
    stdout,
)
from arcade.cli.render.external_leaderboard import print_level_leaderboards
from arcade.cli.render.table import print_table
from arcade.cli.stored import with_store
from arcade.errors import BadInput
from arcade.money import dollars

if TYPE_CHECKING:
    from arcade.storage.sweeps.schema import SweepSummary
    from arcade.sweeps.results.schema import Results

EVERY_SWEEP = 10**9


def results(
    name: Annotated[
        str | None, typer.Argument(metavar="[SWEEP or SUITE]", help="A sweep's id, or a suite's id or name.")
    ] = None,
    outside: Annotated[bool, typer.Option("--outside", help="Show outside agents' best runs instead.")] = False,
    form: FormatOption = "table",
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Show a sweep's results, or those of all a suite's sweeps together. With neither, list the sweeps."""
    from arcade.storage.sweeps.lifecycle import list_sweeps

    form = "json" if as_json else "csv" if as_csv else form
    if outside:
        if name:
            raise BadInput("Outside agents play in no sweep. Give either a sweep or --outside.")
        print_level_leaderboards(form)
    elif name is None:
        _print_sweeps(with_store(lambda store: list_sweeps(store, EVERY_SWEEP, published_only=False, ids=None)), form)
    else:
        from arcade.sweeps.results.lookup import find_data
        from arcade.sweeps.results.ranking import results_of

        print_results(results_of(with_store(lambda store: find_data(store, name))), form)


def print_results(results: "Results", form: OutputFormat) -> None:
    from arcade.cli.render.leaderboard import print_leaderboard
    from arcade.sweeps.results.csv_export import results_csv

    if form == "json":
        for line in _json_lines(results):
            print_json(line)
    elif form == "csv":
        stdout().buffer.write(results_csv(results).encode())
    else:
        print_leaderboard(results)


def _json_lines(results: "Results") -> Iterator[dict[str, Any]]:
    lists = {"group": "groups", "entry": "entries", "comparison": "comparisons", "curve": "difficulty", "level": "grid"}
    lists |= {"learning": "learning"}
    yield {"type": "results", **results.model_dump(mode="json", exclude=set(lists.values()))}
    for kind, field in lists.items():
        for item in getattr(results, field):
            yield {"type": kind, **item.model_dump(mode="json")}


def _print_sweeps(found: "Sequence[SweepSummary]", form: OutputFormat) -> None:
    from arcade.storage.sweeps.schema import SweepSummary

    if form != "table":
        print_records(SweepSummary, found, form, type="sweep")
    elif found:
        print_table(["Sweep", "Suite", "State", "Done", "Spent", "Reserved"], map(_row, found))
    else:
        out.print("No sweeps yet. Start one with: arcade bench SUITE.toml")


def _row(sweep: "SweepSummary") -> list[str]:
    return [
        sweep.id,
        sweep.name,
        sweep.state,
        f"{sweep.done:,}/{sweep.runs:,}",
        spending(sweep),
        dollars(sweep.reserved_usd),
    ]


def spending(sweep: "SweepSummary") -> str:
    spent = f"{'at most ' if sweep.cost_at_most else ''}{dollars(sweep.spent_usd)}"
    if sweep.unpriced:
        return f"{spent} + unknown" if sweep.spent_usd else "unknown"
    return spent
