"""Writes the tables and the training examples of many runs. Workers write parts, so no process holds them all."""

import asyncio
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, aclosing
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Literal, get_args
from zipfile import ZIP_DEFLATED, ZipFile

from arcade.errors import BadInput
from arcade.journal.values import Outcome, Record, calls_model
from arcade.quotas import Visitor
from arcade.storage.seeds import FINISH_SWEEP
from arcade.storage.store import Store
from arcade.sweeps.data.batches import Batch, read_batches
from arcade.sweeps.data.columns import TABLES
from arcade.sweeps.data.selection import SelectedRun, Selection
from arcade.sweeps.data.tables import rows_of
from arcade.text import csv_text, pluralize, write_csv

OutcomeFilter = Outcome | Literal["all"]

DEFAULT_OUTCOMES: tuple[OutcomeFilter, ...] = ("solved",)
TRAINING_FILE = "training.jsonl"


async def write_tables(store: Store, visitor: Visitor, selection: Selection, folder: Path) -> list[Path]:
    """From the reviews that are stored, into an empty folder."""
    files = [folder / f"{name}.csv" for name in TABLES]
    for file, table in zip(files, TABLES.values(), strict=True):
        await asyncio.to_thread(file.write_bytes, csv_text(table.model_fields, ()).encode())
    await _gather_parts(store, visitor, selection.runs, _table_parts, folder)
    return files


async def write_training(
    store: Store, visitor: Visitor, selection: Selection, outcomes: Sequence[OutcomeFilter], folder: Path
) -> tuple[Path, int]:
    """The same. Gives the file and the number of its lines, and raises `BadInput` if there are none."""
    if not (lines := await _gather_parts(store, visitor, training_runs(selection, outcomes), _training_part, folder)):
        raise BadInput(why_no_examples(selection, outcomes))
    return folder / TRAINING_FILE, lines


def write_archive(files: Sequence[Path], path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(file, file.name)


def read_outcomes(names: Iterable[object]) -> list[OutcomeFilter]:
    known: tuple[OutcomeFilter, ...] = (*get_args(Outcome), "all")
    if not (names := list(names)) or any(name not in known for name in names):
        raise BadInput(f"An outcome is one of {', '.join(known)}.")
    return [one for one in known if one in names]


def training_runs(selection: Selection, outcomes: Sequence[OutcomeFilter]) -> list[SelectedRun]:
    of_models = (run for run in selection.runs if run.is_open and calls_model(run.agent))
    return [run for run in of_models if "all" in outcomes or run.attempts[-1].outcome in outcomes]


def training_rows(store: Store, runs: Batch) -> list[dict[str, Any]]:
    return [example.model_dump(mode="json") for example in _examples(store, runs)]


def withheld_notice(selection: Selection) -> str | None:
    if not (count := sum(bool(run.id) and not run.is_open for run in selection.runs)):
        return None
    why = f"A run gives none until it has finished, with every run that shares its secret seed. {FINISH_SWEEP}"
    return f"The moves and grades of {pluralize(count, 'run')} are withheld. {why}"


def why_no_examples(selection: Selection, outcomes: Sequence[OutcomeFilter]) -> str:
    if not any(calls_model(run.agent) for run in selection.runs):
        return "There is no conversation to export: no model played here. The planner and outside agents have none."
    why = "no model's run has ended with a reply"
    if "all" not in outcomes:
        why = f"no model's run ended as {' or '.join(outcomes)}. Choose another outcome, or all"
    return f"There is no conversation to export: {why}. {withheld_notice(selection) or ''}".strip()


async def _gather_parts(
    store: Store, visitor: Visitor, runs: Batch, work: Callable[[Store, Batch, Path], int], folder: Path
) -> int:
    """Add each file that `work` writes to the one of its name in the folder. Returns the sum of its results."""
    total = 0
    async with aclosing(read_batches(store, visitor, runs, partial(_in_new_folder, work=work, parent=folder))) as parts:
        async for part, count in parts:
            await asyncio.to_thread(_append, part, folder)
            total += count
    return total


def _in_new_folder(
    store: Store, runs: Batch, work: Callable[[Store, Batch, Path], int], parent: Path
) -> tuple[Path, int]:
    return (folder := Path(mkdtemp(dir=parent))), work(store, runs, folder)


def _append(part: Path, folder: Path) -> None:
    for file in part.iterdir():
        with file.open("rb") as source, (folder / file.name).open("ab") as whole:
            shutil.copyfileobj(source, whole)
    shutil.rmtree(part)


def _table_parts(store: Store, runs: Batch, folder: Path) -> int:
    with ExitStack() as stack:
        files = {
            table: stack.enter_context((folder / f"{name}.csv").open("w", encoding="utf-8", newline=""))
            for name, table in TABLES.items()
        }
        for run in runs:
            for table, rows in groupby(rows_of(store, run), key=type):
                write_csv(files[table], (vars(row).values() for row in rows))
    return len(runs)


def _examples(store: Store, runs: Batch) -> Iterator[Record]:
    from arcade.sweeps.data.training import examples_of  # It loads a provider's SDK, which the tables do not need.

    return (example for run in runs for example in examples_of(store, run))


def _training_part(store: Store, runs: Batch, folder: Path) -> int:
    lines = 0
    with (folder / TRAINING_FILE).open("w", encoding="ascii", newline="") as file:
        for example in _examples(store, runs):
            print(example.model_dump_json(ensure_ascii=True), file=file)
            lines += 1
    return lines
