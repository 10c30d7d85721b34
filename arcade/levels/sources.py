"""What a level that the operator gives names: an id, a file, or one level of a file."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from arcade.errors import BadInput
from arcade.levels.files import exists, read_file, warnings_of
from puzzles.core.world import BadLevel, Level
from puzzles.files import MAX_FILE_BYTES, Entry, UnclearFamily, read_collection
from puzzles.registry import FAMILIES, family_named, find_level, is_upload


@dataclass(frozen=True)
class LevelSource:
    text: str
    family: str | None = None
    size: int | None = None
    reference: bool = True
    on_warning: Callable[[str], None] = field(kw_only=True)

    def one(self) -> Level:
        levels = self.all()
        if len(levels) > 1:
            raise BadInput(f"{self.text} holds {len(levels):,} levels. Choose one, as in {levels[0].id}")
        return levels[0]

    def all(self) -> list[Level]:
        """At least one level. Those of a file that cannot be played give a warning. Keep it off the event loop."""
        numbered = re.fullmatch(r"(.+)#(-?\d{1,9})", self.text, re.DOTALL)
        if exists(self.text):
            return self._playable(self._read(self.text))
        if numbered and exists(numbered[1]):
            entries, number = self._read(numbered[1]), int(numbered[2])
            if not 1 <= number <= len(entries):
                raise BadInput(f"{numbered[1]} has levels 1 to {len(entries):,}, and no level {number}.")
            return self._playable([entries[number - 1]])
        if self.size or not self.reference:
            raise BadInput(
                "--size and --no-reference are for a photograph's file. An id has its own, as in jigsaw/4x4-blind@1."
            )
        level = self._by_id()
        return [self._in_family(level)]

    def _by_id(self) -> Level:
        if is_upload(self.text):
            # Only an upload pays for loading the database.
            from arcade.levels.service import find_uploads
            from arcade.settings import Settings

            return asyncio.run(find_uploads(Settings(), [self.text]))[0]
        if self.text.partition("/")[0] not in FAMILIES and re.search(r"[.#\\]|^[/~]", self.text):
            raise BadInput(f"There is no level or file named {self.text}")
        return find_level(self.text)

    def _read(self, name: str) -> tuple[Entry, ...]:
        data = read_file(name, MAX_FILE_BYTES)
        # A name that is not valid Unicode could not be written to the journal.
        shown = name.encode(errors="replace").decode()
        try:
            found = read_collection(data, shown, family=self.family, size=self.size or 3, reference=self.reference)
        except UnclearFamily as error:
            advice = "Change --family, or leave it out." if self.family else "To name its family, use --family."
            raise BadLevel(f"{error} {advice}") from None
        return found.entries

    def _playable(self, entries: Sequence[Entry]) -> list[Level]:
        if len(entries) == 1 and entries[0].problem:
            raise BadLevel(entries[0].error_message)
        for warning in warnings_of(entries):
            self.on_warning(warning)
        levels = [entry.level for entry in entries if entry.level]
        if not levels:
            raise BadLevel(f"No level in {self.text} can be played.")
        return levels

    def _in_family(self, level: Level) -> Level:
        if self.family in (None, level.family):
            return level
        wanted = family_named(self.family or "")
        if wanted.base != level.family:
            raise BadInput(f"{self.text} is a {level.family} level, so it cannot be played as {wanted.name}.")
        return wanted.convert(level)
