"""The model and effort that a run starts with when its owner has no preference."""

import math
from collections.abc import Mapping

from arcade.journal.values import Effort, Price
from arcade.providers.registry import PROVIDERS

DEFAULT_EFFORT: Effort = "low"
"""At their own default, some models think for minutes before each move."""
MID_PRICE = 12.0
"""Dollars for a million tokens of input and a million of output, as both default models cost."""


def default_model(prices: Mapping[str, Price]) -> str | None:
    """A default model if one is among these, which come newest first, and otherwise the nearest to them in price."""

    defaults = {_dashed(spec.default_model) for spec in PROVIDERS.values() if spec.default_model}

    def distance(model_id: str) -> tuple[bool, bool, float]:
        price = prices[model_id]
        # OpenRouter writes claude-sonnet-5-5 as anthropic/claude-sonnet-5.5.
        is_default = _dashed(model_id.rpartition("/")[2]) in defaults
        return not is_default, price.source == "assumed", abs(math.log((price.input + price.output) / MID_PRICE + 1e-9))

    return min(prices, key=distance, default=None)


def _dashed(model_id: str) -> str:
    return model_id.replace(".", "-")
