"""Responses that carry events: a server-sent stream, or a JSON array."""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, aclosing
from typing import Annotated, Any, cast

from litestar.params import Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send
from sse_starlette import EventSourceResponse, ServerSentEvent

from arcade.errors import NotFound, StorageError
from arcade.quotas import Visitor
from arcade.runs.viewers import ViewerTracker

EVENTS_PER_CHUNK = 200
"""A viewer that stops reading is left holding one chunk, so a long backlog must not be one."""
NOTHING_MORE = 204
"""The one answer that makes an EventSource stop reconnecting."""

WithProgress = Annotated[
    bool, Parameter(description="Add messages named `progress`, which report the model calls in flight.")
]


def progress_message(data: str) -> bytes:
    """It is no event of the journal, so it has a name and no id."""
    return f"event: progress\r\ndata: {data}\r\n\r\n".encode()


def in_chunks(lines: Sequence[str]) -> Iterator[Sequence[str]]:
    return (lines[start : start + EVENTS_PER_CHUNK] for start in range(0, len(lines), EVENTS_PER_CHUNK))


def event_stream(
    visitor: Visitor, chunks: AsyncGenerator[bytes], viewers: ViewerTracker, runs: Collection[str]
) -> ASGIApp:
    """While it is open it counts against its visitor's streams, and as watching these runs."""
    visitor.check("streams", 1)

    async def until_error() -> AsyncIterator[bytes]:
        try:
            async with aclosing(chunks):
                async for chunk in chunks:
                    yield chunk
        except (StorageError, NotFound) as error:
            # It is no event of the journal, so it has a name and no id. The viewer reconnects.
            yield ServerSentEvent(json.dumps({"detail": str(error)}), event="trouble").encode()

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        with ExitStack() as stack:
            stack.enter_context(visitor.holding("streams"))
            for run in runs:
                stack.enter_context(viewers.watching(run))
            response = EventSourceResponse(until_error(), ping=15, shutdown_grace_period=1.5)
            await cast("Any", response)(scope, receive, send)

    return respond


def json_array(items: Iterable[str]) -> ASGIApp:
    """Of items that are JSON already."""
    return ASGIResponse(body=f"[{','.join(items)}]", headers={"Cache-Control": "no-store"})
