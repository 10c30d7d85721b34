"""The page, and the API's documentation. Every file comes from this installation."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from litestar import MediaType, Request, Router, get
from litestar.datastructures import CacheControlHeader
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from litestar.openapi.plugins import OpenAPIRenderPlugin
from litestar.response import Redirect
from litestar.response.base import ASGIResponse
from litestar.static_files import create_static_files_router
from litestar.types import ASGIApp

from arcade.web_assets import files, page_html

REVALIDATE = CacheControlHeader(no_cache=True)
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
SCREENS = {
    "/": "home",
    "/leaderboard": "leaderboard",
    "/play": "play",
    "/play/{run_id:str}": "play",
    "/race": "race-setup",
    "/races/{race_id:str}": "race",
    "/runs": "runs",
    "/runs/{run_id:str}": "run",
    "/runs/{run_id:str}/present": "present",
    "/runs/{run_id:str}/trace": "trace",
    "/sweep": "sweep-setup",
    "/sweeps/{sweep_id:str}": "sweep",
    "/teach": "teach",
}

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


def screen_route(path: str, screen: str) -> HTTPRouteHandler:
    @get(path, include_in_schema=False, cache_control=REVALIDATE, media_type=MediaType.HTML)
    async def page() -> str:
        return page_html(screen)

    return page


@get("/static/{name:path}", include_in_schema=False)
async def static_file(name: str, request: Request[Any, Any, Any]) -> ASGIApp:
    """A screen is dozens of small files, so each is read on the event loop: a thread would cost more than the read."""
    file = files().get(name.removeprefix("/"))
    if file is None or file.suffix not in MEDIA_TYPES:
        raise NotFoundException
    stat = file.stat()
    headers = {"Cache-Control": "no-cache", "ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"'}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return ASGIResponse(status_code=304, headers=headers)
    return ASGIResponse(body=file.read_bytes(), media_type=MEDIA_TYPES[file.suffix], headers=headers)


@get("/docs", include_in_schema=False)
async def docs() -> Redirect:
    return Redirect("/schema")


@get("/docs/start.js", include_in_schema=False, media_type="text/javascript")
async def docs_script() -> str:
    return DOCS_SCRIPT


def swagger_router() -> Router:
    # Found without importing the package, which would load a template engine for nothing.
    spec = find_spec("swagger_ui")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("swagger_ui")
    return create_static_files_router("/swagger", [Path(spec.origin).parent / "static"], name="swagger")
