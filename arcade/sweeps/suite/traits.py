"""All that changes how an entry plays, by name. Ids, groups, labels and comparisons are derived from these."""

from collections.abc import Mapping
from typing import Literal

from arcade.journal.values import has_explorers, has_helpers
from arcade.providers.registry import is_official_address
from arcade.runs.config import RunConfig

SandboxName = Literal["docker", "wasm", "none"]
Traits = Mapping[str, str | float | bool | None]
"""A trait that cannot change an entry's play is left out. None is the default, or what was never recorded."""

OFFICIAL = "official"
"""The endpoint of every model that is called at its provider's own address."""
MODEL_LIMITS = frozenset({"max_cost", "max_tokens", "max_reply_tokens", "max_explorer_reply_tokens"})
EXPLORER_LIMITS = frozenset({"max_explorers", "max_parallel", "max_explorer_turns", "max_explorer_reply_tokens"})
MACHINE_TRAITS = frozenset({"sandbox", "pricing"})
"""Known only to the process that plays: its sandbox, and whether its keys make a local server free."""
AGENT_TRAITS = frozenset({"agent", "plugin", "effort", "lessons", "price", "pricing", "prompts"})
"""Entries that differ only in these rank together."""


def endpoint_of(config: RunConfig) -> str | None:
    return OFFICIAL if is_official_address(config.base_url) else config.base_url


def config_traits(config: RunConfig) -> Traits:
    unused = (set() if config.provider else MODEL_LIMITS) | (set() if has_explorers(config.mode) else EXPLORER_LIMITS)
    traits: Traits = {
        "agent": config.agent,
        "explorers": has_explorers(config.mode),
        "helpers": has_helpers(config.mode),
        "observation": config.observation,
        **{name: float(value) for name, value in config.limits if name not in unused},
    }
    if not config.provider:
        return {**traits, "lessons": config.lessons} if config.agent_kind == "plugin" else traits
    price = " ".join(f"{part}={rate!r}" for part, rate in config.price.complete()) if config.price else None
    return {
        **traits,
        "lessons": config.lessons,
        "effort": config.effort,
        "endpoint": endpoint_of(config),
        "price": price,
    }


def join_names(names: list[str]) -> str:
    """As in "prompts, version and sandbox"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
