"""The race and sweep forms keep what was entered, and never a key."""

import re

import pytest
from playwright.async_api import Error, expect

from tests.support.provider import CANARY_KEY, FakeProvider, call, in_order
from tests.web.visitor import add_key, button, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

VALUES = "fields => fields.map(field => [field.labels[0]?.textContent, field.value, field.checked])"


async def entered(page):
    await expect(page.locator("main form")).to_be_visible()
    return await page.locator("main form").locator("input, select, textarea").evaluate_all(VALUES)


async def name_own_model(page):
    await menu(page, "Model").select_option("")
    await page.get_by_label("Model id", exact=True).fill("my-own-model")
    await page.get_by_label("Input", exact=True).fill("2")
    await page.get_by_label("Output", exact=True).fill("7")
    await page.get_by_label("Dollars", exact=True).fill("0.25")


async def items_with_the_key(page):
    stored = await page.evaluate("Object.entries({...sessionStorage, ...localStorage})")
    return [name for name, value in stored if CANARY_KEY in value]


async def test_the_race_form_survives_a_reload_and_the_back_button(page):
    with FakeProvider(in_order(call("act", moves="r"))) as server:
        await page.goto("/race?level=maze/9x9@1")
        await button(page, "New level").click()
        await expect(page.get_by_label("Level id")).not_to_have_value("maze/9x9@1")
        await button(page, "Add an entrant").click()
        await add_key(page, server, "anthropic", CANARY_KEY)
    await name_own_model(page)
    await menu(page, "Mode").last.select_option("solo")
    before = await entered(page)

    await page.reload()
    assert await entered(page) == before
    await page.goto("/runs")
    await page.go_back()
    assert await entered(page) == before
    await expect(page.locator(".total")).to_have_text("Total cap: $0.25 for 1 model.")
    assert await items_with_the_key(page) == ["arcade.accounts"]

    await page.goto("/runs")
    await page.goto("/race?level=maze/9x9@1")
    await expect(page.get_by_label("Level id")).to_have_value("maze/9x9@1")


async def test_the_sweep_form_is_kept_on_going_back_from_its_sweep_and_over_an_outage(page):
    await page.goto("/sweep")
    await page.get_by_label("Name", exact=True).fill("kept")
    await page.get_by_role("textbox", name="Levels").fill("maze/9x9@1")
    await page.get_by_role("checkbox", name=re.compile("^Explorers")).uncheck()
    before = await entered(page)
    await button(page, "Start the sweep").click()
    await page.wait_for_url("**/sweeps/*")
    await page.go_back()
    assert await entered(page) == before

    with FakeProvider(in_order(call("act", moves="r"))) as server:
        await add_key(page, server, "anthropic", CANARY_KEY)
    await name_own_model(page)
    before = await entered(page)
    await page.route("**/sweep", lambda route: route.abort("connectionrefused"), times=1)
    with pytest.raises(Error, match="CONNECTION_REFUSED"):
        await page.reload()
    await expect(page.locator("main")).to_have_count(0)
    await page.reload()
    assert await entered(page) == before
    assert await items_with_the_key(page) == ["arcade.accounts"]

    await page.evaluate("sessionStorage.removeItem('arcade.accounts')")
    await page.reload()
    await expect(page.locator(".total")).to_have_text("1 run. No models, nothing to pay.")
