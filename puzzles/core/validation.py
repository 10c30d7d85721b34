"""Plain messages for pydantic's and the JSON parser's errors. They never quote a value: it may be an API key."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import ErrorDetails

Place = tuple[int | str, ...]

JSON_RULES = (
    "JSON takes straight double quotes, each text on one line, no comments, and no comma before a closing bracket."
)
MISSING, UNKNOWN, INVALID = "is missing", "is not known", "is not valid"

_MUST_BE = "it must be "
# By the first words of pydantic's name for the error.
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "finite_number": "a number",
    "bool": "true or false",
    "string_unicode": "valid Unicode text",
    "string_pattern": "written in the form that the schema gives",
    "string": "text",
    "path": "a path",
    "list": "a list",
    "tuple": "a list",
    "dict": "an object of names and values",
    "model": "an object of names and values",
    "datetime": "a date and time, such as 2030-01-31T12:00:00Z",
    "timezone": "a date and time with its time zone",
    "ip_any_network": "an IP address or a network, such as 10.0.0.0/8",
    "none": "left out",
    "json": "valid JSON",
    "recursion": "nested less deeply",
}
_BOUNDS = {
    "greater_than": ("is too low", "more than"),
    "greater_than_equal": ("is too low", "at least"),
    "less_than": ("is too high", "less than"),
    "less_than_equal": ("is too high", "at most"),
}
_JSON_ERRORS = {
    "Expecting ','": "a comma or a closing bracket is missing",
    "Expecting ':'": "a colon is missing after a key",
    "Expecting property": "a key in double quotes is missing",
    "Expecting value": "a value is missing, or its text has no double quotes",
    "Unterminated": "a text has no closing quote",
    "Invalid control": "a text holds a line end or a tab",
    "Invalid \\": "a backslash in a text must be doubled",
    "Extra data": "more follows the first value",
    "Illegal trailing": "a comma comes before a closing bracket",
}
_MEMBER_OF_UNION = re.compile(r"[a-z-]*\[.*\]|constrained-[a-z]+", re.DOTALL)
_PLAIN_MEMBERS = {"str": "string_", "int": "int_", "float": "float_", "bool": "bool_"}


@dataclass(frozen=True)
class Problem:
    place: Place
    """Keys, and indexes from 0."""
    verdict: str
    """What follows the thing's name, such as `is too high`."""
    rule: str
    """A clause that stands alone, such as `it must be at most 10`."""
    kind: str = ""
    """pydantic's name for it."""

    @property
    def path(self) -> str:
        return ".".join(json.dumps(str(step)[:80])[1:-1] for step in self.place)


def problems_of(errors: Sequence[ErrorDetails]) -> list[Problem]:
    """One for each place. The members of a union are given as alternatives."""
    # A list is counted without its faulty entries, so it can seem too short as well.
    around = {error["loc"][:depth] for error in errors for depth in range(len(error["loc"]))}
    found: dict[Place, Problem] = {}
    for error in errors:
        if error["type"] != "too_short" or error["loc"] not in around:
            problem = problem_of(error)
            first = found.setdefault(problem.place, problem)
            other = problem.rule.removeprefix(_MUST_BE)
            if first.rule.startswith(_MUST_BE) and other != problem.rule and other not in first.rule:
                found[problem.place] = replace(first, rule=f"{first.rule}, or {other}")
    return list(found.values())


def problem_of(error: ErrorDetails) -> Problem:
    kind, place = error["type"], error["loc"]
    if kind != "extra_forbidden":
        is_member = bool(place) and kind.startswith(_PLAIN_MEMBERS.get(str(place[-1]), " "))
        place = tuple(step for step in place[: -1 if is_member else None] if not _MEMBER_OF_UNION.fullmatch(str(step)))
    return Problem(place, *_words(kind, error.get("ctx", {})), kind)


def json_problem(error: json.JSONDecodeError) -> str:
    """The cause, as a clause."""
    return next((words for start, words in _JSON_ERRORS.items() if error.msg.startswith(start)), "it cannot be read")


def either(options: Iterable[object]) -> str:
    *rest, last = map(str, options)
    return f"{', '.join(rest)} or {last}" if rest else last


def number(value: float) -> str:
    return f"{value:,}".removesuffix(".0")


def _words(kind: str, facts: dict[str, Any]) -> tuple[str, str]:
    match kind:
        case "value_error" | "assertion_error":
            return INVALID, str(facts["error"])
        case "missing":
            return MISSING, "it is missing"
        case "extra_forbidden":
            return UNKNOWN, "no such key belongs here"
        case "literal_error" | "enum":
            return INVALID, _MUST_BE + facts["expected"].replace("'", "")
        case "union_tag_invalid":
            tags = either(facts["expected_tags"].replace("'", "").split(", "))
            return INVALID, f"its {facts['discriminator'][1:-1]} must be {tags}"
        case "union_tag_not_found":
            return INVALID, f"its {facts['discriminator'][1:-1]} is missing"
        case "too_short" | "string_too_short" if facts["min_length"] == 1:
            return INVALID, "it must not be empty"
        case "too_short" | "string_too_short":
            return "is too short", f"it needs at least {_size(kind, facts['min_length'])}"
        case "too_long" | "string_too_long":
            return "is too long", f"it may have at most {_size(kind, facts['max_length'])}"
        case _ if kind in _BOUNDS:
            (verdict, relation), (bound,) = _BOUNDS[kind], facts.values()
            return verdict, f"{_MUST_BE}{relation} {number(bound)}"
    wanted = (words for start, words in _KINDS.items() if kind.startswith(start))
    return INVALID, _MUST_BE + next(wanted, "another kind of value")


def _size(kind: str, count: int) -> str:
    return f"{count:,} {'character' if kind.startswith('string') else 'item'}{'s' * (count != 1)}"
