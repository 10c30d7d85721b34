"""The page, and the API's documentation. Every file comes from this installation."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from litestar import MediaType, Request, get
from litestar.datastructures import CacheControlHeader
from litestar.openapi.plugins import OpenAPIRenderPlugin
from litestar.response import File, Redirect
from litestar.static_files import create_static_files_router
from litestar.types import ControllerRouterHandler

WEB = Path(__file__).parents[2] / "web"
"""Beside the `arcade` package, in a checkout and in an installed wheel alike."""
REVALIDATE = CacheControlHeader(no_cache=True)
SCREENS = [
    "/",
    "/play",
    "/play/{run_id:str}",
    "/race",
    "/races/{race_id:str}",
    "/runs",
    "/runs/{run_id:str}",
    "/runs/{run_id:str}/present",
    "/runs/{run_id:str}/trace",
    "/teach",
]

DOCS_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Agent Arcade API</title>
<link rel="icon" href="/swagger/favicon-32x32.png"><link rel="stylesheet" href="/swagger/swagger-ui.css">
<div id="docs"></div>
<script src="/swagger/swagger-ui-bundle.js"></script><script src="/docs/start.js"></script>
"""
DOCS_SCRIPT = "SwaggerUIBundle({url: '/schema/openapi.json', dom_id: '#docs', validatorUrl: null});"


class LocalSwagger(OpenAPIRenderPlugin):
    """Litestar's own Swagger page has an inline script, which the content security policy forbids."""

    def render(self, request: Request[Any, Any, Any], openapi_schema: dict[str, Any]) -> bytes:
        return DOCS_PAGE


@get(SCREENS, include_in_schema=False, cache_control=REVALIDATE)
async def page() -> File:
    return File(WEB / "index.html", media_type=MediaType.HTML, content_disposition_type="inline")


@get("/docs", include_in_schema=False)
async def docs() -> Redirect:
    return Redirect("/schema")


@get("/docs/start.js", include_in_schema=False, media_type="text/javascript")
async def docs_script() -> str:
    return DOCS_SCRIPT


def _swagger_files() -> Path:
    # Found without importing the package, which would load a template engine for nothing.
    spec = find_spec("swagger_ui")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("swagger_ui")
    return Path(spec.origin).parent / "static"


ROUTES: list[ControllerRouterHandler] = [
    page,
    docs,
    docs_script,
    create_static_files_router("/static", [WEB], name="web", cache_control=REVALIDATE),
    create_static_files_router("/swagger", [_swagger_files()], name="swagger"),
]
