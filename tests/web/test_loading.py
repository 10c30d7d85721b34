"""What the page loads, and when."""

import re

import pytest
from playwright.async_api import expect

from puzzles.registry import FAMILIES
from tests.support.games import WAREHOUSE
from tests.web.visitor import IMPORT, button, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

FETCHED = "performance.getEntriesByType('resource').map(({name}) => name).join(' ')"
TRANSFERRED = "performance.getEntriesByType('resource').filter(one => one.transferSize).map(({name}) => name)"
WHEN_FIRST_DRAWN = """new MutationObserver(() => {
    const goal = document.querySelector(".board .goal");
    if (goal) window.firstStroke ??= getComputedStyle(goal).stroke;
}).observe(document, { childList: true, subtree: true })"""


@pytest.mark.parametrize("address", ["/runs/{run}#e1", "/runs/{run}/present", f"/play?level={WAREHOUSE}"])
async def test_a_screen_loads_only_its_own_family_and_stays_under_250_kb(page, service, address):
    await page.goto(address.format(run=finished_run(service, WAREHOUSE)[0]))
    await expect(page.locator(".board").first).to_be_visible()
    paths = set(re.findall(r"/static/\S+", await page.evaluate(FETCHED)))
    assert {part for path in paths for part in path.split("/") if part in FAMILIES} == {"sokoban"}
    assert sum(len(service.http.get(path).content) for path in (*paths, page.url)) < 250_000


async def test_a_board_waits_for_its_style_sheet(page, service):
    held = []
    await page.route("**/sokoban/renderer.css", lambda route: held.append(route))
    await page.goto(f"/runs/{finished_run(service, WAREHOUSE)[0]}", wait_until="commit")
    await page.wait_for_selector("link[href$='sokoban/renderer.css']", state="attached")
    await page.evaluate(WHEN_FIRST_DRAWN)
    await page.evaluate(f"{IMPORT}('boards/sokoban/renderer.js').then(() => fetch('/healthz')).then(() => {{}})")
    await expect(page.locator(".board")).to_have_count(0)
    await held[0].continue_()
    await expect(page.locator(".main-board .board")).to_be_visible()
    assert await page.evaluate("firstStroke") == "rgb(95, 227, 161)"


@pytest.mark.parametrize("file", ["sokoban/renderer.js", "sokoban/renderer.css"])
async def test_a_drawing_that_does_not_come_can_be_tried_again(page, service, console_errors, file):
    await page.route(f"**/{file}", lambda route: route.abort(), times=1)
    await page.goto(f"/runs/{finished_run(service, WAREHOUSE)[0]}")
    await expect(page.locator(".empty-state")).to_contain_text("The arcade is not answering")
    await button(page, "Try again").click()
    await expect(page.locator(".main-board .board")).to_be_visible()
    assert "ERR_FAILED" in console_errors.pop()


async def test_a_screen_that_was_opened_before_asks_for_none_of_its_files_again(page, service):
    async def open_run():
        await page.goto(f"/runs/{finished_run(service, WAREHOUSE)[0]}")
        await expect(page.locator(".main-board .board")).to_be_visible()

    await open_run()
    files = set(re.findall(r"\S+/static/\S+", await page.evaluate(FETCHED)))
    await open_run()
    assert len(files) > 20
    assert files.isdisjoint(await page.evaluate(TRANSFERRED))
