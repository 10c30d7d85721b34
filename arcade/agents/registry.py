"""The agents that the arcade drives, found by entry point: the planner, the model's own agent, and plug-ins."""

import inspect
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from arcade.journal.values import EXTERNAL, MODEL, PLANNER
from arcade.providers.registry import PROVIDERS
from puzzles.core.plugins import InvalidPlugin, Registry

if TYPE_CHECKING:
    from arcade.agents.llm.client import RunModels
    from arcade.agents.protocol import Agent, RunContext

OpenAgent = Callable[["RunContext", "RunModels | None"], AbstractAsyncContextManager["Agent"]]


@dataclass(frozen=True)
class AgentSpec:
    description: str
    model: Literal["required", "optional", "none"]
    open: OpenAgent
    source: str | None = None
    """A plug-in's package and version, with a hash of its code. None for a built-in agent."""


def _check(name: str, play: Any) -> AgentSpec:
    if AGENTS.source(name) is None:
        assert isinstance(play, AgentSpec)
        return play
    if name == EXTERNAL or name in PROVIDERS:
        raise InvalidPlugin(f"the name {name} is taken by {'external play' if name == EXTERNAL else 'a provider'}")
    if not inspect.iscoroutinefunction(play):
        raise InvalidPlugin("it must be an `async def` that takes (game) or (game, model)")
    signature = inspect.signature(play)
    alone, with_model = _accepts(signature, 1), _accepts(signature, 2)
    if not (alone or with_model):
        raise InvalidPlugin("its parameters must be (game), (game, model) or (game, model=None)")
    # The engine is slow to import.
    from arcade.agents.plugin.agent import open_plugin_agent

    return AgentSpec(
        description=(inspect.getdoc(play) or "").partition("\n")[0],
        model="optional" if alone and with_model else "none" if alone else "required",
        open=partial(open_plugin_agent, play),
        source=AGENTS.version(name),
    )


def _accepts(signature: inspect.Signature, arguments: int) -> bool:
    try:
        signature.bind(*[None] * arguments)
    except TypeError:
        return False
    return True


AGENTS: Registry[AgentSpec] = Registry("agent_arcade.agents", _check)


def plugins() -> dict[str, AgentSpec]:
    return {name: spec for name, spec in AGENTS.items() if spec.source}


def installed_plugin(name: str) -> bool:
    """Whether it works or not."""
    return name not in (PLANNER, MODEL) and (name in AGENTS or AGENTS.problem(name) is not None)


def plugin_problem(name: str, *, with_model: bool) -> str | None:
    """Why no plug-in of this name can play here, with a model or without one."""
    if not installed_plugin(name):
        return f"No plug-in agent named {name} is installed."
    if (spec := AGENTS.get(name)) is None:
        return AGENTS.problem(name)
    if with_model and spec.model == "none":
        return f"The agent {name} takes no model. Write {name} alone."
    if not with_model and spec.model == "required":
        return f"The agent {name} needs a model. Write {name}@PROVIDER:MODEL."
    return None
