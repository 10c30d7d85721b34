"""The built-in agents, as their entry points name them."""

from contextlib import AbstractAsyncContextManager, nullcontext

from arcade.agents.llm.agent import open_model_agent
from arcade.agents.llm.client import RunModels
from arcade.agents.planner.agent import Planner
from arcade.agents.protocol import Agent, RunContext
from arcade.agents.registry import AgentSpec


def _open_model(context: RunContext, models: RunModels | None) -> AbstractAsyncContextManager[Agent]:
    assert models, "A model's run has credentials."
    return open_model_agent(context, models)


PLANNER = AgentSpec("Classic searches, with no model.", "none", lambda context, _: nullcontext(Planner(context)))
MODEL = AgentSpec("A model that calls the tools, in one conversation.", "required", _open_model)
