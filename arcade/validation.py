"""What is wrong with a request, an option or a setting, as sentences that name it as a person knows it."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from puzzles.core.validation import MISSING, UNKNOWN, Place, Problem, problems_of

MAX_PROBLEMS = 5

# Any other field is named by its key, with spaces for underscores.
_NAMES = {
    "variants": "list of variants",
    "max_cost": "dollar cap",
    "max_tokens": "token cap",
    "max_turns": "cap on the lead's turns",
    "max_seconds": "time cap in seconds",
    "max_moves": "cap on moves",
    "max_explorers": "cap on explorers",
    "max_parallel": "cap on explorers at once",
    "max_explorer_turns": "cap on an explorer's turns",
    "max_reply_tokens": "lead's reply limit",
    "max_explorer_reply_tokens": "explorer's reply limit",
    "limits": "set of caps",
    "input": "input price",
    "output": "output price",
    "cache_read": "cache read price",
    "cache_write": "cache write price",
    "base_url": "base URL",
    "at": "event number",
    "after": "event to continue after",
    "before": "run to list before",
    "repeats": "number of repeats",
    "requests_per_minute": "rate limit",
    "moves": "move text",
    "lessons": "lessons setting",
    "published": "listing setting",
    "unattended": "unattended setting",
    **{name: f"list of {name.replace('_', ' ')}" for name in ("levels", "agents", "modes", "observations", "entrants")},
    "models": "table of models",
    "workspace_ids": "table of workspace ids",
}


def explain(error: ValidationError, skip: int = 0) -> str:
    """For the author of the JSON: each problem under its field's path, without the path's first `skip` steps."""
    problems = [Problem(one.place[skip:], one.verdict, one.rule) for one in problems_of(error.errors())]
    return "; ".join(f"{one.path}: {one.rule}" if one.place else one.rule for one in problems[:MAX_PROBLEMS])


def sentence(problem: Problem, subject: str) -> str:
    if not problem.place:
        text = problem.rule[0].upper() + problem.rule[1:]
    else:
        text = f"{subject} {problem.verdict}" + ("" if problem.verdict == MISSING else f": {problem.rule}")
    return text if text.endswith((".", "?")) else f"{text}."


def name_of(place: Place) -> str:
    """Such as `The dollar cap of entrant 2`."""
    match place:
        case ("entrants", int(index), *rest):
            return f"{name_of(tuple(rest))} of entrant {index + 1}" if rest else f"Entrant {index + 1}"
        case ("models" | "workspace_ids" as table, str(agent), *rest):
            return f"{name_of(tuple(rest) or (table,))} for {agent[:80]}"
        case (*rest, int(index)):
            return f"Item {index + 1} in t{name_of(tuple(rest))[1:]}"
        case (*_, str(field)):
            return f"The {_NAMES.get(field) or field.replace('_', ' ')}"
    return "The request"


def unknown_field(problem: Problem, annotation: Any) -> str:
    """For a problem whose verdict is `UNKNOWN`. `annotation` is the whole request's, and may be optional."""
    assert problem.verdict == UNKNOWN
    model = next(_models_in(annotation))
    for step in problem.place[:-1]:
        if step in model.model_fields:
            model = next(_models_in(model.model_fields[step].annotation), model)
    return f"There is no field {problem.path}. The fields there are {', '.join(model.model_fields)}."


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for part in get_args(annotation):
        yield from _models_in(part)
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
