"""From drafts to numbered entries, each checked by its family's rules."""

import re
from collections.abc import Iterable

from puzzles.core.world import BadLevel, Level
from puzzles.files.collection import Collection, Draft, Entry
from puzzles.files.limits import MAX_CELLS, Quota
from puzzles.files.titles import tidy
from puzzles.registry import FAMILIES


def collect(drafts: Iterable[Draft], family: str, name: str) -> Collection:
    """All drafts are counted before any is checked, so that too large a file is refused ahead of the slow part."""
    cells = Quota(MAX_CELLS, "cells in all")
    kept = []
    for draft in drafts:
        cells.spend(draft.cells)
        kept.append(draft)
    entries = (_entry(draft, family, name, number, len(kept)) for number, draft in enumerate(kept, 1))
    return Collection(family, tuple(entries))


def stem_of(name: str) -> str:
    return tidy(re.split(r"[/\\]", name)[-1].rsplit(".", 1)[0])


def _entry(draft: Draft, family: str, name: str, number: int, count: int) -> Entry:
    stem = stem_of(name) if count == 1 else ""
    title = tidy(draft.title) or stem or f"Level {number}"
    if draft.problem:
        return Entry(number, draft.line, title, None, draft.problem)
    level = Level(f"{name}#{number}", family, title, draft.blurb, draft.description, draft.sealed, draft.par)
    try:
        FAMILIES[family].build(level, "")
    except BadLevel as problem:
        return Entry(number, draft.line, title, None, str(problem), draft.warnings)
    return Entry(number, draft.line, title, level, None, draft.warnings)
