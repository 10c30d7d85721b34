"""From a suite's combinations, with its limits and its tables of models, to entries."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ValidationError

from arcade.errors import BadInput
from arcade.journal.values import RunLimits
from arcade.providers.registry import PROVIDERS
from arcade.runs.config import RunConfig
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.variants import Setup
from puzzles.core.validation import problem_of

RATE = "requests_per_minute"


def make_entries(setups: Sequence[Setup], limits: RunLimits, models: Mapping[str, BaseModel]) -> list[Entry]:
    """Combinations of one variant that play in the same way are one entry. So are a variant and an item of `agents`."""
    entries: dict[str, Entry] = {}
    variants: dict[str, str] = {}
    for setup in setups:
        entry = _entry(setup, limits, models)
        if (key := entry.id) not in variants:
            entries[key] = entry
            variants |= {key: setup.variant} if setup.variant else {}
        elif variants[key] != setup.variant:
            raise BadInput(
                f"variants: {entries[key].title} and {entry.title} play in exactly the same way. "
                "Remove one. To play a variant more often, raise repeats."
            )
    return list(entries.values())


def _entry(setup: Setup, limits: RunLimits, models: Mapping[str, BaseModel]) -> Entry:
    def table_of(agent: str) -> dict[str, Any]:
        return {name: value for name, value in models.get(agent, ()) if value is not None}

    own, agent = setup.options, setup.options["agent"]
    explorer = None if own.get("explorer_agent") == agent else own.get("explorer_agent")
    options = table_of(agent) | {f"explorer_{name}": value for name, value in table_of(explorer or "").items()}
    rate, explorer_rate = options.pop(RATE, None), options.pop(f"explorer_{RATE}", None)
    options |= own | {"explorer_agent": explorer, "limits": dict(limits) | own["limits"]}
    try:
        config = RunConfig.model_validate(options)
    except ValidationError as error:
        where = f'variant "{setup.name}"' if setup.name else f'models."{agent}"'
        raise BadInput(f"{where}: {problem_of(error.errors()[0]).rule}.") from None
    for model in config.models:
        if PROVIDERS[model.provider].is_generic and not model.base_url:
            raise BadInput(
                f'models."{model.player}".base_url: a {model.provider} server needs an address, such as '
                f'"http://localhost:11434/v1". On the command line, --base-url {model.provider}=URL gives it too.'
            )
    return Entry.of(config, rate, explorer_rate, setup.name)
