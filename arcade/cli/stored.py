"""Runs a database query from a command that has no event loop."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from arcade.errors import NotFound

if TYPE_CHECKING:
    from arcade.storage.store import Store

T = TypeVar("T")


def with_store(query: Callable[["Store"], Awaitable[T]]) -> T:
    from arcade.settings import Settings
    from arcade.storage.store import open_store

    async def run() -> T:
        settings = Settings()
        async with open_store(settings.data, settings.database_url) as store:
            return await query(store)

    return asyncio.run(run())


@contextmanager
def blocking_store() -> Iterator["Store"]:
    """For long work, which Ctrl-C could not interrupt within an event loop."""
    from arcade.settings import Settings
    from arcade.storage.store import open_blocking_store

    settings = Settings()
    with closing(open_blocking_store(settings.data, settings.database_url)) as store:
        yield store


def has_run(store: "Store", name: str) -> bool:
    from arcade.storage.runs import summary_of

    try:
        return bool(store.query(summary_of, name))
    except NotFound:
        return False
