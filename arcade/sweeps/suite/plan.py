"""What a sweep is to play: every entry on every level, so many times."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, get_args

from pydantic import ConfigDict, Field

from arcade.agents.prompts.hashing import prompts_hash
from arcade.errors import BadInput
from arcade.journal.values import FORMAT_1_REPLY_LIMITS, LevelRecord, Mode, Price, Record, has_helpers
from arcade.providers.credentials import Credentials, provider_address
from arcade.providers.prices import FREE, assumed_price, catalog_price
from arcade.runs.config import RunConfig
from arcade.sweeps.suite.traits import OF_AGENT, OF_MACHINE, SandboxName, Traits, setup_traits
from arcade.version import VERSION
from puzzles.core.world import Level
from puzzles.registry import FAMILIES

MAX_RUNS = 100_000


class Entry(Record):
    """One contestant. Make it with `of`."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    config: RunConfig = Field(alias="setup")
    """Stored entries have it as `setup`."""
    price: Price | None
    """As it stood when the sweep was planned. Null for the planner, and where the first release knew no price.

    It is only a forecast: each run is priced as it starts, and the sweep's cap holds it at that price.
    """
    requests_per_minute: float | None = Field(default=None, gt=0)
    version: str | None = None
    """Of the arcade. The first release recorded neither this nor what follows."""
    prompts: dict[Mode, str] = Field(default_factory=dict)
    """The hash of a model's prompts and tools. Only its own mode's identifies it: the rest are for comparing modes."""
    sandbox: SandboxName | None = None
    """Null until a process that plays it has claimed it."""

    @classmethod
    def of(cls, config: RunConfig, requests_per_minute: float | None = None) -> Self:
        """This loads the catalog of prices, so keep it off the event loop. Raises `BadAccess` for a bad address."""
        if config.agent_kind == "external":
            raise BadInput("A sweep drives its own runs, so it cannot have an external agent.")
        price, address = None, None
        if config.provider:
            address = provider_address(config.provider, config.base_url)
            price = config.price.complete() if config.price else catalog_price(config.provider, config.model, address)
            price = price or assumed_price(config.model)
        # Its sweep, and not each run, is what a visitor watches.
        config = config.model_copy(update={"base_url": address, "unattended": True})
        prompts = {mode: prompts_hash("model", mode) for mode in get_args(Mode)} if config.provider else {}
        return cls(
            config=config, price=price, requests_per_minute=requests_per_minute, version=VERSION, prompts=prompts
        )

    @classmethod
    def stored(cls, text: str) -> Self:
        """The first release did not store its reply limits, which were fixed."""
        data = json.loads(text)
        data["setup"]["limits"] = FORMAT_1_REPLY_LIMITS | data["setup"]["limits"]
        return cls.model_validate(data)

    def called_with(self, credentials: Credentials | None) -> Self:
        """Only the key tells whether a local server is free."""
        return (
            self.model_copy(update={"price": FREE})
            if credentials and credentials.is_free and not self.config.price
            else self
        )

    def played_here(self, sandbox: SandboxName, credentials: Credentials | None) -> Self:
        """The entry that this process makes of the same setup. Keep it off the event loop."""
        entry = self.of(self.config, self.requests_per_minute).called_with(credentials)
        return entry.model_copy(update={"sandbox": sandbox})

    @property
    def traits(self) -> Traits:
        mode = self.config.mode
        traits = {**setup_traits(self.config), "version": self.version}
        if self.version is None:
            # The first release told entries apart by every limit, and its ids are kept.
            traits |= {name: float(value) for name, value in self.config.limits}
        if self.config.provider:
            traits |= {"prompts": self.prompts.get(mode), "pricing": self.price.source if self.price else None}
        return traits | ({"sandbox": self.sandbox} if has_helpers(mode) else {})

    @property
    def terms(self) -> Traits:
        """Those of its traits that the entries of one group share."""
        return {name: value for name, value in self.traits.items() if name not in OF_AGENT}

    @property
    def id(self) -> str:
        """The same in every sweep, for the same way of playing."""
        return digest_of(self.traits)

    def differences(self, other: Self) -> list[str]:
        """The traits that both have, and that are not the same. Each is named only for its own sake."""
        mine, theirs = self.traits, other.traits
        differing = {name for name in mine if name in theirs and mine[name] != theirs[name]}
        modes = self.config.mode, other.config.mode
        if any(self.prompts.get(mode) == other.prompts.get(mode) for mode in modes):
            differing.discard("prompts")
        if "agent" in differing:
            differing -= {"price", "pricing"}
        if "price" in differing:
            differing.discard("pricing")
        if None in (self.version, other.version):
            differing -= {"prompts", *OF_MACHINE}
        elif None in (self.sandbox, other.sandbox):
            differing -= OF_MACHINE
        return [name for name in mine if name in differing]

    @property
    def draws_on_cap(self) -> bool:
        """False for the planner and for a free model."""
        return self.price is not None and any(self.price.model_dump(exclude={"source"}).values())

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
        return digest_of([self.name, self.version, sorted(map(board_of, self.levels))])

    def with_each_entry(self, change: Callable[[Entry], Entry]) -> Self:
        return replace(self, entries=[change(entry) for entry in self.entries])

    def runs_of(self, entry: Entry) -> int:
        return self.repeats * sum(map(entry.plays, self.levels))

    @property
    def workload(self) -> list[tuple[Entry, int]]:
        return [(entry, self.runs_of(entry)) for entry in self.entries]

    @property
    def runs(self) -> int:
        return sum(map(self.runs_of, self.entries))


def board_of(level: Level) -> str:
    """Names a puzzle by what it is, wherever its file is kept."""
    return digest_of(LevelRecord.of(level).model_dump(include={"family", "description", "sealed"}))


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
