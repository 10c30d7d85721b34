"""The form of a tool's call and of its result."""

import inspect
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from arcade.journal.values import CallStatus
from arcade.providers.protocol import ToolSpec
from puzzles.core.blobs import Picture

Note = Annotated[str, Field(max_length=4_000)]
Moves = Annotated[str, Field(max_length=50_000)]


class ToolSchema(BaseModel):
    """A subclass's docstring and fields are what a player reads, and an instance is one call's arguments."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
    name: ClassVar[str]
    read_only: ClassVar[bool] = False
    recommends_moves: ClassVar[bool] = False
    """Whether its `moves` are only advice, so that it may have none, and a stray count beside them does no harm."""


class BadCall(Exception):
    """A call that names no tool on offer, or whose arguments do not fit. The message is for the player."""


@dataclass(frozen=True)
class ToolResult:
    text: str
    status: CallStatus = "ok"
    board: str = ""
    """The observation that follows the text."""
    needs_observation: bool = False
    """Whether the board is still to be drawn. Of a turn's results that need it, only the last gets it."""
    tool_call: int | None = None
    pictures: tuple[Picture, ...] = ()

    @property
    def ok(self) -> bool:
        return self.status in ("ok", "final")

    @property
    def ran(self) -> bool:
        return self.status in ("ok", "error")

    @property
    def full_text(self) -> str:
        return f"{self.text}\n\n{self.board}" if self.board else self.text


@cache
def spec_of(tool: type[ToolSchema]) -> ToolSpec:
    return ToolSpec(tool.name, inspect.cleandoc(tool.__doc__ or ""), json_schema(tool))


def json_schema(arguments: type[BaseModel]) -> dict[str, Any]:
    schema = arguments.model_json_schema()
    del schema["title"], schema["description"]
    for field in schema["properties"].values():
        if "anyOf" in field:  # Leaving a field out is the plainer way to say null.
            field |= field.pop("anyOf")[0]
            del field["default"]
        # Titles repeat the names, and length limits blow up the grammars of servers that constrain their output.
        for part in (field, field.get("items", {})):
            part.pop("title", None)
            part.pop("maxLength", None)
    return schema
