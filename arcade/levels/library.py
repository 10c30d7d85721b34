"""Every level that an id can name, and its par."""

import asyncio
import secrets
from dataclasses import replace

from arcade.journal.owners import new_token
from arcade.journal.store import Store
from arcade.levels import uploads
from arcade.levels.memo import Memo
from arcade.levels.workers import Workers
from arcade.quotas import MEGABYTE, VISITOR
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

    async def read(
        self, data: bytes, name: str, salt: str, *, family: str | None, size: int, reference: bool
    ) -> Collection:
        """A file's levels, with the ids that `keep` will store them under."""
        return await self._quick.run(_read_upload, data, name, salt, family, size, reference)

    async def keep(self, collection: Collection, name: str) -> tuple[str, str]:
        """The new upload's id and owner token."""
        # Kept once, as ordinary levels, which a cursor family can play too.
        numbered = {one.number: base_level(one.level) for one in collection.entries if one.level}
        size = await asyncio.to_thread(lambda: sum(map(uploads.size_of, numbered.values())))
        VISITOR.get().take("storage_mb", size / MEGABYTE)
        upload, owner_token = f"u{secrets.token_hex(10)}", new_token()
        await uploads.save(self._store, upload, owner_token, "".join(filter(str.isprintable, name)), size, numbered)
        return upload, owner_token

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


def _read_upload(data: bytes, name: str, salt: str, family: str | None, size: int, reference: bool) -> Collection:
    collection = read_collection(data, name, family=family, size=size, reference=reference)
    entries = tuple(
        replace(
            one,
            level=one.level
            and family_named(collection.family).own(uploads.with_upload_id(base_level(one.level), name, salt)),
        )
        for one in collection.entries
    )
    return replace(collection, entries=entries)


def _measure(level: Level, metric: Metric) -> Answer:
    return replace(solve(level, metric, PAR_ALLOWANCE).answer, moves=())
