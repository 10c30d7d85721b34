"""Serves a task's page and what it loads, from the installed `miniwob` package."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

ORIGIN = "http://miniwob.invalid"
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".png": "image/png", ".gif": "image/gif"}
HARNESS = ("clock.js", "task.js")


def task_address(task: str) -> str:
    return f"{ORIGIN}/miniwob/{task}.html"


def serve_task(task: str, url: str) -> tuple[bytes, str] | None:
    """The task's own page, with the harness before its code, or a script, style or picture of the package."""
    if url == task_address(task):
        page = _files()[urlsplit(url).path].read_bytes()
        return page.replace(b"<head>", b"<head>" + _harness(), 1), "text/html; charset=utf-8"
    file = _files().get(urlsplit(url).path) if url.startswith(f"{ORIGIN}/") else None
    return (file.read_bytes(), MEDIA_TYPES[file.suffix]) if file and file.suffix in MEDIA_TYPES else None


@cache
def _files() -> dict[str, Path]:
    """By the path of each one's address. The package is not imported, since that loads Selenium and Gymnasium."""
    spec = find_spec("miniwob")
    assert spec
    assert spec.origin
    folder = Path(spec.origin).with_name("html")
    return {f"/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*.*")}


@cache
def _harness() -> bytes:
    code = b"\n".join((Path(__file__).with_name("harness") / name).read_bytes() for name in HARNESS)
    return b'<script>(() => { "use strict";\n%b\n})()</script>' % code
