"""Executes an external agent's tool calls. Every error becomes a reply that a model can act on."""

import asyncio
import json
import logging
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from arcade.agents.tools.external import ReadRules
from arcade.agents.tools.parsing import read_call, tool_name
from arcade.agents.tools.schema import BadCall
from arcade.agents.tools.table import EXTERNAL_TOOLS
from arcade.errors import BadInput, NotOwner, OverLimit, SessionFailed, StorageError
from arcade.external.tools import ALL_TOOLS, ListLevels, RunAuth, StartRun
from arcade.journal.agent_tokens import new_agent_token
from arcade.journal.values import EXTERNAL, ToolCall
from arcade.live.family import LiveFamily
from arcade.quotas import Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.storage import retention
from arcade.validation import explain
from puzzles.core.blobs import Picture
from puzzles.core.family import Family
from puzzles.core.world import BadLevel
from puzzles.registry import FAMILIES, family_named

EXAMPLE_LEVELS = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reply:
    ok: bool
    text: str
    pictures: tuple[Picture, ...] = ()
    fields: dict[str, Any] = field(default_factory=dict, repr=False)
    """Sent as JSON after the text."""


@dataclass(frozen=True)
class ToolDispatcher:
    runtime: Runtime
    visitor: Visitor
    address: str
    """Of the page, for links."""
    public: bool = False
    agent_token: str | None = field(default=None, repr=False)
    """For runs that bring none, where every caller is the same person."""

    async def call(self, name: str, arguments: dict[str, Any]) -> Reply:
        name = tool_name(name, EXTERNAL_TOOLS)
        try:
            if any(tool.name == name for tool in EXTERNAL_TOOLS):
                return await self._play(name, arguments)
            call = ToolCall(id="", name=name, arguments=json.dumps(arguments))
            tool = read_call(call, ALL_TOOLS)
            if isinstance(tool, ListLevels):
                return await asyncio.to_thread(_list_levels, tool.family, self.runtime.settings)
            assert isinstance(tool, StartRun)
            return await self._start(tool)
        except NotOwner:
            return Reply(False, "That is not this run's owner_token. Send the one that start_run gave.")
        except (BadCall, BadInput, BadLevel, OverLimit, SessionFailed, StorageError) as error:
            return Reply(False, str(error))
        except Exception:
            log.exception("An external agent's call failed")
            return Reply(False, "The arcade hit an error of its own. Observe the board before you go on.")

    async def _start(self, asked: StartRun) -> Reply:
        runtime, level = self.runtime, await self.runtime.levels.find(self.visitor, asked.level)
        if asked.published and self.public:
            await retention.require_publishable(runtime.store, [level.id])
        token = {"agent_token": asked.agent_token or self.agent_token or new_agent_token()}
        config = RunConfig(agent=EXTERNAL, **asked.model_dump(exclude={"level", "published"}) | token)
        run = await create_run(runtime, self.visitor, SeededLevel(level), config)
        if asked.published:
            await runtime.store.set_flags("run", run.id, published=True)
        link, auth = f"{self.address}/runs/{run.id}", {"run": run.id, "owner_token": run.owner_token}
        # Through `call`, so that no failure now can cost the agent its owner token.
        first = await self.call(ReadRules.name, auth)
        text = f"The run has started. Watch it at {link}\n\n{first.text}"
        return Reply(first.ok, text, first.pictures, {**auth, **token, "url": link, **first.fields})

    async def _play(self, name: str, arguments: dict[str, Any]) -> Reply:
        try:
            auth = RunAuth.model_validate(arguments)
        except ValidationError as error:
            raise BadCall(f"The call was not run ({explain(error)}). start_run gives a run and its token.") from None
        await self.runtime.store.require_owner("run", auth.run, auth.owner_token)
        own = {key: value for key, value in arguments.items() if key not in RunAuth.model_fields}
        answer = await self.runtime.external_runs.call(
            self.visitor, auth.run, name, own | {"by": "agent", "observe": True}, auth.owner_token
        )
        fields = {name: getattr(answer, name) for name in ("branch", "revision", "solved", "outcome")}
        return Reply(answer.ok, answer.text, answer.pictures, {"run": auth.run, **fields})


def _list_levels(only: str, settings: Settings) -> Reply:
    """A live family has too many levels to list unasked."""
    families = [family_named(only)] if only else [family for family in FAMILIES.values() if family.levels()]
    listed = [family for family in families if only or not family.live]
    ids = [level.id for family in listed for level in family.levels()]
    parts = (_describe(family, settings, whole=family in listed) for family in families)
    return Reply(True, "\n\n".join(parts), fields={"levels": ids})


def _describe(family: Family, settings: Settings, *, whole: bool) -> str:
    lines = [f"# {family.name}: {family.tagline}{' You must be able to see pictures.' if family.needs_vision else ''}"]
    levels = family.levels()
    lines += [f"- {level.id}: {level.blurb}" for level in (levels if whole else levels[:EXAMPLE_LEVELS])]
    if not levels:
        lines.append("It has no level that you can start.")
    elif isinstance(family, LiveFamily):
        if not whole:
            lines.append(f'For all {len(levels):,}, call list_levels with the family "{family.name}".')
        lines.append(family.problem(settings) or f"Each run draws its own page. A seed fixes it: {levels[0].id}@7")
    if fresh := ", ".join(f"{family.name}/{preset.name}@SEED" for preset in family.presets()):
        lines.append(f"Fresh levels, with any whole number as SEED: {fresh}")
    return "\n".join(lines)
