"""Whatever looks pressable works across its whole face, by mouse, touch and keyboard."""

from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.web.pressing import press, touch_screen
from tests.web.scenes import prepared_scenes
from tests.web.visitor import LAPTOP, PHONE, button, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

AUDIT = Path(__file__).with_name("audit_controls.js").read_text()
END = "[aria-label='Skip to the end']"
SCREENS = {
    "first screen": ("/", "", ".level .board"),
    "picker": (f"/?level={WAREHOUSE}", "", "dialog .board"),
    "run": ("sokoban", "", END, "#review-tab", ".report-card"),
    "journal": ("escape", "", END, ".result"),
    "live run": ("four explorers", "", ".hint-toggle", ".hint-box"),
    "continue": ("cut short", "", END, ".review-summary .to-move"),
    "trace": ("cut short", "/trace", ".row"),
    "present": ("four explorers", "/present", ".explorer-board"),
    "race": ("race of 2", "", ".explorer-boards li"),
    "race form": ("/race", "", ".entrant"),
    "sweep form": ("/sweep", "", ".choices"),
    "runs": ("/runs", "", ".history"),
    "leaderboard": ("/leaderboard", "", ".group"),
    "sweep": ("sweep", "", ".cell.solved"),
    "play": (f"/play?level={WAREHOUSE}", "", ".pad"),
    "escape room": ("/play?level=escape/the-spare-key", "", ".start-screen .primary", ".action-panel"),
    "web task": ("web", "", END, "#review-tab", ".report-card"),
    "web picker": ("/?level=web/click-button", "", "dialog .board"),
    "web game": ("/play?level=web/click-button", "", ".start-screen .primary", ".screen-controls"),
    "teach": ("/teach?level=maze/the-bend", "", ".search-card"),
    "builder": ("/builder?from=escape/five-small-moons", "", "[data-thing=safe]", ".verdict[data-status]"),
}
"""A scene, what follows its address, the controls to press, and last what to wait for."""


@pytest.fixture(scope="module")
def scenes(service):
    with prepared_scenes(service) as ready:
        yield ready


async def audit(page):
    faults = await page.evaluate(AUDIT)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("screen", SCREENS)
async def test_all_that_looks_pressable_has_its_control_under_it_and_is_big_enough_to_tap(page, scenes, screen):
    scene, path, *controls, ready = SCREENS[screen]
    await page.set_viewport_size(LAPTOP)
    await scenes.open(page, scene, path)
    for control in controls:
        await press(page.locator(control))
    await expect(page.locator(ready).first).to_be_visible()
    await audit(page)
    await page.set_viewport_size(PHONE)
    async with touch_screen(page):
        assert await page.evaluate("matchMedia('(pointer: coarse)').matches")
        await audit(page)


async def test_the_audit_finds_a_picture_that_lies_over_its_cards_control(page, scenes):
    await scenes.open(page, "/")
    await page.locator(".level .thumbnail").first.evaluate("picture => picture.style.zIndex = 5")
    assert any("covered" in fault for fault in await page.evaluate(AUDIT))


async def test_a_level_card_opens_by_its_picture_text_and_corners_by_mouse_touch_and_keys(page):
    await page.goto("/")
    card, picker = page.locator(".level").nth(1), page.get_by_role("dialog")

    async def expect_opened():
        await expect(menu(page, "Level")).to_have_value(WAREHOUSE)
        await page.keyboard.press("Escape")
        await expect(picker).to_have_count(0)

    await card.get_by_role("button", name="Round the Back").press("Enter")
    await expect_opened()
    for part, where in ((card.locator(".board"), "middle"), (card, "top left"), (card, "bottom edge")):
        await press(part, where)
        await expect_opened()
    await page.set_viewport_size(PHONE)
    async with touch_screen(page) as tap:
        for part in (".board", ".blurb"):
            await tap(card.locator(part))
            await expect_opened()


@pytest.mark.parametrize(
    ("path", "card", "text"), [("", ".explorer", ".question"), ("/present", ".explorer-board", "p")]
)
async def test_an_explorers_card_puts_it_on_the_big_board_wherever_it_is_pressed(page, scenes, path, card, text):
    await page.set_viewport_size(LAPTOP)
    await scenes.open(page, "four explorers", path)
    cards, title = page.locator(card), page.locator(".main-board .board-title")
    await press(cards.nth(0).locator(".board"))
    await expect(title).to_contain_text("Explorer 1")
    await press(cards.nth(1).locator(text))
    await expect(title).to_contain_text("Explorer 2")
    await press(cards.nth(2), "bottom right")
    await expect(title).to_contain_text("Explorer 3")
    async with touch_screen(page) as tap:
        await tap(cards.nth(3).locator(".board"))
        await expect(title).to_contain_text("Explorer 4")


async def test_a_press_at_the_very_edge_of_a_button_counts(page):
    await page.goto("/runs")
    switch = button(page, "Switch between light and dark")
    for where, theme in (("top edge", "dark"), ("bottom edge", "light"), ("top left", "dark")):
        await press(switch, where)
        await expect(page.locator("html")).to_have_attribute("data-theme", theme)


async def test_a_lane_and_a_row_open_their_run_and_leave_their_own_controls_working(page, scenes):
    await scenes.open(page, "race of 2")
    lane = page.locator(".lane").last
    run = await lane.locator("h2 a").get_attribute("href")
    await press(lane.locator(".meter"))
    await expect(lane.locator(".breakdown")).to_be_visible()
    await page.keyboard.press("Escape")
    await press(lane.locator(".main-board .board"))
    await page.wait_for_url(f"**{run}")

    row = page.locator(".history > li", has=page.locator(f".title[href='{run}']"))
    for part, where, address in ((row, "bottom right", run), (row.locator(".to-trace"), "middle", f"{run}/trace")):
        await page.goto("/runs")
        await press(part, where)
        await page.wait_for_url(f"**{address}")
