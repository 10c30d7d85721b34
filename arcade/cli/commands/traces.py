"""`arcade export`, `verify` and `import`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arcade.cli.render.console import AsJson, out, plain, print_json, print_status, warn
from arcade.cli.stored import blocking_store, has_run
from arcade.errors import BadInput
from arcade.levels.files import is_file
from arcade.text import pluralize

if TYPE_CHECKING:
    from arcade.reviews.export import ExportFormat
    from arcade.storage.store import Store
    from arcade.traces.trace import Trace

RunArgument = Annotated[str, typer.Argument(help="A run's id, from `arcade runs`.")]
RunOrFile = Annotated[str, typer.Argument(metavar="RUN or FILE", help="A run's id, or a trace from `arcade export`.")]


def export(
    source: Annotated[str, typer.Argument(metavar="RUN or SWEEP", help="A run's or a sweep's id, or a suite's name.")],
    form: Annotated[Literal["jsonl", "atif", "html", "tables", "training"], typer.Option("--format")] = "jsonl",
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A file or folder. Without it, or with -, one JSON Lines file goes to standard output.",
        ),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(
            help="For training: only runs that ended this way, or all. It can be repeated.", show_default="solved"
        ),
    ] = None,
) -> None:
    """Write a run as JSON Lines with its pictures, as ATIF files, or as a page that replays offline.

    A sweep becomes a folder of those. The format tables writes four CSV files into a folder or a .zip file, and
    training writes the models' conversations as JSON Lines.
    """
    if outcome and form != "training":
        raise BadInput("--outcome is only for --format training.")
    with blocking_store() as store:
        is_run = has_run(store, source)
        if output == Path("-"):
            if not (form == "training" or (form == "jsonl" and is_run)):
                only = "Only a run's JSON Lines or training data can go to standard output"
                raise BadInput(f"{only}, so give a path in place of -.")
            output = None
        if form != "tables" and form != "training" and is_run:
            if message := _export_run(store, source, form, output):
                print_status(message)
            return
        from arcade.cli import data

        selection = data.find(store, source)
        if form == "tables":
            data.export_tables(store, selection, output)
        elif form == "training":
            data.export_training(store, selection, outcome, output)
        else:
            runs = [run.attempts[-1].id for run in selection.runs if run.is_open]
            _export_runs(store, runs, len(selection.runs), form, output or Path(selection.id))


def _export_runs(store: "Store", runs: list[str], total: int, form: "ExportFormat", folder: Path) -> None:
    left_out = "have not ended, or share a secret seed with one that has not"
    if not runs:
        raise BadInput(f"There is nothing to export yet: its runs {left_out}.")
    if folder.is_file() or (folder.suffix and not folder.is_dir()):
        raise BadInput(f"Each run of a sweep gets a file of its own, so give a folder in place of {folder}.")
    for run in runs:
        _export_run(store, run, form, folder / _file_name(run, form))
    if len(runs) < total:
        warn(f"Runs that {left_out} are left out: {total - len(runs):,}.")
    print_status(f"Wrote {pluralize(len(runs), 'run')} to {folder}. For CSV files, add --format tables.")


def _export_run(store: "Store", run: str, form: "ExportFormat", output: Path | None) -> str | None:
    """Returns what to tell the user."""
    from arcade.traces.stored import stored_trace

    trace = stored_trace(store, run)
    if form == "jsonl" and output is None:
        sys.stdout.buffer.writelines(_json_lines(trace))
        return None
    if output is None or output.is_dir() or (form == "atif" and not output.suffix):
        output = (output or Path()) / _file_name(run, form)
    if form == "atif":
        from arcade.traces.export.atif import atif_files

        written = _write(output.parent, atif_files(trace, output.name))
        return f"Wrote {output}, and {pluralize(written - 1, 'file')} that it links to."
    if form == "html":
        from arcade.reviews.export import replay_page

        _write(output.parent, [(output.name, replay_page(store, run))])
        return f"Wrote {output}. Open it in a browser: it needs no network."
    _write(output.parent, [(output.name, _json_lines(trace))])
    return None


def _file_name(run: str, form: "ExportFormat") -> str:
    return f"{run}.{'json' if form == 'atif' else form}"


def _write(folder: Path, files: Iterable[tuple[str, Iterable[bytes]]]) -> int:
    written = 0
    for name, content in files:
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("wb") as file:
                file.writelines(content)
        except OSError as error:
            raise BadInput(f"Cannot write {error.filename or folder / name}: {error.strerror}.") from None
        written += 1
    return written


def _json_lines(trace: "Trace") -> Iterator[bytes]:
    last = trace.events[-1]
    if last.type != "run_finished" or last.secret_seed is None:
        waited_for = "the runs that share its board have" if last.type == "run_finished" else "the run has"
        warn(f"This trace cannot be verified or imported. Export it again once {waited_for} ended.")
    return trace.file_lines()


def verify(source: RunOrFile, as_json: AsJson = False) -> None:
    """Replay every branch of a run, and name the first event that fails. A file needs no network, key or database.

    With --json: valid, error and seq, and for a run in a live world a caveat on what that cannot establish.
    """
    from arcade.traces.file import trace_file
    from arcade.traces.verify import check_trace

    if is_file(source):
        verdict = check_trace(trace_file(source))
    else:
        from arcade.traces.verify.stored import check_stored

        with blocking_store() as store:
            verdict = check_stored(store, source)
    if as_json:
        print_json(verdict.model_dump())
    elif verdict.error:
        out.print(plain("Not valid. ", "bold red") + plain(verdict.error), soft_wrap=True)
    else:
        holds = verdict.caveat or "Every move, refusal, snapshot, claim and sum holds."
        out.print(plain("Valid. ", "bold green") + plain(holds), soft_wrap=True)
    raise typer.Exit(0 if verdict.valid else 1)


def import_(
    file: Annotated[str, typer.Argument(help="A trace from `arcade export`.")], as_json: AsJson = False
) -> None:
    """Verify someone's trace, and store it among the runs.

    With --json: id, new, and renamed_from if the run got a new id.
    """
    from arcade.traces.file import trace_file
    from arcade.traces.importing import save_spooled, spool_verified

    with TemporaryDirectory(prefix="arcade-") as folder:
        spooled = spool_verified(trace_file(file), Path(folder))
        with blocking_store() as store:
            run, new, renamed_from = save_spooled(store, spooled)
    if as_json:
        print_json({"id": run, "new": new} | ({"renamed_from": renamed_from} if renamed_from else {}))
    else:
        out.print(f"Imported run {run}" if new else f"This is already here as run {run}")
        if renamed_from:
            out.print(f"That is a new id: {renamed_from} was used here before.", soft_wrap=True)
