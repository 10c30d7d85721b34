"""Puts the routes together."""

from litestar import Litestar
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.types import ASGIApp

from arcade.http.dependencies import MAX_BODY_BYTES, ProviderAllowlist
from arcade.http.errors import problem
from arcade.http.middleware.requests import RequestMiddleware
from arcade.http.middleware.security import SecurityMiddleware
from arcade.http.routes import (
    catalog,
    external,
    guesses,
    levels,
    metrics,
    pages,
    races,
    runs,
    sweeps,
    teaching,
    traces,
    uploads,
)
from arcade.quotas import Quotas
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.sweeps.execution.in_process import VisitorSweeps
from arcade.version import VERSION

PARTS = (catalog, levels, uploads, runs, races, sweeps, external, traces, guesses, teaching, metrics, pages)


def create_app(
    runtime: Runtime,
    visitors: VisitorSweeps,
    settings: Settings,
    quotas: Quotas,
    *,
    host: str,
    endpoints: ProviderAllowlist,
) -> ASGIApp:
    measures = metrics.Metrics(runtime, quotas, settings.metrics_token)
    app = Litestar(
        [route for part in PARTS for route in part.ROUTES],
        dependencies={
            "runtime": Provide(lambda: runtime, sync_to_thread=False),
            "visitors": Provide(lambda: visitors, sync_to_thread=False),
            "settings": Provide(lambda: settings, sync_to_thread=False),
            "endpoints": Provide(lambda: endpoints, sync_to_thread=False),
            "metrics": Provide(lambda: measures, sync_to_thread=False),
        },
        exception_handlers={Exception: problem},
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Agent Arcade",
            version=VERSION,
            render_plugins=[pages.LocalSwagger(path="/")],
            components=Components(security_schemes={"owner": SecurityScheme(type="http", scheme="bearer")}),
        ),
    )
    return RequestMiddleware(SecurityMiddleware(app, [host, *settings.allowed_hosts]), quotas, measures)
