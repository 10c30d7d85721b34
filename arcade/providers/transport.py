"""The HTTP client under both SDKs: no retries or redirects, and a bound on what a server can send."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

import httpx2

from arcade.providers.credentials import Credentials
from arcade.providers.protocol import ProviderError

CONNECT_SECONDS = 10.0
MAX_REPLY_BYTES = 2 * 2**20
"""Of a reply, however it is split into events."""
MAX_LIST_BYTES = 16 * 2**20
KEEPALIVE_SECONDS = 60
"""A NAT drops a connection that is silent for four or five minutes, as one is while some models reason."""
_IDLE_SECONDS = 4.0
"""Local servers close an idle connection after five, and a request lost to that race would count as billed."""
_SDK_LOGGERS = ("anthropic", "openai", "httpx2", "httpcore2")
_in_request = ContextVar("in_provider_request", default=False)


class ResponseTooLarge(Exception):
    """A body, or one event of a stream, is over its size limit."""


class _BoundedStream(httpx2.AsyncByteStream):
    def __init__(self, inner: httpx2.AsyncByteStream, max_bytes: int, *, by_event: bool) -> None:
        self.on_bytes: Callable[[], None] = lambda: None
        self._inner = inner
        self._max_bytes = max_bytes
        self._by_event = by_event

    async def __aiter__(self) -> AsyncIterator[bytes]:
        buffered = 0
        async for chunk in self._inner:
            buffered += len(chunk)
            if buffered > self._max_bytes:
                raise ResponseTooLarge
            if self._by_event and (b"\n\n" in chunk or b"\n\r\n" in chunk):
                buffered = 0
            self.on_bytes()
            yield chunk

    async def aclose(self) -> None:
        await self._inner.aclose()


def on_bytes(response: httpx2.Response, listener: Callable[[], None]) -> None:
    """Call it whenever bytes arrive. The SDKs hide pings and comments, which show that a server is alive."""
    response.extensions["bounded"].on_bytes = listener


@contextmanager
def without_sdk_logs() -> Iterator[None]:
    """Drop the SDKs' log records in this task. At DEBUG they hold whole requests, with private reasoning.

    Log levels stay as they are, so a program that imports the arcade still gets the records of its own requests.
    """
    token = _in_request.set(True)
    try:
        yield
    finally:
        _in_request.reset(token)


def _outside_request(_: logging.LogRecord) -> bool:
    return not _in_request.get()


def _filter_sdk_loggers() -> None:
    """A filter does not apply to a logger's children, so each gets it."""
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in _SDK_LOGGERS:
            logging.getLogger(name).addFilter(_outside_request)


def client_options(credentials: Credentials) -> dict[str, Any]:
    """Arguments for either SDK's client. Left alone, each would retry in silence and follow redirects."""
    timeout = httpx2.Timeout(None, connect=CONNECT_SECONDS)
    http_client = _http_client(credentials, timeout)
    _filter_sdk_loggers()  # Last, since httpx2 imports httpcore2 with its first client.
    return {
        # The SDK refuses an empty key, and a server that wants none ignores this one.
        "api_key": credentials.key.get_secret_value() or "none",
        "base_url": credentials.base_url,
        "max_retries": 0,
        "timeout": timeout,
        "http_client": http_client,
    }


def _http_client(credentials: Credentials, timeout: httpx2.Timeout) -> httpx2.AsyncClient:
    async def stop_reusing(response: httpx2.Response) -> None:
        """llama.cpp closes a connection after each stream without saying so, which could lose the next request."""
        if "llama.cpp" in response.headers.get("server", ""):
            client.headers["connection"] = "close"

    certificates = _certificates()
    with suppress(ImportError, ValueError, httpx2.InvalidURL):  # Their messages can hold the proxy's password.
        client = httpx2.AsyncClient(
            verify=certificates,
            timeout=timeout,
            follow_redirects=False,
            headers={"accept-encoding": "identity"},  # So that the bounds count what will be buffered.
            limits=httpx2.Limits(keepalive_expiry=_IDLE_SECONDS),
            event_hooks={"response": [_bound_and_keep_alive, stop_reusing]},
            trust_env=not credentials.is_loopback,  # A proxy would look for the server on its own machine.
        )
        return client
    proxies = [name for name in os.environ if name.lower() in ("all_proxy", "https_proxy", "http_proxy")]
    named = " and ".join([name for name in proxies if not os.environ[name].startswith("http")] or proxies)
    advice = "unset it, or set it to an http:// proxy"
    raise ProviderError("bad_request", f"The proxy in {named or 'the system settings'} cannot be used: {advice}.")


async def _bound_and_keep_alive(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    max_bytes = MAX_LIST_BYTES if response.request.method == "GET" else MAX_REPLY_BYTES
    by_event = response.is_success and "event-stream" in response.headers.get("content-type", "")
    response.stream = response.extensions["bounded"] = _BoundedStream(response.stream, max_bytes, by_event=by_event)
    connection = response.extensions["network_stream"].get_extra_info("socket")
    with suppress(OSError, AttributeError):  # Not every system has these options.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        idle = socket.TCP_KEEPIDLE if hasattr(socket, "TCP_KEEPIDLE") else vars(socket)["TCP_KEEPALIVE"]
        connection.setsockopt(socket.IPPROTO_TCP, idle, KEEPALIVE_SECONDS)


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
