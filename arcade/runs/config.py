"""A run's options, declared once. The request bodies, the command's flags and the MCP tool derive from them."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, StringConstraints, ValidationInfo, create_model, field_validator, model_validator

from arcade.agents.registry import AGENTS, installed_plugin, plugin_problem, plugins
from arcade.journal.agent_tokens import AgentToken
from arcade.journal.events import MAX_HINT
from arcade.journal.values import (
    AGENT_PATTERN,
    EXTERNAL,
    PLANNER,
    AgentKind,
    AgentName,
    Dollars,
    Effort,
    Mode,
    Price,
    Record,
    RunLimits,
    kind_of,
    optional,
    split_agent,
)
from arcade.providers.credentials import Credentials, make_credentials
from arcade.providers.registry import PROVIDERS, ProviderName, model_agent_forms
from puzzles.core.world import ObservationKind

WorkspaceId = Annotated[str, Field(max_length=200)]
STORED = "stored"
"""The validation context of stored options, which must load where their plug-ins are not installed."""


def agent_problem(agent: str) -> str | None:
    """Why this installation cannot play as this agent."""
    name, provider, model = split_agent(agent)
    well_formed = re.fullmatch(AGENT_PATTERN, agent) and not model.startswith(" ")
    if agent in (PLANNER, EXTERNAL) or (well_formed and agent == f"{provider}:{model}" and provider in PROVIDERS):
        return None
    if well_formed and (provider in PROVIDERS if provider else installed_plugin(name)):
        return plugin_problem(name, with_model=provider is not None)
    if provider and (problem := PROVIDERS.problem(provider)):
        return problem
    if provider and installed_plugin(provider):
        return f"Write {provider}@PROVIDER:MODEL to give that agent a model."
    installed = ", ".join(plugins()) or "none is installed"
    return f"it must be {PLANNER}, {EXTERNAL}, or one of {model_agent_forms()}, or else a plug-in agent ({installed})"


class PriceOverride(Record):
    """Dollars for a million tokens. Cache reads and writes cost as much as input unless they are given."""

    input: Dollars = Field(le=100_000)
    output: Dollars = Field(le=100_000)
    cache_read: Dollars | None = Field(default=None, le=100_000)
    cache_write: Dollars | None = Field(default=None, le=100_000)

    def complete(self) -> Price:
        rates = {part: self.input if rate is None else rate for part, rate in self}
        return Price(**rates, source="user")


class RunConfig(Record):
    """Who plays, and how."""

    agent: str = Field(default=PLANNER, max_length=200)
    """planner, anthropic:MODEL, openai:MODEL, compatible:MODEL, or external to play through the API.

    A plug-in agent is NAME, or NAME@PROVIDER:MODEL with a model.
    """
    agent_name: AgentName | None = optional()
    """What an `external` agent calls itself. A person's game has none."""
    agent_token: AgentToken | None = Field(default=None, exclude=True, repr=False)
    """From your last run with an `agent_name`, to keep your runs in one leaderboard row. Leave it out at first."""
    mode: Mode = "team"
    """What the lead may use: helpers, explorers, both (team) or neither (solo). Modes rank apart."""
    observation: ObservationKind | None = None
    """How the players see the board. The family's default when left out."""
    lessons: bool = Field(default=True, exclude_if=bool)
    """Remind players of their refused and repeated actions, in families that keep track of them."""
    effort: Effort | None = None
    """How hard the model thinks. The provider's default when left out."""
    base_url: str | None = Field(default=None, max_length=2_000)
    """The provider's address, if it is not the usual one."""
    workspace_id: WorkspaceId | None = optional()
    """For an Anthropic key that is not scoped to one workspace. It is not journalled."""
    limits: RunLimits = RunLimits()
    price: PriceOverride | None = None
    """Dollars for a million tokens, in place of the catalog's price."""
    unattended: bool = False
    """On a public service, a model's run stops when nobody is watching, unless this is set."""

    @field_validator("agent")
    @classmethod
    def _known_agent(cls, agent: str, info: ValidationInfo) -> str:
        agent = agent.strip()
        if info.context != STORED and (problem := agent_problem(agent)):
            raise ValueError(problem)
        return agent

    @model_validator(mode="after")
    def _fits_its_agent(self) -> Self:
        if self.provider is None and (self.effort or self.price):
            raise ValueError(f"the arcade calls no model for {self.agent}, so it takes no effort or price")
        if self.agent_name and self.agent_kind != "external":
            raise ValueError(f"only the agent {EXTERNAL} takes an agent_name")
        if self.agent_token and not self.agent_name:
            raise ValueError("an agent_token needs an agent_name")
        return self

    @property
    def agent_kind(self) -> AgentKind:
        return kind_of(self.agent)

    @property
    def provider(self) -> ProviderName | None:
        return split_agent(self.agent).provider

    @property
    def model(self) -> str:
        return split_agent(self.agent).model

    @property
    def plugin(self) -> str | None:
        """The package, version and code of its plug-in agent, as installed here."""
        return AGENTS[split_agent(self.agent).name].source if self.agent_kind == "plugin" else None

    def credentials(self, keys: Mapping[ProviderName, SecretStr]) -> Credentials | None:
        """From the operator's keys. None if no model plays."""
        if self.provider is None:
            return None
        key = keys.get(self.provider)
        return make_credentials(
            self.provider, key.get_secret_value() if key else None, self.base_url, self.workspace_id
        )


class RunRequest(RunConfig):
    level: str = Field(max_length=1_000, examples=["sokoban/first-push"])


class RaceRequest(Record):
    level: str = Field(max_length=1_000, examples=["sokoban/loading-dock"])
    entrants: list[RunConfig] = Field(min_length=2, max_length=4)


class HintRequest(Record):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_HINT)]


def run_options(*names: str, nullable: bool = False) -> Any:
    """A base class with these fields of `RunConfig`. If `nullable`, each is None until it is given."""
    fields: dict[str, Any] = {}
    for name in names:
        field: Any = RunConfig.model_fields[name]
        kind = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
        default = None if nullable else field.default
        fields[name] = kind | None if nullable else kind, Field(default, description=field.description)
    return create_model("RunOptions", __base__=Record, **fields)


_FORK_OPTIONS = run_options(*(name for name in RunConfig.model_fields if name != "agent_token"), nullable=True)


class ForkRequest(_FORK_OPTIONS):  # type: ignore[misc, valid-type]
    """The agent with its effort, the mode, the observation and the lessons are the parent's unless they are given."""

    at: Annotated[int, Field(ge=1)] | Literal["fatal"] | None = None
    """Just after the event with this `seq`, or just before the fatal move. The run's end when left out."""
    branch: str | None = Field(default=None, max_length=100)
    """Whose board to take. That event's when left out."""

    @field_validator("at", mode="before")
    @classmethod
    def _an_event(cls, at: object) -> object:
        if at is not None and not re.fullmatch(r"fatal|[1-9][0-9]{0,9}", str(at)):
            raise ValueError("it must be the number of an event, from 1, or fatal")
        return at
