"""Fills a scenario's texts with one run's secrets. Only texts vary, so one proof holds for every seed."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

from pydantic import BaseModel

from puzzles.families.escape.scenario import Scenario, Secret, walk
from puzzles.generation import shuffled

PLACEHOLDER = re.compile(r"\{([^{}\s]{1,100})\}")

Option = str | Mapping[str, str]


def with_secrets(scenario: Scenario, seed: str) -> Scenario:
    secrets = in_order(scenario)
    values = values_of(secrets, [shuffled(options_of(secret), seed, f"escape {name}") for name, secret in secrets])
    rest = scenario.model_copy(update={"secrets": {}, "schema_": None})
    filled: Scenario = _filled(rest, lambda text: filled_in(text, values))
    return filled


def values_of(secrets: Sequence[tuple[str, Secret]], orders: Sequence[Sequence[Option]]) -> dict[str, str]:
    """The text of each placeholder, when each secret's options come in that order."""
    values: dict[str, str] = {}
    for (name, secret), order in zip(secrets, orders, strict=True):
        values |= {path: filled_in(text, values) for path, text in _parts(name, secret, order)}
    return values


def filled_in(text: str, values: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: values[found[1]], text)


def in_order(scenario: Scenario) -> list[tuple[str, Secret]]:
    """Each secret after those that its texts show. Raises `CycleError` if there is no such order."""
    secrets = scenario.secrets
    shown = {name: sorted(secrets_in(secret) & secrets.keys()) for name, secret in secrets.items()}
    return [(name, secrets[name]) for name in TopologicalSorter(shown).static_order()]


def secrets_in(part: object) -> set[str]:
    texts = (text for _, text in walk(part) if isinstance(text, str))
    return {path.partition(".")[0] for text in texts for path in PLACEHOLDER.findall(text)}


def possible(name: str, secret: Secret) -> dict[str, list[str]]:
    """For each placeholder of a secret, the texts that can stand for it. Of a whole run of digits, only samples."""
    options = options_of(secret)
    if secret.shuffle:
        kinds = [dict(_fields("", option)) for option in options]
        texts = {field: [kind[field] for kind in kinds] for field in kinds[0]}
        return {f"{name}.{place}{field}": texts[field] for place in range(1, len(options) + 1) for field in texts}
    found: dict[str, list[str]] = {}
    for turn in range(len(options)):
        for path, text in _parts(name, secret, options[turn:] + options[:turn]):
            found.setdefault(path, []).append(text)
    return found


def options_of(secret: Secret) -> list[Option]:
    return list(secret.one_of or secret.shuffle or "0123456789")


def _parts(name: str, secret: Secret, order: Sequence[Option]) -> Iterator[tuple[str, str]]:
    if secret.one_of:
        yield from _fields(name, order[0])
        return
    for place, option in enumerate(order[: secret.digits], 1):
        yield from _fields(f"{name}.{place}", option)
    if secret.digits:
        yield name, "".join(map(str, order[: secret.digits]))


def _fields(path: str, option: Option) -> list[tuple[str, str]]:
    return [(path, option)] if isinstance(option, str) else [(f"{path}.{key}", text) for key, text in option.items()]


def _filled(value: Any, fill: Callable[[str], str]) -> Any:
    match value:
        case str():
            return fill(value)
        case tuple():
            return tuple(_filled(each, fill) for each in value)
        case dict():
            return {key: _filled(each, fill) for key, each in value.items()}
        case BaseModel():
            return value.model_copy(update=_filled(dict(value), fill))
    return value
