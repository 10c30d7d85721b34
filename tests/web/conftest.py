import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support.service import Service

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The shell draws no window around the page, which saves the tests over a quarter of their time."""
OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
FRUGAL = (
    "--disable-software-rasterizer",
    "--disable-gpu-compositing",
    "--disable-back-forward-cache",
    "--num-raster-threads=1",
)
VIEWPORT = {"width": 1280, "height": 800}
PATIENCE_MS = 60_000
FEW_FRAMES = """{
    let clock = 0;
    window.requestAnimationFrame = draw => setTimeout(() => draw(clock += 200), 60);
}"""
"""Playback in steps of a fifth of a second, however busy the machine is."""
FORGET = "() => { localStorage.clear(); sessionStorage.clear(); }"


@pytest.fixture(scope="session")
def chromium(missing):
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    return found or missing("Chromium is not on PATH.")


@pytest.fixture(scope="session")
def service(chromium, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE + FRUGAL)
        yield launched
        await launched.close()


@pytest.fixture(scope="session")
def complaints():
    """The console's errors. A test that expects one takes it out; any that is left fails the test."""
    return []


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def tab(browser, service, complaints):
    """One for all tests, since opening a window costs more than most tests do."""
    return await open_tab(browser, service, complaints)


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def webmcp_tab(browser, chromium, service, complaints):
    flags = (*OFFLINE, *FRUGAL, "--enable-features=WebMCP")
    launched = await browser.browser_type.launch(executable_path=chromium, args=flags)
    yield await open_tab(launched, service, complaints)
    await launched.close()


async def open_tab(browser, service, complaints):
    # No test reads pixels, so few are painted.
    context = await browser.new_context(
        base_url=service.url, device_scale_factor=0.25, permissions=["clipboard-read", "clipboard-write"]
    )
    await context.add_init_script(FEW_FRAMES)
    context.set_default_timeout(PATIENCE_MS)

    def hear(message):
        # Only the bare file that the tab rests on between tests makes the browser ask for a favicon.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            complaints.append(message.text)

    context.on("console", hear)
    context.on("weberror", lambda error: complaints.append(error.error.stack))
    return await context.new_page()


@pytest_asyncio.fixture(loop_scope="session")
async def page(tab, complaints):
    yield await wiped(tab, complaints)
    assert complaints == []


@pytest_asyncio.fixture(loop_scope="session")
async def webmcp_page(webmcp_tab, complaints):
    """In a browser that has `document.modelContext`."""
    yield await wiped(webmcp_tab, complaints)
    assert complaints == []


async def wiped(tab, complaints):
    """The tab, with nothing left in it by an earlier test."""
    await tab.unroute_all(behavior="ignoreErrors")
    await tab.goto("/static/icon.svg")
    await tab.evaluate(FORGET)
    await tab.set_viewport_size(VIEWPORT)
    await tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    complaints.clear()
    return tab
