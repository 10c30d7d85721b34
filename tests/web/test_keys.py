"""Keys do what the screen says, whatever was pressed before them."""

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.web.visitor import LAPTOP, button, finished_run, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")

LONG = "sokoban/two-deliveries"
TEACH = "/teach?level=sokoban/the-long-way-round&step=20"
COUNT_CLICKS = "() => { window.clicks = 0; addEventListener('click', () => window.clicks++, true); }"
CONTROLS = {
    "teach": [
        "[aria-label='Enlarge Greedy'], [aria-label='Show all four']",
        "[aria-label=Speed]",
        "[aria-label=Level]",
        "[type=range]",
        "#prune",
        ".search-tree",
        ".savings .table",
    ],
    "present": ["[aria-label='Next event']", "[aria-label=Speed]", "[type=range]", "[type=checkbox]"],
    "run": ["[role=tab]", ".entry summary", ".entry a[href^='#e']", "[aria-label=Speed]", "button:text-is('Share')"],
    "race": ["a[href='#results']", "[aria-label='Previous event']", "[aria-label=Speed]"],
}


async def open_paused(page, service, screen):
    run = finished_run(service, LONG)[0]
    if screen == "race":
        entrants = [{"agent": "planner", "mode": mode} for mode in ("solo", "helpers")]
        address = f"/races/{service.http.post('/api/races', json={'level': LONG, 'entrants': entrants}).json()['id']}"
    else:
        address = {"teach": TEACH, "present": f"/runs/{run}/present", "run": f"/runs/{run}"}[screen]
    await page.set_viewport_size(LAPTOP)
    await page.goto(address)
    await expect(page.get_by_role("slider")).to_be_visible()
    if screen == "race":
        await expect(page.locator(".race > header .status-tag")).not_to_have_text("Live")
    await page.keyboard.press("Home")
    await expect(page.get_by_role("slider")).to_have_value("0")


async def press_on(page, selector):
    """A menu is opened and closed again, as by someone who keeps its choice."""
    control = page.locator(selector).locator("visible=true").first
    await control.click()
    if await control.evaluate("control => control.matches('select:open')"):
        await page.keyboard.press("Escape")
    await page.evaluate("() => new Promise(requestAnimationFrame)")
    await expect(button(page, "Play")).to_be_visible()


async def expect_playing(page, playing=True):
    await expect(button(page, "Pause" if playing else "Play")).to_be_visible()


@pytest.mark.parametrize("screen", CONTROLS)
async def test_after_a_press_on_any_control_space_plays_and_the_arrows_step(page, service, screen):
    await open_paused(page, service, screen)
    await page.evaluate(COUNT_CLICKS)
    slider = page.get_by_role("slider")
    for selector in CONTROLS[screen]:
        for _ in range(4):
            await page.keyboard.press("ArrowRight")
        await press_on(page, selector)
        before = await slider.input_value()
        await page.keyboard.press("ArrowRight")
        await expect(slider, selector).not_to_have_value(before)

        await press_on(page, selector)
        clicks = await page.evaluate("clicks")
        await page.keyboard.press("Space")
        await expect_playing(page)
        await page.keyboard.press("Space")
        await expect_playing(page, False)
        assert await page.evaluate("clicks") == clicks, selector
        await expect(menu(page, "Speed")).to_have_value("1")
        await page.keyboard.press("Home")
    await page.keyboard.press("End")
    await expect(button(page, "Watch again")).to_be_visible()


async def test_a_control_reached_with_tab_keeps_its_keys_and_a_field_keeps_all(page, service):
    await open_paused(page, service, "teach")
    slider = page.get_by_role("slider")
    await button(page, "Step back").click()
    for key in ("Tab", "Space", "Enter", "ArrowRight", "PageDown"):
        await page.keyboard.press(key)
    await expect(slider).to_have_value("4")
    await expect(button(page, "Step forward")).to_be_focused()
    for key in ("Tab", "Tab", "ArrowLeft", "Tab", "ArrowRight"):
        await page.keyboard.press(key)
    await expect(menu(page, "Speed")).to_have_value("2")

    await page.get_by_label("Level id").click()
    await page.keyboard.press("Control+a")
    await page.keyboard.type("a b.")
    await page.keyboard.press("ArrowLeft")
    await expect(page.get_by_label("Level id")).to_have_value("a b.")
    await expect(slider).to_have_value("3")
    await expect_playing(page, False)


async def test_a_menu_that_was_opened_by_a_press_takes_its_choice_and_then_gives_up_the_keys(page, service):
    await open_paused(page, service, "present")
    await menu(page, "Speed").click()
    for key in ("ArrowDown", "Enter"):
        await page.keyboard.press(key)
    await expect(menu(page, "Speed")).to_have_value("2")
    await page.keyboard.press("Space")
    await expect_playing(page)


async def test_the_journals_search_keeps_its_keys(page, service):
    await open_paused(page, service, "run")
    await page.keyboard.press("End")
    await page.get_by_placeholder("Search all text").click()
    await page.keyboard.type("a c")
    await page.keyboard.press("Home")
    await expect(page.get_by_placeholder("Search all text")).to_have_value("a c")
    await expect(button(page, "Watch again")).to_be_visible()

    await page.get_by_role("searchbox").fill("explorer")
    await page.keyboard.press("Enter")
    await expect(button(page, "Play")).to_be_visible()
    first = await page.get_by_role("slider").input_value()
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("slider")).not_to_have_value(first)
    await page.keyboard.press("Shift+Enter")
    await expect(page.get_by_role("slider")).to_have_value(first)


async def test_space_after_present_stays_there_and_a_clicker_runs_the_lesson(page, service):
    await open_paused(page, service, "teach")
    await button(page, "Present").click()
    for _ in range(4):
        await page.keyboard.down("Space")
    await page.keyboard.up("Space")
    await expect_playing(page)
    await expect(button(page, "Stop presenting")).to_be_visible()
    for key, playing in (("b", False), (".", True), ("Home", False)):
        await page.keyboard.press(key)
        await expect_playing(page, playing)
    for key in ("PageDown", "PageDown", "PageUp"):
        await page.keyboard.press(key)
    for _ in range(3):
        await page.keyboard.down("ArrowRight")
    await page.keyboard.up("ArrowRight")
    await expect(page.get_by_role("slider")).to_have_value("4")
    await page.keyboard.press("Escape")
    await expect(button(page, "Present")).to_be_visible()


async def test_the_presenters_letters_work_in_capitals_and_a_held_one_does_not_answer(page, service):
    await page.goto(f"/runs/{finished_run(service, 'sokoban/after-you', 'solo')[0]}/present")
    await page.get_by_label("Ask at key moments").check()
    for key, full in (("F", "true"), ("F5", "false")):
        await page.keyboard.press(key)
        await page.wait_for_function(f"() => !!document.fullscreenElement === {full}")
    await page.keyboard.down("A")
    await expect(page.get_by_role("heading", name="Which push comes next?")).to_be_visible()
    for _ in range(3):
        await page.keyboard.down("A")
    await page.keyboard.up("A")
    await page.keyboard.press("A")
    await expect(button(page, "Start over")).to_be_visible()
    await expect(page.locator(".guess-card")).to_have_count(0)
    await button(page, "Start over").click()
    await page.keyboard.press("Space")
    await expect(page.locator(".main-board .move-count")).not_to_have_text("0 moves")


async def test_in_a_game_space_never_repeats_undo_and_a_dialog_keeps_the_keys(page):
    move_count = page.locator(".move-count")
    await page.goto(f"/play?level={WAREHOUSE}")
    await button(page, "Move right").click()
    for key in ("Space", "D", "A"):
        await page.keyboard.press(key)
    await expect(move_count).to_have_text("3 moves")
    await button(page, "Undo").click()
    await page.keyboard.press("Space")
    await button(page, "Hand to an agent").click()
    await expect(page.get_by_role("dialog")).to_be_visible()
    for key in ("a", "Backspace", "Escape"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("dialog")).to_have_count(0)
    await expect(move_count).to_have_text("2 moves")
    await page.keyboard.press("Control+Z")
    await expect(move_count).to_have_text("1 move")
    await button(page, "Restart").click()
    await expect(move_count).to_have_text("0 moves")
    await page.reload()
    await button(page, "Undo").click()
    await expect(move_count).to_have_text("1 move")


async def test_a_blocks_and_a_tiles_keys_work_after_a_press_on_a_button(page):
    move_count, said = page.locator(".move-count"), page.locator(".controls [role=status]")
    await page.goto("/play?level=klotski/pillar")
    await button(page, "OK: take or let go").click()
    for key in ("Escape", "e", "ArrowLeft", "Escape", "Enter", "ArrowUp"):
        await page.keyboard.press(key)
    await expect(said).to_have_text("E up, at 2,3.")
    await button(page, "Move up").click()
    await page.keyboard.press("Enter")
    await expect(move_count).to_have_text("1 move")

    await page.goto("/play?level=jigsaw/suit-up")
    await button(page, "Shuffle and play").click()
    tiles = page.locator(".tray [aria-pressed]")
    await tiles.first.click()
    await page.keyboard.press("P")
    await expect(tiles.last).to_have_attribute("aria-pressed", "true")
    await page.keyboard.press("Enter")
    await expect(move_count).to_have_text("1 move")
