"""All that changes how an entry plays, by name. Ids, groups, labels and comparisons are derived from these."""

from collections.abc import Mapping
from typing import Literal

from arcade.journal.values import has_explorers, has_helpers
from arcade.providers.credentials import ADDRESSES
from arcade.runs.config import Setup

SandboxName = Literal["docker", "wasm", "none"]
Traits = Mapping[str, str | float | bool | None]
"""A trait that cannot change an entry's play is left out. None is the default, or what was never recorded."""

OFFICIAL = "official"
"""The endpoint of every model that is called at its provider's own address."""
MODEL_LIMITS = frozenset({"max_cost", "max_tokens", "max_reply_tokens", "max_explorer_reply_tokens"})
EXPLORER_LIMITS = frozenset({"max_explorers", "max_parallel", "max_explorer_turns", "max_explorer_reply_tokens"})
OF_MACHINE = frozenset({"sandbox", "pricing"})
"""Known only to the process that plays: its sandbox, and whether its keys make a local server free."""
OF_AGENT = frozenset({"agent", "effort", "lessons", "price", "pricing", "prompts"})
"""Entries that differ only in these rank together."""


def endpoint_of(setup: Setup) -> str | None:
    return OFFICIAL if setup.base_url in ADDRESSES.values() else setup.base_url


def setup_traits(setup: Setup) -> Traits:
    unused = (set() if setup.provider else MODEL_LIMITS) | (set() if has_explorers(setup.mode) else EXPLORER_LIMITS)
    traits: Traits = {
        "agent": setup.agent,
        "explorers": has_explorers(setup.mode),
        "helpers": has_helpers(setup.mode),
        "observation": setup.observation,
        **{name: float(value) for name, value in setup.limits if name not in unused},
    }
    if not setup.provider:
        return traits
    price = " ".join(f"{part}={rate!r}" for part, rate in setup.price.complete()) if setup.price else None
    return {**traits, "lessons": setup.lessons, "effort": setup.effort, "endpoint": endpoint_of(setup), "price": price}


def listed(names: list[str]) -> str:
    """As in "prompts, version and sandbox"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
