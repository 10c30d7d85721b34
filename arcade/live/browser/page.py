"""One page of a run's browser, in a context of its own that reaches no network."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Page, Route

from arcade.errors import SessionFailed
from arcade.live.browser.driver import in_background
from arcade.live.browser.process import BrowserProcess
from arcade.quotas import Visitor

Serve = Callable[[str], tuple[bytes, str] | None]
"""Answers a URL with a body and its media type, or refuses it."""

HANG_SECONDS = 30
BROWSER_CRASHED, PAGE_CRASHED = "The browser crashed.", "The browser's page crashed."


class ChromiumPage:
    page: Page
    cdp: CDPSession
    """Chromium refuses a screenshot until the page has drawn its first frame."""

    def __init__(
        self, process: BrowserProcess, visitor: Visitor, release: Callable[[], Coroutine[None, None, None]]
    ) -> None:
        self._process, self._visitor, self._release = process, visitor, release
        self._context: asyncio.Task[BrowserContext] | None = None
        self._failure: str | None = None
        self._deadlines: set[asyncio.Timeout] = set()
        self._is_closed = False
        process.ended.add_done_callback(self._on_browser_end)

    async def open(self, width: int, height: int, scale: float, serve: Serve) -> None:
        async def answer(route: Route) -> None:
            with suppress(Error):  # The page may have closed meanwhile.
                if found := serve(route.request.url):
                    await route.fulfill(body=found[0], content_type=found[1])
                else:
                    await route.abort("aborted")  # With any other reason, a link would lead to an error page.

        browser = await self._process.browser()
        async with self.guarded():
            self._context = asyncio.create_task(_new_context(browser, width, height, scale))
            context = await asyncio.shield(self._context)
            await context.route("**/*", answer)
            self.page = await context.new_page()
            self.page.on("crash", lambda _: self._fail(PAGE_CRASHED))
            self.page.on("popup", _close_popup)
            self.cdp = await context.new_cdp_session(self.page)

    @asynccontextmanager
    async def guarded(self) -> AsyncIterator[None]:
        """Charges the block's time to the visitor. Raises `OverLimit`, or `SessionFailed` if the browser fails."""
        if self._failure:
            raise SessionFailed(self._failure)
        self._visitor.check("browser_seconds")
        began = time.monotonic()
        try:
            async with asyncio.timeout(HANG_SECONDS) as deadline:
                self._deadlines.add(deadline)
                try:
                    yield
                finally:
                    self._deadlines.remove(deadline)
        except TimeoutError:
            self._fail(f"The browser did not answer for {HANG_SECONDS} seconds.")
            raise SessionFailed(self._failure) from None
        except Error as error:
            raise SessionFailed(self._failure or _in_plain_words(error)) from error
        finally:
            self._visitor.spend("browser_seconds", time.monotonic() - began)

    async def close(self) -> None:
        """It never raises, or waits long. Cancelling it does not stop the closing."""
        if not self._is_closed:
            self._is_closed = True
            self._fail("The browser's page was closed.")
            self._process.ended.remove_done_callback(self._on_browser_end)
            released = in_background(self._release())
            in_background(self._close_context(released))
            await asyncio.shield(released)

    async def _close_context(self, released: asyncio.Task[None]) -> None:
        """Nobody waits for this, since a hung browser would not answer."""
        await released
        if self._context:
            with suppress(Error):
                context = await self._context
                if not self._process.ended.done():
                    await context.close()

    def _on_browser_end(self, _: object) -> None:
        self._fail(BROWSER_CRASHED)

    def _fail(self, reason: str) -> None:
        """Ends the guarded blocks too, since a command to a crashed page is never answered."""
        self._failure = self._failure or reason
        for deadline in self._deadlines:
            if not deadline.expired():
                deadline.reschedule(0)


def _in_plain_words(error: Error) -> str:
    """Playwright's own message can hold paths of the host. It can also arrive before the event of a crash."""
    if "crashed" in error.message:
        return PAGE_CRASHED
    return BROWSER_CRASHED if "closed" in error.message else "The browser could not carry out a command."


async def _new_context(browser: Browser, width: int, height: int, scale: float) -> BrowserContext:
    context = await browser.new_context(
        viewport={"width": width, "height": height},
        device_scale_factor=scale,
        locale="en-US",
        timezone_id="UTC",
        offline=True,
        service_workers="block",
        accept_downloads=False,
    )
    context.set_default_timeout(0)  # `guarded` has the one deadline.
    return context


async def _close_popup(popup: Page) -> None:
    with suppress(Error):
        await popup.close()
