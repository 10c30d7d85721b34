"""What a sweep is to play: every entry on every level, so many times."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, get_args

from pydantic import ConfigDict, Field

from arcade.agents.prompts.hashing import prompts_hash
from arcade.agents.registry import plugin_problem
from arcade.errors import BadInput, Conflict
from arcade.journal.values import (
    FORMAT_1_REPLY_LIMITS,
    LevelRecord,
    Mode,
    Price,
    Record,
    has_explorers,
    has_helpers,
    optional,
    split_agent,
)
from arcade.providers.credentials import provider_address
from arcade.providers.prices import FREE, assumed_price, catalog_price
from arcade.providers.registry import PROVIDERS
from arcade.runs.config import STORED, RunConfig, agent_problem, model_problem
from arcade.runs.entrant import CredentialSource
from arcade.runs.models import ModelChoice
from arcade.storage.sweeps.plans import EntryRow, PlanRows
from arcade.sweeps.suite.traits import (
    AGENT_TRAITS,
    EXPLORER_TRAITS,
    MACHINE_TRAITS,
    SandboxName,
    Traits,
    as_explorers_have_it,
    config_traits,
    without_defaults,
)
from arcade.version import VERSION
from puzzles.core.world import Level
from puzzles.registry import FAMILIES, family_version

MAX_RUNS = 100_000


class Entry(Record):
    """One agent with one set of run options. Make it with `of`."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    config: RunConfig = Field(alias="setup")
    """Stored entries have it as `setup`."""
    price: Price | None
    """As it stood when the sweep was planned. Null without a model, and where the first release knew no price.

    It is only a forecast: each run is priced as it starts, and the sweep's cap holds it at that price.
    """
    requests_per_minute: float | None = Field(default=None, gt=0)
    version: str | None = None
    """Of the arcade. The first release recorded neither this nor what follows."""
    prompts: dict[Mode, str] = Field(default_factory=dict)
    """The hash of a model's prompts and tools. Only its own mode's identifies it: the rest are for comparing modes."""
    sandbox: SandboxName | None = None
    """Null until it is bound to the sandbox of a process that plays it."""
    plugin: str | None = optional()
    """A plug-in agent's package and version, with a hash of its code."""
    variant: str | None = optional()
    """Its name in its suite, which is no part of its id."""
    explorer_price: Price | None = optional()
    """Set, as is the next, only for explorers with options of their own."""
    explorer_requests_per_minute: float | None = optional()

    @classmethod
    def of(
        cls,
        config: RunConfig,
        requests_per_minute: float | None = None,
        explorer_requests_per_minute: float | None = None,
        variant: str | None = None,
    ) -> Self:
        """This loads the prices, so keep it off the event loop. A bad address raises `InvalidCredentials`."""
        if config.agent_kind == "external":
            raise BadInput("A sweep drives its own runs, so it cannot have an external agent.")
        lead, explorer = next(iter(config.models), None), config.explorer_model
        address, explorer_address = (one and provider_address(one.provider, one.base_url) for one in (lead, explorer))
        # Its sweep, and not each run, is what a visitor watches.
        config = config.model_copy(
            update={"base_url": address, "explorer_base_url": explorer_address, "unattended": True}
        )
        hashed = partial(prompts_hash, "model", own=config.prompts, memory=bool(config.remember))
        return cls(
            config=config,
            price=lead and _planned_price(lead),
            requests_per_minute=requests_per_minute,
            version=VERSION,
            prompts={mode: hashed(mode) for mode in get_args(Mode)} if lead else {},
            plugin=config.plugin,
            variant=variant,
            explorer_price=explorer and _planned_price(explorer),
            explorer_requests_per_minute=explorer_requests_per_minute,
        )

    @classmethod
    def stored(cls, text: str) -> Self:
        """The first release did not store its reply limits, which were fixed."""
        data = json.loads(text)
        data["setup"]["limits"] = FORMAT_1_REPLY_LIMITS | data["setup"]["limits"]
        return cls.model_validate(data, context=STORED)

    def row(self) -> EntryRow:
        return EntryRow(self.id, self.model_dump_json(ensure_ascii=True), self.is_paid, bool(self.config.remember))

    @property
    def title(self) -> str:
        """For messages."""
        memory = ", with memory" if self.config.remember else ""
        return f'"{self.variant}"' if self.variant else f"{self.config.agent} ({self.config.mode}{memory})"

    @property
    def prices(self) -> list[Price]:
        """The lead's, and then the explorers' if they have their own."""
        return [price for price in (self.price, self.explorer_price) if price]

    def priced_for(self, credentials_of: CredentialSource) -> Self:
        """Only the key tells whether a local server is free. No key is asked of a provider that requires one."""
        prices = {"lead": self.price, "explorer": self.explorer_price or self.price}
        for model in self.config.models:
            if not (model.price or PROVIDERS[model.provider].requires_key) and credentials_of(model).is_free:
                prices[model.role] = FREE
        is_own = has_explorers(self.config.mode) and (self.explorer_price or prices["explorer"] != prices["lead"])
        return self.model_copy(
            update={"price": prices["lead"], "explorer_price": prices["explorer"] if is_own else None}
        )

    def check_installed(self) -> None:
        """Raises `Conflict` if this machine lacks a plug-in that it needs."""
        agent = self.config.agent
        lacks_agent = self.plugin and plugin_problem(split_agent(agent).name, with_model=bool(self.config.provider))
        lacks_explorers = self.config.explorer_agent and model_problem(self.config.explorer_agent)
        if problem := lacks_agent or agent_problem(agent) or lacks_explorers:
            raise Conflict(f"This machine cannot play as {agent}: {problem}")

    def on_machine(self, sandbox: SandboxName, credentials_of: CredentialSource) -> Self:
        """The entry that this process makes of the same options. Keep it off the event loop."""
        self.check_installed()
        entry = self.of(self.config, self.requests_per_minute, self.explorer_requests_per_minute, self.variant)
        return entry.priced_for(credentials_of).model_copy(update={"sandbox": sandbox})

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        copy = super().model_copy(update=update, deep=deep)
        vars(copy).pop("traits", None)
        return copy

    @cached_property
    def traits(self) -> Traits:
        mode = self.config.mode
        traits = {**config_traits(self.config), "version": self.version}
        if self.plugin:
            traits["plugin"] = self.plugin
        if self.version is None:
            # The first release hashed every limit, and its entries' ids must not change.
            traits |= {name: float(value) for name, value in self.config.limits}
        if self.config.provider:
            traits |= {"prompts": self.prompts.get(mode), "pricing": self.price.source if self.price else None}
        if self.config.provider and has_explorers(mode):
            source = self.explorer_price.source if self.explorer_price else None
            traits["explorer_pricing"] = None if source == traits["pricing"] else source
        return traits | ({"sandbox": self.sandbox} if has_helpers(mode) else {})

    @property
    def group_traits(self) -> Traits:
        """Those of its traits that the entries of one group share."""
        return {name: value for name, value in without_defaults(self.traits).items() if name not in AGENT_TRAITS}

    @property
    def id(self) -> str:
        """The same in every sweep, for the same way of playing."""
        return short_hash(without_defaults(self.traits))

    def differences(self, other: Self) -> list[str]:
        """The traits that both have, with different values. One that only follows from another is left out."""
        mine, theirs = self.traits, other.traits
        differing = {name for name, _ in mine.items() - theirs.items() if name in theirs}
        for name in differing & EXPLORER_TRAITS:
            if as_explorers_have_it(mine, name) == as_explorers_have_it(theirs, name):
                differing.discard(name)
        modes = self.config.mode, other.config.mode
        if "prompts" in differing and any(self.prompts.get(mode) == other.prompts.get(mode) for mode in modes):
            differing.discard("prompts")
        if "memory" in differing and self.config.prompts == other.config.prompts:
            differing.discard("prompts")
        if "agent" in differing:
            differing -= {"price", "pricing", "plugin", "explorer_pricing"}
        if "price" in differing:
            differing -= {"pricing", "explorer_pricing"}
        if "explorer_agent" in differing:
            differing -= {"explorer_price", "explorer_pricing"}
        if "explorer_price" in differing:
            differing.discard("explorer_pricing")
        if None in (self.version, other.version):
            differing -= {"prompts", *MACHINE_TRAITS}
        elif None in (self.sandbox, other.sandbox):
            differing -= MACHINE_TRAITS
        return [name for name in mine if name in differing]

    @property
    def is_paid(self) -> bool:
        """False without a model, and for a free one."""
        return any(rate for price in self.prices for rate in price.model_dump(exclude={"source"}).values())

    def plays(self, level: Level) -> bool:
        return self.config.observation in (None, *FAMILIES[level.family].observations)


@dataclass(frozen=True)
class Plan:
    name: str
    version: int
    seed_offset: int
    """Already added to the seeds of `levels`."""
    levels: Sequence[Level]
    """No two are the same board."""
    entries: Sequence[Entry]
    repeats: int
    max_cost: float
    """Dollars, for the whole sweep."""
    concurrency: int
    """Runs at once, in each process that works on it."""

    @cached_property
    def suite(self) -> str:
        """The same for all sweeps of one name and version over the very same boards. Only those rank together."""
        return short_hash([self.name, self.version, sorted(map(board_id, self.levels))])

    def with_each_entry(self, change: Callable[[Entry], Entry]) -> Self:
        return replace(self, entries=[change(entry) for entry in self.entries])

    @property
    def providers(self) -> set[str]:
        return {model.provider for entry in self.entries for model in entry.config.models}

    def runs_of(self, entry: Entry) -> int:
        return self.repeats * sum(map(entry.plays, self.levels))

    @property
    def workload(self) -> list[tuple[Entry, int]]:
        return [(entry, self.runs_of(entry)) for entry in self.entries]

    @property
    def runs(self) -> int:
        return sum(map(self.runs_of, self.entries))

    def rows(self) -> PlanRows:
        levels, entries = {board_id(level): level for level in self.levels}, [entry.row() for entry in self.entries]
        # Entries take turns on each level, so that a sweep which ends early can still compare them.
        trials = [
            (repeat, board, row.id)
            for repeat in range(1, self.repeats + 1)
            for board, level in levels.items()
            for entry, row in zip(self.entries, entries, strict=True)
            if entry.plays(level)
        ]
        settings = self.suite, self.name, self.version, self.seed_offset, self.max_cost, self.concurrency
        return PlanRows(*settings, levels, entries, trials)


def _planned_price(model: ModelChoice) -> Price:
    address = provider_address(model.provider, model.base_url)
    price = model.price.complete() if model.price else catalog_price(model.provider, model.model, address)
    return price or assumed_price(model.model)


def board_id(level: Level) -> str:
    """Identifies a puzzle by its content, whatever its id or file, and by the version of an installed family."""
    content = LevelRecord.of(level).model_dump(include={"family", "description", "sealed"})
    version = family_version(level.family)
    return short_hash(content | {"family_version": version} if version else content)


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
