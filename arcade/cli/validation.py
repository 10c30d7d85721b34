"""What is wrong with an option or a setting, named as it was typed."""

import re
from dataclasses import replace
from typing import Any

import typer
from pydantic import ValidationError
from typer.core import TyperGroup

from arcade.cli.options import flag_of
from arcade.errors import BadInput
from arcade.validation import MAX_PROBLEMS, name_of, sentence
from puzzles.core.validation import Place, either, problems_of


class Commands(TyperGroup):
    """Typer checks options with pydantic, and would pass its words on."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:
            option: Any = error.param
            if not option or not isinstance(error.__cause__, ValidationError):
                raise
            name = option.opts[0] if option.opts[0].startswith("-") else option.opts[0].upper()
            first = problems_of(error.__cause__.errors())[0]
            if listed := re.search(r"is not one of (.*)\.$", first.rule):
                known = re.findall(r"'(.*?)'", listed[1])
                first = replace(first, rule=f"it must be {either(known)}")
            raise BadInput(sentence(replace(first, place=(name,)), name)) from None


def explain_options(error: ValidationError) -> str:
    name = _variable if error.title == "Settings" else _option
    problems = problems_of(error.errors())[:MAX_PROBLEMS]
    return " ".join(sentence(problem, name(problem.place) if problem.place else "") for problem in problems)


def _variable(place: Place) -> str:
    return f"ARCADE_{place[0]}".upper()


def _option(place: Place) -> str:
    if place[0] in ("price", "explorer_price"):
        return f"{name_of(place)} in {flag_of(str(place[0]))}"
    return f"--prompt {place[-1]}" if place[0] == "prompts" else flag_of(str(place[-1]))
