"""From a scenario's JSON to its model, or to its faults."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from puzzles.core.validation import MISSING, UNKNOWN, Problem, problem_of, problems_of
from puzzles.core.world import BadLevel, Level
from puzzles.families.escape.faults import MAX_ERRORS, Fault, Place, refusal
from puzzles.families.escape.scenario import Part, Scenario
from puzzles.families.escape.validation import faults_of

MAX_SCENARIO_BYTES = 256_000

_FIELD_WORDS = {
    "title": "the title", "blurb": "the summary", "intro": "the opening text", "start": "the first room",
    "name": "the name", "text": "the text", "search": "the text for searching", "art": "the picture",
    "in": "its place", "at": "its square of the map", "x": "its position", "y": "its position",
    "say": "what the player says", "ask": "the question", "answer": "the right answer", "options": "the answers",
    "evidence": "the evidence", "code": "the code", "hint": "the look of the lock", "item": "the item",
    "on": "what it is on", "digits": "the number of digits", "one_of": "the entries", "shuffle": "the entries",
}  # fmt: skip
_ADVICE = {
    "give either a key": "Choose its key, or give it a code and at least one clue that shows the code.",
    "give exactly one of": "Choose what kind of secret it is.",
    "its entries must all": "Its entries must all have the same details.",
    "say what it needs": "Choose when its words change.",
    "give the words that": "Write the words that it changes to.",
}
"""By the start of a rule that names keys of the file."""
_EMPTY_TABLES = {"rooms": "Add a room.", "exits": "No door leads outside. Add a way out to one of the rooms."}


def _keys(part: type[Part]) -> set[str]:
    """The keys of a part and of all its subclasses."""
    return {field.alias or name for name, field in part.model_fields.items()}.union(*map(_keys, part.__subclasses__()))


def scenario_of(level: Level) -> Scenario:
    for document in level.sealed:
        if document.hash == level.description.get("scenario"):
            return read_scenario(document.data)
    raise BadLevel("The level's scenario is missing.")


@lru_cache(16)
def read_scenario(data: bytes) -> Scenario:
    require_small(len(data))
    found = scenario_or_faults(data)
    if isinstance(found, list):
        raise refusal(found)
    return found


def scenario_or_faults(data: bytes) -> Scenario | list[Fault]:
    try:
        scenario = Scenario.model_validate_json(data)
    except ValidationError as error:
        errors = error.errors()
        bad_ids = {problem_of(one).place for one in errors if "[key]" in one["loc"]}
        return _faults(problems_of(errors), bad_ids)
    return faults_of(scenario) or scenario


def require_scenario(value: Any) -> None:
    """Other JSON is refused as a whole, and not key by key."""
    needed = [name for name, field in Scenario.model_fields.items() if field.is_required()]
    if not isinstance(value, dict) or ("rooms" not in value and 2 * len(value.keys() & needed) < len(needed)):
        raise BadLevel(
            f"This JSON file is not an escape room. A scenario is one object with {', '.join(needed[:-1])} "
            f"and {needed[-1]}."
        )


def require_small(size: int) -> None:
    if size > MAX_SCENARIO_BYTES:
        raise BadLevel(f"The scenario is too large: the limit is {MAX_SCENARIO_BYTES:,} bytes.")


def scenario_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Scenario.model_json_schema()}


def _faults(problems: list[Problem], bad_ids: Collection[tuple[int | str, ...]]) -> list[Fault]:
    """Only those that a refusal shows get a suggestion, which is slow to find."""
    faults: dict[Fault, None] = {}
    for problem in problems:
        fault = _fault(problem, suggests=len(faults) < MAX_ERRORS)
        if problem.place in bad_ids:
            fault = replace(fault, advice="The file gives it a short name that cannot be used.", repair="rename")
        faults[fault] = None
    return list(faults)


def _fault(problem: Problem, *, suggests: bool) -> Fault:
    place = tuple(str(step + 1) if isinstance(step, int) else step for step in problem.place)
    if problem.verdict == UNKNOWN:
        close = suggests and get_close_matches(place[-1][:40], _keys(Part) - {place[-1]}, n=1)
        advice = f"The file has “{place[-1][:40]}” here, which is no part of an escape room."
        return Fault(place, f"{problem.rule}.{f' Did you mean {close[0]}?' if close else ''}", advice, "remove")
    if problem.kind == "string_pattern_mismatch":
        joint = "underscores" if place[0] == "secrets" else "hyphens"
        rule = f"an id has only small letters and digits, with {joint} between its words"
        return Fault(place, rule, "What is chosen here does not exist. Choose another.")
    if place[:1] == ("secrets",) and place[3:] and problem.kind in ("string_type", "dict_type"):
        rule = "an entry is a text in quotes, or an object of such texts"
        return Fault(place[:4], rule, f"Entry {place[3][:40]} is not a text. Write it again.")
    if place == ("format",):
        advice = "The file is in a newer format. Upgrade the arcade to open it."
        return Fault(place, "it must be the number 1. Upgrade to open a newer format", advice)
    is_of_wrong_type = problem.kind.endswith(("_type", "_parsing"))
    return Fault(place, problem.rule, _advice(problem, place), "remove" if place and is_of_wrong_type else None)


def _advice(problem: Problem, place: Place) -> str:
    field = _FIELD_WORDS.get(place[-1], "this") if place else "the file"
    is_empty = problem.verdict == MISSING or problem.rule == "it must not be empty"
    if is_empty and len(place) == 1 and place[0] in _EMPTY_TABLES:
        return _EMPTY_TABLES[place[0]]
    if is_empty or problem.rule.startswith("it must hold a letter"):
        return f"Fill in {field}."
    reworded = (advice for start, advice in _ADVICE.items() if problem.rule.startswith(start))
    return next(reworded, f"Change {field}: {problem.rule}.")
