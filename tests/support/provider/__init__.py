"""A model provider on loopback, as strict as the real ones, that plays from a script.

    def script(request):
        if request.turn == 1:
            return Answer("I will go right.", calls=[Call("act", {"moves": "r"})])
        return call("give_up", reason="Stuck.")

    with FakeProvider(script) as server:
        provider = await connect(server.access("anthropic"))    # or server.base_url("anthropic") and CANARY_KEY
        ...
    assert server.rejections == []

One script serves all three protocols. It runs in the request's own thread, so it may block. `in_order(...)` makes a
script from a list of answers. An `HttpFault` in place of an `Answer` makes the request fail, and either can wait:
`Answer(delay=1)`, `Answer(until=threading.Event())`.

The server refuses what the real services refuse, and notes each refusal in `rejections`: a wrong key, an unknown model
or field, an unanswered tool call, reasoning that was altered or dropped, an edited prefix, an invalid picture.
Replies carry `CANARY_REASONING`, so a test can search for it, and for `CANARY_KEY`, wherever neither may be.
"""

from tests.support.provider.script import (
    CANARY_KEY,
    CANARY_REASONING,
    MODEL_IDS,
    MODELS,
    PROVIDERS,
    Answer,
    Call,
    FakeModel,
    HttpFault,
    Request,
    call,
    in_order,
)
from tests.support.provider.server import FakeProvider

__all__ = [
    "CANARY_KEY",
    "CANARY_REASONING",
    "MODELS",
    "MODEL_IDS",
    "PROVIDERS",
    "Answer",
    "Call",
    "FakeModel",
    "FakeProvider",
    "HttpFault",
    "Request",
    "call",
    "in_order",
]
