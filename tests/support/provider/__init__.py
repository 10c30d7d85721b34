"""A model provider on loopback, as strict as the real ones, that plays from a script.

    def script(request):
        if request.turn == 1:
            return Answer("I will go right.", calls=[Call("act", {"moves": "r"})])
        return call("give_up", reason="Stuck.")

    with FakeProvider(script) as server:
        provider = await connect(server.credentials("anthropic"))    # or server.base_url("anthropic") and CANARY_KEY
        ...
    assert server.rejections == []

One script serves all three protocols. It runs in the request's own thread, so it may block. `in_order(...)` makes a
script from a list of answers. An `HttpFault` in place of an `Answer` makes the request fail, and either can wait:
`Answer(delay=1)`, `Answer(until=threading.Event())`.

A request with `stream: true` is answered event by event, as the real service does it, and an `Answer` shapes that:

    Answer(thinking=20_000)                         reasons first; a lower reply limit cuts it off there, billed in full
    Answer(thinking_seconds=60)                     takes that long over its reasoning
    Answer(pause=0.1)                               waits before each event
    Answer(hold=Hold("text", event))                stops halfway through the text until the event is set
    Answer(hold=Hold("thinking", pings=0.05))       never goes on, and shows that it is alive; without `pings`, a stall
    Answer(hold=[Hold("thinking", seconds=2), Hold("arguments", event)])
    Answer(breaks=Break("arguments", "reset"))      or "hang_up", "end" (with no final event), "error" (after the 200)
    Answer(streams=False)                           answers with plain JSON all the same
    Answer(rechunk=lambda event: [event, ": hi\\n\\n"])

The points are `start`, `thinking`, `text`, `arguments`, `end` and `after` (see `Point`). To know that a stream has
reached its hold, `await server.wait_for(held=1)`. `reshape` edits the whole reply, before it is cut into events.
`UNKNOWN_MODEL` is an Anthropic model with no price in the catalog.

`profile.Realistic` is a script that wins any small level as a thinking model would. To watch it in the page, run
`python -m tests.support.provider` beside `arcade serve`.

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
    UNKNOWN_MODEL,
    Answer,
    Break,
    Call,
    FakeModel,
    Hold,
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
    "UNKNOWN_MODEL",
    "Answer",
    "Break",
    "Call",
    "FakeModel",
    "FakeProvider",
    "Hold",
    "HttpFault",
    "Request",
    "call",
    "in_order",
]
