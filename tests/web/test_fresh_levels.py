"""Fresh levels, links to levels, par and the kind of observation."""

import re

import pytest
from playwright.async_api import expect

from tests.web.visitor import button, expect_accessible, menu, start

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def preset(service):
    families = service.http.get("/api/status").json()["families"]
    return next(family for family in families if family["name"] == "maze")["presets"][1]["name"]


async def test_a_new_level_has_an_id_and_a_link_that_bring_it_back(page, preset):
    await page.goto("/")
    await page.get_by_role("radio", name="Maze", exact=True).check()
    await menu(page, "Preset").select_option(preset)
    await button(page, "New level").click()
    level_id, walls = page.get_by_label("Level id", exact=True), page.locator("dialog .wall-line")
    await expect(level_id).to_have_value(re.compile(rf"maze/{preset}@\d+"))
    await expect(page.locator("dialog .par")).to_contain_text(re.compile(r"Par \d+ moves"))
    first = await level_id.input_value()
    await button(page.locator("dialog"), "New level").click()
    await expect(level_id).not_to_have_value(first)
    second, drawn = await level_id.input_value(), await walls.get_attribute("d")

    await button(page, "Copy").click()
    await expect(button(page, "Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == second
    await button(page, "Link").click()
    await expect(button(page, "Link")).to_have_count(0)
    await page.goto(await page.evaluate("navigator.clipboard.readText()"))
    await expect(level_id).to_have_value(second)
    await expect(walls).to_have_attribute("d", drawn)
    await expect_accessible(page)


async def test_a_typed_seed_is_played_with_the_chosen_observation(page, service, preset, console_errors):
    await page.goto("/")
    await page.get_by_role("radio", name="Maze", exact=True).check()
    await menu(page, "Preset").select_option(preset)
    typed = page.get_by_label("Seed or level id")
    await typed.fill("maze/nowhere")
    await typed.press("Enter")
    await expect(page.locator(".generate-form").get_by_role("alert")).to_contain_text("maze/nowhere")
    assert "400" in console_errors.pop()

    await typed.fill("42")
    await typed.press("Enter")
    await page.get_by_role("radio", name="Both").check()
    await page.get_by_role("radio", name="Helpers").check()
    started = service.events(await start(page))[0]
    assert (started["level"]["id"], started["observation"]) == (f"maze/{preset}@42", "both")
    await expect(page.locator(".heading")).to_contain_text("Sees text and pictures")
    par = service.http.get("/api/par", params={"level": started["level"]["id"]}).json()["par"]
    await expect(page.locator(".main-board .target")).to_have_text(f"Par {par}")


async def test_a_search_that_runs_out_leaves_the_par_unknown(page, service):
    preview = service.http.get("/api/preview", params={"level": "maze/front-door"}).json() | {"par": {}}
    await page.route("**/api/preview?*front-door", lambda route: route.fulfill(json=preview))
    await page.route("**/api/par?*", lambda route: route.fulfill(json={"status": "unknown", "par": None}))
    await page.goto("/?level=maze/front-door")
    await expect(page.locator("dialog .par > *")).to_have_text(["Par unknown", "The search reached its limit."])
