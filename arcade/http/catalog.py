"""Routes that tell what can be played, and with what."""

import asyncio
import base64
import secrets
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from litestar import get, post
from pydantic import Field

from arcade.http.state import Endpoints, ProviderKey
from arcade.journal.events import Effort, Limits, Price, Record
from arcade.providers.access import DEFAULT_MODELS
from arcade.providers.connect import connect
from arcade.providers.contract import ProviderName
from arcade.providers.prices import catalog_price
from arcade.runs.house import House
from puzzles.lookup import find_level
from puzzles.registry import FAMILIES
from sandbox import Report

VERSION = version("agent-puzzle-arcade")
FEATURED = "sokoban/loading-dock"


class FamilyCard(Record):
    name: str
    title: str
    tagline: str
    needs_vision: bool


class Status(Record):
    version: str
    sandbox: Report
    limits: Limits
    """The defaults."""
    families: list[FamilyCard]
    featured: str
    """A good level to start with."""


class LevelCard(Record):
    id: str
    family: str
    title: str
    blurb: str


class Preview(LevelCard):
    rules: str
    scene: dict[str, Any]
    pictures: dict[str, str]
    """Data URLs, by the hashes that the scene names."""


class ModelQuery(Record):
    provider: ProviderName
    base_url: str | None = Field(default=None, max_length=2_000)


class ModelCard(Record):
    """Null means that the provider, or the price catalog, does not say."""

    id: str
    name: str
    vision: bool | None
    efforts: tuple[Effort, ...] | None
    price: Price | None


class ModelList(Record):
    default: str | None
    models: list[ModelCard]


@get("/healthz", summary="Check that the service answers")
async def healthz() -> dict[str, str]:
    return {"status": "ok"}


@get("/api/status", summary="Get the sandbox's state, the default limits and the families")
async def status(house: House) -> Status:
    return Status(
        version=VERSION,
        sandbox=house.sandbox.report(),
        limits=Limits(),
        families=[FamilyCard.model_validate(one, from_attributes=True) for one in FAMILIES.values()],
        featured=FEATURED,
    )


@get("/api/levels", summary="List the built-in levels, easiest first within a family", sync_to_thread=True)
def levels() -> list[LevelCard]:
    return [
        LevelCard.model_validate(level, from_attributes=True) for one in FAMILIES.values() for level in one.levels()
    ]


@get("/api/preview", summary="Get a level's rules and opening scene", sync_to_thread=True)
def preview(level: str) -> Preview:
    return _preview(level)


@lru_cache(maxsize=128)
def _preview(level_id: str) -> Preview:
    level = find_level(level_id)
    family = FAMILIES[level.family]
    # A seed that anyone knew would let them undo the shuffle, and see a picture that the level withholds.
    world = family.build(level, secrets.token_hex(16))
    return Preview(
        **dict(LevelCard.model_validate(level, from_attributes=True)),
        rules=family.rules,
        scene=world.scene(world.start),
        pictures={
            one.hash: f"data:{one.media_type};base64,{base64.b64encode(one.data).decode()}"
            for one in world.scene_pictures
        },
    )


@post("/api/models", summary="Check a key, and list its models with their prices", status_code=200)
async def models(data: ModelQuery, endpoints: Endpoints, key: ProviderKey = None) -> ModelList:
    access = endpoints.access(data.provider, key, data.base_url)
    provider = await connect(access)
    try:
        offered = await provider.models()
    finally:
        await provider.close()
    prices = await asyncio.to_thread(lambda: [catalog_price(data.provider, one.id, access.base_url) for one in offered])
    cards = [
        ModelCard(id=one.id, name=one.name, vision=one.vision, efforts=one.efforts, price=price)
        for one, price in zip(offered, prices, strict=True)
    ]
    favourite = DEFAULT_MODELS.get(data.provider)
    default = min(cards, key=lambda card: (card.id != favourite, card.price is None), default=None)
    return ModelList(default=default and default.id, models=cards)


ROUTES = [healthz, status, levels, preview, models]
