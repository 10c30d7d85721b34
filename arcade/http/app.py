"""Puts the routes together."""

from collections.abc import Collection

from litestar import Litestar
from litestar.di import Provide
from litestar.openapi import OpenAPIConfig
from litestar.openapi.spec import Components, SecurityScheme
from litestar.types import ASGIApp

from arcade.http import catalog, guesses, levels, pages, races, runs, teaching, traces
from arcade.http.guard import Guard
from arcade.http.problems import problem
from arcade.http.state import Endpoints
from arcade.runs.house import House

MAX_BODY_BYTES = 64_000


def create_app(house: House, *, hosts: Collection[str], endpoints: Endpoints) -> ASGIApp:
    app = Litestar(
        [route for part in (catalog, levels, runs, races, traces, guesses, teaching, pages) for route in part.ROUTES],
        dependencies={
            "house": Provide(lambda: house, sync_to_thread=False),
            "endpoints": Provide(lambda: endpoints, sync_to_thread=False),
        },
        exception_handlers={Exception: problem},
        request_max_body_size=MAX_BODY_BYTES,
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="Agent Arcade",
            version=catalog.VERSION,
            render_plugins=[pages.LocalSwagger(path="/")],
            components=Components(security_schemes={"owner": SecurityScheme(type="http", scheme="bearer")}),
        ),
    )
    return Guard(app, hosts)
