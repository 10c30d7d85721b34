"""An outside agent for tests: the MCP SDK's own client."""

import json
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.support.service import ARCADE, environment


class Said:
    def __init__(self, result):
        self.text = result.content[0].text
        self.pictures = [block for block in result.content if block.type == "image"]
        self.facts = json.loads(result.content[-1].text)
        self.ok = self.facts["ok"]
        assert self.ok != result.is_error


class ExternalPlayer:
    def __init__(self, client):
        self.client = client
        self.ticket = {}

    async def ask(self, tool, **arguments):
        return Said(await self.client.call_tool(tool, arguments))

    async def start(self, level, agent_name="Test agent", **more):
        said = await self.ask("start_run", level=level, agent_name=agent_name, **more)
        assert said.ok, said.text
        self.ticket = {key: said.facts[key] for key in ("run", "owner_token")}
        self.run = said.facts["run"]
        return said

    async def __call__(self, tool, **arguments):
        return await self.ask(tool, **self.ticket | arguments)


@asynccontextmanager
async def over_http(service, **options):
    async with Client(f"{service.url}/mcp", **options) as client:
        yield ExternalPlayer(client)


@asynccontextmanager
async def over_stdio(data, *flags, sandbox="off", **options):
    command = StdioServerParameters(
        command=ARCADE[0], args=[*ARCADE[1:], "mcp", *flags], env=environment(data, sandbox)
    )
    async with Client(command, **options) as client:
        yield ExternalPlayer(client)
