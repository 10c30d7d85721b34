"""Routes that describe what this service offers, and what a key can use."""

import asyncio
import tomllib
from functools import cache
from importlib.resources import files

from litestar import get, post
from pydantic import Field

from arcade.agents.prompts import built_in
from arcade.http.dependencies import ProviderAllowlist, ProviderKey
from arcade.journal.prompts import MAX_PROMPT, Prompts
from arcade.journal.values import Effort, Price, Record, RunLimits
from arcade.live.family import LiveFamily
from arcade.providers.capabilities import DEFAULT_EFFORT
from arcade.providers.credentials import make_credentials
from arcade.providers.prices import Pricing, default_model
from arcade.providers.protocol import ModelInfo
from arcade.providers.registry import PROVIDERS, ProviderName, connect
from arcade.runs.config import WorkspaceId
from arcade.runs.runtime import Runtime
from arcade.settings import Settings
from arcade.sweeps.execution.visitors import MAX_VISITOR_RUNS
from arcade.sweeps.suite.schema import read_suite
from arcade.version import VERSION
from puzzles.core.family import Family
from puzzles.core.solver import Metric
from puzzles.core.world import ObservationKind
from puzzles.files import MAX_FILE_BYTES
from puzzles.files.formats import text_formats
from puzzles.registry import FAMILIES, featured_level_id
from sandbox import SandboxStatus


class PresetCard(Record):
    name: str
    blurb: str


class FamilyCard(Record):
    name: str
    title: str
    tagline: str
    base: str | None
    """The family whose levels it plays, if not its own."""
    observations: tuple[ObservationKind, ...]
    """The default first."""
    metrics: tuple[Metric, ...]
    """Those in which a par can be proved."""
    lessons: bool
    """Whether a model is reminded of its refused and repeated actions, unless its run turns that off."""
    secret_layout: bool
    """Whether each run's secret seed decides the board, so that a level has no par of its own."""
    presets: list[PresetCard]
    extensions: tuple[str, ...]
    """Of its text files. Empty if it reads none."""
    has_builder: bool
    """Whether its levels can be made at `/builder`."""
    live: bool
    """Whether its levels are running programs. They have no par, and each takes a seed, as in `family/NAME@SEED`."""
    problem: str | None
    """What to install, if its levels cannot run here."""


class Spotlight(Record):
    level: str
    title: str
    blurb: str


class Showcase(Record):
    """The levels that the page puts forward, from `showcase.toml`."""

    example_id: str
    example_text: str
    search_lessons: list[str]
    quiz: str
    web_task: str
    first_person: str
    spotlight: Spotlight


class SuiteCard(Record):
    name: str
    version: int
    levels: list[str]


class Status(Record):
    version: str
    sandbox: SandboxStatus
    limits: RunLimits
    """The defaults."""
    families: list[FamilyCard]

    max_file_bytes: int
    max_sweep_runs: int
    """Of a sweep that is started here."""
    featured: str
    """A good level to start with."""
    showcase: Showcase
    quick_suite: SuiteCard
    """The built-in suite for a first sweep."""
    web_suite: SuiteCard
    public: bool
    """Whether strangers share this service, so that runs and uploads are unlisted until they are published."""
    retention_days: float | None
    published_retention_days: float | None
    unwatched_seconds: float | None
    """After which a model's run that nobody watches stops."""


class BuiltInPrompts(Record):
    texts: Prompts
    """What a run's `prompts` replace, with their placeholders."""
    max_characters: int
    """Of each prompt that a run gives."""


class ModelQuery(Record):
    provider: ProviderName = Field(examples=["anthropic"])
    base_url: str | None = Field(default=None, max_length=2_000)
    workspace_id: WorkspaceId | None = None


class ModelCard(Record):
    """Null means that the provider does not say."""

    id: str
    name: str
    vision: bool | None
    efforts: tuple[Effort, ...] | None
    price: Price


class ModelList(Record):
    default: str | None
    """A mid-priced model."""
    effort: Effort
    """To start with, where the model takes one."""
    checked: bool
    """Whether the server checked the key. If not, `note` says why."""
    note: str | None
    models: list[ModelCard]


@get("/healthz", summary="Check that the service answers")
async def healthz() -> dict[str, str]:
    return {"status": "ok"}


@get("/api/status", summary="Get the sandbox's state, the default limits, the families and the chosen levels")
async def status(runtime: Runtime, settings: Settings, public: bool) -> Status:
    retention = settings.retention(public=public)
    return Status(
        version=VERSION,
        sandbox=runtime.sandbox.status(),
        limits=RunLimits(),
        families=await asyncio.to_thread(_family_cards, settings),
        max_file_bytes=MAX_FILE_BYTES,
        max_sweep_runs=MAX_VISITOR_RUNS,
        featured=featured_level_id(),
        showcase=_showcase(),
        quick_suite=_suite_card("quick"),
        web_suite=_suite_card("web"),
        public=public,
        retention_days=retention.days,
        published_retention_days=retention.published_days,
        unwatched_seconds=settings.unwatched_seconds if public else None,
    )


@cache
def _showcase() -> Showcase:
    return Showcase.model_validate(tomllib.loads((files("arcade.http") / "showcase.toml").read_text("utf-8")))


@cache
def _suite_card(name: str) -> SuiteCard:
    suite = read_suite((files("arcade.sweeps") / f"suites/{name}.toml").read_bytes())
    return SuiteCard.model_validate(suite, from_attributes=True)


def _family_cards(settings: Settings) -> list[FamilyCard]:
    editable = {name for name, one in text_formats().items() if one.editor}
    return [
        FamilyCard(
            **{name: getattr(family, name) for name in ("name", "title", "tagline", "base", "observations", "live")},
            metrics=() if family.live else (family.base_metric,) if family.base_metric else tuple(family.metrics),
            lessons=family.guide is not None,
            secret_layout=family.secret_layout,
            presets=[PresetCard(name=one.name, blurb=one.blurb) for one in family.presets()],
            extensions=_extensions(family),
            has_builder=(family.base or family.name) in editable,
            problem=family.problem(settings) if isinstance(family, LiveFamily) else None,
        )
        for family in FAMILIES.values()
    ]


def _extensions(family: Family) -> tuple[str, ...]:
    if family.text_format:
        return text_formats()[family.name].extensions
    return (family.file_format.extension,) if family.file_format else ()


@get("/api/prompts", summary="Get the built-in prompts that a run can replace")
async def prompts() -> BuiltInPrompts:
    texts = Prompts(**{name: built_in(name) for name in Prompts.model_fields})
    return BuiltInPrompts(texts=texts, max_characters=MAX_PROMPT)


@post("/api/models", summary="Check a key, and list its models with their prices", status_code=200)
async def models(data: ModelQuery, allowlist: ProviderAllowlist, key: ProviderKey = None) -> ModelList:
    return await list_models(data, allowlist, key)


async def list_models(data: ModelQuery, allowlist: ProviderAllowlist, key: str | None) -> ModelList:
    credentials = allowlist.check(make_credentials(data.provider, key, data.base_url, data.workspace_id))
    provider = await connect(credentials)
    try:
        listing = await provider.models()
    finally:
        await provider.close()
    usual = PROVIDERS[data.provider].default_model
    offered = listing.models or ([ModelInfo(usual, usual)] if usual and listing.unchecked else [])
    prices = await asyncio.to_thread(lambda: {one.id: Pricing(credentials, one.id, one.price)() for one in offered})
    return ModelList(
        default=default_model(prices),
        effort=DEFAULT_EFFORT,
        checked=listing.unchecked is None,
        note=listing.unchecked,
        models=[
            ModelCard(id=one.id, name=one.name, vision=one.vision, efforts=one.efforts, price=prices[one.id])
            for one in offered
        ],
    )
