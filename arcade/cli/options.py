"""Turns the fields of a run's request into a command's options, and their values back into fields."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel

from arcade.errors import BadInput
from arcade.journal.values import RunLimits
from arcade.providers.registry import WORKSPACE_VARIABLE

Command = TypeVar("Command", bound=Callable[..., None])

SERVICE_ONLY = ("agent_name", "agent_token", "unattended")
_PRESENTATION: dict[str, dict[str, Any]] = {
    "at": {"metavar": "SEQ|fatal"},
    "base_url": {"metavar": "URL"},
    "price": {"metavar": "IN,OUT[,READ,WRITE]"},
    "workspace_id": {"metavar": "ID", "envvar": WORKSPACE_VARIABLE},
}
"""These are typed as text."""


def options_from(model: type[BaseModel], *only: str) -> Callable[[Command], Command]:
    """Give a command an option for each field, which it receives in `**options`. Each limit is an option of its own."""

    def add(command: Command) -> Command:
        own = [one for one in signature(command).parameters.values() if one.kind != Parameter.VAR_KEYWORD]
        parameters = sorted([*_parameters(model, only), *own], key=lambda one: one.default is not Parameter.empty)
        command.__signature__ = Signature([one.replace(kind=one.KEYWORD_ONLY) for one in parameters])  # type: ignore[attr-defined]
        command.__annotations__ = {one.name: one.annotation for one in parameters}
        return command

    return add


def _parameters(model: type[BaseModel], only: tuple[str, ...] = ()) -> Iterator[Parameter]:
    for name, field in model.model_fields.items():
        if name in SERVICE_ONLY or (only and name not in only):
            continue
        if name == "limits":
            yield from _parameters(RunLimits)
            continue
        kind: Any = str | None if name in _PRESENTATION else field.annotation
        panel = "Caps" if model is RunLimits else None
        option = typer.Option(help=field.description, rich_help_panel=panel, **_PRESENTATION.get(name, {}))
        yield Parameter(name, Parameter.KEYWORD_ONLY, default=field.default, annotation=Annotated[kind, option])


def request_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in options.items() if name not in RunLimits.model_fields}
    limits = {name: value for name, value in options.items() if name not in fields}
    return fields | {"limits": limits, "price": options["price"] and _rates(options["price"])}


def _rates(text: str) -> dict[str, str]:
    rates = [rate.strip().removeprefix("$") for rate in text.split(",")]
    if len(rates) not in (2, 4):
        raise BadInput("--price takes INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE, such as 3,15.")
    return dict(zip(("input", "output", "cache_read", "cache_write"), rates, strict=False))


def ask_for_workspace() -> str | None:
    """None where nobody is there to answer."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(EOFError):
            return input("\nWorkspace id (wrkspc_...) to start again with, or Enter to leave: ").strip()
    return None
