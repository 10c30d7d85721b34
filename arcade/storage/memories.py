"""Stored memories. Each change is made to the entries as they stand, under a lock, so none undoes another."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from arcade.errors import NotFound
from arcade.journal.memory import MemoryEntry, merged
from arcade.journal.values import Record
from arcade.storage.tables import memories
from arcade.storage.transaction import transaction

MAX_LISTED = 200
ROW_BYTES = 300
"""What a memory takes beside its entries."""
NO_ENTRY = "That entry is no longer in the memory. It was changed, deleted, or dropped to make room."

Entries = tuple[MemoryEntry, ...]


class MemoryId(NamedTuple):
    owner_hash: str
    """Empty for the operator."""
    name: str

    def __str__(self) -> str:
        return f"{self.owner_hash}/{self.name}"


class MemorySummary(Record):
    name: str
    lessons: int
    notes: int
    updated_at: datetime


def size_of(entries: Sequence[MemoryEntry]) -> int:
    """In bytes, of a memory that holds these."""
    return ROW_BYTES + sum(len(entry.model_dump_json(ensure_ascii=True)) for entry in entries)


@transaction
def read_memory(db: Connection, memory: MemoryId) -> Entries:
    """Oldest first. One that was never written is empty."""
    return tuple(map(MemoryEntry.model_validate, db.scalar(select(memories.c.entries).filter_by(id=str(memory))) or ()))


@transaction
def list_memories(db: Connection, owner_hash: str) -> list[MemorySummary]:
    """The most recently changed first."""
    own = select(*memories.c["name", "entries", "updated_at"]).filter_by(owner_hash=owner_hash)
    found = []
    for name, entries, updated_at in db.execute(own.order_by(memories.c.updated_at.desc()).limit(MAX_LISTED)):
        lessons = sum(entry["kind"] == "lesson" for entry in entries)
        found.append(MemorySummary(name=name, lessons=lessons, notes=len(entries) - lessons, updated_at=updated_at))
    return found


def add_to_memory(db: Connection, memory: MemoryId, visitor: str | None, added: Sequence[MemoryEntry]) -> Entries:
    return _change(db, memory, visitor, lambda entries: merged(entries, added))


add_entries = transaction(add_to_memory)


@transaction
def replace_entry(db: Connection, memory: MemoryId, visitor: str | None, key: str, text: str | None) -> Entries:
    """The entry keeps its place, and becomes the owner's. With no text it is deleted."""

    def replaced(entries: Entries) -> Entries:
        if not (old := next((one for one in entries if one.key == key), None)):
            raise NotFound(NO_ENTRY)
        if text is None:
            return tuple(one for one in entries if one is not old)
        new = MemoryEntry(kind=old.kind, text=text, level=old.level, edited=True)
        return tuple(new if one is old else one for one in entries if one is old or one.key != new.key)

    return _change(db, memory, visitor, replaced)


@transaction
def clear_memory(db: Connection, memory: MemoryId) -> bool:
    """False if it held nothing."""
    return bool(db.execute(delete(memories).filter_by(id=str(memory))).rowcount)


def _change(db: Connection, memory: MemoryId, visitor: str | None, change: Callable[[Entries], Entries]) -> Entries:
    stamp = {"updated_at": time.time(), "visitor": visitor}
    new = (sqlite.insert if db.dialect.name == "sqlite" else postgresql.insert)(memories)
    # One statement makes the row or locks it, so it cannot be cleared in between.
    locking = new.values(id=str(memory), **memory._asdict(), **stamp, entries=[], size=0)
    stored = db.scalar(locking.on_conflict_do_update(index_elements=["id"], set_=stamp).returning(memories.c.entries))
    if entries := change(tuple(map(MemoryEntry.model_validate, stored or ()))):
        values = {"entries": [entry.model_dump() for entry in entries], "size": size_of(entries)}
        db.execute(update(memories).filter_by(id=str(memory)).values(values))
    else:
        db.execute(delete(memories).filter_by(id=str(memory)))
    return entries
