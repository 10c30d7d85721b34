"""What Litestar refuses in a body or a parameter, in plain words."""

import re
from typing import Any, Literal, TypedDict, get_args, get_origin

from litestar import Request
from litestar.exceptions import HTTPException, SerializationException
from litestar.typing import FieldDefinition
from pydantic import ValidationError

from arcade.validation import MAX_PROBLEMS, name_of, sentence, unknown_field
from puzzles.core.validation import INVALID, JSON_RULES, MISSING, UNKNOWN, Problem, either, number, problems_of

NO_OBJECT = "The body must be a JSON object."


class FieldProblem(TypedDict):
    field: str
    """Its path in the body, or the parameter's name."""
    message: str
    """For a person who filled in a form, and has not seen that path."""


Refusal = tuple[str, list[FieldProblem]]


def refusal_of(request: Request[Any, Any, Any], error: Exception) -> Refusal | None:
    """A sentence for each problem, and the fields at fault. None if the error is of another kind."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ValidationError | SerializationException | UnicodeDecodeError):
        cause = cause.__cause__
    if isinstance(cause, ValidationError):
        return _of_body(request, cause)
    if cause:
        place = re.search(r"\(byte (\d+)\)", str(cause))
        return f"The body is not valid JSON{f' near byte {place[1]}' if place else ''}. {JSON_RULES}", []
    return _of_parameters(request, error) if isinstance(error, HTTPException) else None


def _of_body(request: Request[Any, Any, Any], error: ValidationError) -> Refusal:
    if any(not one["loc"] and one["type"] != "value_error" for one in error.errors()):
        return NO_OBJECT, []
    body = request.route_handler.parsed_data_field
    details, fields = [], []
    for problem in problems_of(error.errors())[:MAX_PROBLEMS]:
        name = name_of(problem.place)
        if problem.verdict == UNKNOWN and body:
            detail = message = unknown_field(problem, body.annotation)
        else:
            message = sentence(problem, name)
            detail = message if name == f"The {problem.path}" else sentence(problem, f"{name} ({problem.path})")
        details.append(detail)
        fields.append(FieldProblem(field=problem.path, message=message))
    return " ".join(details), fields


def _of_parameters(request: Request[Any, Any, Any], error: HTTPException) -> Refusal | None:
    problems = []
    if missing := re.match(r"Missing required \w+ parameter '(.+?)'", error.detail):
        problems.append(Problem((missing[1],), MISSING, ""))
    for fault in error.extra if isinstance(error.extra, list) else []:
        key = fault.get("key", "data").partition(".")[0]
        parameter = request.route_handler.parsed_fn_signature.parameters.get(key)
        if key == "data" or parameter is None:
            return NO_OBJECT, []
        name = getattr(parameter.kwarg_definition, "name", None) or key
        problems.append(Problem((name,), INVALID, _rule(parameter)))
    fields = [FieldProblem(field=one.path, message=sentence(one, f"The parameter {one.path}")) for one in problems]
    return (" ".join(field["message"] for field in fields), fields) if fields else None


def _rule(parameter: FieldDefinition) -> str:
    """All that it allows, from its declaration."""
    kind = parameter.inner_types[0].annotation if parameter.is_optional else parameter.annotation
    least, most, length, items = (
        getattr(parameter.kwarg_definition, bound, None) for bound in ("ge", "le", "max_length", "max_items")
    )
    if get_origin(kind) is Literal:
        return f"it must be {either(get_args(kind))}"
    if kind is bool:
        return "it must be true or false"
    if kind is int:
        span = (f" from {number(least)}" if least is not None else "") + (f" to {number(most)}" if most else "")
        return f"it must be a whole number{span}"
    if items:
        return f"it may be given at most {items:,} times"
    return f"it may have at most {length:,} characters" if length else "it must be text"
