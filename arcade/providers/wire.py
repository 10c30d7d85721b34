"""Requests through an SDK's client. No SDK error gets past here, because those hold the key."""

import asyncio
import json
import logging
import ssl
from collections.abc import Awaitable, Iterable, Mapping
from functools import cache
from typing import Any, Protocol

import httpx2

from arcade.providers.access import SHORTEST_SECRET, Access
from arcade.providers.contract import ProviderError
from arcade.providers.faults import garbled, refused, unreachable
from arcade.providers.shapes import dig

CONNECT_SECONDS = 10.0
LOOKUP_SECONDS = 20.0
REPLY_SECONDS = 600.0
_IDLE_SECONDS = 4.0
"""Local servers close an idle connection after five, and a request lost to that race would count as billed."""
_NO_SUCH_ROUTE = (400, 403, 404, 405, 410, 422, 500, 501)
"""The ways in which proxies, and keys limited to inference, decline to describe models."""


class Client(Protocol):
    """The part that both SDKs' clients share."""

    async def get(self, path: str, *, cast_to: type[httpx2.Response], options: Any) -> httpx2.Response: ...

    async def post(self, path: str, *, cast_to: type[httpx2.Response], content: bytes) -> httpx2.Response: ...

    async def close(self) -> None: ...


def client_options(access: Access) -> dict[str, Any]:
    """Arguments for either SDK's client. Left alone, each would retry in silence and follow redirects."""
    # At DEBUG these print whole requests, and response headers.
    for name in ("anthropic", "openai", "httpx2", "httpcore2"):
        logging.getLogger(name).setLevel(logging.WARNING)
    timeout = httpx2.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS)
    is_local = access.host in ("localhost", "::1") or access.host.startswith("127.")
    return {
        # The SDK refuses an empty key, and a server that wants none ignores this one.
        "api_key": access.key.get_secret_value() or "none",
        "base_url": access.base_url,
        "max_retries": 0,
        "timeout": timeout,
        "http_client": httpx2.AsyncClient(
            verify=_certificates(),
            timeout=timeout,
            follow_redirects=False,
            limits=httpx2.Limits(keepalive_expiry=_IDLE_SECONDS),
            trust_env=not is_local,  # A proxy would look for the server on its own machine.
        ),
    }


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Wire:
    def __init__(self, access: Access, client: Client) -> None:
        self.access = access
        self._client = client

    async def post(self, path: str, content: bytes, secrets: Iterable[str]) -> object:
        """Send encoded JSON. `secrets` is read only after a failure, to keep echoes of them out of the error."""
        response = await self._send(self._client.post(path, cast_to=httpx2.Response, content=content), REPLY_SECONDS)
        return self._read(response, secrets)

    async def look_up(self, path: str, query: Mapping[str, str]) -> object:
        """Get JSON from a route that the server need not have. None means that it has not."""
        request = self._client.get(path, cast_to=httpx2.Response, options={"params": query})
        response = await self._send(request, LOOKUP_SECONDS)
        try:
            return self._read(response, ())
        except ProviderError as error:
            status = response.status_code
            about_the_key = error.fault == "no_credit" or (error.fault == "bad_key" and status != 403)
            lacks_scope = "api.model.read" in response.text
            if lacks_scope or ((response.is_success or status in _NO_SUCH_ROUTE) and not about_the_key):
                return None
            raise

    async def close(self) -> None:
        await self._client.close()

    async def _send(self, request: Awaitable[httpx2.Response], seconds: float) -> httpx2.Response:
        try:
            # The client's own timeout starts again with every byte, and some servers send blanks while they work.
            async with asyncio.timeout(seconds):
                return await request
        except Exception as error:
            response = getattr(error, "response", None)
            if isinstance(response, httpx2.Response) and not response.is_success and hasattr(error, "status_code"):
                return response
            failure = unreachable(self.access, error)
        # Raised out here, since `from None` would still keep the SDK's error as `__context__`.
        raise failure

    def _read(self, response: httpx2.Response, secrets: Iterable[str]) -> object:
        body = self._decode(response.content)
        if not response.is_success or dig(body, "error"):
            raise refused(self.access, response.status_code, response.headers, body, secrets)
        if body is None:
            raise garbled(self.access)
        return body

    def _decode(self, content: bytes) -> object:
        # llama.cpp can cut a reply in the middle of a character.
        text = content.decode("utf-8-sig", errors="replace")
        if len(key := self.access.key.get_secret_value()) >= SHORTEST_SECRET:
            text = text.replace(key, "[key]")
        try:
            return json.loads(text, parse_constant=lambda _: None)
        except (ValueError, RecursionError):
            return None
