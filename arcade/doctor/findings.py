"""What the doctor found out about a provider."""

from dataclasses import dataclass
from typing import Literal

Check = Literal["key", "model", "price", "streaming", "tool_call", "picture", "cache"]
Result = Literal["worked", "failed", "unknown"]


@dataclass(frozen=True)
class Finding:
    result: Result
    detail: str
    """What was seen and, unless it worked, what to do next."""


def worked(detail: str) -> Finding:
    return Finding("worked", detail)


def failed(detail: str) -> Finding:
    return Finding("failed", detail)


def unknown(detail: str) -> Finding:
    return Finding("unknown", detail)
