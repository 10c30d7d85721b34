"""What reading a file gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from puzzles.core.blobs import Blob
from puzzles.core.world import BadLevel, Level
from puzzles.files.limits import OverLimit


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
    """A board as its format read it, before its family's rules have judged it."""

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
        return len(rows) * max(map(len, rows), default=0) if isinstance(rows, list) else 0


def draft(line: int, title: str, describe: Callable[[list[str]], dict[str, Any]]) -> Draft:
    """Describe one board, so that a fault in it costs no other. `describe` gets a list to put warnings in."""
    warnings: list[str] = []
    try:
        return Draft(line, title, describe(warnings), warnings=tuple(warnings))
    except OverLimit:
        raise
    except BadLevel as problem:
        return Draft(line, title, {}, str(problem))
