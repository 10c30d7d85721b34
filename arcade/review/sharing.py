"""A finished run and its review, as a page to pass on."""

import asyncio

from arcade.journal.store import Store
from arcade.review.desk import Desk
from arcade.traces.html import html_file
from arcade.traces.trace import load_trace


async def shareable(store: Store, desk: Desk, run: str) -> bytes:
    summary, review = await store.finished(run), await desk.review(run)
    return await asyncio.to_thread(html_file, await load_trace(store, run), review, imported=summary.imported)
