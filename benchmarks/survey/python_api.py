"""The Python API's calls, in a process of their own: `python -m benchmarks.survey.python_api LEVEL TRACE LEVELS`."""

import asyncio
import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import arcade

SUITE = "survey-from-python"


def all_calls() -> set[str]:
    return {name for name in arcade.__all__ if name.islower()}


def _training() -> None:
    """The planner has no conversations, so this times the refusal. `benchmarks.data` times a model's."""
    with suppress(arcade.BadInput):
        arcade.training(SUITE)


def seconds_by_call(level: str, trace: str, levels: str) -> dict[str, float]:
    """The first call also loads the API."""
    suite: dict[str, Any] = {"levels": [levels], "agents": ["planner"], "modes": ["solo"], "fresh": True, "name": SUITE}
    calls: dict[str, Callable[[], object]] = {
        "run": lambda: arcade.run(level, mode="solo"),
        "arun": lambda: asyncio.run(arcade.arun(level, mode="solo")),
        "load_trace": lambda: arcade.load_trace(trace),
        "verify": lambda: arcade.verify(trace),
        "review": lambda: arcade.review(trace),
        "sweep": lambda: arcade.sweep(**suite),
        "asweep": lambda: asyncio.run(arcade.asweep(None, **suite)),
        "tables": lambda: arcade.tables(SUITE),
        "failures": lambda: arcade.failures(SUITE),
        "training": _training,
    }
    seconds = {}
    for name, call in calls.items():
        began = time.perf_counter()
        call()
        seconds[name] = time.perf_counter() - began
    return seconds


if __name__ == "__main__":
    print(json.dumps(seconds_by_call(*sys.argv[1:])))
