"""Finds a level by its id, previews it, and searches for pars."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from arcade import pools
from arcade.async_cache import AsyncCache
from arcade.levels.sizes import level_bytes
from arcade.levels.worker_jobs import preview_json, search_par
from arcade.quotas import MEGABYTE, Visitor
from arcade.settings import Settings
from arcade.storage import pars, uploads
from arcade.storage.store import Store, open_store
from puzzles.core.notation import quoted
from puzzles.core.solver import Metric, SearchLimits, SolveResult
from puzzles.core.world import BadLevel, Level
from puzzles.registry import FAMILIES, family_of, find_level, is_fresh, is_upload
from puzzles.solving.check import ordinary_level

PAR_SEARCH_LIMITS = SearchLimits(seconds=10, memory_mb=500)
PUBLIC_PAR_SEARCH_LIMITS = replace(PAR_SEARCH_LIMITS, memory_mb=150)
FRESH_CACHE_BYTES = 8 * MEGABYTE
SMALL_LEVEL_BYTES = 5_000
"""A level up to this size is built in a few milliseconds."""


class LevelService:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._fresh: AsyncCache[Level] = AsyncCache(
            FRESH_CACHE_BYTES, lambda level: SMALL_LEVEL_BYTES + level_bytes(level)
        )
        self._pars: AsyncCache[SolveResult] = AsyncCache(2_000)

    async def find(self, visitor: Visitor, level_id: str) -> Level:
        """A built-in, fresh or uploaded level. Never a file of this machine."""
        if is_upload(level_id):
            return await find_upload(self._store, level_id)
        family = FAMILIES.get(level_id.partition("/")[0])
        if is_fresh(level_id) and not (family and family.live):  # A live level's seed is used only when it is played.
            return await self._fresh.get(level_id, lambda: pools.LEVELS.run(visitor, find_level, level_id), visitor)
        return await asyncio.to_thread(find_level, level_id)

    async def preview(self, visitor: Visitor, level: Level, card: Mapping[str, object]) -> bytes:
        """As JSON. A page shows dozens of built-in levels at once, so those wait in no pool."""
        # A secret layout is generated for each preview, however small the level's description is.
        may_be_slow = family_of(level).secret_layout or level_bytes(level) > SMALL_LEVEL_BYTES
        if (is_upload(level.id) or is_fresh(level.id)) and may_be_slow:
            return await pools.LEVELS.run(visitor, preview_json, level, card)
        return await asyncio.to_thread(preview_json, level, card)

    async def par(self, visitor: Visitor, level: Level, metric: Metric) -> SolveResult:
        """The shortest solution's length, if a search can prove it. Never the solution."""
        if metric in level.par:
            return SolveResult("solved", optimal=True, length=level.par[metric])
        if family_of(level).secret_layout or family_of(level).live:
            return SolveResult("unknown")
        level = ordinary_level(level)
        if metric in (proved := await self.proved(level)):
            return SolveResult("unsolvable") if proved[metric] is None else SolveResult("solved", True, proved[metric])
        limits = PUBLIC_PAR_SEARCH_LIMITS if visitor.is_public else PAR_SEARCH_LIMITS
        search = partial(pools.PARS.run, visitor, search_par, level, metric, limits)
        result = await self._pars.get((level.id, metric), search, visitor)
        if result.status == "unsolvable" or result.optimal:
            await pars.save(self._store, level, metric, result.length)
        return result

    async def proved(self, level: Level) -> pars.Proved:
        """What earlier calls of `par` have proved."""
        return await pars.of_level(self._store, ordinary_level(level))

    async def aclose(self) -> None:
        await self._fresh.close()
        await self._pars.close()


async def find_uploads(settings: Settings, level_ids: Iterable[str]) -> list[Level]:
    """For a caller that has no store open."""
    async with open_store(settings.data, settings.database_url) as store:
        return [await find_upload(store, level_id) for level_id in level_ids]


async def find_upload(store: Store, level_id: str) -> Level:
    family_name, _, name = level_id.partition("/")
    family = FAMILIES.get(family_name)
    level = family and await uploads.load(store, f"{family.base or family.name}/{name}")
    if not family or not level:
        raise BadLevel(f"There is no uploaded level {quoted(level_id, 60)}. Upload its file again.")
    return family.convert(level)
