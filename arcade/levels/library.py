"""Every level that an id can name, and its par."""

import asyncio
from dataclasses import replace

from arcade.journal.store import Store
from arcade.levels import uploads
from arcade.levels.memo import Memo
from arcade.levels.workers import Workers
from puzzles.examining import base_level, solve
from puzzles.files import Collection, read_collection
from puzzles.lookup import family_named, find_level, is_fresh, is_upload
from puzzles.notation import quoted
from puzzles.registry import FAMILIES
from puzzles.solving import Allowance, Answer, Metric
from puzzles.world import BadLevel, Level

PAR_ALLOWANCE = Allowance(seconds=10, memory_mb=500)


class Library:
    def __init__(self, store: Store, quick: Workers) -> None:
        self._store = store
        self._quick, self._searchers = quick, Workers(1)
        self._fresh: Memo[Level] = Memo(64)
        self._pars: Memo[Answer] = Memo(2_000)

    async def find(self, level_id: str) -> Level:
        """A built-in, fresh or uploaded level. Never a file of this machine."""
        if is_upload(level_id):
            return await find_upload(self._store, level_id)
        if is_fresh(level_id):
            return await self._fresh.get(level_id, lambda: self._quick.run(find_level, level_id))
        return await asyncio.to_thread(find_level, level_id)

    async def add(self, data: bytes, name: str, *, family: str | None, size: int, reference: bool) -> Collection:
        """Read a file, and keep its playable levels."""
        collection = await self._quick.run(_read_upload, data, name, family, size, reference)
        if collection.levels:
            # Kept once, as ordinary levels, which a cursor family can play too.
            await uploads.save(self._store, [base_level(level) for level in collection.levels])
        return collection

    async def par(self, level: Level, metric: Metric) -> Answer:
        """The shortest solution's length, if a search can prove it. Never the solution."""
        if metric in level.par:
            return Answer("solved", optimal=True, length=level.par[metric])
        level = base_level(level)
        return await self._pars.get((level.id, metric), lambda: self._searchers.run(_measure, level, metric))

    async def close(self) -> None:
        await self._fresh.close()
        await self._pars.close()


async def find_upload(store: Store, level_id: str) -> Level:
    family_name, _, name = level_id.partition("/")
    family = FAMILIES.get(family_name)
    level = family and await uploads.load(store, f"{family.base or family.name}/{name}")
    if not family or not level:
        raise BadLevel(f"There is no uploaded level {quoted(level_id, 60)}. Upload its file again.")
    return family.own(level)


def _read_upload(data: bytes, name: str, family: str | None, size: int, reference: bool) -> Collection:
    collection = read_collection(data, name, family=family, size=size, reference=reference)
    entries = tuple(
        replace(
            one,
            level=one.level
            and family_named(collection.family).own(uploads.with_upload_id(base_level(one.level), name)),
        )
        for one in collection.entries
    )
    return replace(collection, entries=entries)


def _measure(level: Level, metric: Metric) -> Answer:
    return replace(solve(level, metric, PAR_ALLOWANCE).answer, moves=())
