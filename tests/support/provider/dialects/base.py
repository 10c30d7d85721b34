"""What the wire formats share."""

import threading
from dataclasses import dataclass
from importlib import import_module

from tests.support.provider.script import CANARY_REASONING
from tests.support.provider.transcript import (
    Rejection,
)

NEWEST = 1_790_000_000
_LOADING = threading.Lock()
"""Two threads that import one SDK can each meet the other's half-made modules."""


@dataclass(frozen=True)
class Settings:
    """All of a request but its history."""

    system: str
    tools: tuple[str, ...]
    max_tokens: int | None
    effort: str | None
    caches: bool = True


def sdk_type(module, name):
    """Imported late: each SDK takes a second or more, and most tests need one of them."""
    with _LOADING:
        return getattr(import_module(module), name)


def request_type(module, name, body):
    return sdk_type(module, f"{name}CreateParams{'Streaming' if body.get('stream') else 'NonStreaming'}")


def thoughts(serial, tokens):
    sentence = f"{CANARY_REASONING} {serial}"
    return " ".join([sentence] * max(1, 4 * tokens // (len(sentence) + 1)))


def as_parts(content, kind):
    return [{"type": kind, "text": content}] if isinstance(content, str) else content or []


class OpenAIStyle:
    ping = ": keep-alive\n\n"

    def error(self, status, message, code):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def unknown_model(self, model_id):
        message = f"The model `{model_id}` does not exist or you do not have access to it."
        return Rejection(message, 404, "model_not_found")

    def describe(self, model, age):
        return {"id": model.id, "object": "model", "created": NEWEST - age, "owned_by": "system"}

    def listing(self, entries):
        return {"object": "list", "data": entries[::-1]}
