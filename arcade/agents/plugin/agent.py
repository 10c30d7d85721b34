"""Supplies a plug-in's players, and the run's model if it has one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

from arcade.agents.branch import Branch
from arcade.agents.clock import Clock
from arcade.agents.endings import BranchEnded
from arcade.agents.llm.agent import ModelAgent, open_model_agent
from arcade.agents.llm.client import RunModels
from arcade.agents.plugin.player import Play, PluginPlayer
from arcade.agents.protocol import RunContext


@dataclass
class PluginAgent:
    play: Play
    context: RunContext
    model: ModelAgent | None
    players: list[PluginPlayer] = field(default_factory=list)

    def player(self, branch: Branch) -> PluginPlayer:
        player = PluginPlayer(self.play, self.context, branch, self.model.client(branch) if self.model else None)
        self.players.append(player)
        return player

    def blame_timeout(self, reason: str, clock: Clock) -> BranchEnded | None:
        return self.model.blame_timeout(reason, clock) if self.model else None


@asynccontextmanager
async def open_plugin_agent(play: Play, context: RunContext, models: RunModels | None) -> AsyncIterator[PluginAgent]:
    async with open_model_agent(context, models) if models else nullcontext() as model:
        agent = PluginAgent(play, context, model)
        try:
            yield agent
        finally:
            await asyncio.gather(*(player.aclose() for player in agent.players))
