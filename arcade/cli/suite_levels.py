"""The levels that a suite file names: read from beside it, looked up, or generated."""

import os
from collections.abc import Sequence
from pathlib import Path

from rich.progress import track

from arcade.cli.level_argument import LevelSource, exists, read_file, warn_of
from arcade.cli.render.console import err, warn
from arcade.errors import BadInput
from arcade.journal.paths import file_name
from arcade.sweeps.suite.errors import refusal
from arcade.sweeps.suite.level_range import LevelRange
from arcade.sweeps.suite.plan import board_of
from arcade.sweeps.suite.schema import Suite
from arcade.sweeps.suite.spelling import nearest
from puzzles.core.world import BadLevel, Level
from puzzles.files import MAX_FILE_BYTES, Entry, read_collection
from puzzles.registry import FAMILIES, find_level, is_upload

TWINS_SHOWN = 3


def find_levels(suite: Suite, folder: Path) -> list[Level]:
    """In the suite's order. Fresh levels take a search, so they are made only once all the rest is in order."""
    spans, shelf = suite.spans(), _Shelf(folder)
    found: dict[LevelRange, list[Level]] = {}
    mistakes = []
    for number, span in enumerate(spans, 1):
        try:
            if not span.is_fresh:
                found[span] = shelf.find(span)
        except (BadInput, BadLevel) as error:
            mistakes.append(f"levels, item {number}: {error}")
    if mistakes:
        raise refusal(mistakes)
    families = [level.family for levels in found.values() for level in levels]
    suite.check_observations(families + [span.family for span in spans if span.family])
    fresh = list(dict.fromkeys(name for span in spans if span.is_fresh for name in span.names()))
    if suite.seed_offset and not fresh:
        warn("The seed offset changes nothing: none of the suite's levels has a seed.")
    shown = track(fresh, f"Generating {len(fresh):,} levels", console=err, transient=True) if err.is_terminal else fresh
    made = {name: find_level(name) for name in shown}
    return [level for span in spans for level in found.get(span) or map(made.__getitem__, span.names())]


def warn_of_twins(levels: Sequence[Level]) -> None:
    """Some of the levels are the same board."""
    firsts: dict[str, str] = {}
    twins = []
    for level in levels:
        board = board_of(level)
        if first := firsts.get(board):
            twins.append(f"{first} is listed again" if first == level.id else f"{level.id} is the same as {first}")
        firsts.setdefault(board, level.id)
    rest = f", and {len(twins) - TWINS_SHOWN:,} more" if len(twins) > TWINS_SHOWN else ""
    warn(f"Each board is played once: {', '.join(twins[:TWINS_SHOWN])}{rest}.")


class _Shelf:
    """The levels that need no search. Each file is read once, however many of its levels are picked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, tuple[Entry, ...]] = {}

    def find(self, span: LevelRange) -> list[Level]:
        if span.family:
            return list(FAMILIES[span.family].levels())
        if exists(str(self._path(span.file))):
            return _pick(span, self._read(span.file))
        if is_upload(span.stem):
            return [level for name in span.names() for level in LevelSource(name).all()]
        if span.first is None and not any(mark in span.stem for mark in ".\\~") and not Path(span.stem).is_absolute():
            return [find_level(span.stem)]
        raise BadInput(f"there is no file {span.file}. {self._likely(span.file)}")

    def _path(self, name: str) -> Path:
        return self._folder / os.path.expanduser(name)  # noqa: PTH111 Path's own raises for an unknown user.

    def _read(self, name: str) -> tuple[Entry, ...]:
        if name not in self._files:
            data = read_file(str(self._path(name)), MAX_FILE_BYTES)
            try:
                # Results are shared, and where this machine keeps its files is no part of them.
                self._files[name] = read_collection(data, file_name(name)).entries
            except BadLevel as error:
                raise BadLevel(f"{name}: {error}") from None
        return self._files[name]

    def _likely(self, name: str) -> str:
        if "\\" in name:
            return "Write a path with / in place of \\, on Windows too."
        path = self._path(name)
        beside = {one.name.lower(): one.name for one in path.parent.glob("*")} if exists(str(path.parent)) else {}
        if close := nearest(path.name, beside, 0.8):
            return f"Did you mean {name.removesuffix(path.name)}{beside[close]}?"
        return f"A path starts from the suite's own folder, {self._folder.resolve()}"


def _pick(span: LevelRange, entries: Sequence[Entry]) -> list[Level]:
    """A level that cannot be played is a mistake if it was asked for by number, and else is skipped."""
    if span.first is not None:
        if span.last > len(entries):
            raise BadInput(f"{span.file} has levels 1 to {len(entries):,}, and no level {span.last}.")
        entries = entries[span.first - 1 : span.last]
    levels = [entry.level for entry in entries if entry.level]
    for entry in entries:
        if entry.problem and (span.first is not None or not levels):
            raise BadLevel(f"{span.file}: {entry.error_message}")
    warn_of(entries, f"{span.file}: ")
    return levels
