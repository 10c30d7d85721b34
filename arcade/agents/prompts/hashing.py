"""Identifies the texts that an agent reads, so that results from different texts are never pooled."""

import hashlib
import json
from functools import lru_cache

from arcade.agents.prompts import prompt_text
from arcade.agents.tools.executor import Role
from arcade.agents.tools.schema import spec_of
from arcade.agents.tools.table import tools_for
from arcade.journal.prompts import Prompts
from arcade.journal.values import AgentKind, Mode, has_explorers, has_helpers
from puzzles.registry import FAMILIES


@lru_cache(maxsize=64)
def prompts_hash(kind: AgentKind, mode: Mode, own: Prompts | None = None, *, memory: bool = False) -> str:
    """Changes with any prompt, rules or tool that such an agent can get in this mode. The planner reads no text."""
    roles: list[Role] = (
        ["external"] if kind == "external" else ["lead", "explorer"] if has_explorers(mode) else ["lead"]
    )
    prompts = ["external"] if kind == "external" else [*roles, "recap", "resumed", "fork"]
    prompts += ["snapshots" if kind == "external" else "explorers"] if has_explorers(mode) else []
    prompts += ["helpers", "no_sandbox"] if has_helpers(mode) else []
    prompts += ["memory", "recalled"] if memory else []
    offers = (tools_for(role, mode, cursor, keeps_memory=memory) for role in roles for cursor in (False, True))
    specs = [spec_of(tool) for tools in offers for tool in tools]
    given: list[object] = [spec.name for spec in specs]
    if kind != "planner":
        # An installed or live family's rules are in its `version`, so that they change no other family's results.
        families = sorted(FAMILIES.built_in().items())
        rules = [(family.rules, has_helpers(mode) and family.board_guide) for _, family in families if not family.live]
        given += [[prompt_text(name, own) for name in prompts], rules, [vars(spec) for spec in specs]]
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:16]
