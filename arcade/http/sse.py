"""Responses that carry events: a server-sent stream, or a JSON array. Each holds one page at a time."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Annotated

from litestar.params import Parameter
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Receive, Scope, Send

from arcade.errors import NotFound, StorageError
from arcade.http.middleware.connections import BodyWriter
from arcade.quotas import Visitor
from arcade.runs.feed import Update
from arcade.runs.runtime import Runtime
from arcade.storage.pages import Page
from arcade.storage.runs import RunSummary

NOTHING_MORE = 204
"""The one answer that makes an EventSource stop reconnecting."""
PING, PING_SECONDS = b": ping\r\n\r\n", 15.0
WRITE_BYTES = 2**15
"""The most that is written at once, and so the most that a stalled connection's buffer holds."""
NO_STORE = b"cache-control", b"no-store"
STREAM_HEADERS = [(b"content-type", b"text/event-stream; charset=utf-8"), NO_STORE, (b"x-accel-buffering", b"no")]
ARRAY_HEADERS = [(b"content-type", b"application/json"), NO_STORE]

WithProgress = Annotated[
    bool, Parameter(description="Add messages named `progress`, which report the model calls in flight.")
]


def event_message(id_: object, data: str) -> str:
    """The data is one line."""
    return f"id: {id_}\r\ndata: {data}\r\n\r\n"


def named_message(name: str, data: str) -> str:
    """What is no event of the journal has a name and no id."""
    return f"event: {name}\r\ndata: {data}\r\n\r\n"


class StreamBody:
    """A response's body, written in parts. It takes one extra task, where a library's event stream takes four."""

    def __init__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._writer: BodyWriter = scope["state"]["writer"]
        self._receive = receive
        self._send = send
        self._idle_since: float | None = time.monotonic()
        """None during a write, which a ping must not split."""

    async def write(self, data: bytes) -> None:
        self._idle_since = None
        # Each send first waits for the one before to leave. So a long write ends with an empty one, to wait for all.
        for start in range(0, len(data) + (len(data) > WRITE_BYTES) * WRITE_BYTES, WRITE_BYTES):
            part = data[start : start + WRITE_BYTES]
            await self._send({"type": "http.response.body", "body": part, "more_body": True})
        self._idle_since = time.monotonic()

    def push(self, encode: Callable[[Update], bytes], update: Update) -> bool:
        """Write now, unless the client has yet to take something."""
        if is_ready := self._writer.is_ready:
            self._writer.write(encode(update))
            self._idle_since = time.monotonic()
        return is_ready

    @asynccontextmanager
    async def sending(self, headers: list[tuple[bytes, bytes]], ping: bytes) -> AsyncIterator[asyncio.Timeout]:
        """The block is cancelled when the client leaves, or at a deadline that the caller sets."""
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as deadline:
                watcher = asyncio.create_task(self._ping_until_disconnect(ping, deadline))
                try:
                    yield deadline
                finally:
                    watcher.cancel()
        await self._send({"type": "http.response.body", "body": b"", "more_body": False})

    async def _ping_until_disconnect(self, ping: bytes, deadline: asyncio.Timeout) -> None:
        while True:
            idle = time.monotonic() - self._idle_since if self._idle_since else 0
            if idle >= PING_SECONDS:
                self._idle_since = time.monotonic()
                await self._send({"type": "http.response.body", "body": ping, "more_body": True})
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS - idle):
                    if (await self._receive())["type"] == "http.disconnect":
                        break
        if not deadline.expired():
            deadline.reschedule(0)


def event_stream(
    runtime: Runtime, visitor: Visitor, after: Mapping[str, int], encode: Callable[[Update], bytes], *, progress: bool
) -> ASGIApp:
    """Of each run's events past its own `after`. It counts against its visitor's streams, and as watching the runs."""
    visitor.check("streams", 1)

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        body = StreamBody(scope, receive, send)
        updates = runtime.feed.follow_all(visitor, after, progress=progress, push=partial(body.push, encode))
        with visitor.holding("streams"):
            async with body.sending(STREAM_HEADERS, ping=PING) as deadline, aclosing(updates):
                with runtime.viewers.watching(list(after), deadline):
                    try:
                        async for update in updates:
                            await body.write(encode(update))
                            del update  # An idle stream holds no events.
                    except (StorageError, NotFound) as error:  # The viewer reconnects.
                        await body.write(named_message("trouble", json.dumps({"detail": str(error)})).encode())

    return respond


def json_array(
    runtime: Runtime,
    visitor: Visitor,
    after: Sequence[tuple[RunSummary, int]],
    items: Callable[[Page], Iterable[str]],
) -> ASGIApp:
    """Of each run's stored events past its own `seq`, which `items` gives as JSON. It counts as watching the runs."""
    for run, _ in after:
        runtime.viewers.mark_viewed(run)
    if all(run.last_seq <= seq for run, seq in after):
        return ASGIResponse(body="[]", encoded_headers=[NO_STORE])

    async def parts() -> AsyncGenerator[bytes]:
        separator = "["
        for run, seq in after:
            async with aclosing(runtime.feed.reader.pages(visitor, run, seq)) as pages:
                async for page in pages:
                    yield f"{separator}{','.join(items(page))}".encode()
                    separator = ","
                    del page
        yield b"]"

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(parts()) as rest:
            part = await anext(rest)  # Before the status is sent, so that a failure gets its own.
            body = StreamBody(scope, receive, send)
            async with body.sending(ARRAY_HEADERS, ping=b" "):
                while part:
                    await body.write(part)
                    del part
                    part = await anext(rest, b"")

    return respond
