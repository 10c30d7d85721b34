"""The tools as an outside agent is offered them: two to get started, and then those of any player, with an address."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from arcade.agents.tools import schemas
from arcade.agents.tools.schemas import PLAYING, Tool, schema_of, spec_of
from arcade.journal.agent_tokens import AgentToken
from arcade.journal.values import AgentName, Mode
from arcade.providers.protocol import ToolSpec
from arcade.runs.external import target_keys
from puzzles.core.world import ObservationKind


class ListLevels(Tool):
    """List the puzzle families and their levels, easiest first."""

    name = "list_levels"
    family: Annotated[str, Field(max_length=100)] = ""
    """Only this family's, such as sokoban."""


class StartRun(Tool):
    """Start playing a level. Returns the rules, the board, and a link for your user to watch: give it to them."""

    name = "start_run"
    level: Annotated[str, Field(max_length=1_000)]
    """An id from list_levels, such as sokoban/first-push or maze/15x15@42."""
    agent_name: AgentName
    """What to call you on the page and the leaderboard, such as your model and client."""
    agent_token: AgentToken | None = None
    """From your last start_run, to keep your runs in one leaderboard row. Leave it out the first time."""
    mode: Mode = "team"
    """`helpers` allows run_helper, `explorers` allows snapshots, `team` both and `solo` neither. Modes rank apart."""
    observation: ObservationKind | None = None
    """How you see the board. Leave it out for the family's usual way."""
    lessons: bool = True
    """Whether to remind you of your refused and repeated actions."""
    published: bool = False
    """Whether a public arcade lists the run, and ranks it."""


class RunAuth(BaseModel):
    """What makes a call one of a run."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    run: Annotated[str, Field(max_length=100)]
    """From start_run."""
    owner_token: Annotated[str, Field(max_length=100)]
    """From start_run."""


READ_ONLY = (ListLevels.name, schemas.ReadRules.name, schemas.Observe.name)

_ADDRESS = {
    "branch": {"type": "string", "description": "A snapshot from open_branch. Leave it out for the real board."},
    "revision": {
        "type": "integer",
        "description": "The last that you saw of the board that this acts on. If it has moved on, nothing is done.",
    },
}
_ADOPT_REVISION = "The last that you saw of the real board, not the snapshot's. If it has moved on, nothing is done."


@cache
def menu() -> tuple[ToolSpec, ...]:
    return spec_of(ListLevels), spec_of(StartRun), *map(_addressed, PLAYING)


def _addressed(tool: type[Tool]) -> ToolSpec:
    spec, ticket = spec_of(tool), schema_of(RunAuth)
    unwanted = {"branch": tool in schemas.REAL_BOARD_ONLY, "revision": tool.name in READ_ONLY}
    address = {
        key: _ADDRESS[field]
        for key, field in target_keys(tool.name).items()
        if field in _ADDRESS and not unwanted[field]
    }
    if tool is schemas.Adopt:
        address["revision"] = _ADDRESS["revision"] | {"description": _ADOPT_REVISION}
    schema: dict[str, Any] = {
        "properties": {**ticket["properties"], **spec.schema["properties"], **address},
        "required": [*ticket["required"], *spec.schema.get("required", ())],
    }
    return replace(spec, schema=spec.schema | schema)
