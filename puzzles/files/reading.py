"""From a file's bytes to its levels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Protocol, cast

from puzzles.files import text
from puzzles.files.collection import Collection, Draft, Entry
from puzzles.files.drawings import Drawing
from puzzles.files.kinds import photo_kind
from puzzles.files.limits import MAX_CELLS, MAX_FILE_BYTES, MEGABYTE, Quota
from puzzles.files.lists import grid_lines
from puzzles.files.notations import Notation, find_boards
from puzzles.files.other_formats import refuse_other_formats
from puzzles.files.posts import unquoted
from puzzles.files.slc import is_xml
from puzzles.files.titles import tidy
from puzzles.notation import quoted
from puzzles.registry import FAMILIES
from puzzles.world import BadLevel, Level

SHAPES = (
    "A Sokoban board has # walls, @ and $; a maze has # walls, S and E; "
    "Klotski is a grid of letters above a line such as 'goal: A 3 1'; an escape room is a JSON object with rooms."
)
SAMPLE_LINES = 3_000
SAMPLE_BOARDS = 10


class TextFormat(Protocol):
    """The `files` module of a family whose levels are text."""

    NOTATIONS: Sequence[Notation]
    SYMBOLS: str
    """Its own. A family with no other notation needs neither these nor `read_boards`."""

    def evidence(self, lines: Sequence[text.Line]) -> int: ...

    def read(self, content: str, name: str) -> Iterator[Draft]: ...

    def read_boards(self, drawings: Sequence[Drawing], notation: Notation, name: str) -> Iterator[Draft]:
        """Boards that are in one of its `NOTATIONS`."""


def read_collection(
    data: bytes, name: str, *, family: str | None = None, size: int = 3, reference: bool = True
) -> Collection:
    """Every board in a file, with ids `NAME#N`. A photograph is one jigsaw of `size` by `size` tiles.

    Raises `BadLevel` when the file is over a limit, holds no board, or its family cannot be told.
    """
    if len(data) > MAX_FILE_BYTES:
        raise BadLevel(f"The file is too large: the limit is {MAX_FILE_BYTES // MEGABYTE} MB.")
    drawn_as = (FAMILIES[family].base or family) if family and family in FAMILIES else None
    if family is not None and drawn_as not in (*_text_families(), "jigsaw"):
        raise BadLevel(f"No file holds {quoted(family)} levels. --family is {', '.join(_text_families())} or jigsaw.")
    if kind := photo_kind(data):
        if drawn_as not in (None, "jigsaw"):
            raise BadLevel(f"The file is a photograph, which makes a jigsaw and not a {family}. Leave out --family.")
        from puzzles.jigsaw.files import read  # Only a photograph pays for loading Pillow.

        return _collect([read(data, kind, _stem(name), size, reference)], family or "jigsaw", name)
    if drawn_as == "jigsaw":
        raise BadLevel("A jigsaw needs a JPEG, PNG or WebP photograph, and the file is none of those.")
    content = text.decode(data)
    if not content.strip():
        raise BadLevel(f"The file is empty. {SHAPES}")
    if is_xml(content):
        return _collect(_read_xml(content, name, drawn_as), family or "sokoban", name)
    return _TextFile(unquoted(content), name, family, drawn_as).read()


def _read_xml(content: str, name: str, family: str | None) -> list[Draft]:
    from puzzles.sokoban.files import read_xml

    if family not in (None, "sokoban"):
        raise BadLevel(f"The file is XML, which holds Sokoban and not {family} levels. Leave out --family.")
    if drafts := _within_limit(read_xml(content, name)):
        return drafts
    raise BadLevel("The XML holds no level. A .slc file has a <Level> for each, with an <L> for each row.")


@dataclass(frozen=True)
class _TextFile:
    content: str
    name: str
    asked: str | None
    """The family that was asked for."""
    drawn_as: str | None
    """The same, or the one whose files it reads."""

    def read(self) -> Collection:
        """A family's own symbols come first. Only a file with no playable level in them is tried in other notations."""
        first, ranks = None, self._ranks()
        for families in ranks:
            found = [self._collect(_format(one).read(self.content, self.name), one) for one in families]
            playable = [one for one in found if one.levels]
            if len(playable) == 1:
                return playable[0]
            if playable:
                raise BadLevel(
                    f"The file holds {' and '.join(families)} boards. Split it, or give the family with --family."
                )
            if families is ranks[0] and len(found) == 1:
                first = found[0]
        refuse_other_formats(self.content)
        if found_otherwise := self._read_other_notation(explained=ranks[:1] not in ([], [["klotski"]])):
            return found_otherwise
        if first is None:
            raise BadLevel(
                f"The kind of puzzle cannot be told from the file. {SHAPES} Mend it, or give the family with --family."
            )
        if not first.entries:
            raise BadLevel(
                f"The file holds no {ranks[0][0]} board. {SHAPES} If it is of another family, give that with --family."
            )
        if len(first.entries) > 1 and len(causes := {entry.problem for entry in first.entries}) == 1:
            raise BadLevel(f"No level in the file can be played. {causes.pop()}")
        return first

    def _collect(self, drafts: Iterable[Draft], family: str) -> Collection:
        return _collect(_within_limit(drafts), self.asked or family, self.name)

    def _ranks(self) -> list[list[str]]:
        """The families that the text may be, the likeliest first, and together where they are as likely.

        A solution, a comment or a picture can outweigh a small board, so the likeliest is not the only one to try.
        """
        if self.drawn_as:
            return [[self.drawn_as]]
        lines, extension = text.split(self.content), self.name.rpartition(".")[2].lower()
        scores = {
            one: (_format(one).evidence(lines), extension in FAMILIES[one].extensions) for one in _text_families()
        }
        ranks = [
            [one for one in scores if scores[one] == score]
            for score in sorted(set(scores.values()), reverse=True)
            if any(score)
        ]
        if ranks[:1] == [["klotski"]] and self._has_goal_line:
            return ranks[:1]
        # An extension alone only breaks a tie.
        return ranks[:1] + [families for families in ranks[1:] if scores[families[0]][0]]

    @cached_property
    def _first_lines(self) -> list[text.Line]:
        return text.split(self.content)[:SAMPLE_LINES]

    @cached_property
    def _has_goal_line(self) -> bool:
        from puzzles.klotski.files import has_goal_line

        return has_goal_line(self.content)

    def _score(self, boards: Sequence[Drawing], family: str, notation: Notation) -> tuple[int, bool, bool]:
        """Its playable levels. Failing those, a distinctive notation is still the one that can say what is wrong."""
        clean = [one for one in boards if notation.fits(one.rows)]
        if not clean or self._was_judged(clean, family):
            return 0, False, notation.distinctive and bool(boards)
        found = self._collect(_format(family).read_boards(clean, notation, self.name), family)
        return len(found.levels), notation.distinctive, notation.distinctive

    def _was_judged(self, boards: Sequence[Drawing], family: str) -> bool:
        """Whether boards are written in their family's own way, so that what is wrong with them is damage."""
        rows = [row for board in boards for row in board.rows]
        as_written = not any(row.text.strip().strip(_format(family).SYMBOLS + " ") for row in rows) and set(
            rows
        ) <= set(self._first_lines)
        return as_written and _format(family).evidence(self._first_lines) > 0

    def _read_other_notation(self, explained: bool) -> Collection | None:
        """In the notation that gives the most playable levels at the start of the file.

        A file that a family's own symbols have `explained` is not left to a notation in which every board is damaged.
        """
        lines = grid_lines(self.content)
        sample, best, chosen = lines[:SAMPLE_LINES], (0, False, explained), None
        for family in [self.drawn_as] if self.drawn_as else ["klotski"] if self._has_goal_line else _text_families():
            for notation in _format(family).NOTATIONS:
                if (score := self._score(find_boards(sample, notation)[:SAMPLE_BOARDS], family, notation)) > best:
                    best, chosen = score, (family, notation)
        if chosen is None:
            return None
        family, notation = chosen
        return self._collect(_format(family).read_boards(find_boards(lines, notation), notation, self.name), family)


def _text_families() -> list[str]:
    return [name for name, family in FAMILIES.items() if family.extensions]


def _format(family: str) -> TextFormat:
    # Loaded by name, because each format imports this package.
    return cast(TextFormat, import_module(f"puzzles.{family}.files"))


def _within_limit(drafts: Iterable[Draft]) -> list[Draft]:
    """All drafts, counted before any is checked, so that too large a file is refused ahead of the slow part."""
    cells = Quota(MAX_CELLS, "cells in all")
    kept = []
    for draft in drafts:
        cells.spend(draft.cells)
        kept.append(draft)
    return kept


def _collect(drafts: Sequence[Draft], family: str, name: str) -> Collection:
    entries = (_entry(draft, family, name, number, len(drafts)) for number, draft in enumerate(drafts, 1))
    return Collection(family, tuple(entries))


def _stem(name: str) -> str:
    return tidy(re.split(r"[/\\]", name)[-1].rsplit(".", 1)[0])


def _entry(draft: Draft, family: str, name: str, number: int, count: int) -> Entry:
    stem = _stem(name) if count == 1 else ""
    title = tidy(draft.title) or stem or f"Level {number}"
    if draft.problem:
        return Entry(number, draft.line, title, None, draft.problem)
    level = Level(f"{name}#{number}", family, title, draft.blurb, draft.description, draft.sealed, draft.par)
    try:
        FAMILIES[family].build(level, "")
    except BadLevel as problem:
        return Entry(number, draft.line, title, None, str(problem), draft.warnings)
    return Entry(number, draft.line, title, level, None, draft.warnings)
