"""What a family whose levels are text tells the reader, as `FORMAT` in its `files` module."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import cast

from puzzles.files.collection import Draft
from puzzles.files.drawings import Drawing, Rows
from puzzles.files.notations import Notation
from puzzles.registry import FAMILIES

SHAPES = (
    "A Sokoban board has # walls, @ and $; a maze has # walls, S and E; "
    "Klotski is a grid of letters above a line such as 'goal: A 3 1'; an escape room is a JSON object with rooms."
)


@dataclass(frozen=True)
class TextFormat:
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
    is_declared: Callable[[str], bool] = lambda _content: False
    """Whether a text has a line that only this family has."""
    takes_any_letters: bool = False
    """Whether other text can pass for its boards, so that its evidence alone explains no file."""

    def is_own(self, board: Drawing) -> bool:
        """Whether a board's notation gives each symbol in it the meaning that the family itself does."""
        used = set("".join(row.text for row in board.rows)) - {" "}
        meanings = board.notation.symbols if board.notation else self.symbols
        return all(one in self.symbols and self.symbols[one] == meanings.get(one) for one in used)


def text_families() -> list[str]:
    return [name for name, family in FAMILIES.items() if family.extensions]


def format_of(family: str) -> TextFormat:
    # Loaded by name, because each format imports this package.
    return cast(TextFormat, import_module(f"puzzles.families.{family}.parser").FORMAT)
