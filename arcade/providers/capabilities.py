"""What model lists say. Any server may stand behind any protocol, so every dialect is read everywhere."""

import re
from datetime import UTC, datetime
from typing import Any, get_args

from arcade.journal.values import Effort, Price
from arcade.providers.parsing import Json, amount, count, dig, string
from arcade.providers.protocol import ModelInfo
from arcade.providers.redaction import storable

EFFORTS: tuple[Effort, ...] = get_args(Effort)
BASIC_EFFORTS = EFFORTS[:3]

_CONTEXT_PATHS = (
    ("max_input_tokens",),  # Anthropic
    ("context_length",),  # OpenRouter, Together
    ("max_model_len",),  # vLLM
    ("meta", "n_ctx"),  # llama.cpp
    ("context_window",),  # Groq
    ("max_context_length",),  # Mistral
)
_REPLY_PATHS = (("max_tokens",), ("top_provider", "max_completion_tokens"), ("max_completion_tokens",))
_NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|moderation|\btts\b|:batch$")


def entries(body: object) -> list[Json]:
    """The entries of a model list, newest first."""
    listed = [entry for entry in _list(dig(body, "data") or body) if string(dig(entry, "id"))]
    # llama.cpp tells what a model can do in a second list.
    abilities = {string(dig(entry, "model")): dig(entry, "capabilities") for entry in _list(dig(body, "models"))}
    listed = [{"capabilities": abilities.get(entry["id"]), **entry} for entry in listed]
    # Anthropic's entries have no `created`, and come in order.
    return sorted(listed, key=lambda entry: -(count(entry.get("created")) or 0))


def answers_to(entry: Json, model_id: str) -> bool:
    return entry["id"] in (model_id, f"{model_id}:latest") or model_id in _list(entry.get("aliases"))


def can_play(entry: Json) -> bool:
    """False where the entry shows that the model is retired, or cannot chat or call tools."""
    parameters = entry.get("supported_parameters")
    return not (
        entry.get("lifecycle") == "retired"
        or any(_has_passed(entry.get(field)) for field in ("shutdown_date", "expiration_date"))
        or (isinstance(parameters, list) and "tools" not in parameters)
        or dig(entry, "capabilities", "function_calling") is False
        or _NOT_FOR_CHAT.search(entry["id"].lower())
    )


def describe(entry: Json, model_id: str) -> ModelInfo:
    thinking, efforts = _reasoning(entry)
    return ModelInfo(
        id=storable(model_id),
        name=storable(string(entry.get("display_name")) or string(entry.get("name")) or model_id)[:200],
        vision=_vision(entry),
        thinking=thinking,
        efforts=efforts,
        context_tokens=_limit(entry, _CONTEXT_PATHS),
        reply_tokens=_limit(entry, _REPLY_PATHS),
        price=_price(entry.get("pricing")),
    )


def _has_passed(day: object) -> bool:
    return "" < string(day)[:10] <= datetime.now(UTC).date().isoformat()


def _price(listed: object) -> Price | None:
    """OpenRouter's form, in dollars for one token. It gives -1 where the price depends on the route."""
    fresh, output, reasoning, read, write = (
        None if (rate := amount(dig(listed, field))) is None else round(rate * 1e6, 9)
        for field in ("prompt", "completion", "internal_reasoning", "input_cache_read", "input_cache_write")
    )
    if fresh is None or output is None or amount(dig(listed, "request")):
        return None
    return Price(
        input=fresh,
        output=max(output, reasoning or 0),
        cache_read=read or fresh,
        cache_write=max(write or 0, fresh),
        source="provider",
    )


def _vision(entry: Json) -> bool | None:
    abilities = entry.get("capabilities")
    for flag in (dig(abilities, "image_input", "supported"), dig(abilities, "vision"), entry.get("supports_vision")):
        if isinstance(flag, bool):
            return flag
    if inputs := _list(dig(entry, "architecture", "input_modalities") or entry.get("input_modalities")):
        return "image" in inputs
    if "completion" in _list(abilities):
        return "multimodal" in _list(abilities) or "vision" in _list(abilities)
    return None


def _reasoning(entry: Json) -> tuple[bool | None, tuple[Effort, ...] | None]:
    if isinstance(parameters := entry.get("supported_parameters"), list):
        reasons = "reasoning" in parameters or "reasoning_effort" in parameters
        return reasons, BASIC_EFFORTS if reasons else ()
    # Only adaptive thinking counts. The older kind needs a fixed budget, which a shortened reply limit would break.
    adaptive = dig(entry, "capabilities", "thinking", "types", "adaptive", "supported")
    levels = dig(entry, "capabilities", "effort")
    efforts = tuple(effort for effort in EFFORTS if dig(levels, effort, "supported")) if levels else None
    return adaptive if isinstance(adaptive, bool) else None, efforts


def _limit(entry: Json, paths: tuple[tuple[str, ...], ...]) -> int | None:
    return next(filter(None, (count(dig(entry, *path)) for path in paths)), None)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
