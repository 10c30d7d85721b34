"""Lets a browser extension, and no web page, call the routes of tabs from its own origin."""

import re

from litestar.datastructures import Headers
from litestar.enums import ScopeType
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp, Message, Receive, Scope, Send

_EXTENSION_ORIGIN = re.compile(r"chrome-extension://[a-p]{32}")
_TAB_ROUTES = re.compile(r"/api/tabs(/[\w-]+)*")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, X-Provider-Key",
    "Access-Control-Max-Age": "600",
}


def is_extension_origin(origin: str) -> bool:
    """An unpacked extension's id depends on its folder, so only the pairing token tells ours from another."""
    return bool(_EXTENSION_ORIGIN.fullmatch(origin))


def is_extension_call(path: str, origin: str) -> bool:
    return is_extension_origin(origin) and bool(_TAB_ROUTES.fullmatch(path))


class ExtensionCorsMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await self._app(scope, receive, send)
        origin = Headers.from_scope(scope).get("origin", "")
        if not is_extension_call(scope["path"], origin):
            return await self._app(scope, receive, send)

        async def send_to_extension(message: Message) -> None:
            if message["type"] == "http.response.start":
                allowed = [(b"access-control-allow-origin", origin.encode()), (b"vary", b"origin")]
                message["headers"] = [*message["headers"], *allowed]
            await send(message)

        app = ASGIResponse(status_code=204, headers=_PREFLIGHT) if scope["method"] == "OPTIONS" else self._app
        return await app(scope, receive, send_to_extension)
