"""The MCP tools: two to get started, and the players' tools with arguments that name a run and a branch."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from arcade.agents.tools.executor import Tool
from arcade.agents.tools.explore import Adopt
from arcade.agents.tools.schema import ToolSchema, json_schema, spec_of
from arcade.agents.tools.table import EXTERNAL_TOOLS
from arcade.journal.values import AgentName
from arcade.providers.protocol import ToolSpec
from arcade.runs.config import run_options
from arcade.runs.external import target_keys


class ListLevels(ToolSchema):
    """List the puzzle families and their levels, easiest first."""

    name = "list_levels"
    read_only = True
    family: Annotated[str, Field(max_length=100)] = ""
    """Only this family's, such as sokoban."""


class StartRun(ToolSchema, run_options("agent_token", "mode", "observation", "lessons")):  # type: ignore[misc]
    """Start playing a level. Returns the rules, the board, and a link for your user to watch: give it to them."""

    name = "start_run"
    level: Annotated[str, Field(max_length=1_000)]
    """An id from list_levels, such as sokoban/first-push or maze/15x15@42."""
    agent_name: AgentName
    """What to call you on the page and the leaderboard, such as your model and client."""
    published: bool = False
    """Whether a public arcade lists the run, and ranks it."""


class RunAuth(BaseModel):
    """The arguments that name a call's run, and prove its ownership."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    run: Annotated[str, Field(max_length=100)]
    """From start_run."""
    owner_token: Annotated[str, Field(max_length=100)]
    """From start_run."""


ALL_TOOLS: tuple[type[ToolSchema], ...] = (ListLevels, StartRun, *EXTERNAL_TOOLS)
READ_ONLY = {tool.name for tool in ALL_TOOLS if tool.read_only}

_TARGET = {
    "branch": {"type": "string", "description": "A snapshot from open_branch. Leave it out for the real board."},
    "revision": {
        "type": "integer",
        "description": "The last that you saw of the board that this acts on. If it has moved on, nothing is done.",
    },
}
_ADOPT_REVISION = "The last that you saw of the real board, not the snapshot's. If it has moved on, nothing is done."


@cache
def tool_specs() -> tuple[ToolSpec, ...]:
    return spec_of(ListLevels), spec_of(StartRun), *map(_with_run_fields, EXTERNAL_TOOLS)


def _with_run_fields(tool: type[Tool]) -> ToolSpec:
    spec, auth = spec_of(tool), json_schema(RunAuth)
    unwanted = {"branch": tool.real_board_only, "revision": tool.read_only}
    target = {
        key: _TARGET[field] for key, field in target_keys(tool.name).items() if field in _TARGET and not unwanted[field]
    }
    if tool is Adopt:
        target["revision"] = _TARGET["revision"] | {"description": _ADOPT_REVISION}
    schema: dict[str, Any] = {
        "properties": {**auth["properties"], **spec.schema["properties"], **target},
        "required": [*auth["required"], *spec.schema.get("required", ())],
    }
    return replace(spec, schema=spec.schema | schema)
