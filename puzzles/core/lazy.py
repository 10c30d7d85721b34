"""Keeps the registry quick to import: a solver or generator is loaded when it is first called."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any


def lazily(name: str) -> Callable[..., Any]:
    """The function `module:name`."""
    return lambda *arguments: resolve_name(name)(*arguments)
