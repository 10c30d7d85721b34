"""A finished run and its review, as a page to pass on."""

import asyncio

from arcade.review.service import ReviewService
from arcade.storage.store import Store
from arcade.traces.export.html import html_file
from arcade.traces.trace import load_trace


async def shareable(store: Store, reviews: ReviewService, run: str) -> bytes:
    summary, review = await store.finished(run), await reviews.review(run)
    return await asyncio.to_thread(html_file, await load_trace(store, run), review, imported=summary.imported)
