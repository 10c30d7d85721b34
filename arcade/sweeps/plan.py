"""What a sweep is to play: every entry on every level, so many times."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pydantic import Field

from arcade.errors import BadInput
from arcade.journal.events import EXTERNAL, LevelRecord, Price, Record
from arcade.providers.access import Access, provider_address
from arcade.providers.prices import FREE, assumed_price, catalog_price
from arcade.runs.request import Setup
from arcade.sweeps.first_limits import identifying, with_first_defaults
from puzzles.registry import FAMILIES
from puzzles.world import Level

MAX_RUNS = 100_000


class Entry(Record):
    """One contestant. Make it with `of`."""

    setup: Setup
    price: Price | None
    """As it stood when the sweep was planned. Null for the planner, and where the first release knew no price.

    It is only a forecast: each run is priced as it starts, and the sweep's cap holds it at that price.
    """
    requests_per_minute: float | None = Field(default=None, gt=0)

    @classmethod
    def of(cls, setup: Setup, requests_per_minute: float | None = None) -> Self:
        """This loads the catalog of prices, so keep it off the event loop. Raises `BadAccess` for a bad address."""
        if setup.agent == EXTERNAL:
            raise BadInput("A sweep drives its own runs, so it cannot have an external agent.")
        price, address = None, None
        if setup.provider:
            address = provider_address(setup.provider, setup.base_url)
            price = setup.price.complete() if setup.price else catalog_price(setup.provider, setup.model, address)
            price = price or assumed_price(setup.model)
        # Its sweep, and not each run, is what a visitor watches.
        setup = setup.model_copy(update={"base_url": address, "unattended": True})
        return cls(setup=setup, price=price, requests_per_minute=requests_per_minute)

    @classmethod
    def stored(cls, text: str) -> Self:
        """The first release did not store its reply limits, which were fixed."""
        return cls.model_validate_json(text).with_first_defaults()

    def with_first_defaults(self) -> Self:
        setup = self.setup.model_copy(update={"limits": with_first_defaults(self.setup.limits)})
        return self.model_copy(update={"setup": setup})

    def called_with(self, access: Access | None) -> Self:
        """Only the key tells whether a local server is free."""
        return self.model_copy(update={"price": FREE}) if access and access.is_free and not self.setup.price else self

    @property
    def id(self) -> str:
        """The same in every sweep and release, for the same way of playing."""
        way = self.setup.model_dump(mode="json", exclude_defaults=True, exclude={"unattended", "limits"})
        limits = identifying(self.setup.limits)
        return _digest(way | ({"limits": limits} if limits else {}))

    @property
    def draws_on_cap(self) -> bool:
        """False for the planner and for a free model."""
        return self.price is not None and any(self.price.model_dump(exclude={"source"}).values())

    def plays(self, level: Level) -> bool:
        return self.setup.observation in (None, *FAMILIES[level.family].observations)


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
        return _digest([self.name, self.version, sorted(map(board_of, self.levels))])

    def with_each_entry(self, change: Callable[[Entry], Entry]) -> Self:
        return replace(self, entries=[change(entry) for entry in self.entries])

    def runs_of(self, entry: Entry) -> int:
        return self.repeats * sum(map(entry.plays, self.levels))

    @property
    def runs(self) -> int:
        return sum(map(self.runs_of, self.entries))


def board_of(level: Level) -> str:
    """Names a puzzle by what it is, wherever its file is kept."""
    return _digest(LevelRecord.of(level).model_dump(include={"family", "description", "sealed"}))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]
