"""What the builder page asks of a family whose level is one JSON file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from puzzles.core.world import Level


class _Answer(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class DraftFault(_Answer):
    place: tuple[str, ...]
    """The keys that lead to it. A position in a list counts from 1."""
    message: str
    """In an author's words, with names and not ids."""
    is_warning: bool = False
    """Whether the level can be played in spite of it."""
    repair: Literal["remove", "rename"] | None = None
    """What mends it, where no field can: removing the value at its place, or giving that part a new id."""


class DraftCheck(_Answer):
    status: Literal["invalid", "unfinishable", "finishable"]
    """Nothing is searched while a draft is `invalid`."""
    faults: tuple[DraftFault, ...] = ()
    more_faults: int = 0
    """How many are left out."""
    unreachable: tuple[str, ...] = ()
    """The ids of what can never be found."""
    solution: tuple[str, ...] = ()
    """A sentence for each move. It shows no value of any secret."""
    par: int | None = None
    """Null unless the solution was proved to be a shortest one."""


class DraftFormat(_Answer):
    file_schema: dict[str, Any]
    """The file's JSON Schema. A field that holds ids also has `refers`: the tables whose ids it may hold."""
    reserved_ids: tuple[str, ...]
    unique_ids: tuple[str, ...]
    """The tables among which no id may come twice."""
    max_bytes: int
    starter: str
    """The text of a small file that can be finished."""


class DraftText(_Answer):
    text: str
    """JSON, with its keys in their order."""


@dataclass(frozen=True, kw_only=True)
class Editor:
    """Its functions are sent to worker processes, so each has a name in its module."""

    describe: Callable[[], DraftFormat]
    source: Callable[[Level], DraftText]
    """The file of a level."""
    read: Callable[[bytes], DraftText]
    """A file as it was saved, whatever its faults. Raises `BadLevel` only if it is no such file at all."""
    check: Callable[[bytes], DraftCheck]
