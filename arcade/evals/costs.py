"""Gives each sample the suite's dollar cap. Inspect enforces one only for a model whose price it has been told."""

import logging

from inspect_ai.model import Model, ModelCost, ModelInfo, ModelName, get_model_info, set_model_info

from arcade.providers.prices import assumed_price, catalog_price
from arcade.providers.registry import PROVIDERS

LOCAL_APIS = frozenset({"hf", "llama-cpp-python", "mockllm", "ollama", "sglang", "vllm"})
"""Inspect's providers that have no account to bill."""

log = logging.getLogger(__name__)


def ensure_price(active: Model) -> bool:
    """Tell Inspect the catalog's price, or a cautious one, unless it has a price already. False for a free model."""
    model, info = ModelName(active), get_model_info(active) or ModelInfo()
    if info.cost or model.api in LOCAL_APIS:
        return info.cost is not None
    price = catalog_price(model.api, model.name, None) if model.api in PROVIDERS else None
    if price is None:
        price = assumed_price(model.name)
        log.warning(
            "No price is known for %s, so its cost limit assumes $%g for a million tokens in and $%g out, and its "
            "costs are upper bounds. Give its real price with --model-cost-config.",
            *(model, price.input, price.output),
        )
    cost = ModelCost(
        input=price.input, output=price.output, input_cache_read=price.cache_read, input_cache_write=price.cache_write
    )
    set_model_info(str(model), info.model_copy(update={"cost": cost}))
    return True
