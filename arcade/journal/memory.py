"""What an agent keeps from one run to the next, and the rule that bounds it."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from arcade.journal.values import AgentKind, Record, flag, optional

MAX_LESSONS, MAX_NOTES = 20, 10
"""In one memory."""
MAX_LESSONS_OF_A_RUN = 5
"""So that no one run can push out all that the others learned."""
MAX_ENTRY = 600
"""Characters."""
MAX_NAME = 40
SWEEP_MEMORY = "sweep"
"""The name in the journals of a sweep's runs. Each entry of each sweep has a memory of its own."""
MEMORY_KINDS: tuple[AgentKind, ...] = ("model", "plugin")
"""The agents that can read a memory and add to it."""

EntryKind = Literal["lesson", "note"]
_MOST: dict[EntryKind, int] = {"lesson": MAX_LESSONS, "note": MAX_NOTES}


def one_line(text: str) -> str:
    """So that no entry can pass for several, or for another part of a prompt."""
    return " ".join("".join(one for one in text if one.isprintable() or one.isspace()).split())


def _some_text(text: str) -> str:
    if not (line := one_line(text)):
        raise ValueError("it must not be empty")
    return line


def checked_name(name: str) -> str:
    plain = name.isascii() and name[:1].isalnum() and all(one.isalnum() or one in "-_." for one in name)
    if not plain or len(name) > MAX_NAME:
        raise ValueError(
            f"a memory's name must be 1 to {MAX_NAME} of a-z, A-Z, 0-9, - _ and ., and begin with a letter or digit"
        )
    return name


MemoryName = Annotated[str, AfterValidator(checked_name)]
EntryText = Annotated[str, Field(max_length=MAX_ENTRY), AfterValidator(_some_text)]


class MemoryEntry(Record):
    """It names no run or upload, since whoever has such an id can open it."""

    kind: EntryKind
    """A `lesson` is the agent's or the owner's. A `note` is the arcade's account of one run."""
    text: EntryText
    level: Annotated[str, Field(max_length=200)] | None = optional()
    """Where it was written."""
    edited: bool = flag()
    """Whether the memory's owner wrote or changed it."""

    @property
    def key(self) -> str:
        """It changes with the text, so an edit that was made from an older text finds no entry."""
        level = self.level if self.kind == "note" else ""
        return hashlib.sha256(f"{self.kind} {level} {self.text}".encode()).hexdigest()[:8]


Entries = Annotated[tuple[MemoryEntry, ...], Field(max_length=MAX_LESSONS + MAX_NOTES)]


class Recall(Record):
    """A memory as a run got it."""

    name: MemoryName
    entries: Entries
    """Oldest first."""
    inherited: bool = flag()
    """Whether it is a fork's copy of what its parent knew. Such a run keeps nothing."""

    @property
    def lines(self) -> tuple[str, ...]:
        """As a player reads them."""
        return tuple(f"{one.kind.title()}{f' ({one.level})' if one.level else ''}: {one.text}" for one in self.entries)


def merged(entries: Iterable[MemoryEntry], added: Iterable[MemoryEntry]) -> tuple[MemoryEntry, ...]:
    """A repeated entry becomes the newest. Past a kind's bound its oldest goes, but the owner's after all others."""
    kept = list(entries)
    for entry in added:
        same = next((one for one in kept if one.key == entry.key), None)
        kept = [one for one in kept if one is not same]
        if len(alike := [one for one in kept if one.kind == entry.kind]) >= _MOST[entry.kind]:
            kept.remove(min(alike, key=lambda one: one.edited))
        kept.append(same if same and same.edited else entry)
    return tuple(kept)
