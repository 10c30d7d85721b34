"""A suite says what a sweep is to play. It is a file or a visitor's request, so nothing here opens a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, StrictBool, ValidationError, ValidationInfo, field_validator
from pydantic_core import PydanticKnownError

from arcade.errors import BadInput
from arcade.journal.values import PLANNER, Dollars, Mode, Record, RunLimits, calls_model, max_entries, no_boolean
from arcade.runs.config import RunConfig, run_options
from arcade.runs.models import PriceOverride
from arcade.sweeps.suite.entries import make_entries
from arcade.sweeps.suite.errors import combined_error, list_mistakes, nearest
from arcade.sweeps.suite.fields import MAX_VALUES, Agent, Name, Number, checked_address, checked_agent, unique
from arcade.sweeps.suite.level_range import LevelRange
from arcade.sweeps.suite.parse import read_toml
from arcade.sweeps.suite.plan import MAX_RUNS, Entry, Plan, board_id
from arcade.sweeps.suite.variants import (
    Axes,
    Grid,
    Remember,
    Setup,
    Values,
    Variant,
    VariantLimits,
    VariantPrompts,
    as_list,
)
from puzzles.core.world import Level, ObservationKind
from puzzles.generation import MAX_SEED
from puzzles.registry import FAMILIES

MAX_CONCURRENCY = 256
MAX_COMBINATIONS = 1_000
"""Of all a suite's variants."""


def _level(text: str) -> str:
    LevelRange.of(text.strip())
    return text.strip()


def _listed_model(text: str, info: ValidationInfo) -> str:
    agent = checked_agent(text)
    if not calls_model(agent):
        raise ValueError(f"{'the planner' if agent == PLANNER else agent} calls no model. Remove this table.")
    # There is no list when it has a mistake of its own.
    listed = (
        _named_agents(info.data["agents"], info.data["variants"])
        if {"agents", "variants"} <= info.data.keys()
        else [agent]
    )
    if agent not in listed:
        close = nearest(agent, listed, 0.8)
        fix = f'Did you mean "{close}"?' if close else "Add it there, or remove this table."
        raise ValueError(f"it is not among the agents. {fix}")
    return agent


def _named_agents(agents: Sequence[str], variants: Sequence[Variant]) -> list[str]:
    return unique([*agents, *(agent for one in variants for agent in (*one.agent, *one.explorer_agent) if agent)])


_DEFAULTS = RunConfig()


class ModelConfig(run_options("base_url", "effort", "temperature", "top_p", "price")):  # type: ignore[misc]
    """How one model is called. A `compatible:` model needs a `base_url`, here or from `--base-url`."""

    requests_per_minute: Number[Annotated[float, Field(ge=0.01, le=1_000_000)] | None] = None
    """For all runs and workers together."""

    _price_in_numbers = field_validator("price", mode="before")(no_boolean)
    _an_address = field_validator("base_url")(checked_address)


class Suite(Record):
    """Every agent and variant plays every level, in every mode and with every kind of observation."""

    name: Name = Field(examples=["explorers-or-not"])
    """Sweeps are ranked together when their name, version and boards are the same."""
    version: Number[Annotated[int, Field(ge=1, le=1_000_000_000)]] = 1
    """Raise it to rank separately from earlier sweeps."""
    levels: list[Annotated[str, Field(max_length=1_000), AfterValidator(_level)]] = Field(
        min_length=1, max_length=10_000, examples=[["maze/15x15@1..20"]]
    )
    """Level ids, ranges of seeds such as `maze/15x15@1..20` (both ends included), families, or in a file, paths."""
    variants: list[Variant] = Field(default=[], max_length=MAX_VALUES)
    """Named ways to play. In TOML, each is a `[[variants]]` table."""
    agents: Annotated[list[Agent], AfterValidator(unique)] = Field(
        default=[], max_length=MAX_VALUES, examples=[[PLANNER]], validate_default=True
    )
    """`planner`, models as `PROVIDER:MODEL`, and plug-in agents as `NAME` or `NAME@PROVIDER:MODEL`.

    Each stands for a variant with no name of its own. A suite needs `agents` or `variants`, and may have both.
    """
    modes: Annotated[list[Mode], Field(min_length=1, max_length=MAX_VALUES), AfterValidator(unique)] = Field(
        default=[_DEFAULTS.mode], examples=[["solo", "team"]]
    )
    observations: (
        Annotated[list[ObservationKind], Field(min_length=1, max_length=MAX_VALUES), AfterValidator(unique)] | None
    ) = Field(default=None, examples=[["text", "picture"]])
    """Each family's own when left out. A kind skips the families that lack it."""
    lessons: Annotated[list[StrictBool], Field(min_length=1, max_length=MAX_VALUES), AfterValidator(unique)] = Field(
        default=[_DEFAULTS.lessons], examples=[[True, False]]
    )
    """Give both to play each model with lessons and without."""
    remember: Values[Remember] = Field(default=[False], examples=[[True, False]])
    """With true, each model or plug-in agent plays the levels in order, with a memory of its own that starts empty.

    Give both to play the same levels without one too.
    """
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
    models: Annotated[dict[Annotated[str, AfterValidator(_listed_model)], ModelConfig], max_entries(MAX_VALUES)] = (
        Field(default={})
    )
    """Options for each model, by agent. In TOML, write `[models."AGENT"]`."""

    @field_validator("variants")
    @classmethod
    def _distinct_names(cls, variants: list[Variant]) -> list[Variant]:
        names = [variant.name for variant in variants]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f'two are named "{repeated}". Give each its own name.')
        return variants

    @field_validator("agents")
    @classmethod
    def _someone_plays(cls, agents: list[str], info: ValidationInfo) -> list[str]:
        if not agents and info.data.get("variants") == []:
            raise PydanticKnownError("missing")
        return agents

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
        kinds = Counter(setup.options["observation"] for setup in self.setups)
        return self.repeats * sum(setups * self._levels_seen_as(kind) for kind, setups in kinds.items())

    @property
    def setups(self) -> list[Setup]:
        """Every combination that plays: those of `agents`, and then each variant's."""
        shared: Axes = {
            ("agent",): self.agents,
            ("lessons",): self.lessons,
            ("remember",): self.remember,
            ("mode",): self.modes,
            ("observation",): [*(self.observations or ())] or [None],
        }
        grids = [Grid(one.name, shared | one.axes) for one in self.variants]
        if (size := sum(grid.size for grid in grids)) > MAX_COMBINATIONS:
            raise BadInput(
                f"variants: their lists make {size:,} combinations, and a suite may have {MAX_COMBINATIONS:,}."
            )
        setups = [setup for grid in (Grid(None, shared), *grids) for setup in grid.setups()]
        asked = all(self.remember) or any(one.remember == [True] for one in self.variants)
        only_planner = all(setup.options["agent"] == PLANNER for setup in setups)
        if asked and only_planner:
            raise BadInput("remember: the planner keeps no memory. Add a model or a plug-in agent, or leave it out.")
        return setups

    def ranges(self) -> list[LevelRange]:
        """One for each item of `levels`, with the seed offset applied."""
        _check_size(self.max_runs)
        return [LevelRange.of(text).shifted(self.seed_offset) for text in self.levels]

    def level_names(self) -> list[str]:
        return [name for item in self.ranges() for name in item.names()]

    def entries(self) -> list[Entry]:
        """This loads the catalog of prices, so keep it off the event loop."""
        return make_entries(self.setups, self.limits, self.models)

    def workload(self) -> list[tuple[Entry, int]]:
        """Each entry with its runs, from the names alone. Keep it off the event loop."""
        _check_size(self.max_runs)
        return [(entry, self.repeats * self._levels_seen_as(entry.config.observation)) for entry in self.entries()]

    def with_address(self, agent: str, base_url: str) -> Self:
        model = self.models.get(agent, ModelConfig()).model_copy(update={"base_url": base_url})
        return self.model_copy(update={"models": self.models | {agent: model}})

    def check_observations(self, families: Sequence[str]) -> None:
        """Refuse kinds that leave one of these families unplayed, or that none of them offers."""
        offers = {family: FAMILIES[family].observations for family in families}
        asked = unique([setup.options["observation"] for setup in self.setups])
        mistakes = [
            f'observations: {family} levels would have no run. Add "{kinds[0]}", or take them out of levels.'
            for family, kinds in offers.items()
            if not any(kind in (None, *kinds) for kind in asked)
        ] + [
            f'observations: none of the levels can be seen as "{kind}". Remove it.'
            for kind in asked
            if kind and not any(kind in kinds for kinds in offers.values())
        ]
        if mistakes:
            raise combined_error(mistakes)

    def _levels_seen_as(self, kind: ObservationKind | None) -> int:
        ranges = map(LevelRange.of, self.levels)
        return sum(
            one.count for one in ranges if not (kind and one.family) or kind in FAMILIES[one.family].observations
        )


def read_suite(
    data: bytes | None,
    overrides: Mapping[str, Any] | None = None,
    flags: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> Suite:
    """Raises `BadInput` with all of the mistakes. One in an override is named by its flag, if `flags` has one.

    Prompt files are read from `folder`.
    """
    table, overrides = {} if data is None else read_toml(data), overrides or {}
    try:
        return Suite.model_validate(_overridden(table, overrides), context=folder)
    except ValidationError as error:
        tables: dict[tuple[str, ...], type[BaseModel]] = {
            (): Suite,
            ("limits",): RunLimits,
            ("models", "*"): ModelConfig,
            ("models", "*", "price"): PriceOverride,
            ("variants", "*"): Variant,
            ("variants", "*", "limits"): VariantLimits,
            ("variants", "*", "prompts"): VariantPrompts,
            ("variants", "*", "price"): PriceOverride,
            ("variants", "*", "explorer_price"): PriceOverride,
        }
        raise combined_error(
            list_mistakes(error, tables, {key: flag for key, flag in (flags or {}).items() if key in overrides})
        ) from None


def _overridden(table: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """`agents` replaces all who play, so that no variant spends unasked. `modes` and `remember` replace theirs too."""
    merged = {**table, **overrides}
    if "variants" not in overrides and "agents" in overrides:
        merged.pop("variants", None)
    elif "variants" not in overrides and (variants := _tables(table.get("variants"))):
        replaced = [own for key, own in (("modes", "mode"), ("remember", "remember")) if key in overrides]
        merged["variants"] = [{key: value for key, value in one.items() if key not in replaced} for one in variants]
    if isinstance(models := table.get("models"), dict) and "models" not in overrides:
        # The table of an agent that was replaced is no mistake.
        before, now = _written_agents(table), _written_agents(merged)
        merged["models"] = {name: one for name, one in models.items() if name in now or name not in before}
    return merged


def _tables(value: object) -> list[dict[str, Any]]:
    return value if isinstance(value, list) and all(isinstance(one, dict) for one in value) else []


def _written_agents(table: Mapping[str, Any]) -> list[object]:
    own = (one.get(key) for one in _tables(table.get("variants")) for key in ("agent", "explorer_agent"))
    return [agent for value in (table.get("agents"), *own) for agent in as_list(value)]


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
