"""What a model costs: the catalog that ships inside genai-prices, and a cautious price for what it lacks."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from arcade.journal.values import Price
from arcade.providers.credentials import Credentials
from arcade.providers.registry import PROVIDERS, ProviderName

if TYPE_CHECKING:
    from genai_prices import types as catalog

_SNAPSHOT_SUFFIX = re.compile(r"[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$")
# Dollars for input and output: the most that a current model of such a name costs. The first match counts.
_ASSUMED = (
    (r"(^|/)(gpt-|o\d).*-(pro|cyber)\b", 40, 200),
    (r"\b(sonnet|haiku|sol|terra|luna|mini|nano|flash)\b", 5, 30),
    (r"\bopus\b", 8, 40),
    (r"", 15, 75),
)
FREE = Price(input=0, output=0, cache_read=0, cache_write=0, source="free")
MID_PRICE = 12.0
"""Dollars for a million tokens of input and a million of output, as both default models cost."""


@dataclass(frozen=True)
class Pricing:
    """Gives a request's price from its input tokens. The first call loads the catalog: keep it off the event loop."""

    credentials: Credentials
    model_id: str
    given: Price | None = None
    """By the user, or else by the provider's list."""

    def __call__(self, input_tokens: int = 0) -> Price:
        if self.given or self.credentials.is_free:
            return self.given or FREE
        listed = catalog_price(self.credentials.provider, self.model_id, self.credentials.base_url, input_tokens)
        return listed or assumed_price(self.model_id)


def default_model(prices: Mapping[str, Price]) -> str | None:
    """A provider's default model if one is among these, which come newest first, or else the nearest in price."""
    defaults = {spec.default_model.replace(".", "-") for spec in PROVIDERS.values() if spec.default_model}

    def distance(model_id: str) -> tuple[bool, bool, float]:
        price = prices[model_id]
        # OpenRouter writes claude-sonnet-5-5 as anthropic/claude-sonnet-5.5.
        is_default = model_id.rpartition("/")[2].replace(".", "-") in defaults
        return not is_default, price.source == "assumed", abs(math.log((price.input + price.output) / MID_PRICE + 1e-9))

    return min(prices, key=distance, default=None)


def assumed_price(model_id: str) -> Price:
    fresh: float
    output: float
    fresh, output = next(rates for pattern, *rates in _ASSUMED if re.search(pattern, model_id.lower()))
    # A few old models cost more than today's of their name, and a gateway may still offer them.
    for spec in PROVIDERS.built_in().values():
        if spec.catalog_id and (listed := catalog_price(spec.name, model_id.rpartition("/")[2], None)):
            fresh, output = max(fresh, listed.input), max(output, listed.output)
    return Price(input=fresh, output=output, cache_read=fresh / 4, cache_write=fresh * 1.25, source="assumed")


def catalog_price(provider: ProviderName, model_id: str, base_url: str | None, input_tokens: int = 0) -> Price | None:
    """The rates for a request with this many input tokens, cached ones included. None when they are unknown."""
    model = _find_model(PROVIDERS[provider].catalog_id, model_id.lower(), base_url or "")
    if model is None:
        return None
    rates = model.get_prices(datetime.now(UTC))
    if rates.input_mtok is None or rates.output_mtok is None:
        # The catalog has no rates for a free model, nor for one that it cannot price.
        free = model.id.endswith(":free")
        return Price(input=0, output=0, cache_read=0, cache_write=0, source="catalog") if free else None
    if rates.requests_kcount or rates.output_reasoning_mtok not in (None, rates.output_mtok):
        return None  # Four rates would understate this bill.

    def rate(listed: "Decimal | catalog.TieredPrices") -> float:
        if isinstance(listed, Decimal):
            return float(listed)
        return float(next((tier.price for tier in reversed(listed.tiers) if input_tokens > tier.start), listed.base))

    return Price(
        input=rate(rates.input_mtok),
        output=rate(rates.output_mtok),
        cache_read=rate(rates.input_mtok if rates.cache_read_mtok is None else rates.cache_read_mtok),
        cache_write=rate(rates.input_mtok if rates.cache_write_mtok is None else rates.cache_write_mtok),
        source="catalog",
    )


@lru_cache(maxsize=4096)
def _find_model(catalog_id: str | None, model_id: str, base_url: str) -> "catalog.ModelInfo | None":
    from genai_prices.data import providers

    # Only Google lists its models in this form.
    catalog_id = "google" if model_id.startswith("models/gemini") else catalog_id
    model_id = model_id.removeprefix("models/")
    for vendor in providers:
        if vendor.id == catalog_id if catalog_id else _hosted_at(vendor, base_url):
            model = vendor.find_model(model_id, all_providers=providers)
            if model is None:
                return None
            names = {model_id, _SNAPSHOT_SUFFIX.sub("", model_id)}
            return (
                model if model.id.lower() in names or any(_matches_whole(model.match, name) for name in names) else None
            )
    return None


def _hosted_at(vendor: "catalog.Provider", base_url: str) -> bool:
    """The catalog's patterns are open-ended, so they also match an unrelated host with the same prefix."""
    match = re.match(vendor.api_pattern, base_url)
    if match is None:
        return False
    parts = urlsplit(base_url)
    rest_of_host = f"{parts.scheme}://{parts.hostname}"[match.end() :]
    return not rest_of_host or (match[0].endswith(".") and "." not in rest_of_host)


def _matches_whole(clause: "catalog.MatchLogic", name: str) -> bool:
    """Whether a rule matches the whole name. As a prefix, it would price `x-pro` as `x`."""
    from genai_prices import types as catalog

    match clause:
        case catalog.ClauseOr(clauses):
            return any(_matches_whole(one, name) for one in clauses)
        case catalog.ClauseEquals(text) | catalog.ClauseStartsWith(text) | catalog.ClauseContains(text):
            return text.lower() == name
        case catalog.ClauseRegex(pattern):
            return re.fullmatch(pattern, name) is not None
    return False
