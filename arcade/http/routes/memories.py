"""Routes by which an owner reads and changes their memories."""

import re
from collections.abc import Sequence
from typing import Annotated

from litestar import delete, get, post, put
from litestar.params import Parameter
from pydantic import TypeAdapter, ValidationError, field_validator

from arcade.errors import BadInput
from arcade.http.dependencies import OWNER, Authorization, bearer
from arcade.journal.memory import EntryText, MemoryEntry
from arcade.journal.values import Record
from arcade.quotas import Visitor
from arcade.runs.config import MemoryToken
from arcade.runs.recall import NEEDS_TOKEN, Memory, memory_id, memory_owner
from arcade.runs.runtime import Runtime
from arcade.storage import memories
from arcade.storage.memories import MemoryId, MemorySummary

WHOSE = "The token is the `memory_token` of your runs. Without one, a private service gives the command's memories."
_TOKEN: TypeAdapter[str] = TypeAdapter(MemoryToken)

EntryId = Annotated[str, Parameter(description="It changes with the entry's text, so a stale edit gets 404.")]


class EntryChange(Record):
    text: EntryText
    """It will be in the journal of each run that recalls it."""

    @field_validator("text")
    @classmethod
    def _no_key(cls, text: str) -> str:
        """The service does not know its visitors' keys, so it can go only by their usual form."""
        if re.search(r"\bsk-[\w-]{24,}", text):
            raise ValueError("it holds a key, and what a run recalls is public. Take the key out")
        return text


def _token(authorization: str) -> str | None:
    try:
        return _TOKEN.validate_python(bearer(authorization, "the memory token")) if authorization else None
    except ValidationError:
        raise BadInput(NEEDS_TOKEN) from None


def _named(name: str, visitor: Visitor, authorization: str) -> MemoryId:
    return memory_id(name, visitor, _token(authorization))


def _owners(text: str) -> Sequence[MemoryEntry]:
    return [MemoryEntry(kind="lesson", text=text, edited=True)]


@get("/api/memories", summary="List your memories, the latest first", description=WHOSE, security=OWNER)
async def get_memories(runtime: Runtime, visitor: Visitor, authorization: Authorization = "") -> list[MemorySummary]:
    return await memories.list_memories(runtime.store, memory_owner(visitor, _token(authorization)))


@get("/api/memories/{name:str}", summary="Get a memory", description="One never written is empty.", security=OWNER)
async def get_memory(name: str, runtime: Runtime, visitor: Visitor, authorization: Authorization = "") -> Memory:
    return Memory.of(name, await memories.read_memory(runtime.store, _named(name, visitor, authorization)))


@delete("/api/memories/{name:str}", summary="Clear a memory", description="Journals keep their copies.", security=OWNER)
async def clear_memory(name: str, runtime: Runtime, visitor: Visitor, authorization: Authorization = "") -> None:
    await memories.clear_memory(runtime.store, _named(name, visitor, authorization))


@post("/api/memories/{name:str}/entries", summary="Add a lesson to a memory", security=OWNER)
async def add_lesson(
    name: str, data: EntryChange, runtime: Runtime, visitor: Visitor, authorization: Authorization = ""
) -> Memory:
    memory, added = _named(name, visitor, authorization), _owners(data.text)
    with visitor.storing(memories.size_of(added)):
        return Memory.of(name, await memories.add_entries(runtime.store, memory, visitor.key, added))


@put("/api/memories/{name:str}/entries/{entry:str}", summary="Change an entry's text", security=OWNER)
async def change_entry(
    name: str, entry: EntryId, data: EntryChange, runtime: Runtime, visitor: Visitor, authorization: Authorization = ""
) -> Memory:
    memory = _named(name, visitor, authorization)
    with visitor.storing(memories.size_of(_owners(data.text))):
        return Memory.of(name, await memories.replace_entry(runtime.store, memory, visitor.key, entry, data.text))


@delete("/api/memories/{name:str}/entries/{entry:str}", summary="Delete an entry", status_code=200, security=OWNER)
async def delete_entry(
    name: str, entry: EntryId, runtime: Runtime, visitor: Visitor, authorization: Authorization = ""
) -> Memory:
    memory = _named(name, visitor, authorization)
    return Memory.of(name, await memories.replace_entry(runtime.store, memory, visitor.key, entry, None))
