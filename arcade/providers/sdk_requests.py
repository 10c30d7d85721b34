"""Requests through an SDK's client. No SDK error gets past here, because those hold the key."""

import asyncio
import json
import math
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import httpx2
from pydantic_core import to_json

from arcade.providers.credentials import Credentials
from arcade.providers.errors import empty, garbled, refused, silent, too_long, unreachable
from arcade.providers.parsing import EmptyReply, FailedReply, Json, MalformedResponse, dig
from arcade.providers.partial import PartialReply
from arcade.providers.protocol import ProviderError
from arcade.providers.redaction import cleaned, model_strings
from arcade.providers.transport import MAX_REPLY_BYTES, TooLarge, on_bytes, without_sdk_logs

T = TypeVar("T")

LOOKUP_SECONDS = 20.0
SILENT_REASONING_FACTOR = 5
"""How many times longer silence may last while a model reasons, in a protocol that sends nothing meanwhile."""
CLOSING_SECONDS = 1.0
"""How long a stream may stay open after its last event. One that closes leaves its connection fit to use again."""
TURNED_AWAY_SECONDS = 10.0
"""A server that fails later than this may have done the work, even if it sent none of it."""
CHARACTERS_PER_TOKEN = 6
"""More than any long reply averages, so a stream with more has passed its reply limit."""


class Client(Protocol):
    """The part that both SDKs' clients share. Their typed methods would walk the whole history at every call."""

    async def get(self, path: str, *, cast_to: type[httpx2.Response], options: Any) -> httpx2.Response: ...

    async def post(self, path: str, *, cast_to: type[object], content: Any, stream: Any, stream_cls: Any) -> Any: ...

    async def close(self) -> None: ...


class StreamReader(Protocol):
    """Builds, from one protocol's events, the body that it would have sent unstreamed."""

    pings: bool
    """Whether the protocol sends anything while the model reasons."""
    ended: bool
    """Whether the protocol's last event has come."""
    hidden_bytes: int
    """What it holds beyond the characters that it has told its `PartialReply`."""

    def take(self, event: Json) -> None:
        """Raises `FailedReply` for an error event."""

    def body(self) -> Json | None:
        """None until the reply is whole."""

    def so_far(self) -> object:
        """All that it holds, private parts too."""


@dataclass(frozen=True)
class Exchange:
    """One request for a reply."""

    path: str
    body: Json
    max_tokens: int
    silence: float
    partial: PartialReply
    reader: StreamReader
    secrets: Iterable[str]
    """Read only after a failure, to keep echoes of them out of the error."""


class PassedLimit(Exception):
    """The stream has gone on past the reply limit."""


class SdkRequests:
    def __init__(
        self, credentials: Credentials, client: Client, stream_class: object, no_key: Mapping[str, object]
    ) -> None:
        """`no_key` holds the headers that make this SDK leave its key out."""
        self.credentials = credentials
        self._client = client
        self._stream_class = stream_class
        self._no_key = no_key
        self._key = credentials.key.get_secret_value()
        self._queued: set[Callable[[], None]] = set()
        """Restarts the silence of each call that has had no output. A local server may take its calls one at a time."""

    async def stream(self, exchange: Exchange, read: Callable[[Json], T]) -> T:
        """Send the request, and give the whole reply to `read`, which may raise the errors in `shapes`."""
        began = time.monotonic()
        try:
            with without_sdk_logs():
                body = cleaned(await self._receive(exchange), self._key)
            if dig(body, "error"):
                raise FailedReply(body, streamed=exchange.partial.has_output or exchange.reader.body() is not None)
            if not isinstance(body, dict):
                raise MalformedResponse
            if not body:
                raise EmptyReply
            return read(body)
        except Exception as error:
            failure = self._failure(error, exchange, time.monotonic() - began)
        # Raised out here, since `from None` would still keep the SDK's error as `__context__`.
        raise failure

    async def look_up(self, path: str, query: Mapping[str, str], *, keyless: bool = False) -> object:
        """Get JSON, or None for a success that holds none."""
        options = {"params": query, "headers": self._no_key if keyless else {}}
        try:
            with without_sdk_logs():
                async with asyncio.timeout(LOOKUP_SECONDS):
                    response = await self._client.get(path, cast_to=httpx2.Response, options=options)
            body = self._decode(response)
            if not dig(body, "error"):
                return body
            failure = refused(self.credentials, response.status_code, response.headers, body)
        except TimeoutError:
            failure = silent(self.credentials, LOOKUP_SECONDS)
        except Exception as error:
            if answer := _error_response(error):
                failure = refused(self.credentials, answer.status_code, answer.headers, self._decode(answer))
            else:
                failure = unreachable(self.credentials, error)
        raise replace(failure, may_be_billed=False)

    async def close(self) -> None:
        with without_sdk_logs():
            await self._client.close()

    async def _receive(self, exchange: Exchange) -> object:
        reader, partial, loop = exchange.reader, exchange.partial, asyncio.get_running_loop()
        request = to_json(exchange.body)  # Several times faster than the SDKs' encoder, on a long history.

        def restart() -> None:
            if stall.expired():
                return
            if reader.ended:
                stall.reschedule(min(loop.time() + CLOSING_SECONDS, stall.when() or math.inf))
            else:
                stall.reschedule(loop.time() + _allowed_silence(exchange))

        def heard() -> None:
            restart()
            if partial.has_output:
                self._queued.discard(restart)
                for other in self._queued:
                    other()

        try:
            async with asyncio.timeout(exchange.silence) as stall:
                if self.credentials.is_local:
                    self._queued.add(restart)
                async with await self._client.post(
                    exchange.path, cast_to=object, content=request, stream=True, stream_cls=self._stream_class
                ) as stream:
                    partial.begin()
                    heard()
                    on_bytes(stream.response, heard)
                    # Some servers ignore `stream`, and some send an error or a web page with a 200.
                    if any(kind in stream.response.headers.get("content-type", "") for kind in ("/json", "html")):
                        content = (await stream.response.aread()).strip()
                        if not content.startswith((b"data:", b"event:")):
                            return self._decode(stream.response) if content else {}
                    await _read_events(stream, exchange, heard)
        except Exception:
            if reader.body() is None or _passed(exchange):  # Otherwise only the stream's last words were lost.
                raise
        finally:
            self._queued.discard(restart)
        if (body := reader.body()) is None and partial.has_output:
            raise ConnectionError
        return body or {}

    def _failure(self, error: Exception, exchange: Exchange, seconds: float) -> ProviderError:
        credentials, partial = self.credentials, exchange.partial
        if isinstance(error, PassedLimit):
            return too_long(credentials, exchange.max_tokens)
        if isinstance(error, TimeoutError):
            return silent(credentials, _allowed_silence(exchange))
        if answer := _error_response(error):
            status, headers, body = answer.status_code, dict(answer.headers), self._decode(answer)
        elif isinstance(error, FailedReply):
            status, headers, body = 200, {}, error.body
        elif getattr(error, "body", None) is not None:  # An SDK raises a stream's error event.
            status, headers, body = 200, {}, vars(error)["body"]
        elif isinstance(error, EmptyReply) and credentials.spec.is_generic:
            return replace(empty(credentials), may_be_billed=seconds > TURNED_AWAY_SECONDS)
        elif isinstance(error, _BAD_SHAPES) and partial.phase != "waiting":
            return garbled(credentials)
        else:
            return unreachable(credentials, error)
        secrets = [*exchange.secrets, *model_strings(exchange.reader.so_far())]
        streamed = status == 200 and getattr(error, "streamed", True)
        failure = refused(credentials, status, headers, body, secrets, asked=exchange.max_tokens, streamed=streamed)
        worked = partial.has_output or (failure.fault == "busy" and seconds > TURNED_AWAY_SECONDS)
        return replace(failure, may_be_billed=worked)

    def _decode(self, response: httpx2.Response) -> object:
        with suppress(ValueError, RecursionError):
            # llama.cpp can cut a reply in the middle of a character.
            return cleaned(json.loads(response.content.decode("utf-8-sig", errors="replace")), self._key)
        return None if response.is_success or response.text.lstrip().startswith("<") else response.text


_BAD_SHAPES = (ValueError, TypeError, LookupError, AttributeError, RuntimeError)
"""What the SDKs' accumulators and the readers raise for events that are not the protocol's."""


async def _read_events(stream: AsyncIterator[object], exchange: Exchange, heard: Callable[[], None]) -> None:
    partial, reader = exchange.partial, exchange.reader
    async for event in stream:
        phase = partial.phase
        if isinstance(event, dict):
            reader.take(event)
        if partial.characters + reader.hidden_bytes > MAX_REPLY_BYTES:
            raise TooLarge
        if _passed(exchange):
            raise PassedLimit
        if partial.phase != phase or reader.ended:
            heard()


def _passed(exchange: Exchange) -> bool:
    return exchange.partial.characters > CHARACTERS_PER_TOKEN * exchange.max_tokens + 2_000


def _allowed_silence(exchange: Exchange) -> float:
    partial = exchange.partial
    reasons_unheard = partial.phase == "thinking" and not partial.characters and not exchange.reader.pings
    return exchange.silence * (SILENT_REASONING_FACTOR if reasons_unheard else 1)


def _error_response(error: Exception) -> httpx2.Response | None:
    response = getattr(error, "response", None)
    is_status = isinstance(response, httpx2.Response) and hasattr(error, "status_code")
    return response if is_status and response is not None and not response.is_success else None
