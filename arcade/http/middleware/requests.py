"""Identifies each request's visitor, enforces the quota on requests, and records logs and metrics."""

import asyncio
import ipaddress
import logging
import time

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from arcade.errors import OverLimit
from arcade.http.middleware.security import json_error
from arcade.http.routes.metrics import Metrics
from arcade.quotas import Quotas, Visitor

UNCOUNTED = ("/healthz", "/metrics")
"""The operator must be able to monitor a service that is at its limits."""
METHODS = ("GET", "HEAD", "POST", "PATCH", "DELETE")

log = logging.getLogger(__name__)


class RequestMiddleware:
    def __init__(self, app: ASGIApp, quotas: Quotas, metrics: Metrics) -> None:
        self._app = app
        self._quotas = quotas
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await self._app(scope, receive, send)
        visitor, began = Visitor(self._quotas, visitor_at((scope["client"] or [""])[0])), time.monotonic()
        app, routed = self._app, scope.copy()  # Uvicorn reads the original again.
        routed["state"] = {"visitor": visitor}
        if scope["method"] == "POST" and scope["path"].endswith("/stop"):
            visitor.spend("requests", 1)  # Never refused: a classmate's requests must not keep a run spending.
        elif scope["path"] not in UNCOUNTED:
            try:
                visitor.take("requests")
            except OverLimit as over:
                app = json_error(429, str(over), {"Retry-After": str(over.wait or 60)}, path=scope["path"])

        answered = False

        async def send_and_record(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                # Never the path, query or headers: an id opens a run, and a header may hold a key.
                method = scope["method"] if scope["method"] in METHODS else "other"
                route = routed.get("path_template", "")
                status, seconds = message["status"], time.monotonic() - began
                self._metrics.answered(method, route, status, seconds)
                if route not in UNCOUNTED and not route.startswith("/static"):
                    facts = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
                    log.info("Request", extra=facts | {"visitor": visitor.address})
            await send(message)

        try:
            return await app(routed, receive, send_and_record)
        except asyncio.CancelledError:
            # Only a shutdown cancels a request. Left to itself, uvicorn would answer 500 and log a crash.
            if not answered:
                await json_error(503, "The arcade is shutting down. Try again shortly.")(
                    routed, receive, send_and_record
                )
            return None


def visitor_at(host: str) -> str:
    """An address. One IPv6 subscriber has a whole /64 of them."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return host
