"""Checks the Host, Origin and address of every request, and puts the security headers on every answer."""

import json
from collections.abc import Collection
from urllib.parse import urlsplit

from litestar.datastructures import Headers
from litestar.enums import ScopeType
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from arcade.http.middleware.extension import is_extension_call

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
PROBED = ("/", "/healthz")
"""Uptime checks ask for these with HEAD."""
MAX_PATH_BYTES = 255
"""No route is longer, and a file system would refuse the name."""
MAX_QUERY_BYTES, MAX_QUERY_FIELDS = 8_000, 200
SECURITY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
        b"form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class SecurityMiddleware:
    """Without it, any site open in the same browser could start runs here, or read them by rebinding its name."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {*LOOPBACK_NAMES, *(_hostname(host) or host for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await self._app(scope, receive, send)

        async def send_securely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SECURITY_HEADERS]
            await send(message)

        if scope["method"] == "HEAD" and scope["path"] in PROBED:
            scope["method"] = "GET"  # Uvicorn leaves the body out.
        app = self._refusal(scope["path"], scope["query_string"], Headers.from_scope(scope)) or self._app
        return await app(scope, receive, send_securely)

    def _refusal(self, path: str, query: bytes, headers: Headers) -> ASGIResponse | None:
        host = headers.get("host", "").lower()
        # A balancer's health check names the machine by whatever address it has, and learns nothing.
        if _hostname(host) not in self._hosts and path != "/healthz":
            why = "This service does not answer to that host name. Add it to ARCADE_ALLOWED_HOSTS."
            return json_error(400, why, path=path)
        origin = headers.get("origin")
        own = f"http://{host}", f"https://{host}"
        if origin is not None and origin.lower() not in own and not is_extension_call(path, origin):
            return json_error(403, "Pages from another origin may not use this service.", path=path)
        if not path.isprintable() or len(path.encode()) > MAX_PATH_BYTES:
            return json_error(404, "There is nothing at this address.")
        if len(query) > MAX_QUERY_BYTES or query.count(b"&") >= MAX_QUERY_FIELDS:
            why = f"The query is too large: the limit is {MAX_QUERY_BYTES:,} bytes and {MAX_QUERY_FIELDS} fields."
            return json_error(414, why, path=path)
        return None


def _hostname(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def json_error(status: int, detail: str, headers: dict[str, str] | None = None, *, path: str = "") -> ASGIResponse:
    return ASGIResponse(body=error_body(status, detail, path), status_code=status, headers=headers)


def error_body(status: int, detail: str, path: str = "") -> str:
    body: dict[str, object] = {"status_code": status, "detail": detail}
    if path == "/mcp":  # Its clients show a message only if it is in a JSON-RPC error.
        body |= {"jsonrpc": "2.0", "id": None, "error": {"code": -32000, "message": detail}}
    return json.dumps(body)
