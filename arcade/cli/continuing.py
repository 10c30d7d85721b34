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

from arcade.cli.host_keys import host_keys
from arcade.cli.options import flag_of
from arcade.journal.events import RunFinished
from arcade.journal.values import RunLimits, has_explorers
from arcade.providers.credentials import key_variables
from arcade.providers.registry import WORKSPACE_VARIABLE
from arcade.runs.config import EXPLORER_OPTIONS, MODEL_OPTIONS
from arcade.runs.entrant import Entrant
from arcade.runs.models import PriceOverride
from arcade.text import format_duration, pluralize

CUT_SHORT = ("out_of_budget", "failed", "interrupted", "stopped")
USUAL_WAIT = 60
"""Seconds to wait after a rate limit, when the provider named none."""


@dataclass(frozen=True)
class EndedRun:
    run: str
    entrant: Entrant
    end: RunFinished
    explorers: int
    """How many it sent."""
    is_lost: bool = False
    """Whether it gave a wrong answer in a live world. No move can follow that, so a fork starts before it."""

    def command(self, **limits: float) -> str | None:
        """A fork inherits no address, price or cap, and no effort when it names its agent, so each is spelled out."""
        if self.end.outcome not in CUT_SHORT:
            return None
        words = [*_program(), "fork", self.run, *(["--at", "fatal"] if self.is_lost else [])]
        for name, value in self._options(limits).items():
            words += [] if value is None else [flag_of(name), _typed(value)]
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
        at_once = self.entrant.config.limits.max_parallel
        fewer = min(at_once, self.explorers if self.explorers > 1 else at_once) // 2
        if fewer and has_explorers(self.entrant.config.mode) and (slower := self.command(max_parallel=fewer)):
            yield f"To continue with {pluralize(fewer, 'explorer')} at a time:", slower

    def _introduction(self) -> str:
        models, lead = self.entrant.models, self.entrant.config
        if models and self.end.fault == "needs_workspace":
            if self.end.explorers_failed:
                return "To continue, add --explorer-workspace-id ID to this command:"
            return f"To continue, add --workspace-id ID to this command, or set {WORKSPACE_VARIABLE}:"
        if models and self.end.fault == "bad_key":
            name = models[-1 if self.end.explorers_failed else 0][0].key_name(host_keys())
            return f"To continue, with a working key in {key_variables()[name]}:"
        verb = "To retry from before the wrong answer" if self.is_lost else "To continue from this board"
        if all(credentials.is_free and not model.price for model, credentials in models):
            return f"{verb}:"
        return f"{verb}, for up to ${lead.limits.max_cost:g} more:"

    def _options(self, changes: dict[str, float]) -> dict[str, object]:
        config, credentials = self.entrant.config, self.entrant.credentials
        limits = config.limits.model_dump() | changes
        caps = {name: value for name, value in limits.items() if value != RunLimits.model_fields[name].default}
        if credentials is None:
            return {"remember": config.remember, **caps}
        options = {name: getattr(config, name) for name in ("agent", "remember", *MODEL_OPTIONS, *EXPLORER_OPTIONS)}
        options["base_url"] = None if credentials.base_url == credentials.spec.address else credentials.base_url
        options["workspace_id"] = credentials.workspace_id
        if self.end.fault == "needs_workspace":
            del options["explorer_workspace_id" if self.end.explorers_failed else "workspace_id"]
        return {**options, "max_cost": config.limits.max_cost, **caps}


def _typed(value: object) -> str:
    """As its flag takes it. A number has every digit, so that it reads back the same."""
    if isinstance(value, PriceOverride):
        rates = list(value.complete().model_dump(exclude={"source"}).values())
        return ",".join(map(_typed, rates[: 2 if value.cache_read is value.cache_write is None else 4]))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _program() -> list[str]:
    """As it was started, if its environment is not active."""
    if shutil.which("arcade"):
        return ["arcade"]
    return [sys.argv[0]] if Path(sys.argv[0]).stem == "arcade" else [sys.executable, "-m", "arcade"]
