"""What one visitor, and all of them together, may use of a public service. Each process keeps its own count."""

import hmac
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from arcade.errors import OverLimit

if TYPE_CHECKING:
    from arcade.settings import Settings

Limit = Literal[
    "connections",
    "requests",
    "starts",
    "runs",
    "memory_mb",
    "moves",
    "browsers",
    "browser_seconds",
    "streams",
    "helpers",
    "helper_seconds",
    "searches",
    "search_seconds",
    "upload_mb",
    "download_mb",
    "storage_mb",
]
MEGABYTE = 2**20
EVERYONE = "*"
SOON = 5
"""The seconds to wait when a limit has no period of its own."""
NEARLY_FULL, SHARES_APPLY = 0.9, 0.95
"""Of the total limit on storage. Eviction begins at the first. Past the second is for visitors within their share."""
OVERFULL = 2
"""Times that limit. Games in play go on until then, and from there each visitor has an equal share."""


class Rule(NamedTuple):
    unit: str
    period: int | None = None
    """The count starts afresh after so many seconds. Without one, what is taken is given back."""
    in_play: bool = False
    """Whether games in play need it. Past the total, only those who use more than an equal share are refused."""


RULES: dict[Limit, Rule] = {
    "connections": Rule("open connections"),
    "requests": Rule("requests a minute", 60, in_play=True),
    "starts": Rule("new runs an hour", 3_600),
    "runs": Rule("runs in play at once"),
    "memory_mb": Rule("MB of memory for runs in play", in_play=True),
    "moves": Rule("moves in a run"),
    "browsers": Rule("browsers open at once"),
    "browser_seconds": Rule("seconds of browsers' work in ten minutes", 600, in_play=True),
    "streams": Rule("open streams"),
    "helpers": Rule("helpers running or waiting", in_play=True),
    "helper_seconds": Rule("seconds of helpers in ten minutes", 600, in_play=True),
    "searches": Rule("searches and reviews running or waiting"),
    "search_seconds": Rule("seconds of searching and reviewing in ten minutes", 600),
    "upload_mb": Rule("MB being uploaded at once"),
    "download_mb": Rule("MB being downloaded at once"),
    "storage_mb": Rule("MB stored a day", 86_400),
}


class Quotas:
    """Without settings it counts, and refuses nothing."""

    def __init__(
        self, settings: "Settings | None" = None, clock: Callable[[], float] = time.monotonic, secret: str = ""
    ) -> None:
        self.settings = settings
        self.secret = secret.encode()
        """Hashes addresses, so that the database holds none."""
        self.stored_mb = 0.0
        """All that visitors have in the database. This, and no daily count, is what the total on storage bounds."""
        self._stored_mb_by_visitor: dict[str, float] = {}
        self.refusals = Counter[Limit]()
        self._clock, self._began = clock, clock()
        self._used: dict[Limit, dict[str, float]] = {limit: {} for limit in RULES}
        self._periods = dict.fromkeys(RULES, 0)

    @property
    def is_nearly_full(self) -> bool:
        """A limit of 0 makes a service read-only, which is no reason to delete anything."""
        return self.settings is not None and 0 < NEARLY_FULL * self.settings.total_storage_mb <= self.stored_mb

    def set_stored(self, bytes_by_visitor: Mapping[str, int]) -> None:
        self._stored_mb_by_visitor = {who: size / MEGABYTE for who, size in bytes_by_visitor.items()}
        self.stored_mb = sum(self._stored_mb_by_visitor.values())

    def used(self, limit: Limit, who: str = EVERYONE) -> float:
        return self.stored_mb if (limit, who) == ("storage_mb", EVERYONE) else self._counts(limit).get(who, 0)

    def add(self, limit: Limit, who: str, amount: float) -> None:
        counts = self._counts(limit)
        for one in (who, EVERYONE):
            counts[one] = counts.get(one, 0) + amount
            if counts[one] < 1e-9:
                del counts[one]
        if limit == "storage_mb":
            self.stored_mb += amount
            self._stored_mb_by_visitor[who] = self._stored_mb_by_visitor.get(who, 0) + amount

    def check(self, limit: Limit, who: str, amount: float, *, in_play: bool = False) -> None:
        if self.settings is None:
            return
        most, total = (getattr(self.settings, f"{scope}_{limit}", None) for scope in ("visitor", "total"))
        if most is not None and _exceeds(self.used(limit, who), amount, most):
            raise self._refusal(limit, "visitor", most, amount)
        if total is None:
            return
        is_over = _exceeds(self.used(limit), amount, total)
        if limit == "storage_mb":
            is_over = (is_over and not (in_play and total)) or self._stores_over_share(who, self.settings)
        elif is_over and RULES[limit].in_play:
            users = self._counts(limit)
            share = total / (len(users) - (EVERYONE in users) + (who not in users))
            is_over = _exceeds(self.used(limit, who), amount, share)
        if is_over:
            raise self._refusal(limit, "total", total, amount)

    def _stores_over_share(self, who: str, settings: "Settings") -> bool:
        total, stored = settings.total_storage_mb, self._stored_mb_by_visitor
        if self.stored_mb < SHARES_APPLY * total:
            return False
        sharers = max(2, len(stored)) if self.stored_mb >= OVERFULL * total else 2
        return stored.get(who, 0) > min(settings.visitor_storage_mb, total / sharers)

    def _refusal(self, limit: Limit, scope: Literal["visitor", "total"], most: int, amount: float) -> OverLimit:
        self.refusals[limit] += 1
        full = (limit, scope) == ("storage_mb", "total")
        unit, setting = "MB stored" if full else RULES[limit].unit, f"ARCADE_{scope}_{limit}".upper()
        if not most:
            return OverLimit(f"This service allows no {unit} ({setting}).", None)
        wait = None if amount > most else SOON if full else self._wait(limit)
        advice = "This asks for more" if wait is None else f"Try again {'later' if full else _after(wait)}"
        whom = "one address" if scope == "visitor" else "all visitors together"
        return OverLimit(f"The limit on {unit} is {most:,} for {whom} ({setting}). {advice}.", wait)

    def _counts(self, limit: Limit) -> dict[str, float]:
        period = RULES[limit].period
        if period and (now := int((self._clock() - self._began) // period)) != self._periods[limit]:
            self._periods[limit], self._used[limit] = now, {}
        return self._used[limit]

    def _wait(self, limit: Limit) -> int:
        period = RULES[limit].period
        return math.ceil(period - (self._clock() - self._began) % period) if period else SOON


def _exceeds(used: float, amount: float, most: float) -> bool:
    return used + amount > most or used >= most


def _after(seconds: int) -> str:
    return f"in {seconds} s" if seconds < 120 else f"in {math.ceil(seconds / 60)} min"


@dataclass(frozen=True)
class Visitor:
    """Whom a request, a run or a sweep is counted against."""

    quotas: Quotas
    address: str
    reserved: Limit | None = field(default=None, compare=False)
    """What is held already for the one run that this visitor is given to."""

    @property
    def is_public(self) -> bool:
        return self.quotas.settings is not None

    @cached_property
    def key(self) -> str | None:
        """What the database records of a public service's visitor. None for the operator."""
        if not self.is_public:
            return None
        return hmac.digest(self.quotas.secret, self.address.encode(), "sha256")[:12].hex()

    def check(self, limit: Limit, amount: float = 0, *, in_play: bool = False) -> None:
        """Raise `OverLimit` unless there is room for this much more. A game `in_play` may pass the total on storage."""
        self.quotas.check(limit, self.key or self.address, amount, in_play=in_play)

    def within_moves(self, wanted: int) -> int:
        settings = self.quotas.settings
        return min(wanted, settings.visitor_moves or wanted) if settings else wanted

    def memory_mb(self, size: int) -> float:
        """What to reserve for a run of this many bytes. One run alone always fits, or its game could not go on."""
        settings = self.quotas.settings
        return min(size / MEGABYTE, settings.visitor_memory_mb if settings else math.inf)

    def spend(self, limit: Limit, amount: float) -> None:
        """Count what has been used already."""
        self.quotas.add(limit, self.key or self.address, amount)

    def take(self, limit: Limit, amount: float = 1) -> None:
        self.check(limit, amount)
        self.spend(limit, amount)

    @contextmanager
    def storing(self, size: int) -> Iterator[None]:
        """Charge for the bytes that the block stores, unless it fails. A write outlasts its cancellation."""
        self.take("storage_mb", size / MEGABYTE)
        try:
            yield
        except Exception:
            self.spend("storage_mb", -size / MEGABYTE)
            raise

    @contextmanager
    def holding(self, limit: Limit, amount: float = 1, *, in_play: bool = False) -> Iterator[None]:
        if limit == self.reserved:
            yield
            return
        self.check(limit, amount, in_play=in_play)
        self.spend(limit, amount)
        try:
            yield
        finally:
            self.spend(limit, -amount)

    @contextmanager
    def reserving(self, limit: Limit) -> Iterator["Visitor"]:
        """Hold one for a run that needs it later. Charge that run to the visitor that this gives."""
        with self.holding(limit):
            yield replace(self, reserved=limit)

    def must_wait_for(self, limit: Limit, amount: int = 1) -> bool:
        """Whether the limit leaves no room for this many now. Asking is not counted as a refusal."""
        settings, used = self.quotas.settings, self.quotas.used
        scopes = {"visitor": used(limit, self.key or self.address), "total": used(limit)}
        return any(0 < getattr(settings, f"{scope}_{limit}", 0) < count + amount for scope, count in scopes.items())


OPERATOR = Visitor(Quotas(), "operator")
"""The command, a worker or a Python caller. No quota limits it."""
