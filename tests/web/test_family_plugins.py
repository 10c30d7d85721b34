"""Installed families in the page: drawn as text, or by their own page code."""

import pytest
from playwright.async_api import expect

from tests.support.families import install_all
from tests.support.service import Service
from tests.web.visitor import button, expect_accessible, expect_result, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def extended(service, tmp_path_factory):
    """A second service on the same data, which has the plug-ins."""
    with Service(service.data, "off", **install_all(tmp_path_factory.mktemp("site"))) as running:
        yield running


async def test_a_person_picks_the_example_and_plays_it_by_buttons_and_text(page, extended):
    await page.goto(extended.url)
    await page.get_by_role("radio", name="Hanoi").check(force=True)
    await page.locator(".level").first.scroll_into_view_if_needed()
    await expect(page.locator(".level .board").first).to_contain_text("==2==")

    await page.goto(f"{extended.url}/play?level=hanoi/two-disks")
    await button(page, "A>B").click()
    await expect(page.get_by_role("group", name="Legal moves").get_by_role("button")).to_have_text(
        ["A>C", "B>A", "B>C"]
    )
    await expect_accessible(page)
    typed = page.get_by_label("Type moves")
    await typed.fill("a to c, a to c")
    await typed.press("Enter")
    await expect(page.locator(".caption")).to_have_text("Refused: peg A is empty.")
    await typed.fill("bc")
    await typed.press("Enter")
    await expect(page.locator(".board-frame.solved .move-count")).to_have_text("3 moves")


async def test_a_run_replays_as_text_where_its_family_is_not_installed(page, extended, console_errors):
    run, _ = finished_run(extended, "count/three", "solo")
    assert extended.http.get(f"/api/runs/{run}/review").is_success
    async with page.expect_response("**/api/par?*") as par:
        await page.goto(f"/runs/{run}")
    assert "no level 'count/three'" in await (await par.value).text()
    await expect(page.locator(".main-board .board")).to_contain_text("of 3")
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    await expect(page.locator(".main-board .board")).to_have_text("3 of 3")
    await expect(page.locator(".moves").first).to_contain_text("uuu")
    await button(page, "Earlier lines").click()
    await expect(page.locator(".narrator ol")).to_contain_text("The planner makes 3 moves.")
    assert "400" in console_errors.pop()


async def test_an_export_draws_with_the_familys_own_code_and_styles(page, extended, tmp_path):
    run, _ = finished_run(extended, "count/three", "explorers")
    (file := tmp_path / "run.html").write_bytes(extended.http.get(f"/api/runs/{run}/export?format=html").content)
    for address in (f"{extended.url}/runs/{run}", file.as_uri()):
        await page.goto(address)
        await expect(page.locator(".main-board .counted")).to_have_css("fill", "rgb(1, 200, 3)")
        await button(page, "Skip to the end").click()
        await expect(page.locator(".main-board .counted")).to_have_text("Count 3")


async def test_a_drawing_that_raises_gives_way_to_the_text(page, extended, console_errors):
    run, _ = finished_run(extended, "bad-drawing/three", "explorers")
    await page.goto(f"{extended.url}/runs/{run}")
    await button(page, "Skip to the end").click()
    await expect(page.locator(".main-board .board")).to_have_text("3 of 3")
    assert "drawScene of the family bad-drawing" in console_errors.pop()
