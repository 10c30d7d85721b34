"""Tracks which runs are being watched, through any process, so that an unwatched paid run can be stopped."""

import time
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from arcade.storage.runs import RunSummary
from arcade.storage.store import Store


class ViewerTracker:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._streams = Counter[str]()
        self._polled: set[str] = set()

    def mark_viewed(self, run: RunSummary) -> None:
        """A poll counts as watching too."""
        if run.outcome is None and run.base_url:
            self._polled.add(run.id)

    @contextmanager
    def watching(self, run: str) -> Iterator[None]:
        self._streams[run] += 1
        try:
            yield
        finally:
            self._streams[run] -= 1
            if not self._streams[run]:
                del self._streams[run]

    async def record(self) -> None:
        seen, self._polled = self._polled | set(self._streams), set()
        if seen:
            await self._store.mark_watched(seen)

    async def unwatched(self, among: Collection[str], seconds: float) -> list[str]:
        """The runs that nobody has watched for this long, apart from the `unattended` ones."""
        return await self._store.unwatched(among, time.time() - seconds) if among else []
