"""Builds the ASGI application."""

from importlib import import_module
from itertools import starmap

from litestar import Litestar
from litestar.di import Provide
from litestar.handlers import HTTPRouteHandler
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.types import ASGIApp

from arcade.http.dependencies import MAX_BODY_BYTES, ProviderAllowlist, visitor_of
from arcade.http.errors import error_response
from arcade.http.middleware.addresses import Proxies
from arcade.http.middleware.extension import ExtensionCorsMiddleware
from arcade.http.middleware.requests import RequestMiddleware
from arcade.http.middleware.security import SecurityMiddleware
from arcade.http.routes import levels, metrics, pages, tabs
from arcade.quotas import Quotas
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.sweeps.execution.visitors import VisitorSweeps
from arcade.version import VERSION

RESOURCES = (
    *("catalog", "levels", "uploads", "builder", "runs", "races", "sweeps", "sweep_data", "memories"),
    *("external", "traces", "teaching", "metrics"),
)
"""The API's modules in `arcade.http.routes`, in the order of its reference."""

DESCRIPTION = """\
Routes that change a run, sweep or upload need its owner token, as `Authorization: Bearer OWNER_TOKEN`. A route that
needs a finished run answers 409 while the run is in progress. A level is an id, and never a path on the server.

An error is `{"status_code": 400, "detail": "A sentence to show."}`. A provider's error adds its `fault`. An invalid
request adds `fields`, each with a `field` such as `limits.max_cost` (indexes count from 0) and a `message`.

To repeat a start, fork or hint safely after a lost answer, send a random `Idempotency-Key` of 16 characters or more.
A process repeats its answer to the same key and body, for the latest 1,000.

A body that is too large gets 413, with its limit. Except at `/healthz`, a request is refused if its `Host` is neither
a loopback name nor in `ARCADE_ALLOWED_HOSTS`, or if its `Origin` is another site.

`POST /mcp` serves MCP over streamable HTTP.
"""


def create_app(
    runtime: Runtime,
    visitor_sweeps: VisitorSweeps,
    settings: Settings,
    quotas: Quotas,
    *,
    host: str,
    allowlist: ProviderAllowlist,
) -> ASGIApp:
    collector = metrics.Metrics(runtime, quotas, settings.metrics_token)
    public = allowlist.listed is not None
    services = {
        "runtime": runtime,
        "visitor_sweeps": visitor_sweeps,
        "settings": settings,
        "allowlist": allowlist,
        "public": public,
        "metrics": collector,
        "tab_links": tabs.TabLinks(),
    }
    screens = starmap(pages.screen_route, pages.SCREENS.items())
    app = Litestar(
        [*routes_in(*RESOURCES, "pages"), *levels.schema_routes(), *screens, tabs.tab_router(settings, public=public)],
        dependencies={
            "visitor": Provide(visitor_of, sync_to_thread=False),
            **{name: _constant(value) for name, value in services.items()},
        },
        exception_handlers={Exception: error_response},
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Agent Arcade",
            version=VERSION,
            description=DESCRIPTION,
            render_plugins=[pages.LocalSwagger(path="/")],
            components=Components(security_schemes={"owner": SecurityScheme(type="http", scheme="bearer")}),
        ),
    )
    secured = SecurityMiddleware(ExtensionCorsMiddleware(app), [host, *settings.allowed_hosts])
    return RequestMiddleware(secured, quotas, Proxies.of(settings), collector)


def routes_in(*names: str) -> list[HTTPRouteHandler]:
    """Every route that these modules define."""
    modules = (import_module(f"arcade.http.routes.{name}") for name in names)
    return [value for module in modules for value in vars(module).values() if isinstance(value, HTTPRouteHandler)]


def _constant(value: object) -> Provide:
    return Provide(lambda: value, sync_to_thread=False)
