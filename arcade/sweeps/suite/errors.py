"""Error messages for a suite: each mistake's key, and its likely fix."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from arcade.errors import BadInput
from arcade.providers.registry import PROVIDERS
from puzzles.core.notation import quoted
from puzzles.core.validation import Place, problem_of

Tables = Mapping[tuple[str, ...], type[BaseModel]]
"""What each table of the file holds, by its place. `*` stands for any agent or variant."""

MAX_SHOWN = 20
MAX_EXPLAINED = 100
"""Further mistakes are only counted, since looking for a likely fix is slow."""
NO_KEYS = (
    "a suite never holds a key, because suites are shared. Remove it. "
    f"Keys come from the environment: {', '.join(spec.key_variable for spec in PROVIDERS.values())}."
)

_KEY_NAME = re.compile(r"(.*[_ -]|api)?(keys?|token|secret|password)|auth(orization)?|credentials?", re.IGNORECASE)
_VARIANT_SYNONYMS = {
    "model": "agent",
    "lead": "agent",
    "explorer_model": "explorer_agent",
    "explorer": "explorer_agent",
}
_LOCATIONS = {
    (): "at the top of the file, above the first [table] line",
    ("limits",): "under a [limits] line",
    ("models", "*"): 'under a [models."PROVIDER:MODEL"] line',
    ("models", "*", "price"): "in a model's price = { input = 1.00, output = 5.00 }",
    ("variants", "*"): "under a [[variants]] line",
    ("variants", "*", "limits"): "in a variant's limits = { max_explorers = 4 }",
    ("variants", "*", "prompts"): 'in a variant\'s prompts = { lead = "terse.md" }',
    ("variants", "*", "price"): "in a variant's price = { input = 1.00, output = 5.00 }",
    ("variants", "*", "explorer_price"): "in a variant's explorer_price = { input = 1.00, output = 5.00 }",
}


def nearest(word: str, known: Collection[str], cutoff: float = 0.7) -> str | None:
    return next(iter(get_close_matches(word[:200].lower(), known, n=1, cutoff=cutoff)), None)


def choices(word: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest, or else all of them."""
    close = nearest(word, known)
    return f"Did you mean {close}?" if close else f"Choose from {', '.join(known)}."


def combined_error(mistakes: Sequence[str]) -> BadInput:
    if len(mistakes) == 1:
        return BadInput(mistakes[0])
    rest = [f"and {len(mistakes) - MAX_SHOWN:,} more."] if len(mistakes) > MAX_SHOWN else []
    return BadInput("\n  ".join([f"There are {len(mistakes):,} mistakes.", *mistakes[:MAX_SHOWN], *rest]))


def is_secret_name(name: str) -> bool:
    return bool(_KEY_NAME.fullmatch(name[:200])) and not name.lower().startswith("max")


def list_mistakes(error: ValidationError, tables: Tables, flags: Mapping[str, str]) -> list[str]:
    """`flags` are the names to give those keys whose values came from the command line."""
    every = error.errors()
    details, others = every[:MAX_EXPLAINED], every[MAX_EXPLAINED:]
    intended = {_intended_key(detail["loc"], tables) for detail in details if detail["type"] == "extra_forbidden"}
    intended |= {"agents"} if "variants" in intended else set()
    mistakes = (
        f"{flags.get(str(detail['loc'][0])) or _dotted_key(detail['loc'])}: {_fix(detail, tables)}"
        for detail in details
        # A key that is misspelled or misplaced is not also missing.
        if not (detail["type"] == "missing" and detail["loc"][-1] in intended)
    )
    return list(dict.fromkeys([*mistakes, *(f"{_dotted_key(one['loc'])}: {one['msg']}" for one in others)]))


def _dotted_key(place: Place) -> str:
    if place[0] == "variants" and len(place) > 1:
        inner = tuple(part for part in place[2:] if isinstance(part, str))
        return f"variant {int(place[1]) + 1}{f', {_dotted_key(inner)}' if inner else ''}"
    keys = [part[:80] for part in place if isinstance(part, str) and part != "[key]"]
    dotted = ".".join(key if re.fullmatch(r"[\w-]+", key) else json.dumps(key) for key in keys)
    return dotted + "".join(f", item {part + 1}" for part in place if isinstance(part, int))


def _table(place: Place) -> tuple[str, ...]:
    if len(place) > 1 and place[0] in ("models", "variants"):
        return (str(place[0]), "*", *(part for part in place[2:] if isinstance(part, str)))
    return tuple(map(str, place))


def _intended_key(place: Place, tables: Tables) -> str | None:
    """The key that an unknown one stands for, in this table or another."""
    key = str(place[-1]).lower().replace("-", "_")
    key = _VARIANT_SYNONYMS.get(key, key) if place[0] == "variants" and len(place) > 1 else key
    anywhere = [name for model in tables.values() for name in model.model_fields]
    here = tables[_table(place[:-1])].model_fields
    exact = (name for name in (key, f"max_{key}") if name in anywhere)
    # A variant has `mode` where the suite has `modes`.
    by_number = (name for name in (key, f"{key}s", key.removesuffix("s")) if name in here)
    return next(by_number, None) or next(exact, None) or nearest(key, here) or nearest(key, anywhere, 0.8)


def _unknown_key(place: Place, value: object, tables: Tables) -> str:
    key, here = str(place[-1]), tables[_table(place[:-1])].model_fields
    if is_secret_name(key):
        return NO_KEYS
    if isinstance(value, dict) and (key == "model" or ":" in key):
        return 'there is no such table. Write [models."PROVIDER:MODEL"].'
    intended = _intended_key(place, tables)
    if intended is None and isinstance(value, dict) and value.keys() & here:
        return "there is no such table. Remove its line, and keep the keys under it."
    if intended is None:
        return f"there is no such key. The keys here are {', '.join(here)}."
    if intended in here:
        return f"there is no such key. Did you mean {intended}?"
    homes = [table for table, model in tables.items() if intended in model.model_fields]
    location = _LOCATIONS[next((table for table in homes if table[:1] == place[:1]), homes[0])]
    if intended == key:
        return f"it belongs {location}."
    return f"there is no such key. Did you mean {intended}? That goes {location}."


def _fix(detail: ErrorDetails, tables: Tables) -> str:
    place, value, bounds = detail["loc"], detail["input"], detail.get("ctx", {})
    match detail["type"]:
        case "extra_forbidden":
            return _unknown_key(place, value, tables)
        case _ if place[0] == "models" and len(place) > 1 and place[1] in tables["models", "*"].model_fields:
            return f"it belongs {_LOCATIONS['models', '*']}."
        case "missing":
            return f"it is missing. Add it, as in {_example(place, tables)}"
        case "list_type" if place == ("variants",):
            return "write [[variants]], with two brackets, above each variant."
        case "list_type":
            return f"it must be a list, as in {_example(place, tables)}"
        case "too_short" | "string_too_short" if place[0] == "variants":
            return "it is empty. Give it a value, or remove the key."
        case "too_short" | "string_too_short":
            return f"it is empty. Fill it, as in {_example(place, tables)}"
        case "string_type":
            return "it must be text, in quotes."
        case "dict_type" if isinstance(value, list | str):
            return 'it holds tables of settings, such as [models."PROVIDER:MODEL"]. List who plays in agents.'
        case "dict_type" | "model_type":
            return f"it must be a table. Its keys go {_LOCATIONS.get(_table(place), _LOCATIONS['models', '*'])}."
        case "literal_error":
            known = re.findall(r"'(\w+)'", bounds["expected"])
            return f"{quoted(str(value))} is not known. {choices(str(value), known)}"
        case "int_type" | "int_parsing" | "int_from_float" | "float_type" | "float_parsing" | "finite_number":
            kind = "a whole number" if detail["type"].startswith("int") else "a number"
            return f"it must be {kind}. Write it with no quotes, commas or unit."
    rule = problem_of(detail).rule
    return rule if rule.endswith((".", "?")) or detail["type"] == "value_error" else f"{rule}."


def _example(place: Place, tables: Tables) -> str:
    key = str(place[-1])
    examples = tables[_table(place[:-1])].model_fields[key].examples or [1.0]
    return f"{key} = {json.dumps(examples[0])}"
