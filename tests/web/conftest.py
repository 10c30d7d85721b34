import shutil
from collections import defaultdict
from urllib.parse import urljoin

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
LOW_CPU = (
    "--disable-software-rasterizer",
    "--disable-gpu-compositing",
    "--disable-back-forward-cache",
    "--num-raster-threads=1",
    # A page lasts a second or two, too short for optimised code or frequent collections to pay.
    "--js-flags=--max-opt=1 --no-flush-bytecode"
    " --single-threaded-gc --min-semi-space-size=64 --initial-old-space-size=512",
)
SOFTWARE_WEBGL = ("--use-angle=swiftshader", "--enable-unsafe-swiftshader")
VIEWPORT = {"width": 1280, "height": 800}
TIMEOUT_MS = 60_000
FEW_FRAMES = """{
    let clock = 0;
    window.requestAnimationFrame = draw => setTimeout(() => draw(clock += 200), 60);
}"""
"""Playback in steps of a fifth of a second, however busy the machine is."""
LATE_ANSWERS = """most => {
    const send = fetch;
    const delay = () => new Promise(resolve => setTimeout(resolve, most * Math.random() ** 2));
    window.fetch = (...request) => send(...request).finally(delay);
}"""
"""Mostly short delays, which land between a test's steps, and some long ones, which reorder answers."""
CLEAR_STORAGE = "() => { localStorage.clear(); sessionStorage.clear(); }"
BARE_FILE = "/static/icon.svg"
visited = defaultdict(set)
"""For each tab, the bare file of every other service that it has opened since its last reset."""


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
    expect.set_options(timeout=TIMEOUT_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE + LOW_CPU)
        yield launched
        await launched.close()


@pytest.fixture(scope="session")
def console_errors():
    """The console's errors. A test that expects one takes it out; any that is left fails the test."""
    return []


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def tab(browser, service, console_errors, pytestconfig):
    """One for all tests, since opening a window costs more than most tests do."""
    opened = await open_tab(browser, service, console_errors)
    if most := pytestconfig.getoption("--delay-ms"):
        await opened.context.add_init_script(f"({LATE_ANSWERS})({most})")
    return opened


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def webmcp_tab(browser, chromium, service, console_errors):
    flags = (*OFFLINE, *LOW_CPU, "--enable-features=WebMCP")
    launched = await browser.browser_type.launch(executable_path=chromium, args=flags)
    yield await open_tab(launched, service, console_errors)
    await launched.close()


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def webgl_tab(browser, chromium, service, console_errors):
    flags = (*OFFLINE, *SOFTWARE_WEBGL)
    launched = await browser.browser_type.launch(executable_path=chromium, args=flags)
    yield await open_tab(launched, service, console_errors)
    await launched.close()


async def open_tab(browser, service, console_errors):
    # No test reads pixels, so few are painted.
    context = await browser.new_context(
        base_url=service.url, device_scale_factor=0.25, permissions=["clipboard-read", "clipboard-write"]
    )
    await context.add_init_script(FEW_FRAMES)
    context.set_default_timeout(TIMEOUT_MS)

    def record(message):
        # Only the bare file that the tab rests on between tests makes the browser ask for a favicon.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            console_errors.append(message.text)

    context.on("console", record)
    context.on("weberror", lambda error: console_errors.append(error.error.stack))
    tab = await context.new_page()

    def note_service(frame):
        if frame.url.startswith("http") and not frame.url.startswith(f"{service.url}/"):
            visited[tab].add(urljoin(frame.url, BARE_FILE))

    tab.on("framenavigated", note_service)
    return tab


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def module_tab(tab, console_errors):
    """Left blank afterwards. A page would go on playing while this worker runs tests that need no browser."""
    yield tab
    await reset_tab(tab, console_errors)


@pytest_asyncio.fixture(loop_scope="session")
async def page(module_tab, console_errors):
    yield await reset_tab(module_tab, console_errors)
    assert console_errors == []


@pytest_asyncio.fixture(loop_scope="session")
async def webmcp_page(webmcp_tab, console_errors):
    """In a browser that has `document.modelContext`."""
    yield await reset_tab(webmcp_tab, console_errors)
    assert console_errors == []


@pytest_asyncio.fixture(loop_scope="session")
async def webgl_page(webgl_tab, console_errors):
    """In a browser that has WebGL. The usual one has none."""
    yield await reset_tab(webgl_tab, console_errors)
    assert console_errors == []


async def reset_tab(tab, console_errors):
    """The tab, with nothing left in it by an earlier test."""
    await tab.unroute_all(behavior="ignoreErrors")
    for address in list(visited[tab]):
        # Storage is kept by origin, and outlasts the service that was there.
        async with await tab.route(address, lambda route: route.fulfill(content_type="text/html", body="")):
            await tab.goto(address)
        await tab.evaluate(CLEAR_STORAGE)
    await tab.goto(BARE_FILE)
    await tab.evaluate(CLEAR_STORAGE)
    visited[tab].clear()
    await tab.set_viewport_size(VIEWPORT)
    await tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    console_errors.clear()
    return tab
