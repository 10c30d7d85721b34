"""Whose memory a name stands for, and what a new run recalls."""

from collections.abc import Iterable
from typing import Self

from arcade.errors import BadInput
from arcade.journal.memory import MemoryEntry, Recall, checked_name
from arcade.journal.values import Record
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.run import Attempt, SeededLevel
from arcade.storage.memories import MemoryId, read_memory
from arcade.storage.owners import token_hash
from arcade.storage.store import Store

NEEDS_TOKEN = (
    "On a public service, a memory belongs to whoever holds its token. Make up 32 or more random characters, and "
    "send them as memory_token with a run, or as Authorization: Bearer TOKEN to /api/memories."
)


class StoredEntry(MemoryEntry):
    id: str


class Memory(Record):
    """As its owner reads it."""

    name: str
    entries: list[StoredEntry]
    """Oldest first."""

    @classmethod
    def of(cls, name: str, entries: Iterable[MemoryEntry]) -> Self:
        return cls(name=name, entries=[StoredEntry(id=entry.key, **dict(entry)) for entry in entries])


def memory_owner(visitor: Visitor, token: str | None) -> str:
    """Without a token it is the operator, whom a private service's page and the command both stand for."""
    if token is None and visitor.is_public:
        raise BadInput(NEEDS_TOKEN)
    return "" if token is None else token_hash(token)


def memory_id(name: str, visitor: Visitor, token: str | None = None) -> MemoryId:
    owner = memory_owner(visitor, token)
    try:
        return MemoryId(owner, checked_name(name))
    except ValueError as error:
        raise BadInput(f"That cannot be a memory: {error}.") from None


async def recall_for(
    store: Store, visitor: Visitor, start: SeededLevel, config: RunConfig, attempt: Attempt | None
) -> tuple[Recall | None, str | None]:
    """With the owner of the stored memory that the run is to add to, if there is one."""
    if attempt:
        return attempt.recall, None
    if config.remember is None:
        return start.inherited_memory, None
    if start.shared_as:
        raise BadInput("A race starts everyone equal, so it takes no memory. To compare with and without, use a sweep.")
    if start.world:
        raise BadInput("A run on your own tab takes no memory, since a page could plant text in it for later runs.")
    owner = memory_owner(visitor, config.memory_token)
    return Recall(name=config.remember, entries=await read_memory(store, MemoryId(owner, config.remember))), owner
