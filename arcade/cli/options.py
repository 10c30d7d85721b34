"""Turns the fields of a run's request into a command's options, and their values back into fields."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel

from arcade.errors import BadInput
from arcade.journal.prompts import Prompts
from arcade.journal.values import DEFAULT, RunLimits
from arcade.providers.registry import WORKSPACE_VARIABLE

Command = TypeVar("Command", bound=Callable[..., None])

SERVICE_ONLY = ("agent_name", "agent_token", "memory_token", "unattended")
_PRESENTATION: dict[str, dict[str, Any]] = {
    "at": {"metavar": "SEQ|fatal"},
    "base_url": {"metavar": "URL"},
    "remember": {"metavar": "NAME"},
    "price": {"metavar": "IN,OUT[,READ,WRITE]"},
    "explorer_base_url": {"metavar": "URL"},
    "explorer_price": {"metavar": "IN,OUT[,READ,WRITE]"},
    "explorer_workspace_id": {"metavar": "ID"},
    "workspace_id": {"metavar": "ID", "envvar": WORKSPACE_VARIABLE},
}
"""These are typed as text."""
_PromptOption = Annotated[
    list[str] | None,
    typer.Option(
        "--prompt",
        metavar="[NAME=]FILE",
        help="A file in place of a built-in prompt: lead (the default), explorer, explorers or helpers. "
        "Give it once for each. NAME=default is the built-in one.",
    ),
]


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
        if name == "prompts":
            yield Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_PromptOption)
            continue
        kind: Any = str | None if name in _PRESENTATION else field.annotation
        panel = "Caps" if model is RunLimits else "Explorers" if name.startswith("explorer_") else None
        option = typer.Option(help=field.description, rich_help_panel=panel, **_PRESENTATION.get(name, {}))
        yield Parameter(name, Parameter.KEYWORD_ONLY, default=field.default, annotation=Annotated[kind, option])


def flag_of(field: str) -> str:
    return f"--{field}".replace("_", "-")


def request_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in options.items() if name not in RunLimits.model_fields}
    limits = {name: value for name, value in options.items() if name not in fields}
    prices = {name: _rates(name, fields[name]) for name in ("price", "explorer_price") if fields.get(name)}
    prompts = {"prompts": _prompts(fields["prompts"])} if fields.get("prompts") else {}
    return fields | {"limits": limits} | prices | prompts


def _prompts(given: Sequence[str]) -> dict[str, str | None]:
    from arcade.runs.prompt_files import read_prompt

    texts: dict[str, str | None] = {}
    for flag in given:
        name, file = named.groups() if (named := re.fullmatch(r"(\w+)=(.*)", flag, re.DOTALL)) else ("lead", flag)
        if name not in Prompts.model_fields:
            raise BadInput(f"--prompt: there is no prompt {name}. Choose from {', '.join(Prompts.model_fields)}.")
        if name in texts:
            raise BadInput(f"--prompt is given twice for {name}.")
        texts[name] = None if file == DEFAULT else read_prompt(Path(os.path.expanduser(file)), file)  # noqa: PTH111
    return texts


def _rates(name: str, text: str) -> dict[str, str]:
    rates = [rate.strip().removeprefix("$") for rate in text.split(",")]
    if len(rates) not in (2, 4):
        raise BadInput(f"{flag_of(name)} takes INPUT,OUTPUT or INPUT,OUTPUT,CACHE_READ,CACHE_WRITE, such as 3,15.")
    return dict(zip(("input", "output", "cache_read", "cache_write"), rates, strict=False))


def ask_for_workspace() -> str | None:
    """None where nobody is there to answer."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(EOFError):
            return input("\nWorkspace id (wrkspc_...) to start again with, or Enter to leave: ").strip()
    return None
