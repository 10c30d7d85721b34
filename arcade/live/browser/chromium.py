"""One run's headless Chromium. Playwright is loaded only with the first page."""

import asyncio
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING

from arcade.errors import SessionFailed
from arcade.live.browser.installation import chromium_problem, find_chromium
from arcade.quotas import Visitor
from arcade.settings import Settings

if TYPE_CHECKING:
    from arcade.live.browser.page import ChromiumPage, Serve
    from arcade.live.browser.process import BrowserProcess


class Chromium:
    """Its process starts with the first page and ends with the last, and counts against the visitor meanwhile."""

    def __init__(self, settings: Settings, visitor: Visitor) -> None:
        self._settings, self._visitor = settings, visitor
        self._process: BrowserProcess | None = None
        self._held = ExitStack()
        self._pages = 0

    async def new_page(self, *, width: int, height: int, scale: float, serve: "Serve") -> "ChromiumPage":
        """A blank page whose every request goes to `serve`. Raises `SessionFailed` or `OverLimit`."""
        program = await asyncio.to_thread(self._load)
        from arcade.live.browser.page import ChromiumPage
        from arcade.live.browser.process import BrowserProcess

        if self._process is None:
            self._held.enter_context(self._visitor.holding("browsers"))
            self._process = BrowserProcess(program, scale)
        self._pages += 1
        page = ChromiumPage(self._process, self._visitor, self._release)
        try:
            await page.open(width, height, scale, serve)
        except BaseException:
            await page.close()
            raise
        return page

    def _load(self) -> str:
        problem, program = chromium_problem(self._settings), find_chromium(self._settings)
        if problem or not program:
            raise SessionFailed(problem)
        import_module("arcade.live.browser.page")
        return program

    async def _release(self) -> None:
        self._pages -= 1
        if not self._pages and self._process:
            process, self._process = self._process, None
            with self._held.pop_all():
                await process.end()
