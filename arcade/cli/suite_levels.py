"""The levels that a suite file names: read from beside it, looked up, or generated."""

import os
from collections.abc import Sequence
from pathlib import Path

from rich.progress import track

from arcade.cli.level_argument import LevelSource, exists, read_file, warn_of
from arcade.cli.render.console import err, warn
from arcade.errors import BadInput
from arcade.journal.paths import file_name
from arcade.sweeps.suite.errors import combined_error
from arcade.sweeps.suite.level_range import LevelRange
from arcade.sweeps.suite.plan import board_id
from arcade.sweeps.suite.schema import Suite
from arcade.sweeps.suite.spelling import nearest
from puzzles.core.world import BadLevel, Level
from puzzles.files import MAX_FILE_BYTES, Entry, read_collection
from puzzles.registry import FAMILIES, find_level, is_upload

TWINS_SHOWN = 3


def find_levels(suite: Suite, folder: Path) -> list[Level]:
    """In the suite's order. Fresh levels take a search, so they are made only once all the rest is in order."""
    ranges, shelf = suite.ranges(), _Shelf(folder)
    found: dict[LevelRange, list[Level]] = {}
    mistakes = []
    for number, item in enumerate(ranges, 1):
        try:
            if not item.is_fresh:
                found[item] = shelf.find(item)
        except (BadInput, BadLevel) as error:
            mistakes.append(f"levels, item {number}: {error}")
    if mistakes:
        raise combined_error(mistakes)
    families = [level.family for levels in found.values() for level in levels]
    suite.check_observations(families + [item.family for item in ranges if item.family])
    fresh = list(dict.fromkeys(name for item in ranges if item.is_fresh for name in item.names()))
    if suite.seed_offset and not fresh:
        warn("The seed offset changes nothing: none of the suite's levels has a seed.")
    shown = track(fresh, f"Generating {len(fresh):,} levels", console=err, transient=True) if err.is_terminal else fresh
    made = {name: find_level(name) for name in shown}
    return [level for item in ranges for level in found.get(item) or map(made.__getitem__, item.names())]


def warn_of_twins(levels: Sequence[Level]) -> None:
    """Some of the levels are the same board."""
    firsts: dict[str, str] = {}
    twins = []
    for level in levels:
        board = board_id(level)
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

    def find(self, item: LevelRange) -> list[Level]:
        if item.family:
            return list(FAMILIES[item.family].levels())
        if exists(str(self._path(item.file))):
            return _pick(item, self._read(item.file))
        if is_upload(item.stem):
            return [level for name in item.names() for level in LevelSource(name).all()]
        if item.first is None and not any(mark in item.stem for mark in ".\\~") and not Path(item.stem).is_absolute():
            return [find_level(item.stem)]
        raise BadInput(f"there is no file {item.file}. {self._likely(item.file)}")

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


def _pick(item: LevelRange, entries: Sequence[Entry]) -> list[Level]:
    """A level that cannot be played is a mistake if it was asked for by number, and else is skipped."""
    if item.first is not None:
        if item.last > len(entries):
            raise BadInput(f"{item.file} has levels 1 to {len(entries):,}, and no level {item.last}.")
        entries = entries[item.first - 1 : item.last]
    levels = [entry.level for entry in entries if entry.level]
    for entry in entries:
        if entry.problem and (item.first is not None or not levels):
            raise BadLevel(f"{item.file}: {entry.error_message}")
    warn_of(entries, f"{item.file}: ")
    return levels
