"""The external agents' tools, as Inspect's. The sample names the run, so no call has a run or a token."""

import json
from contextlib import suppress
from typing import Any

from inspect_ai.model import ContentImage, ContentText
from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParams, ToolResult, ToolSource
from inspect_ai.util import store_as

from arcade.agents.tools import executor
from arcade.agents.tools.board import Drag
from arcade.agents.tools.external import Rewind
from arcade.agents.tools.parsing import read_call
from arcade.agents.tools.schema import BadCall
from arcade.agents.tools.table import tools_for
from arcade.evals.runs import ArcadeFault, SampleRun, call_tool
from arcade.external.tools import RunAuth, tool_specs
from arcade.journal.values import LEAD, ToolCall, has_explorers
from arcade.runs.external import ExternalResult

NO_UNDO = "In this evaluation the real board cannot be rewound."
ENDED = "The run has ended, so nothing was done."
NORMALIZER = "__TOOL_CANONICAL_ARGUMENTS__"
"""Inspect calls this attribute of a tool on its arguments, before it checks them against the schema."""


class SampleTools(ToolSource):
    def __init__(self, state: TaskState | None = None) -> None:
        self._state = state
        """It is marked as completed when the run ends, which stops a solver such as `generate`."""

    async def tools(self) -> list[Tool]:
        sample = store_as(SampleRun)
        if not sample.run:
            raise ArcadeFault("The arcade's tools work only in one of its tasks, such as arcade/levels.")
        snapshots = has_explorers(sample.mode)
        offered = tools_for("external", sample.mode, sample.by_cursor)
        return [_as_inspect_tool(tool, snapshots, self._state) for tool in offered if snapshots or tool is not Rewind]


def content_of(result: ExternalResult) -> list[Any]:
    content: list[ContentText | ContentImage] = [ContentText(text=result.text)]
    for picture in result.pictures:
        content += [ContentText(text=f"{picture.label}:"), ContentImage(image=picture.data_url)]
    fields = {name: getattr(result, name) for name in ("ok", "branch", "revision", "solved", "outcome")}
    return [*content, ContentText(text=json.dumps(fields))]


def _as_inspect_tool(tool: type[executor.Tool], snapshots: bool, state: TaskState | None) -> Tool:
    spec = next(spec for spec in tool_specs() if spec.name == tool.name)
    unwanted = {*RunAuth.model_fields, *([] if snapshots else ["branch"])}
    # Inspect requires a description of every field, even of one whose name says it all.
    properties = {
        name: {"description": name} | field for name, field in spec.schema["properties"].items() if name not in unwanted
    }
    required = [name for name in spec.schema["required"] if name not in unwanted]

    async def execute(**kwargs: Any) -> ToolResult:
        # The built-in agents have no undo, and a solve would mean less with one.
        if tool is Rewind and kwargs.get("branch") in (None, "", LEAD):
            raise ToolError(f"{NO_UNDO} Name a snapshot as the branch.")
        result = await call_tool(sample := store_as(SampleRun), tool.name, kwargs)
        if state and sample.ended:
            state.completed = True
        if result is None:
            raise ToolError(ENDED)
        return content_of(result)

    def normalize(arguments: dict[str, Any]) -> dict[str, Any]:
        """A loose call that has one meaning, in strict form. Any other stays as it is, and is refused."""
        target = {name: arguments[name] for name in arguments if name in properties.keys() - tool.model_fields.keys()}
        own = json.dumps({name: value for name, value in arguments.items() if name not in target})
        with suppress(BadCall):
            read = read_call(ToolCall(id="", name=tool.name, arguments=own), [tool])
            given = {name: value for name, value in target.items() if value not in (None, "")}
            return read.model_dump(mode="json", exclude_unset=True) | given
        return arguments

    setattr(execute, NORMALIZER, normalize)
    # The rest of a drag's description is about batches, which only the arcade's own loop makes.
    description = spec.description.partition("\n\n")[0] if tool is Drag else spec.description
    parameters = ToolParams(properties=properties, required=required)
    return ToolDef(execute, tool.name, description, parameters, parallel=False, max_output=0).as_tool()
