"""A run's options, declared once. The request bodies, the command's flags and the MCP tool derive from them."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    StringConstraints,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from arcade.agents.registry import AGENTS, installed_plugin, plugin_problem, plugins
from arcade.journal.agent_tokens import AgentToken
from arcade.journal.events import MAX_HINT
from arcade.journal.memory import MEMORY_KINDS, MemoryName
from arcade.journal.prompts import Prompts
from arcade.journal.values import (
    AGENT_PATTERN,
    EXTERNAL,
    PLANNER,
    AgentKind,
    AgentName,
    Effort,
    Mode,
    Record,
    RoleName,
    RunLimits,
    Sampling,
    has_explorers,
    kind_of,
    no_boolean,
    optional,
    split_agent,
)
from arcade.providers.credentials import same_address
from arcade.providers.registry import PROVIDERS, ProviderName, model_agent_forms
from arcade.runs.models import ModelChoice, PriceOverride
from puzzles.core.world import ObservationKind

WorkspaceId = Annotated[str, Field(max_length=200)]
Address = Annotated[str, Field(max_length=2_000)]
MemoryToken = Annotated[str, Field(min_length=32, max_length=200, pattern=r"^[!-~]+$")]
Temperature = Annotated[float, Field(ge=0, le=2), BeforeValidator(no_boolean)]
TopP = Annotated[float, Field(gt=0, le=1), BeforeValidator(no_boolean)]
MODEL_OPTIONS = ("effort", "temperature", "top_p", "base_url", "workspace_id", "price")
"""Those of the lead's model. Explorers have each too, after `explorer_`."""
EXPLORER_OPTIONS = tuple(f"explorer_{name}" for name in ("agent", *MODEL_OPTIONS))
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
    remember: MemoryName | None = optional()
    """A memory to recall at the start, and to keep lessons and notes in. What is recalled is in the run's journal."""
    memory_token: MemoryToken | None = Field(default=None, exclude=True, repr=False)
    """A secret of your own making, which owns your memories. A public service needs one with `remember`."""
    effort: Effort | None = None
    """How hard the model thinks. The provider's default when left out."""
    temperature: Temperature | None = optional()
    """From 0 to 2. The provider's default when left out. Anthropic's API and many reasoning models take none."""
    top_p: TopP | None = optional()
    """Nucleus sampling, up to 1. Only where `temperature` is taken."""
    base_url: Address | None = None
    """The provider's address, if it is not the usual one."""
    workspace_id: WorkspaceId | None = optional()
    """For an Anthropic key that is not scoped to one workspace. It is not journalled."""
    limits: RunLimits = RunLimits()
    price: PriceOverride | None = None
    """Dollars for a million tokens, in place of the catalog's price."""
    prompts: Prompts | None = optional()
    """Texts in place of the built-in prompts: lead, explorer, explorers or helpers."""
    explorer_agent: Annotated[str, Field(max_length=200)] | None = optional()
    """The explorers' model, as PROVIDER:MODEL. Left out, they get the lead's, with its effort, sampling and price."""
    explorer_effort: Effort | None = optional()
    """The explorers' effort."""
    explorer_temperature: Temperature | None = optional()
    """The explorers' temperature."""
    explorer_top_p: TopP | None = optional()
    """The explorers' top_p."""
    explorer_base_url: Address | None = optional()
    """The explorers' address. Left out, it is the lead's if they have the same provider."""
    explorer_workspace_id: WorkspaceId | None = optional()
    """The workspace of the explorers' own Anthropic key."""
    explorer_price: PriceOverride | None = optional()
    """The price of the explorers' model."""
    unattended: bool = False
    """On a public service, a model's run stops when nobody is watching, unless this is set."""

    @field_validator("agent")
    @classmethod
    def _known_agent(cls, agent: str, info: ValidationInfo) -> str:
        agent = agent.strip()
        if info.context != STORED and (problem := agent_problem(agent)):
            raise ValueError(problem)
        return agent

    @field_validator("explorer_agent")
    @classmethod
    def _a_model(cls, agent: str | None, info: ValidationInfo) -> str | None:
        if agent is not None and info.context != STORED and (problem := model_problem(agent := agent.strip())):
            raise ValueError(problem)
        return agent

    @field_validator("prompts")
    @classmethod
    def _some_prompt(cls, prompts: Prompts | None) -> Prompts | None:
        return prompts or None

    @model_validator(mode="after")
    def _fits_its_mode(self) -> Self:
        if not has_explorers(self.mode) and (given := self._given(*EXPLORER_OPTIONS)):
            raise ValueError(f"the mode {self.mode} has no explorers, so it takes no {given}")
        if unused := [name for name, text in self.prompts or () if text and not Prompts.is_used(name, self.mode)]:
            raise ValueError(f"the mode {self.mode} never uses the prompt {unused[0]}")
        return self

    @model_validator(mode="after")
    def _fits_its_agent(self, info: ValidationInfo) -> Self:
        if self.provider is None and (self.effort or self.price):
            raise ValueError(f"the arcade calls no model for {self.agent}, so it takes no effort or price")
        if self.provider is None and (given := self._given("temperature", "top_p", *EXPLORER_OPTIONS)):
            raise ValueError(f"the arcade calls no model for {self.agent}, so it takes no {given}")
        if self.prompts and self.agent_kind != "model":
            raise ValueError(f"{self.agent} does not read the arcade's prompts, so it takes none")
        for model in self.models if info.context != STORED else ():
            if model.sampling and not PROVIDERS[model.provider].takes_sampling:
                raise ValueError(f"the provider {model.provider} takes no temperature or top_p")
        if self.agent_name and self.agent_kind != "external":
            raise ValueError(f"only the agent {EXTERNAL} takes an agent_name")
        if self.agent_token and not self.agent_name:
            raise ValueError("an agent_token needs an agent_name")
        return self

    @model_validator(mode="after")
    def _can_remember(self) -> Self:
        if self.remember and self.agent_kind not in MEMORY_KINDS:
            why = "reads no text" if self.agent == PLANNER else "keeps its own notes"
            raise ValueError(f"the agent {self.agent} {why}, so it takes no memory. Choose a model or a plug-in agent")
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

    @property
    def models(self) -> list[ModelChoice]:
        """The lead's, and then the explorers' if the mode has any. Empty if no model plays."""
        if self.provider is None:
            return []
        leads = {name: getattr(self, name) for name in MODEL_OPTIONS}
        lead = _choice("lead", self.agent, **leads)
        if not has_explorers(self.mode):
            return [lead]
        player = self.explorer_agent or self.agent
        options = {name: getattr(self, f"explorer_{name}") for name in MODEL_OPTIONS}
        _, provider, model = split_agent(player)
        address = options["base_url"] or self.base_url
        is_same_server = provider == lead.provider and same_address(lead.provider, self.base_url, address)
        inherited = ["workspace_id"] if is_same_server else []
        if (provider, model) == (lead.provider, lead.model):
            inherited += ["effort", "temperature", "top_p", *(["price"] if is_same_server else [])]
        options |= {name: leads[name] for name in inherited if options[name] is None}
        options |= {"base_url": self.base_url} if is_same_server else {}
        return [lead, _choice("explorer", player, lead=lead, **options)]

    @property
    def explorer_model(self) -> ModelChoice | None:
        """None where there are no explorers, or they have all of the lead's options."""
        models = self.models
        return models[1] if len(models) > 1 and replace(models[1], role="lead") != models[0] else None

    def _given(self, *names: str) -> str | None:
        return next((name for name in names if getattr(self, name) is not None), None)


def _choice(role: RoleName, player: str, *, temperature: float | None, top_p: float | None, **rest: Any) -> ModelChoice:
    _, provider, model = split_agent(player)
    assert provider, "Only an agent with a model has a choice of one."
    sampling = Sampling(temperature=temperature, top_p=top_p) or None
    return ModelChoice(role, provider, model, sampling, player=player, **rest)


def model_problem(agent: str) -> str | None:
    """Why this is not a model that explorers can have."""
    if kind_of(agent) == "model" and (provider := split_agent(agent).provider) and provider in PROVIDERS:
        return agent_problem(agent)
    return PROVIDERS.problem(agent.partition(":")[0]) or f"it must be a model: one of {model_agent_forms()}"


class RunRequest(RunConfig):
    level: str = Field(max_length=1_000, examples=["sokoban/first-push"])


class RaceRequest(Record):
    level: str = Field(max_length=1_000, examples=["sokoban/loading-dock"])
    entrants: list[RunConfig] = Field(min_length=2, max_length=4)


class HintRequest(Record):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_HINT)]


def option_type(name: str, model: type[Record] = RunConfig) -> Any:
    """A field's type with its constraints."""
    field: Any = model.model_fields[name]
    return Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation


def run_options(*names: str, nullable: bool = False) -> Any:
    """A base class with these fields of `RunConfig`. If `nullable`, each is None until it is given."""
    fields: dict[str, Any] = {}
    for name in names:
        field = RunConfig.model_fields[name]
        kind = option_type(name)
        default = None if nullable else field.default
        fields[name] = kind | None if nullable else kind, Field(default, description=field.description)
    return record_type("RunOptions", fields)


def record_type(name: str, fields: dict[str, Any]) -> Any:
    """A `Record` that has no source. Pydantic would search every frame for its docstrings, for 50 ms each time."""
    model = create_model(name, __base__=Record, __cls_kwargs__={"use_attribute_docstrings": False}, **fields)
    model.model_config = Record.model_config  # Its subclasses do have docstrings.
    return model


_FORK_OPTIONS = run_options(*(name for name in RunConfig.model_fields if name != "agent_token"), nullable=True)


class ForkRequest(_FORK_OPTIONS):  # type: ignore[misc, valid-type]
    """The mode, observation, lessons and prompts are the parent's unless they are given.

    So is the agent, with its effort, its sampling and its explorers' model. Each prompt is inherited on its own: null
    brings back the built-in one, and empty `prompts` all of them.

    Without `remember`, it gets a copy of what its parent recalled and had learned, and keeps nothing.
    """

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
