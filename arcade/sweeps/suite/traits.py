"""All that changes how an entry plays, by name. Ids, groups, labels and comparisons are derived from these."""

from collections.abc import Mapping
from typing import Literal

from arcade.journal.memory import MEMORY_KINDS
from arcade.journal.values import DEFAULT, Sampling, has_explorers, has_helpers
from arcade.providers.registry import is_official_address
from arcade.runs.config import RunConfig
from arcade.runs.models import ModelChoice

SandboxName = Literal["docker", "wasm", "none"]
Traits = Mapping[str, str | float | bool | None]
"""A trait that cannot change an entry's play is left out. None is the default, or what was never recorded."""

OFFICIAL = "official"
"""The endpoint of every model that is called at its provider's own address."""
MODEL_LIMITS = frozenset({"max_cost", "max_tokens", "max_reply_tokens", "max_explorer_reply_tokens"})
EXPLORER_LIMITS = frozenset({"max_explorers", "max_parallel", "max_explorer_turns", "max_explorer_reply_tokens"})
MACHINE_TRAITS = frozenset({"sandbox", "pricing", "explorer_pricing"})
"""Known only to the process that plays: its sandbox, and whether its keys make a local server free."""
SAMPLING_TRAITS = frozenset(Sampling.model_fields)
EXPLORER_TRAITS = frozenset(
    f"explorer_{name}" for name in ("agent", "effort", "price", "pricing", "endpoint", *SAMPLING_TRAITS)
)
"""Each is None where explorers have the lead's."""
OPTIONAL_TRAITS = SAMPLING_TRAITS | EXPLORER_TRAITS | {"memory"}
"""While one is None, it is no part of an id."""
AGENT_TRAITS = {"agent", "plugin", "effort", "lessons", "price", "pricing", "prompts"} | (
    OPTIONAL_TRAITS - {"explorer_endpoint", "memory"}
)
"""Entries that differ only in these rank together."""


def endpoint_of(base_url: str | None) -> str | None:
    return OFFICIAL if is_official_address(base_url) else base_url


def config_traits(config: RunConfig) -> Traits:
    unused = (set() if config.provider else MODEL_LIMITS) | (set() if has_explorers(config.mode) else EXPLORER_LIMITS)
    traits: Traits = {
        "agent": config.agent,
        "explorers": has_explorers(config.mode),
        "helpers": has_helpers(config.mode),
        "observation": config.observation,
        **{name: float(value) for name, value in config.limits if name not in unused},
    }
    if config.agent_kind in MEMORY_KINDS:
        traits = {**traits, "lessons": config.lessons, "memory": True if config.remember else None}
    if not config.provider:
        return traits
    lead, *explorers = config.models
    traits = {**traits, **_model_traits(lead)}
    return {**traits, **_explorer_traits(lead, *explorers)} if explorers else traits


def without_defaults(traits: Traits) -> Traits:
    return {name: value for name, value in traits.items() if value is not None or name not in OPTIONAL_TRAITS}


def _model_traits(model: ModelChoice) -> Traits:
    price = " ".join(f"{part}={rate!r}" for part, rate in model.price.complete()) if model.price else None
    return {
        "effort": model.effort,
        **dict(model.sampling or Sampling()),
        "endpoint": endpoint_of(model.base_url),
        "price": price,
    }


def _explorer_traits(lead: ModelChoice, explorer: ModelChoice) -> Traits:
    leads, own = ({"agent": model.agent, **_model_traits(model)} for model in (lead, explorer))
    changed = {name: DEFAULT if value is None else value for name, value in own.items() if value != leads[name]}
    return {f"explorer_{name}": changed.get(name) for name in own}


def as_explorers_have_it(traits: Traits, name: str) -> str | float | None:
    """One of the `EXPLORER_TRAITS`, whether it is their own or the lead's."""
    value = traits[name.removeprefix("explorer_")] if traits[name] is None else traits[name]
    return None if value == DEFAULT else value


def join_names(names: list[str]) -> str:
    """As in "prompts, version and sandbox"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
