"""A variant is a named way to play. Any of its values may be a list, and each combination is then played."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from arcade.errors import BadInput
from arcade.journal.memory import SWEEP_MEMORY
from arcade.journal.paths import model_name
from arcade.journal.prompts import Prompts, PromptText
from arcade.journal.values import DEFAULT, PLANNER, Record, RunLimits, calls_model, has_explorers, kind_of, no_boolean
from arcade.runs.config import EXPLORER_OPTIONS, MODEL_OPTIONS, RunConfig, model_problem, option_type, record_type
from arcade.sweeps.suite.fields import MAX_VALUES, Agent, Name, checked_address, checked_agent, unique
from arcade.sweeps.suite.prompts import FileText, prompt_of
from arcade.sweeps.suite.traits import EXPLORER_LIMITS, MODEL_LIMITS

_MODEL_KEYS = [name for name in (*MODEL_OPTIONS, *EXPLORER_OPTIONS) if not name.endswith(("workspace_id", "agent"))]
_FROM_SUITES_LISTS = ("mode", "observation", "lessons", "remember")

T = TypeVar("T")

KeyPath = tuple[str, ...]
Axes = dict[KeyPath, list[Any]]
Combination = dict[KeyPath, Any]
Options = dict[str, Any]
"""Fields of `RunConfig`, with `limits` and `prompts` as dicts."""


class Setup(NamedTuple):
    """One combination of a variant's values."""

    variant: str | None
    """None, as is `name`, for what a suite's `agents` stand for."""
    name: str | None
    """The variant's, with the values that tell this combination from its others."""
    options: Options


def as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _unless_default(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    return value if value == DEFAULT else validate(value)


def _explorer_model(text: str | None) -> str | None:
    if text is not None and (problem := model_problem(text := checked_agent(text))):
        raise ValueError(f"{problem}.")
    return text


Values = Annotated[
    list[T], Field(min_length=1, max_length=MAX_VALUES), BeforeValidator(as_list), AfterValidator(unique)
]
"""One value, or a list of them."""


def _switch(value: object) -> object:
    if not isinstance(value, bool):
        raise ValueError("it takes true or false, and no name. Each entry of a sweep starts its own, empty.")
    return value


Remember = Annotated[bool, BeforeValidator(_switch)]


def _values(key: str, kind: Any) -> Any:
    item = kind if key in _FROM_SUITES_LISTS else Annotated[kind, WrapValidator(_unless_default)]
    return Values[item]  # type: ignore[valid-type]


def _table(name: str, model: type[Record], kinds: Mapping[str, Any]) -> Any:
    fields: dict[str, Any] = {
        key: (_values(key, kind), Field(default=[], description=model.model_fields[key].description))
        for key, kind in kinds.items()
    }
    return record_type(name, fields)


def _option(name: str) -> Any:
    if name.endswith("base_url"):
        return Annotated[option_type(name), AfterValidator(checked_address)]
    return Annotated[option_type(name), BeforeValidator(no_boolean)] if name.endswith("price") else option_type(name)


_Prompt = Annotated[PromptText | None, WrapValidator(prompt_of)]
VariantPrompts = _table("VariantPrompts", Prompts, dict.fromkeys(Prompts.model_fields, _Prompt))
VariantLimits = _table(
    "VariantLimits",
    RunLimits,
    {name: Annotated[option_type(name, RunLimits), BeforeValidator(no_boolean)] for name in RunLimits.model_fields},
)
_VariantOptions = _table(
    "VariantOptions",
    RunConfig,
    {
        "explorer_agent": Annotated[Annotated[str, Field(max_length=200)] | None, AfterValidator(_explorer_model)],
        "lessons": StrictBool,
        **{name: _option(name) for name in ("mode", "observation", *_MODEL_KEYS)},
    },
)


class _Named(Record):
    name: Name = Field(examples=["cheap-explorers"])
    """What results call it. In a grid, each combination adds its values to the name."""
    agent: Values[Agent] = Field(examples=["anthropic:claude-sonnet-5-5"])
    """The lead, written as in `agents`."""
    remember: Values[Remember] = Field(default=[])
    """Whether it plays in order, with a memory of its own."""


class Variant(_VariantOptions, _Named):  # type: ignore[misc, valid-type]
    """A named way to play. Each key but `name` takes one value or a list.

    What it leaves out comes from the suite's `modes`, `observations`, `lessons`, `remember`, `limits` and `models`.
    For a prompt, a limit or a model's option, "default" leaves the key out. Null sets aside the value in `models`.
    """

    prompts: VariantPrompts = VariantPrompts()  # type: ignore[valid-type]
    """In place of built-in prompts: files in the suite's folder, or texts. Over HTTP, only texts."""
    limits: VariantLimits = VariantLimits()  # type: ignore[valid-type]
    """In place of the suite's limits of the same names."""

    @property
    def axes(self) -> Axes:
        """The values of each key that it sets, by the key's path."""
        tables = {(table, key): values for table in ("prompts", "limits") for key, values in getattr(self, table)}
        plain = {(key,): values for key, values in self if isinstance(values, list)}
        return {path: values for path, values in (plain | tables).items() if values}


class Grid(NamedTuple):
    name: str | None
    axes: Axes

    @property
    def size(self) -> int:
        return prod(map(len, self.axes.values()))

    def setups(self) -> list[Setup]:
        """Combinations that differ only in what they cannot use are one."""
        combinations = [dict(zip(self.axes, values, strict=True)) for values in product(*self.axes.values())]
        used = {tuple(kept.items()): kept for kept in map(_used, combinations)}.values()
        unused = (path for path in self.axes if self._must_matter(path) and not any(path in one for one in used))
        if path := next(unused, None) if self.name else None:
            raise BadInput(f'variant "{self.name}": {_why_unused(path, combinations[0])}')
        varied = [path for path in self.axes if len({one[path] for one in used if path in one}) > 1]
        return [Setup(self.name, self._name(one, varied), _options(one)) for one in used]

    def _must_matter(self, path: KeyPath) -> bool:
        """Lessons, memory and single limits are often written once for all who play, so they may have no effect."""
        return path not in (("lessons",), ("remember",)) and (path[0] != "limits" or len(self.axes[path]) > 1)

    def _name(self, values: Combination, varied: Sequence[KeyPath]) -> str | None:
        parts = [f"{_key(path)}={_shown(values[path], self.axes[path], path)}" for path in varied if path in values]
        return f"{self.name} ({', '.join(parts)})" if self.name and parts else self.name


def _used(values: Combination) -> Combination:
    return {path: value for path, value in values.items() if not _why_unused(path, values)}


def _why_unused(path: KeyPath, values: Combination) -> str | None:
    agent, mode, key = values["agent",], values["mode",], path[-1]
    if path[0] == "prompts":
        if kind_of(agent) != "model":
            return f"{agent} does not read the arcade's prompts. Remove prompts.{key}."
        return None if Prompts.is_used(key, mode) else f"the mode {mode} never uses prompts.{key}."
    if path == ("lessons",) and agent == PLANNER:
        return "the planner reads no lessons."
    if path == ("remember",) and agent == PLANNER:
        return "the planner keeps no memory."
    if not calls_model(agent) and key in (*MODEL_LIMITS, *MODEL_OPTIONS, *EXPLORER_OPTIONS):
        return f"{agent} calls no model, so it takes no {key}."
    if not has_explorers(mode) and (key.startswith("explorer_") or key in EXPLORER_LIMITS):
        return f"the mode {mode} has no explorers, so it takes no {key}."
    return None


def _options(values: Combination) -> Options:
    options: Options = {"limits": {}, "prompts": {}}
    for (*table, key), value in values.items():
        if key == "remember":
            options[key] = SWEEP_MEMORY if value else None
        elif value != DEFAULT:
            (options[table[0]] if table else options)[key] = value
    return options


def _key(path: KeyPath) -> str:
    return f"{path[1]} prompt" if path[0] == "prompts" else path[-1]


def _shown(value: object, values: list[Any], path: KeyPath) -> str:
    match value:
        case None | "default":
            return DEFAULT if value else "null"
        case FileText():
            return value.file
        case bool():
            return str(value).lower()
        case int() | float():
            return f"{value:.12g}"
        case str() if path[0] != "prompts":
            return model_name(value) if path[-1].endswith("agent") else value
    return f"#{values.index(value) + 1}"
