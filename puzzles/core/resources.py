"""The data files in a family's folder: its texts, its photographs and its `levels.toml`."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from puzzles.core.world import Level


def folder(family: str) -> Traversable:
    return files("puzzles.families") / family


def read_text(family: str, name: str) -> str:
    return (folder(family) / name).read_text(encoding="utf-8").strip()


def read_catalog(family: str) -> dict[str, Any]:
    return tomllib.loads(read_text(family, "levels.toml"))


def drawn_levels(family: str, describe: Callable[[str], dict[str, Any]]) -> tuple[Level, ...]:
    """The levels of a family whose boards are drawn as text, which `describe` turns into a description."""
    return tuple(
        Level(
            f"{family}/{name}",
            family,
            entry["title"],
            entry["blurb"],
            describe(entry["board"]),
            par=entry.get("par", {}),
        )
        for name, entry in read_catalog(family)["levels"].items()
    )
