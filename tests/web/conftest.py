import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support.service import Service

OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def chromium(missing):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return found or missing("Chromium is not on PATH.")


@pytest.fixture(scope="session")
def service(chromium, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield launched
        await launched.close()


@pytest.fixture
def complaints():
    """The console's errors. A test that expects one takes it out; any that is left fails the test."""
    return []


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, service, complaints):
    context = await browser.new_context(base_url=service.url, viewport={"width": 1280, "height": 800})
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(error.error.stack))
    yield await context.new_page()
    await context.close()
    assert complaints == []
