"""Which functions and names the registry accepts as agents."""

import json

import pytest
from pydantic import ValidationError

from arcade.agents.registry import AGENTS
from arcade.runs.config import RunConfig
from tests.support.plugin_agents import MODEL, register


async def alone(game): ...


async def with_model(game, model): ...


async def too_many(game, model, more): ...


@pytest.mark.parametrize(
    ("name", "function", "agent", "message"),
    [
        ("mine", with_model, "mine", "needs a model. Write mine@PROVIDER:MODEL"),
        ("mine", with_model, f"mine:{MODEL}", "Write mine@PROVIDER:MODEL"),
        ("mine", alone, f"mine@{MODEL}", "takes no model"),
        ("mine", alone, f"other@{MODEL}", "No plug-in agent named other"),
        ("mine", alone, f"planner@{MODEL}", "No plug-in agent named planner"),
        ("mine", alone, "model", r"a plug-in agent \(mine\)"),
        ("mine", json.loads, "mine", "The plug-in mine of research 1.0 .* is left out"),
        ("mine", too_many, f"mine@{MODEL}", "The plug-in mine of research 1.0 .* is left out"),
        ("anthropic", alone, "anthropic", "The plug-in anthropic of research 1.0 .* is left out"),
    ],
)
def test_an_agent_that_cannot_play_is_refused_by_name(monkeypatch, name, function, agent, message):
    register(monkeypatch, function, name)
    with pytest.raises(ValidationError, match=message):
        RunConfig(agent=agent)
    assert RunConfig(agent=MODEL).agent_kind == "model"


def test_no_plug_in_can_be_named_external(monkeypatch):
    register(monkeypatch, alone, "external")
    assert "The plug-in external" in AGENTS.problem("external")
    assert RunConfig(agent="external").agent_kind == "external"
