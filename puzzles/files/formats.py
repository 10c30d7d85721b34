"""How a family declares the files that it reads, and which families read which."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from puzzles.core.world import Level
from puzzles.files.collection import Draft
from puzzles.files.drawings import Drawing, Rows
from puzzles.files.notations import Notation
from puzzles.registry import FAMILIES

if TYPE_CHECKING:
    from puzzles.files.editing import Editor


class ForeignFormat(NamedTuple):
    """A format that looks like a level file but is not played here, so it is refused by name."""

    description: str
    """Completes "The file is ..."."""
    matches: Callable[[str], bool]
    """Gets the start of the file."""
    conclusive: bool = False
    """Whether it is refused even if a board in the file could be played."""


def all_of(*patterns: str) -> Callable[[str], bool]:
    """A test that a text matches every pattern, with `^` and `$` at each line."""
    return lambda text: all(re.search(pattern, text, re.MULTILINE) for pattern in patterns)


class XmlFormat(NamedTuple):
    matches: Callable[[str], bool]
    read: Callable[[str, str], Iterable[Draft]]
    """A draft for each board, given the file's content and name."""


@dataclass(frozen=True, kw_only=True)
class TextFormat:
    summary: str
    """A clause that says what its boards look like."""
    extensions: tuple[str, ...]
    evidence: Callable[[Rows], int]
    """How much of a text could only be this family."""
    find: Callable[[str], list[Drawing]]
    """The boards that are drawn in its own symbols."""
    read: Callable[[Sequence[Drawing], str, str], Iterable[Draft]]
    """A draft for each board, whatever its notation, given the file's content and name."""
    symbols: Mapping[str, str] = field(default_factory=dict)
    """Its own symbols, each with the one that a level's description has for it."""
    notations: Sequence[Notation] = ()
    is_picture: Callable[[Rows], bool] = lambda _rows: False
    """Whether rows are decoration that only uses a board's symbols."""
    is_declared: Callable[[str], bool] = lambda _content: False
    """Whether a text has a line that only this family has."""
    is_whole: Callable[[str], bool] = lambda _written: False
    """Whether a text is one faultless file as it was written, so that nothing in it is tidied away."""
    takes_any_letters: bool = False
    """Whether other text can pass for its boards, so that its evidence alone explains no file."""
    xml: XmlFormat | None = None
    foreign: Sequence[ForeignFormat] = ()
    editor: Callable[[], "Editor"] | None = None
    """Lets the builder page edit its files."""

    def is_own(self, board: Drawing) -> bool:
        """Whether a board's notation gives each symbol in it the meaning that the family itself does."""
        used = set("".join(row.text for row in board.rows)) - {" "}
        meanings = board.notation.symbols if board.notation else self.symbols
        return all(one in self.symbols and self.symbols[one] == meanings.get(one) for one in used)


class PhotoFormat(NamedTuple):
    """Cuts a photograph into `size` by `size` tiles. With `reference`, players see the whole picture too."""

    read: Callable[[bytes, str, str, int, bool], Draft]
    """Gets the bytes, their kind (`JPEG`, `PNG` or `WebP`), a title, the size and `reference`."""
    cut_again: Callable[[Level, int, bool], Draft]
    """Gets a level that `read` made, and another size and `reference`."""


@cache
def text_formats() -> Mapping[str, TextFormat]:
    """By family."""
    return {name: family.text_format() for name, family in FAMILIES.items() if family.text_format}


def describe_text_formats() -> str:
    """One sentence that says what each family's boards look like."""
    clauses = "; ".join(one.summary for one in text_formats().values())
    return f"{clauses[:1].upper()}{clauses[1:]}."
