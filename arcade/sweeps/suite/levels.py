"""The levels that a suite file names: read from beside it, looked up, or generated."""

import asyncio
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arcade.errors import BadInput
from arcade.journal.paths import file_name
from arcade.levels.files import exists, read_file, warnings_of
from arcade.levels.service import find_uploads
from arcade.live.family import live_family
from arcade.settings import Settings
from arcade.sweeps.suite.errors import combined_error, nearest
from arcade.sweeps.suite.fresh_levels import Track, fresh_levels
from arcade.sweeps.suite.level_range import LevelRange
from arcade.sweeps.suite.schema import Suite
from puzzles.core.world import BadLevel, Level
from puzzles.files import MAX_FILE_BYTES, Entry, read_collection
from puzzles.registry import FAMILIES, find_level, is_upload


def install_problem(families: Iterable[str], settings: Settings) -> str | None:
    """What to install, if one of these families cannot be played here. It starts nothing."""
    live = filter(None, map(live_family, set(families)))
    return next(filter(None, (family.problem(settings) for family in live)), None)


@dataclass(frozen=True)
class LevelFinder:
    folder: Path
    """Where paths start from."""
    settings: Settings
    on_warning: Callable[[str], None]
    _files: dict[str, tuple[Entry, ...]] = field(default_factory=dict)

    def find_all(self, suite: Suite, track: Track) -> list[Level]:
        """In the suite's order. Fresh levels take a search, so they are generated only if nothing else is wrong."""
        ranges, mistakes = suite.ranges(), []
        found: dict[LevelRange, list[Level]] = {}
        for number, item in enumerate(ranges, 1):
            try:
                if not item.is_fresh:
                    found[item] = self._find(item)
            except (BadInput, BadLevel) as error:
                mistakes.append(f"levels, item {number}: {error}")
        if mistakes:
            raise combined_error(mistakes)
        families = [level.family for levels in found.values() for level in levels]
        suite.check_observations(families + [item.family for item in ranges if item.family])
        fresh = list(dict.fromkeys(name for item in ranges if item.is_fresh for name in item.names()))
        if suite.seed_offset and not fresh:
            self.on_warning("The seed offset changes nothing: none of the suite's levels has a seed.")
        generated = fresh_levels(fresh, self.settings.data, track)
        return [level for item in ranges for level in found.get(item) or map(generated.__getitem__, item.names())]

    def _find(self, item: LevelRange) -> list[Level]:
        if item.family:
            return list(FAMILIES[item.family].levels())
        if exists(str(self._path(item.file))):
            return self._pick(item, self._read(item.file))
        if is_upload(item.stem):
            return asyncio.run(find_uploads(self.settings, item.names()))
        if item.first is None and not any(mark in item.stem for mark in ".\\~") and not Path(item.stem).is_absolute():
            return [find_level(item.stem)]
        raise BadInput(f"there is no file {item.file}. {self._suggestion(item.file)}")

    def _path(self, name: str) -> Path:
        return self.folder / os.path.expanduser(name)  # noqa: PTH111 Path's own raises for an unknown user.

    def _read(self, name: str) -> tuple[Entry, ...]:
        if name not in self._files:
            data = read_file(str(self._path(name)), MAX_FILE_BYTES)
            try:
                # Results are shared, so a level's id leaves out its file's folder.
                self._files[name] = read_collection(data, file_name(name)).entries
            except BadLevel as error:
                raise BadLevel(f"{name}: {error}") from None
        return self._files[name]

    def _pick(self, item: LevelRange, entries: Sequence[Entry]) -> list[Level]:
        """A level that cannot be played is a mistake if it was asked for by number, and else is skipped."""
        if item.first is not None:
            if item.last > len(entries):
                raise BadInput(f"{item.file} has levels 1 to {len(entries):,}, and no level {item.last}.")
            entries = entries[item.first - 1 : item.last]
        levels = [entry.level for entry in entries if entry.level]
        for entry in entries:
            if entry.problem and (item.first is not None or not levels):
                raise BadLevel(f"{item.file}: {entry.error_message}")
        for warning in warnings_of(entries):
            self.on_warning(f"{item.file}: {warning}")
        return levels

    def _suggestion(self, name: str) -> str:
        if "\\" in name:
            return "Write a path with / in place of \\, on Windows too."
        path = self._path(name)
        beside = {one.name.lower(): one.name for one in path.parent.glob("*")} if exists(str(path.parent)) else {}
        if close := nearest(path.name, beside, 0.8):
            return f"Did you mean {name.removesuffix(path.name)}{beside[close]}?"
        return f"A path starts from the suite's own folder, {self.folder.resolve()}"
