"""Reading JSON from servers that only roughly keep to a protocol."""

import json
from typing import Any

from arcade.journal.events import Usage

Json = dict[str, Any]


class WrongShape(Exception):
    """The body is JSON, but not what the protocol describes."""


def dig(value: object, *path: str) -> Any:
    """The value at a path of keys, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def count(value: object) -> int | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 2**31:
        return int(value)
    return None


def objects(value: object) -> list[Json]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise WrongShape
    return value


def json_object(text: str) -> Json | None:
    """The object that the text spells in strict JSON, or None."""
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def split_usage(all_input: object, output: object, cache_read: object, cache_write: object) -> Usage | None:
    """Usage from an input count that includes the cache. No request is empty, so a zero means "not counted"."""
    tokens, written = count(all_input), count(output)
    if not tokens or written is None:
        return None
    reads = min(count(cache_read) or 0, tokens)
    writes = min(count(cache_write) or 0, tokens - reads)
    return Usage(input=tokens - reads - writes, output=written, cache_read=reads, cache_write=writes)
