"""The command that continues a run which was cut short: a fork from its end, with the same options."""

import math
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arcade.journal.events import RunFinished
from arcade.journal.values import RunLimits
from arcade.providers.credentials import Credentials
from arcade.providers.registry import WORKSPACE_VARIABLE
from arcade.runs.config import RunConfig
from arcade.text import format_duration, pluralize

CUT_SHORT = ("out_of_budget", "failed", "interrupted", "stopped")
USUAL_WAIT = 60
"""Seconds to wait after a rate limit, when the provider named none."""


@dataclass(frozen=True)
class EndedRun:
    run: str
    config: RunConfig
    credentials: Credentials | None
    end: RunFinished
    explorers: int
    """How many it sent."""

    def command(self, **limits: float) -> str | None:
        """A fork inherits no address, price or cap, and no effort when it names its agent, so each is spelled out."""
        if self.end.outcome not in CUT_SHORT:
            return None
        words = [*_program(), "fork", self.run]
        for name, value in self._options(limits).items():
            words += [f"--{name.replace('_', '-')}", value] if value else []
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def offers(self) -> Iterator[tuple[str, str]]:
        """Each way to continue, as words and a command."""
        command, end = self.command(), self.end
        if command is None:
            return
        yield self._introduction(), command
        if end.fault != "rate_limited":
            return
        wait = USUAL_WAIT if end.retry_after is None else math.ceil(end.retry_after)
        asked = (
            "did not say how long to wait"
            if end.retry_after is None
            else f"asked for a wait of {format_duration(wait)}"
        )
        sleep = "timeout" if os.name == "nt" else "sleep"
        yield f"The provider {asked}. To wait {wait:,} s, and then continue:", f"{sleep} {wait} && {command}"
        at_once = self.config.limits.max_parallel
        fewer = min(at_once, self.explorers if self.explorers > 1 else at_once) // 2
        if fewer and self.config.mode in ("explorers", "team") and (slower := self.command(max_parallel=fewer)):
            yield f"To continue with {pluralize(fewer, 'explorer')} at a time:", slower

    def _introduction(self) -> str:
        credentials = self.credentials
        if credentials and self.end.fault == "needs_workspace":
            return f"To continue, add --workspace-id ID to this command, or set {WORKSPACE_VARIABLE}:"
        if credentials and self.end.fault == "bad_key":
            return f"To continue, with a working key in {credentials.spec.key_variable}:"
        if credentials is None or (credentials.is_free and not self.config.price):
            return "To continue from this board:"
        return f"To continue from this board, for up to ${self.config.limits.max_cost:g} more:"

    def _options(self, changes: dict[str, float]) -> dict[str, str | None]:
        config, credentials = self.config, self.credentials
        limits = config.limits.model_dump() | changes
        caps = {name: _number(value) for name, value in limits.items() if value != RunLimits.model_fields[name].default}
        if credentials is None:
            return {**caps}
        rates = None
        if price := config.price:
            given = price.complete().model_dump(exclude={"source"}).values()
            rates = ",".join(map(_number, list(given)[: 2 if price.cache_read is price.cache_write is None else 4]))
        return {
            "agent": config.agent,
            "effort": config.effort,
            "base_url": None if credentials.base_url == credentials.spec.address else credentials.base_url,
            "workspace_id": None if self.end.fault == "needs_workspace" else credentials.workspace_id,
            "price": rates,
            "max_cost": _number(config.limits.max_cost),
            **caps,
        }


def _program() -> list[str]:
    """As it was started, if its environment is not active."""
    if shutil.which("arcade"):
        return ["arcade"]
    return [sys.argv[0]] if Path(sys.argv[0]).stem == "arcade" else [sys.executable, "-m", "arcade"]


def _number(value: float) -> str:
    """With every digit, so that it reads back as the same number."""
    return repr(value).removesuffix(".0")
