"""Takes over requests of a page that is already open."""

import asyncio

PROBE = "/static/icon.svg?probe"


async def intercept(page, pattern, handler, times=None):
    """As `page.route`, which under load can return before an open page obeys it. This waits until the page does."""
    await page.route(pattern, handler, times=times)
    await page.route(lambda url: url.endswith(PROBE), lambda route: route.fulfill(status=204))
    async with asyncio.timeout(60):
        while await page.evaluate("async path => (await fetch(path)).status", PROBE) != 204:
            pass


async def hold(page, pattern):
    """Hold these requests until the returned event is set."""
    released = asyncio.Event()

    async def wait(route):
        await released.wait()
        await route.continue_()

    await intercept(page, pattern, wait)
    return released
