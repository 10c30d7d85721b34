"""`arcade export`, `verify` and `import`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arcade.cli.render.console import AsJson, err, out, plain, print_json, warn
from arcade.cli.stored import with_store
from arcade.errors import BadInput
from arcade.levels.files import is_file, read_file
from arcade.text import pluralize

if TYPE_CHECKING:
    from arcade.traces.trace import Trace

RunArgument = Annotated[str, typer.Argument(help="A run's id, from `arcade runs`.")]
RunOrFile = Annotated[str, typer.Argument(metavar="RUN or FILE", help="A run's id, or a trace from `arcade export`.")]


def export(
    run: RunArgument,
    form: Annotated[Literal["jsonl", "atif", "html"], typer.Option("--format")] = "jsonl",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file or folder. Without it, JSON Lines go to standard output."),
    ] = None,
) -> None:
    """Write a run as JSON Lines with its pictures, as ATIF files, or as a page that replays offline."""
    from arcade.quotas import OPERATOR
    from arcade.reviews.service import ReviewService
    from arcade.traces.export.atif import atif_files

    if form == "jsonl" and output is None:
        sys.stdout.buffer.write(_json_lines(run))
        return
    if output is None or output.is_dir() or (form == "atif" and not output.suffix):
        output = (output or Path()) / f"{run}.{'json' if form == 'atif' else form}"
    if form == "atif":
        files = atif_files(stored_trace(run), output.name)
    elif form == "html":
        files = {output.name: with_store(lambda store: ReviewService(store).export_html(OPERATOR, run))}
    else:
        files = {output.name: _json_lines(run)}
    try:
        for name, content in files.items():
            (output.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (output.parent / name).write_bytes(content)
    except OSError as error:
        raise BadInput(f"Cannot write {error.filename}: {error.strerror}.") from None
    if form == "atif":
        err.print(plain(f"Wrote {output}, and {pluralize(len(files) - 1, 'file')} that it links to."), soft_wrap=True)
    elif form == "html":
        err.print(plain(f"Wrote {output}. Open it in a browser: it needs no network."), soft_wrap=True)


def _json_lines(run: str) -> bytes:
    trace = stored_trace(run)
    last = trace.events[-1]
    if last.type != "run_finished" or last.secret_seed is None:
        waited_for = "the runs that share its board have" if last.type == "run_finished" else "the run has"
        warn(f"This trace cannot be verified or imported. Export it again once {waited_for} ended.")
    return trace.as_file()


def verify(source: RunOrFile, as_json: AsJson = False) -> None:
    """Replay every branch of a run, and name the first event that fails. A file needs no network, key or database.

    With --json: valid, error and seq.
    """
    from arcade.traces.verify import check_trace

    verdict = check_trace(
        trace_file(source) if is_file(source) else stored_trace(with_store(lambda store: store.finished(source)).id)
    )
    if as_json:
        print_json(verdict.model_dump())
    elif verdict.error:
        out.print(plain("Not valid. ", "bold red") + plain(verdict.error), soft_wrap=True)
    else:
        out.print(plain("Valid. ", "bold green") + plain("Every move, refusal, snapshot, claim and sum holds."))
    raise typer.Exit(0 if verdict.valid else 1)


def import_(
    file: Annotated[str, typer.Argument(help="A trace from `arcade export`.")], as_json: AsJson = False
) -> None:
    """Verify someone's trace, and store it among the runs.

    With --json: id, new, and renamed_from if the run got a new id.
    """
    from arcade.quotas import OPERATOR
    from arcade.traces.importing import import_trace, read_verified

    trace = read_verified(trace_file(file))
    run, new, renamed_from = with_store(lambda store: import_trace(store, OPERATOR, trace))
    if as_json:
        print_json({"id": run, "new": new} | ({"renamed_from": renamed_from} if renamed_from else {}))
    else:
        out.print(f"Imported run {run}" if new else f"This is already here as run {run}")
        if renamed_from:
            out.print(f"That is a new id: {renamed_from} was used here before.", soft_wrap=True)


def trace_file(name: str) -> bytes:
    from arcade.traces.trace import MAX_TRACE_BYTES

    return read_file(name, MAX_TRACE_BYTES)


def stored_trace(run: str) -> "Trace":
    from arcade.traces.trace import load_trace

    return with_store(lambda store: load_trace(store, run))
