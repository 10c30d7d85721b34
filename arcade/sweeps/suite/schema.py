"""A suite says what a sweep is to play. It is a file or a visitor's request, so nothing here opens a file."""

import unicodedata
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from arcade.agents.registry import installed_plugin, plugins
from arcade.errors import BadInput
from arcade.journal.values import (
    EXTERNAL,
    PLANNER,
    Dollars,
    Mode,
    Record,
    RunLimits,
    calls_model,
    max_entries,
    split_agent,
)
from arcade.providers.built_in import COMPATIBLE
from arcade.providers.credentials import provider_address
from arcade.providers.registry import PROVIDERS, model_agent_forms
from arcade.runs.config import PriceOverride, RunConfig, agent_problem, run_options
from arcade.sweeps.suite.errors import combined_error, list_mistakes, nearest
from arcade.sweeps.suite.level_range import LevelRange
from arcade.sweeps.suite.parse import read_toml
from arcade.sweeps.suite.plan import MAX_RUNS, Entry, Plan, board_id
from puzzles.core.notation import quoted
from puzzles.core.world import Level, ObservationKind
from puzzles.generation import MAX_SEED
from puzzles.registry import FAMILIES

MAX_CONCURRENCY = 256

T = TypeVar("T")


def _no_boolean(value: object) -> object:
    if any(isinstance(part, bool) for part in (value.values() if isinstance(value, dict) else [value])):
        raise ValueError("it takes a number, and not true or false.")
    return value


def _unique(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


def _level(text: str) -> str:
    LevelRange.of(text.strip())
    return text.strip()


def _agent(text: str) -> str:
    """Spaces beside the colon are dropped, since they would make another model of the same one."""
    provider, colon, model = (part.strip() for part in text.partition(":"))
    if provider == EXTERNAL:
        raise ValueError("a sweep drives its own runs, so it cannot have an external agent.")
    try:
        return RunConfig(agent=provider + colon + model).agent
    except ValidationError:
        if "@" in provider or installed_plugin(provider):
            raise ValueError(agent_problem(provider + colon + model) or "it is too long.") from None
        raise ValueError(f"{quoted(text, 60)} is not an agent. {_agent_fix(provider, model)}") from None


def _agent_fix(provider: str, model: str) -> str:
    if provider in PROVIDERS:
        return f"Write {provider}:MODEL, with the model's id in plain ASCII."
    if close := nearest(provider, [PLANNER, *plugins()]):
        return f"Did you mean {close}?"
    if not model:
        provider, _, model = provider.partition("/") if "/" in provider else ("", "", provider)
    makers = {spec.default_model.partition("-")[0]: name for name, spec in PROVIDERS.items() if spec.default_model}
    likely = nearest(provider, PROVIDERS) or makers.get(model.partition("-")[0])
    if likely and model:
        return f"Did you mean {quoted(f'{likely}:{model}', 80)}?"
    return f"Write {PLANNER}, or name the provider: {model_agent_forms()}."


def _listed_model(text: str, info: ValidationInfo) -> str:
    agent = _agent(text)
    if not calls_model(agent):
        raise ValueError(f"{'the planner' if agent == PLANNER else agent} calls no model. Remove this table.")
    # There is no list when it has a mistake of its own.
    if agent not in (listed := info.data.get("agents", [agent])):
        close = nearest(agent, listed, 0.8)
        fix = f'Did you mean "{close}"?' if close else "Add it there, or remove this table."
        raise ValueError(f"it is not among the agents. {fix}")
    return agent


Number = Annotated[T, BeforeValidator(_no_boolean)]


_DEFAULTS = RunConfig()


class ModelConfig(run_options("base_url", "effort", "price")):  # type: ignore[misc]
    """How one model is called. A `compatible:` model needs a `base_url`, here or from `--base-url`."""

    requests_per_minute: Number[Annotated[float, Field(ge=0.01, le=1_000_000)] | None] = None
    """For all runs and workers together."""

    _price_in_numbers = field_validator("price", mode="before")(_no_boolean)

    @field_validator("base_url")
    @classmethod
    def _an_address(cls, url: str | None) -> str | None:
        if url is not None:
            provider_address(COMPATIBLE.name, url)
        return url


class Suite(Record):
    """Every agent plays every level, in every mode and with every kind of observation."""

    name: str = Field(max_length=100, examples=["explorers-or-not"])
    """Sweeps are ranked together when their name, version and boards are the same."""
    version: Number[Annotated[int, Field(ge=1, le=1_000_000_000)]] = 1
    """Raise it to rank separately from earlier sweeps."""
    levels: list[Annotated[str, Field(max_length=1_000), AfterValidator(_level)]] = Field(
        min_length=1, max_length=10_000, examples=[["maze/15x15@1..20"]]
    )
    """Level ids, ranges of seeds such as `maze/15x15@1..20` (both ends included), families, or in a file, paths."""
    agents: Annotated[list[Annotated[str, Field(max_length=200), AfterValidator(_agent)]], AfterValidator(_unique)] = (
        Field(min_length=1, max_length=100, examples=[[PLANNER]])
    )
    """`planner`, models as `PROVIDER:MODEL`, and plug-in agents as `NAME` or `NAME@PROVIDER:MODEL`."""
    modes: Annotated[list[Mode], Field(min_length=1, max_length=100), AfterValidator(_unique)] = Field(
        default=[_DEFAULTS.mode], examples=[["solo", "team"]]
    )
    observations: (
        Annotated[list[ObservationKind], Field(min_length=1, max_length=100), AfterValidator(_unique)] | None
    ) = Field(default=None, examples=[["text", "picture"]])
    """Each family's own when left out. A kind skips the families that lack it."""
    lessons: Annotated[list[StrictBool], Field(min_length=1, max_length=100), AfterValidator(_unique)] = Field(
        default=[_DEFAULTS.lessons], examples=[[True, False]]
    )
    """Give both to play each model with lessons and without."""
    repeats: Number[Annotated[int, Field(ge=1, le=MAX_RUNS)]] = 1
    """Runs of each combination."""
    seed_offset: Number[Annotated[int, Field(ge=0, le=MAX_SEED)]] = 0
    """Added to every seed in `levels`."""
    max_cost: Number[Annotated[Dollars, Field(le=1_000_000)]] = 5
    """Dollars, for the whole sweep. With 0, no paid call is made."""
    concurrency: Number[Annotated[int, Field(ge=1, le=MAX_CONCURRENCY)]] = 4
    """Runs at once in each process, as far as the cap allows."""
    limits: RunLimits = _DEFAULTS.limits
    """The limits of each run."""
    models: Annotated[dict[Annotated[str, AfterValidator(_listed_model)], ModelConfig], max_entries(100)] = Field(
        default={}
    )
    """Options for each model, by agent. In TOML, write `[models."AGENT"]`."""

    @field_validator("name")
    @classmethod
    def _one_line(cls, name: str) -> str:
        if not name.strip() or not name.isprintable():
            raise ValueError('it must be one line of text, such as "explorers-or-not".')
        return unicodedata.normalize("NFC", name.strip())

    @field_validator("seed_offset")
    @classmethod
    def _seeds_fit(cls, offset: int, info: ValidationInfo) -> int:
        ranges = map(LevelRange.of, info.data.get("levels", ()) if offset else ())
        if any(item.is_fresh and item.last + offset > MAX_SEED for item in ranges):
            raise ValueError(f"it takes a seed past the largest, {MAX_SEED}. Choose a smaller one.")
        return offset

    @property
    def max_runs(self) -> int:
        """From the names alone, so a whole file counts as one level."""
        views = sum(item.count * max(1, len(self._kinds(item.family))) for item in map(LevelRange.of, self.levels))
        return views * len(self._agent_variants()) * len(self.modes) * self.repeats

    def ranges(self) -> list[LevelRange]:
        """One for each item of `levels`, with the seed offset applied."""
        _check_size(self.max_runs)
        return [LevelRange.of(text).shifted(self.seed_offset) for text in self.levels]

    def level_names(self) -> list[str]:
        return [name for item in self.ranges() for name in item.names()]

    def entries(self) -> list[Entry]:
        """This loads the catalog of prices, so keep it off the event loop."""
        for agent in self.agents:
            spec = PROVIDERS.get(split_agent(agent).provider or "")
            if spec and spec.is_generic and not self._model(agent).base_url:
                raise BadInput(
                    f'models."{agent}".base_url: a {spec.name} server needs an address, such as '
                    f'"http://localhost:11434/v1". On the command line, --base-url {spec.name}=URL gives it too.'
                )
        combinations = product(self._agent_variants(), self.modes, self._kinds(None))
        return [self._entry(*variant, mode, kind) for variant, mode, kind in combinations]

    def workload(self) -> list[tuple[Entry, int]]:
        """Each entry with its runs, from the names alone. Keep it off the event loop."""

        def levels(kind: ObservationKind | None) -> int:
            return sum(item.count for item in ranges if kind in self._kinds(item.family))

        ranges = self.ranges()
        return [(entry, self.repeats * levels(entry.config.observation)) for entry in self.entries()]

    def with_address(self, agent: str, base_url: str) -> Self:
        model = self._model(agent).model_copy(update={"base_url": base_url})
        return self.model_copy(update={"models": self.models | {agent: model}})

    def check_observations(self, families: Sequence[str]) -> None:
        """Refuse kinds that leave one of these families unplayed, or that none of them offers."""
        offers = {family: FAMILIES[family].observations for family in families}
        mistakes = [
            f'observations: {family} levels would have no run. Add "{kinds[0]}", or take them out of levels.'
            for family, kinds in offers.items()
            if not self._kinds(family)
        ] + [
            f'observations: none of the levels can be seen as "{kind}". Remove it.'
            for kind in self.observations or ()
            if not any(kind in kinds for kinds in offers.values())
        ]
        if mistakes:
            raise combined_error(mistakes)

    def _agent_variants(self) -> list[tuple[str, bool]]:
        """The planner reads no lessons, so it plays once."""
        return [(agent, lessons) for agent in self.agents for lessons in ([True] if agent == PLANNER else self.lessons)]

    def _kinds(self, family: str | None) -> Sequence[ObservationKind | None]:
        if self.observations is None:
            return [None]
        return [kind for kind in self.observations if family is None or kind in FAMILIES[family].observations]

    def _model(self, agent: str) -> ModelConfig:
        return self.models.get(agent) or ModelConfig()

    def _entry(self, agent: str, lessons: bool, mode: Mode, observation: ObservationKind | None) -> Entry:
        model = self._model(agent)
        options = model.model_dump(include=set(RunConfig.model_fields))
        config = RunConfig(
            agent=agent, mode=mode, observation=observation, lessons=lessons, limits=self.limits, **options
        )
        return Entry.of(config, model.requests_per_minute)


def read_suite(
    data: bytes | None, overrides: Mapping[str, Any] | None = None, flags: Mapping[str, str] | None = None
) -> Suite:
    """Raises `BadInput` with all of the mistakes. One in an override is named by its flag, if `flags` has one."""
    table, overrides = {} if data is None else read_toml(data), overrides or {}
    listed, models = table.get("agents"), table.get("models")
    if "agents" in overrides and isinstance(listed, list) and isinstance(models, dict):
        # The table of an agent that was replaced is no mistake.
        table["models"] = {
            name: one for name, one in models.items() if name in overrides["agents"] or name not in listed
        }
    try:
        return Suite.model_validate({**table, **overrides})
    except ValidationError as error:
        tables: dict[tuple[str, ...], type[BaseModel]] = {
            (): Suite,
            ("limits",): RunLimits,
            ("models", "*"): ModelConfig,
            ("models", "*", "price"): PriceOverride,
        }
        raise combined_error(
            list_mistakes(error, tables, {key: flag for key, flag in (flags or {}).items() if key in overrides})
        ) from None


def make_plan(suite: Suite, levels: Sequence[Level]) -> Plan:
    """`levels` are those that the suite names. Of two that are the same board, the first is kept."""
    boards: dict[str, Level] = {}
    for level in levels:
        boards.setdefault(board_id(level), level)
    suite.check_observations([level.family for level in boards.values()])
    plan = Plan(
        name=suite.name,
        version=suite.version,
        seed_offset=suite.seed_offset,
        levels=list(boards.values()),
        entries=suite.entries(),
        repeats=suite.repeats,
        max_cost=suite.max_cost,
        concurrency=suite.concurrency,
    )
    _check_size(plan.runs)
    return plan


def _check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise BadInput(
            f"The suite asks for {runs:,} runs, and a sweep may have {MAX_RUNS:,}. "
            "Shorten the ranges in levels, or lower repeats."
        )
