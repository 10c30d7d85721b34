"""Finds plug-ins by entry point. Families, agents and providers all register this way, the built-in ones too."""

import logging
import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import redirect_stdout
from functools import cache, cached_property
from importlib.metadata import Distribution, EntryPoint, entry_points
from pathlib import Path
from typing import Any, TypeVar

from puzzles.core.code_hash import code_hash

T = TypeVar("T")

DISTRIBUTION = "agent-puzzle-arcade"
NAME = r"[a-z][a-z0-9-]{0,39}"

_LOAD_LOCK = threading.RLock()
"""Two redirections that overlap could restore the wrong stream."""

_loading: set[tuple[int, str, str]] = set()
"""Thread, group and name. A plug-in that lists its registry as it loads does not find itself."""

log = logging.getLogger(__name__)


class InvalidPlugin(ValueError):
    """Why a plug-in cannot be used, as a clause that anyone may be shown."""


class Registry(Mapping[str, T]):
    """The working plug-ins of one group, by name. Each is imported on first use, and a broken one is left out.

    `check` gets an entry point's name and object. It returns the plug-in, or raises `InvalidPlugin`.
    The built-in ones come first, sorted by `order`.
    """

    def __init__(
        self, group: str, check: Callable[[str, object], T], order: Callable[[T], int] = lambda _plugin: 0
    ) -> None:
        self.group = group
        self._check = check
        self._order = order
        self._loaded: dict[str, T | None] = {}
        self._problems: dict[str, str] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded and (loading := (threading.get_ident(), self.group, name)) not in _loading:
            _loading.add(loading)
            try:
                if point := self._built_in.get(name):
                    self._loaded[name] = self._check(name, point.load())
                elif point := self._installed.get(name):
                    self._loaded[name] = self._load(point)
            finally:
                _loading.remove(loading)
        if (plugin := self._loaded.get(name)) is None:
            raise KeyError(name)
        return plugin

    def __iter__(self) -> Iterator[str]:
        return iter([*self.built_in(), *(name for name in self._installed if name in self)])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def built_in(self) -> dict[str, T]:
        return dict(sorted(((name, self[name]) for name in self._built_in), key=lambda pair: self._order(pair[1])))

    def source(self, name: str) -> str | None:
        """The package that a plug-in came from, with its version. None for a built-in one."""
        return None if name in self._built_in else _package(self._installed[name])

    def version(self, name: str) -> str:
        """An installed plug-in's package and version, with a hash of its code."""
        point = self._installed[name]
        files = {Path(file.locate()) for file in (point.dist and point.dist.files) or ()}
        return f"{_package(point)}, code {code_hash(point.module, files)}"

    def problem(self, name: str) -> str | None:
        """Why an installed plug-in of this name cannot be used. The log has the details, which may hold paths."""
        return None if name in self else self._problems.get(name)

    def problems(self) -> list[str]:
        """Load every plug-in, and say what is wrong with each that was left out."""
        len(self)
        return list(self._problems.values())

    @cached_property
    def _built_in(self) -> dict[str, EntryPoint]:
        return {point.name: point for point in _entry_points().select(group=self.group) if _is_ours(point.dist)}

    @cached_property
    def _installed(self) -> dict[str, EntryPoint]:
        points = [point for point in _entry_points().select(group=self.group) if not _is_ours(point.dist)]
        names, usable = [*self._built_in, *(point.name for point in points)], {}
        for point in sorted(points, key=lambda one: one.name):
            if not re.fullmatch(NAME, point.name):
                self._report(point, "a name has up to 40 lower-case letters, digits and hyphens, a letter first")
            elif names.count(point.name) > 1:
                # Neither of two plug-ins wins, since stored runs would change their meaning with the order of installs.
                self._report(point, "another package has that name too")
            else:
                usable[point.name] = point
        return usable

    def _load(self, point: EntryPoint) -> T | None:
        try:
            with _LOAD_LOCK, redirect_stdout(sys.stderr):  # Standard output may be carrying JSON or MCP.
                return self._check(point.name, _import(point))
        except InvalidPlugin as error:
            self._report(point, str(error))
        except (Exception, SystemExit) as error:
            self._report(point, f"loading it raised {type(error).__name__}", str(error))
        return None

    def _report(self, point: EntryPoint, why: str, detail: str = "") -> None:
        named = f"The plug-in {point.name} of {_package(point)} ({self.group})"
        self._problems[point.name] = f"{named} is left out: {why}."
        log.warning("%s is left out: %s%s", named, why, f": {detail}" if detail else ".")


def _import(point: EntryPoint) -> object:
    try:
        return point.load()
    except AttributeError as error:
        if error.name != point.attr:
            raise
        if getattr(error.obj, "__file__", "") is None:
            raise InvalidPlugin(f"a folder named {point.module} hides its module. Rename that folder") from None
        raise InvalidPlugin(f"the module {point.module} has no {point.attr}") from None


def misplaced_entry_points(groups: Collection[str]) -> list[str]:
    """A sentence for each entry point whose group looks like one of these, and is not."""
    return [
        f"The plug-in {point.name} of {_package(point)} is left out: its group {group} is none of {', '.join(groups)}."
        for group in sorted(_entry_points().groups - set(groups))
        if re.match(r"(agent.?)?(puzzle.?)?arcade\W", group)
        for point in _entry_points().select(group=group)
    ]


def is_loading_plugin() -> bool:
    """Whether the caller is, or was called by, a plug-in's module as it is imported."""
    return any(thread == threading.get_ident() for thread, _, _ in list(_loading))


@cache
def _entry_points() -> Any:
    """This reads every installed package, so all groups share one search."""
    return entry_points()


@cache
def _is_ours(package: Distribution | None) -> bool:
    return package is not None and package.name == DISTRIBUTION


def _package(point: EntryPoint) -> str:
    return f"{point.dist.name} {point.dist.version}" if point.dist else point.module
