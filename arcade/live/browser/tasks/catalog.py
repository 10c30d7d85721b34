"""The tasks on offer, as `tasks.toml` lists them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

SETTLE_SECONDS = 2.0


class Task(NamedTuple):
    name: str
    title: str
    blurb: str
    needs_picture: bool = False
    pass_mark: float = 1.0
    """The least reward that counts as solved."""
    settle_seconds: float = SETTLE_SECONDS
    """The most time that passes on the page after an action."""


@cache
def tasks() -> Mapping[str, Task]:
    """Easiest first."""
    listed = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
    return {name: Task(name, **fields) for name, fields in listed.items()}
