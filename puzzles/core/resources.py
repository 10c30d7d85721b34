"""The data files in a family's package: its texts, its pictures and its `levels.toml`."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any

from puzzles.core.world import Level


def read_bytes(package: str, name: str) -> bytes:
    return files(package).joinpath(name).read_bytes()


def read_text(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8").strip()


def read_catalog(package: str) -> dict[str, Any]:
    return tomllib.loads(read_text(package, "levels.toml"))


def drawn_levels(
    package: str, family: str, describe: Callable[[str], dict[str, Any]] = lambda board: {"rows": board.splitlines()}
) -> tuple[Level, ...]:
    """The levels of a catalog whose boards are drawn as text, which `describe` turns into a description."""
    return tuple(
        Level(f"{family}/{name}", family, one["title"], one["blurb"], describe(one["board"]), par=one.get("par", {}))
        for name, one in read_catalog(package)["levels"].items()
    )
