"""The page's files, and which of them each module needs."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"
"""Beside this package, in a checkout and in an installed wheel alike."""
_IMPORT = re.compile(r'(?P<before>\bfrom |\bimport\()"(?P<path>\.\.?/[^"]+)"')
_DOC_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_CASCADE = ("styles", "lib", "api", "boards", "setup", "run", "*", "screens")
"""A later folder's sheets override an earlier one's, and a subfolder's its parent's. "*" is any other folder."""


def source(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def relinked(module: str, link: Callable[[str, bool], str]) -> str:
    """A module's code, without its types. `link` gets each import's name within `web/`, and whether it is on demand."""

    def rewrite(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(module), match["path"]))
        return f'{match["before"]}"{link(target, match["before"] != "from ")}"'

    return _IMPORT.sub(rewrite, _DOC_COMMENT.sub("", source(module)))


@cache
def _imports(module: str) -> list[tuple[str, bool]]:
    """Each module that it imports, and whether that is on demand."""
    found: list[tuple[str, bool]] = []

    def note(target: str, later: bool) -> str:
        found.append((target, later))
        return target

    relinked(module, note)
    return found


def needed_by(*entries: str, on_demand: bool = False) -> list[str]:
    """These modules and all that they import."""
    found = list(entries)
    for module in found:
        for target, later in _imports(module):
            if target not in found and (on_demand or not later):
                found.append(target)
    return found


def sheets_of(modules: Iterable[str]) -> list[str]:
    """The shared style sheets and those named after these modules, in cascade order."""
    shared = (f"styles/{file.name}" for file in (WEB / "styles").glob("*.css"))
    beside = (f"{module.removesuffix('.js')}.css" for module in modules)
    return sorted({*shared, *(name for name in beside if (WEB / name).exists())}, key=_cascade_order)


def _cascade_order(sheet: str) -> tuple[int, int, str]:
    folder = sheet.partition("/")[0]
    return _CASCADE.index(folder if folder in _CASCADE else "*"), sheet.count("/"), sheet


@cache
def page_html(screen: str | None = None) -> str:
    """It names all that the screen will load, which a browser would otherwise learn one round trip at a time."""
    entries = [f"screens/{screen}.js"] if screen else []
    modules = needed_by("app.js", *entries)
    always, now = sheets_of(needed_by("app.js")), sheets_of(modules)
    # Other screens are page loads of their own, but for the one that a browser's agent puts in place.
    reachable = needed_by(*entries, "webmcp/tools.js", on_demand=True)
    later = {target for module in reachable for target, on_demand in _imports(module) if on_demand}
    needs = {module: sheets_of(needed_by(module)) for module in sorted({*entries, *later})}

    def link(sheet: str) -> str:
        users = " ".join(module for module, sheets in needs.items() if sheet in sheets)
        href = f' href="/static/{sheet}"' if sheet in now else ""
        optional = "" if sheet in always else f' data-sheet="{sheet}" data-for="{users}"'
        return f'<link rel="stylesheet"{href}{optional}>'

    links = [link(sheet) for sheet in sheets_of([*modules, *reachable])]
    links += [f'<link rel="modulepreload" href="/static/{name}">' for name in modules]
    return source("index.html").replace("</head>", f"{''.join(links)}</head>")
