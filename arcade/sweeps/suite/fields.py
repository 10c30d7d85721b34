"""The types of values that a suite and its variants share."""

import unicodedata
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from arcade.agents.registry import installed_plugin, plugins
from arcade.journal.values import EXTERNAL, PLANNER, no_boolean
from arcade.providers.built_in import COMPATIBLE
from arcade.providers.credentials import provider_address
from arcade.providers.registry import PROVIDERS, model_agent_forms
from arcade.runs.config import RunConfig, agent_problem
from arcade.sweeps.suite.errors import nearest
from puzzles.core.notation import quoted

MAX_VALUES = 100
"""In a list of agents, modes or other values."""

T = TypeVar("T")


def unique(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


def checked_address(url: str | None) -> str | None:
    if url is not None:
        provider_address(COMPATIBLE.name, url)
    return url


def _one_line(name: str) -> str:
    if not name.strip() or not name.isprintable():
        raise ValueError('it must be one line of text, such as "explorers-or-not".')
    return unicodedata.normalize("NFC", name.strip())


def checked_agent(text: str) -> str:
    """Spaces beside the colon are dropped, since they would make another model of the same one."""
    provider, colon, model = (part.strip() for part in text.partition(":"))
    if provider == EXTERNAL:
        raise ValueError("a sweep drives its own runs, so it cannot have an external agent.")
    try:
        return RunConfig(agent=provider + colon + model).agent
    except ValidationError:
        if "@" in provider or installed_plugin(provider):
            raise ValueError(agent_problem(provider + colon + model) or "it is too long.") from None
        raise ValueError(f"{quoted(text, 60)} is not an agent. {_agent_fix(provider, model)}") from None


def _agent_fix(provider: str, model: str) -> str:
    if provider in PROVIDERS:
        return f"Write {provider}:MODEL, with the model's id in plain ASCII."
    if close := nearest(provider, [PLANNER, *plugins()]):
        return f"Did you mean {close}?"
    if not model:
        provider, _, model = provider.partition("/") if "/" in provider else ("", "", provider)
    makers = {spec.default_model.partition("-")[0]: name for name, spec in PROVIDERS.items() if spec.default_model}
    likely = nearest(provider, PROVIDERS) or makers.get(model.partition("-")[0])
    if likely and model:
        return f"Did you mean {quoted(f'{likely}:{model}', 80)}?"
    return f"Write {PLANNER}, or name the provider: {model_agent_forms()}."


Number = Annotated[T, BeforeValidator(no_boolean)]
Name = Annotated[str, Field(max_length=100), AfterValidator(_one_line)]
Agent = Annotated[str, Field(max_length=200), AfterValidator(checked_agent)]
