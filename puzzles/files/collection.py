"""The result of reading a file, and how a format's drafts become it."""

import re
from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, field
from typing import Any, TypeGuard

from puzzles.core.blobs import Blob
from puzzles.core.world import BadLevel, Level
from puzzles.files.limits import MAX_CELLS, FileLimit, OverLimit
from puzzles.files.titles import clean_title
from puzzles.registry import FAMILIES


class UnclearFamily(BadLevel):
    """A file does not show its family, or shows another than the one that was asked for."""

    fault = "unclear_family"


class DamagedFile(BadLevel):
    """A picture's decoder failed."""


@dataclass(frozen=True)
class Entry:
    """One board of a file. It has either a `level` or the `problem` that makes it unplayable."""

    number: int
    line: int
    """Where the board starts. A problem that lies in one row also names that row's line."""
    title: str
    level: Level | None
    problem: str | None = None
    warnings: tuple[str, ...] = ()

    @property
    def error_message(self) -> str:
        """The problem, with which level it is and where."""
        return f"Level {self.number} ({self.title}), at line {self.line}, cannot be played: {self.problem}"


@dataclass(frozen=True)
class Collection:
    """Every board of a file, in file order."""

    family: str
    entries: tuple[Entry, ...]

    @property
    def levels(self) -> tuple[Level, ...]:
        """The playable ones."""
        return tuple(entry.level for entry in self.entries if entry.level)


@dataclass(frozen=True)
class Draft:
    """A board as its format read it, before its family's rules have checked it."""

    line: int
    title: str
    description: dict[str, Any]
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    sealed: tuple[Blob, ...] = ()
    par: dict[str, int] = field(default_factory=dict)
    blurb: str = ""

    @property
    def cells(self) -> int:
        rows = self.description.get("rows")
        return len(rows) * max(map(len, rows), default=0) if _is_grid(rows) else 0


def _is_grid(rows: object) -> TypeGuard[list[Sized]]:
    return isinstance(rows, list) and all(isinstance(row, Sized) for row in rows)


def make_draft(line: int, title: str, describe: Callable[[list[str]], dict[str, Any]]) -> Draft:
    """Describe one board, so that an error in it affects no other. `describe` gets a list to put warnings in."""
    warnings: list[str] = []
    try:
        return Draft(line, title, describe(warnings), warnings=tuple(warnings))
    except OverLimit:
        raise
    except BadLevel as problem:
        return Draft(line, title, {}, str(problem))


def collect(drafts: Iterable[Draft], family: str, name: str) -> Collection:
    """All drafts are counted before any is checked, so that too large a file is refused ahead of the slow part."""
    cells = FileLimit(MAX_CELLS, "cells in all")
    counted = []
    for draft in drafts:
        cells.count(draft.cells)
        counted.append(draft)
    entries = (_entry(draft, family, name, number, len(counted)) for number, draft in enumerate(counted, 1))
    return Collection(family, tuple(entries))


def stem_of(name: str) -> str:
    return clean_title(re.split(r"[/\\]", name)[-1].rsplit(".", 1)[0])


def _entry(draft: Draft, family: str, name: str, number: int, count: int) -> Entry:
    stem = stem_of(name) if count == 1 else ""
    title = clean_title(draft.title) or stem or f"Level {number}"
    if draft.problem:
        return Entry(number, draft.line, title, None, draft.problem)
    par = FAMILIES[family].par_from_base(draft.par)
    level = Level(f"{name}#{number}", family, title, draft.blurb, draft.description, draft.sealed, par)
    try:
        FAMILIES[family].build(level, "")
    except BadLevel as problem:
        return Entry(number, draft.line, title, None, str(problem), draft.warnings)
    return Entry(number, draft.line, title, level, None, draft.warnings)
