"""The page's files, and which of them each module needs."""

import fnmatch
import json
import logging
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path

from arcade.agents.registry import plugins
from arcade.live.family import LiveFamily
from arcade.providers.registry import PROVIDERS
from puzzles.core.family import Family
from puzzles.registry import FAMILIES

WEB = Path(__file__).parents[1] / "web"
"""Beside this package, in a checkout and in an installed wheel alike."""
EXTENSION = WEB / "extension"
"""A browser loads it from disk. It is no part of the page."""
_IMPORT = re.compile(r'(?P<before>\bfrom |\bimport\()(?P<quote>["`\'])(?P<path>\.\.?/[^"`\']+)(?P=quote)')
_DOC_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_INDENTATION = re.compile(r"^ +", re.MULTILINE)
_CASCADE = ("styles", "lib", "api", "boards", "setup", "run", "*", "screens")
"""A later folder's sheets override an earlier one's, and a subfolder's its parent's. "*" is any other folder."""
_PROVIDER_FIELDS = (
    "name",
    "title",
    "description",
    "address",
    "requires_key",
    "takes_workspace",
    "takes_sampling",
    "endpoint_suffixes",
    "key_prefixes",
)

log = logging.getLogger(__name__)


@cache
def files() -> Mapping[str, Path]:
    """Every file of the page, by its name under `/static/`. The server, the exports and this module look only here."""
    own = {file.relative_to(WEB).as_posix(): file for file in WEB.rglob("*.*") if EXTENSION not in file.parents}
    return own | {name: file for family in FAMILIES.values() for name, file in _files_of(family, own).items()}


def _files_of(family: Family, own: Mapping[str, Path]) -> dict[str, Path]:
    """An installed family's page code. Every page reads it, so it is left out unless all of it can be linked."""
    if not family.web:
        return {}
    try:
        folder = Path(family.web)
        found = {f"boards/{family.name}/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*.*")}
        texts = {name: file.read_text("utf-8") for name, file in found.items() if file.suffix in (".js", ".css")}
        needed = {renderer_of(family.name)} | {
            _target(name, match)
            for name, text in texts.items()
            for match in _IMPORT.finditer(_DOC_COMMENT.sub("", text))
        }
        if missing := needed - texts.keys() - own.keys():
            raise FileNotFoundError(f"there is no {min(missing)}")
    except (OSError, TypeError, ValueError) as error:
        log.warning(
            "The page code of the family %s is left out, so its boards are drawn as text: %s", family.name, error
        )
        return {}
    return found


@cache
def drawn_families() -> list[str]:
    """Those that have page code. The boards of any other are drawn as text."""
    return [name for name in FAMILIES if renderer_of(name) in files()]


def files_matching(pattern: str) -> list[str]:
    return sorted(fnmatch.filter(files(), pattern))


def source(name: str) -> str:
    return files()[name].read_text(encoding="utf-8")


def renderer_of(family: str) -> str:
    """The entry module of a family's folder, which `web/boards/board.js` imports by this name."""
    return f"boards/{family}/renderer.js"


def relinked(module: str) -> str:
    """A module's code, without its types, and with each import named by its path within `web/`."""
    return _IMPORT.sub(lambda found: found[0].replace(found["path"], _target(module, found)), _code(module))


def served(file: Path) -> bytes:
    """Our code is sent without its types and indentation, which are a third of its bytes. Lines keep their numbers."""
    if file.suffix not in (".js", ".css") or not file.is_relative_to(WEB):
        return file.read_bytes()
    return _shortened(file, file.stat().st_mtime_ns)


@lru_cache(maxsize=512)
def _shortened(file: Path, _modified: int) -> bytes:
    """Kept until the file changes, since three.js would hold up the event loop for a tenth of a second."""
    code = _DOC_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), file.read_text("utf-8"))
    # A library may have strings of several lines.
    return (code if "vendor" in file.relative_to(WEB).parts else _INDENTATION.sub("", code)).encode()


def _code(module: str) -> str:
    return _DOC_COMMENT.sub("", source(module))


def _target(module: str, found: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(module), found["path"]))


@cache
def _imports(module: str) -> list[tuple[str, bool]]:
    """Each module that it imports, and whether on demand. A name that is computed, as a screen's is, is left out."""
    imports = _IMPORT.finditer(_code(module))
    return [(_target(module, one), one["before"] != "from ") for one in imports if "${" not in one["path"]]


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
    beside = (f"{module.removesuffix('.js')}.css" for module in modules)
    return sorted({*files_matching("styles/*.css"), *(name for name in beside if name in files())}, key=_cascade_order)


def _cascade_order(sheet: str) -> tuple[int, int, str]:
    folder = sheet.partition("/")[0]
    return _CASCADE.index(folder if folder in _CASCADE else "*"), sheet.count("/"), sheet


def script_json(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", r"\u003c")


def page_config(screen: str | None = None) -> str:
    """What `web/lib/config.js` reads. It is in the document, so that it costs no request and works offline."""
    specs = map(asdict, PROVIDERS.values())
    providers = [{name: spec[name] for name in _PROVIDER_FIELDS} for spec in specs]
    installed = plugins() if screen else {}  # An exported replay starts no run.
    agents = [{"name": name, "description": spec.description, "model": spec.model} for name, spec in installed.items()]
    live = {
        name: {"has_snapshots": family.has_snapshots, "text_name": family.text_name}
        for name, family in FAMILIES.items()
        if isinstance(family, LiveFamily)
    }
    config = script_json(
        {"screen": screen, "providers": providers, "agents": agents, "renderers": drawn_families(), "live": live}
    )
    return f'<script type="application/json" id="config">{config}</script>'


@cache
def page_html(screen: str | None = None) -> str:
    """The document of a screen. It preloads every module, which a browser would otherwise find one level at a time."""
    entries = [f"screens/{screen}.js"] if screen else []
    modules = needed_by("app.js", *entries)
    always, now = sheets_of(needed_by("app.js")), sheets_of(modules)
    # Each screen is a page load of its own, except for the play screen, which WebMCP mounts in place.
    renderers = [renderer_of(family) for family in drawn_families()]
    reachable = needed_by(*entries, *renderers, "webmcp/tools.js", on_demand=True)
    later = {target for module in reachable for target, on_demand in _imports(module) if on_demand}
    needs = {module: sheets_of(needed_by(module)) for module in sorted({*entries, *renderers, *later})}

    def link(sheet: str) -> str:
        users = " ".join(module for module, sheets in needs.items() if sheet in sheets)
        href = f' href="/static/{sheet}"' if sheet in now else ""
        optional = "" if sheet in always else f' data-sheet="{sheet}" data-for="{users}"'
        return f'<link rel="stylesheet"{href}{optional}>'

    links = [link(sheet) for sheet in sheets_of([*modules, *reachable])]
    links += [f'<link rel="modulepreload" href="/static/{name}">' for name in modules]
    return source("index.html").replace("</head>", f"{page_config(screen)}{''.join(links)}</head>")
