"""The parts of `arcade export` and `arcade review` that read many runs."""

import asyncio
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from arcade.cli.render.console import print_status, warn
from arcade.errors import BadInput
from arcade.levels.files import exists, read_file
from arcade.quotas import OPERATOR
from arcade.storage.store import Store
from arcade.sweeps.data import export
from arcade.sweeps.data.columns import TABLES, Keys
from arcade.sweeps.data.failures import FailureReport, count_failures, counted_runs
from arcade.sweeps.data.reviewing import review_missing
from arcade.sweeps.data.selection import SelectedRun, Selection, select
from arcade.text import pluralize

PROGRESS_SECONDS = 5


def find(store: Store, name: str) -> Selection:
    return asyncio.run(select(store, name))


def export_tables(store: Store, selection: Selection, output: Path | None) -> None:
    output = output or Path(f"{selection.id}-tables")
    as_archive = output.suffix.lower() == ".zip"
    if not as_archive:
        _check_tables_folder(output)
    with _staging(folder := output.parent if as_archive else output) as staging:
        _review(store, selection.runs)
        files = asyncio.run(export.write_tables(store, OPERATOR, selection, staging))
        if as_archive:
            export.write_archive(files, staging / output.name)
        for file in [staging / output.name] if as_archive else files:
            _move(file, folder / file.name)
    _warn_of_withheld(selection)
    names = ", ".join(file.name for file in files)
    print_status(f"Wrote {pluralize(len(selection.runs), 'run')} to {output}: {names}.")


def export_training(store: Store, selection: Selection, outcome: Sequence[str] | None, output: Path | None) -> None:
    outcomes = export.read_outcomes(outcome or export.DEFAULT_OUTCOMES)
    if output and (output.is_dir() or not (output.suffix or output.exists())):
        output /= f"{selection.id}.training.jsonl"
    if output and output.is_file() and output.suffix.lower() != ".jsonl":
        raise BadInput(f"{output} exists and is not a .jsonl file. Move it, or choose another name.")
    is_stream = output is None or (output.exists() and not output.is_file())
    with _staging(output.parent if output and not is_stream else None) as staging:
        _review(store, export.training_runs(selection, outcomes))
        file, lines = asyncio.run(export.write_training(store, OPERATOR, selection, outcomes, staging))
        if output and not is_stream:
            _move(file, output)
        else:
            with file.open("rb") as source, output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
                shutil.copyfileobj(source, stream)
    _warn_of_withheld(selection)
    chosen = "" if "all" in outcomes else f", from the runs that ended as {' or '.join(outcomes)}"
    if any(run.attempts[-1].outcome == "claimed" for run in export.training_runs(selection, outcomes)):
        warn("Some runs ended as claimed. That is the agent's own word, and nothing has checked it.")
    print_status(f"Wrote {pluralize(lines, 'conversation')}{f' to {output}' if output else ''}{chosen}.")


def failure_report(store: Store, selection: Selection, seconds: int | None, limit: int | None) -> FailureReport:
    _review(store, counted_runs(selection), seconds)
    return asyncio.run(count_failures(store, OPERATOR, selection, limit))


def _review(store: Store, runs: Sequence[SelectedRun], seconds: int | None = None) -> None:
    due = time.monotonic() + PROGRESS_SECONDS

    def on_progress(left: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + PROGRESS_SECONDS
            print_status(f"Grading: {pluralize(left, 'run')} left.")

    asyncio.run(review_missing(store, OPERATOR, runs, seconds, on_progress))


def _warn_of_withheld(selection: Selection) -> None:
    if notice := export.withheld_notice(selection):
        warn(notice)


def _check_tables_folder(folder: Path) -> None:
    """The user named the folder and not its files, so only an earlier export's are replaced."""
    if folder.suffix.lower() == ".csv" or folder.is_file():
        raise BadInput(f"The tables are four files, so give a folder or a .zip file in place of {folder}.")
    header = ",".join(Keys.model_fields).encode()
    for path in (folder / f"{name}.csv" for name in TABLES):
        if exists(str(path)) and not read_file(str(path), len(header)).startswith(header):
            raise BadInput(f"{path} is not a table from an earlier export. Move it, or choose another folder.")


def _move(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    file.replace(target)


@contextmanager
def _staging(parent: Path | None) -> Iterator[Path]:
    """A temporary folder from which whole files are moved into `parent`, which need not exist until then."""
    try:
        nearest = parent and next(filter(Path.exists, (parent, *parent.parents)), parent)
        with TemporaryDirectory(prefix=".arcade-", dir=nearest) as folder:
            yield Path(folder)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInput(f"Cannot write {error.filename2 or parent or 'the output'}: {error.strerror}.") from None
