"""The page, and the API's documentation. Every file comes from this installation."""

from pathlib import Path
from typing import Any

from litestar import MediaType, Request, get
from litestar.datastructures import CacheControlHeader
from litestar.exceptions import NotFoundException
from litestar.handlers import HTTPRouteHandler
from litestar.openapi.plugins import OpenAPIRenderPlugin
from litestar.response import Redirect
from litestar.response.base import ASGIResponse
from litestar.types import ASGIApp

from arcade.http.static_versions import read_address, with_versioned_links
from arcade.web_assets import files, page_html, served

REVALIDATE = CacheControlHeader(no_cache=True)
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""Not from `mimetypes`, which on Windows believes the registry, where a script is often plain text."""
SCREENS = {
    "/": "home",
    "/builder": "builder",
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

SWAGGER_FILES = {file.name: file for file in (Path(__file__).parents[1] / "vendor" / "swagger-ui").iterdir()}
DOCS_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Agent Arcade API</title>
<link rel="icon" href="/static/icon.svg"><link rel="stylesheet" href="/swagger/swagger-ui.css">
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
        return with_versioned_links(page_html(screen))

    return page


@get("/static/{name:path}", include_in_schema=False)
async def static_file(name: str, request: Request[Any, Any, Any]) -> ASGIApp:
    """A screen is dozens of small files, so each is read on the event loop: a thread would cost more than the read."""
    name, cache_control = read_address(name)
    return _file_response(files().get(name), request, cache_control)


@get("/docs", include_in_schema=False)
async def docs() -> Redirect:
    return Redirect("/schema")


@get("/docs/start.js", include_in_schema=False, media_type="text/javascript")
async def docs_script() -> str:
    return DOCS_SCRIPT


@get("/swagger/{name:str}", include_in_schema=False)
async def swagger_file(name: str, request: Request[Any, Any, Any]) -> ASGIApp:
    return _file_response(SWAGGER_FILES.get(name), request)


def _file_response(file: Path | None, request: Request[Any, Any, Any], cache_control: str = "no-cache") -> ASGIApp:
    if file is None or file.suffix not in MEDIA_TYPES:
        raise NotFoundException
    stat = file.stat()
    headers = {"Cache-Control": cache_control, "ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"'}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return ASGIResponse(status_code=304, headers=headers)
    return ASGIResponse(body=served(file), media_type=MEDIA_TYPES[file.suffix], headers=headers)
