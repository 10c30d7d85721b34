"""One item of a suite's `levels`, which may stand for many. No file is opened here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from arcade.live.family import live_family
from arcade.sweeps.suite.errors import choices, nearest
from puzzles.core.family import Family
from puzzles.core.notation import quoted
from puzzles.generation import MAX_SEED
from puzzles.registry import FAMILIES, family_named

_SEEDED = re.compile(r"([^/@.]*)(?:/([^/@]*))?@([^/]*)")
_EXTENSION = re.compile(r"\.[A-Za-z]\w*(#.*)?$")
_NUMBERED = re.compile(r"(.+#)(-?[0-9][-0-9 .:,\u2013\u2026]*)")
_RANGE = re.compile(r"([0-9]{1,19})(?:\.\.([0-9]{1,19}))?")


@dataclass(frozen=True)
class LevelRange:
    """`stem` alone, or followed by each number from `first` to `last`."""

    stem: str
    first: int | None = None
    last: int = 0

    @classmethod
    def of(cls, text: str) -> Self:
        """Raises `ValueError` with the likely fix."""
        if not text:
            raise ValueError('it is empty. Name a level, such as "maze/15x15@1..20".')
        if re.search(r"[\x00-\x1f]", text):
            raise ValueError(f"{quoted(text, 60)} has a control character. Write a path with / in place of \\.")
        if (seeded := _SEEDED.fullmatch(text)) and not _EXTENSION.search(text):
            family, preset, seeds = seeded.groups()
            _check_preset(family, preset or "")
            stem = f"{family}/{preset}@"
            return cls(stem, *_range(stem, seeds, 0))
        if numbered := _NUMBERED.fullmatch(text):
            return cls(numbered[1], *_range(numbered[1], numbered[2], 1))
        if live_family(text):
            _tasks_of(family_named(text))
        return cls(text)

    @property
    def is_fresh(self) -> bool:
        return self.first is not None and self.stem.endswith("@")

    @property
    def file(self) -> str:
        """What it would be called, were it a file."""
        return self.stem if self.first is None else self.stem[:-1]

    @property
    def family(self) -> str | None:
        """None for what may be a file, whose name does not show its family."""
        return self.stem.partition("/")[0] if self.is_fresh or self.stem in FAMILIES else None

    @property
    def count(self) -> int:
        """A whole file counts as one."""
        return len(self.names()) if self.first is None else self.last - self.first + 1

    def shifted(self, seed_offset: int) -> Self:
        if self.first is None or not self.is_fresh:
            return self
        return replace(self, first=self.first + seed_offset, last=self.last + seed_offset)

    def names(self) -> Sequence[str]:
        if self.first is not None:
            return [f"{self.stem}{number}" for number in range(self.first, self.last + 1)]
        return [level.id for level in FAMILIES[self.stem].levels()] if self.stem in FAMILIES else [self.stem]


def _check_preset(family_name: str, preset: str) -> None:
    if problem := FAMILIES.problem(family_name):
        raise ValueError(problem)
    if close := family_name not in FAMILIES and nearest(family_name, FAMILIES):
        raise ValueError(f"there is no family named {quoted(family_name)}. Did you mean {close}?")
    family = family_named(family_name)
    names = _tasks_of(family) if family.live else [one.name for one in family.presets()]
    noun = "task" if family.live else "preset"
    if not names:
        raise ValueError(f"{family.name} has no fresh levels. Leave out the @.")
    if not preset:
        raise ValueError(f"a seed needs a {noun}, as in {family.name}/{names[0]}@1..20.")
    if preset not in names and not family.preset_named(preset):
        raise ValueError(f"{family.name} has no {noun} {quoted(preset)}. {_instead(preset, names, family)}")


def _tasks_of(family: Family) -> list[str]:
    """Each level of a live family takes a seed."""
    if not (names := [level.id.partition("/")[2] for level in family.levels()]):
        raise ValueError(f"{family.name} has no levels that a sweep could play.")
    return names


def _instead(wanted: str, names: Sequence[str], family: Family) -> str:
    if family.live and not nearest(wanted, names):
        return f"`arcade levels {family.name}` lists them."
    return choices(wanted, names)


def _range(stem: str, text: str, least: int) -> tuple[int, int]:
    found = _RANGE.fullmatch(text)
    if not found:
        ends = re.findall(r"[0-9]{1,19}", text)
        fix = "..".join(ends if len(ends) == 2 else ("1", "20"))
        raise ValueError(f"{quoted(text)} is neither a whole number nor a range. Write a range as {stem}{fix}")
    first, last = int(found[1]), int(found[2] or found[1])
    if first > last:
        raise ValueError(f"the range runs backwards. Write {stem}{last}..{first}")
    if first < least:
        raise ValueError(f"a file's levels are counted from {least}, as in {stem}{least}")
    if last > MAX_SEED:
        raise ValueError(f"the numbers stop at {MAX_SEED}.")
    return first, last
