"""The page's files, and which of them each module needs."""

import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import Path

WEB = Path(__file__).parents[1] / "web"
"""Beside this package, in a checkout and in an installed wheel alike."""
_IMPORT = re.compile(r'(?P<before>\bfrom |\bimport\()"(?P<path>\.\.?/[^"]+)"')
_DOC_COMMENT = re.compile(r"/\*\*.*?\*/", re.DOTALL)
_STYLES = re.compile(r"^export const STYLES = \[(.*?)\]", re.MULTILINE | re.DOTALL)


def source(name: str) -> str:
    return (WEB / name).read_text(encoding="utf-8")


def relinked(module: str, link: Callable[[str, bool], str]) -> str:
    """A module's code, without its types. `link` gets each import's name within `web/`, and whether it is on demand."""

    def rewrite(match: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(module), match["path"]))
        return f'{match["before"]}"{link(target, match["before"] != "from ")}"'

    return _IMPORT.sub(rewrite, _DOC_COMMENT.sub("", source(module)))


def needed_by(*entries: str, on_demand: bool = False) -> list[str]:
    """These modules and all that they import."""
    found = list(entries)

    def note(target: str, later: bool) -> str:
        if target not in found and (on_demand or not later):
            found.append(target)
        return target

    for module in found:
        relinked(module, note)
    return found


def styles_of(screen: str) -> list[str]:
    """Beyond those that every screen has."""
    return [
        f"styles/{name}.css" for listed in _STYLES.findall(source(screen)) for name in re.findall(r"[\w-]+", listed)
    ]


def sheets_beside(modules: Iterable[str]) -> list[str]:
    """The style sheets that are named after a module, as each family's is."""
    names = (f"{module.removesuffix('.js')}.css" for module in modules)
    return [name for name in names if (WEB / name).exists()]
