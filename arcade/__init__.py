"""Agent Arcade's Python API. It loads on first use, so that the command and worker processes start quickly."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arcade.api import (
        BadInput,
        FailureReport,
        Run,
        Sweep,
        arun,
        asweep,
        failures,
        load_trace,
        review,
        run,
        sweep,
        tables,
        training,
        verify,
    )

__all__ = [
    "BadInput",
    "FailureReport",
    "Run",
    "Sweep",
    "arun",
    "asweep",
    "failures",
    "load_trace",
    "review",
    "run",
    "sweep",
    "tables",
    "training",
    "verify",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'arcade' has no attribute {name!r}")
    return getattr(import_module("arcade.api"), name)


def __dir__() -> list[str]:
    return __all__
