"""MCP, on standard input and output or over HTTP. The SDK takes a second to import, so load this on first use."""

import asyncio
import base64
import json
import logging
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from arcade.external.dispatch import Reply, ToolDispatcher
from arcade.external.tools import READ_ONLY, tool_specs
from arcade.journal.agent_tokens import new_agent_token
from arcade.quotas import OPERATOR
from arcade.runs.runtime import Runtime, stored_value
from arcade.version import VERSION

INSTRUCTIONS = (
    "Agent Arcade has puzzles for you to play while people watch. Call list_levels, then start_run, which gives the "
    "rules. Keep its run and owner_token: every playing tool needs both. Send its agent_token with your next "
    "start_run, to keep your runs in one leaderboard row."
)

# Its lesser messages quote requests, which hold owner tokens.
logging.getLogger("mcp").setLevel(logging.ERROR)


def _server(dispatcher: ToolDispatcher) -> Server[Any]:
    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=spec.name,
                    description=spec.description,
                    input_schema=spec.schema,
                    annotations=types.ToolAnnotations(
                        read_only_hint=spec.name in READ_ONLY, destructive_hint=False, open_world_hint=False
                    ),
                )
                for spec in tool_specs()
            ]
        )

    async def call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        # A call that its client gives up on is finished all the same, so that it leaves no half of a batch or helper.
        with anyio.CancelScope(shield=True):
            reply = await dispatcher.call(params.name, params.arguments or {})
        return _result(reply)

    return Server(
        "agent-arcade",
        version=VERSION,
        title="Agent Arcade",
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _result(reply: Reply) -> types.CallToolResult:
    """The fields go last, as text. A client may show its model `structuredContent` alone, and so lose the pictures."""
    content: list[types.ContentBlock] = [types.TextContent(text=reply.text)]
    for picture in reply.pictures:
        content.append(types.TextContent(text=f"{picture.label}:"))
        content.append(types.ImageContent(data=base64.b64encode(picture.data).decode(), mime_type=picture.media_type))
    content.append(types.TextContent(text=json.dumps({"ok": reply.ok, **reply.fields})))
    return types.CallToolResult(content=content, is_error=not reply.ok)


async def serve_stdio(folder: Path, runtime: Runtime, address: str) -> None:
    """Until the client closes its end. Whoever can start this owns the data folder, so it has one agent token."""
    token = await asyncio.to_thread(stored_value, folder, "agent-token", new_agent_token)
    server = _server(ToolDispatcher(runtime, OPERATOR, address, agent_token=token))
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def answer_http(dispatcher: ToolDispatcher, most_bytes: int, scope: Any, receive: Any, send: Any) -> None:
    """One request. With no sessions, any replica can take the next.

    Each request has its own server, since the dispatcher holds its visitor. Host and Origin have been checked.
    """
    manager = StreamableHTTPSessionManager(
        _server(dispatcher), json_response=True, stateless=True, max_request_body_size=most_bytes
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
