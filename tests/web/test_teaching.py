import re

import pytest
from playwright.async_api import expect

from tests.web.visitor import button, expect_accessible, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")


def card(page, name):
    return page.get_by_role("region", name=name, exact=True)


async def expect_counts(page, column, counts):
    await expect(page.locator(f".search-card dl > :nth-child({column}) dd")).to_have_text(counts.split())


async def test_a_teacher_gives_the_lesson_without_a_key(page):
    await page.goto("/teach")
    await expect_counts(page, 1, "0 0 0 0")
    await page.keyboard.press("ArrowRight")
    await expect_counts(page, 1, "1 1 1 1")
    await page.get_by_role("slider", name="Step").fill("90")
    await expect_counts(page, 1, "90 90 69 90")
    await expect_counts(page, 2, "2 11 10 4")
    await expect_counts(page, 3, "- - 68 -".replace("-", "\N{EN DASH}"))
    await menu(page, "Speed").select_option("8")
    await button(page, "Play").click()
    await expect(page.locator(".search-card footer p")).to_have_text(
        ["✓ Shortest", "38 over the shortest", "12 over the shortest", "✓ Shortest"]
    )
    await expect_counts(page, 1, "206 186 69 117")

    await button(page, "Enlarge A*").click()
    await button(page, "Present").click()
    await expect(page).to_have_url(re.compile(r"\?level=maze/two-plazas&step=end&focus=a-star&present=true$"))
    await page.reload()
    await expect(card(page, "A*")).to_contain_text("Visit 117 · 56 moves in · the goal")
    await expect(page.locator(".search-board:visible")).to_have_count(1)
    await expect(page.locator(".site-header")).to_be_hidden()
    await page.keyboard.press("PageUp")
    await expect_counts(page, 1, "205 186 69 117")
    await button(page, "Show all four").click()
    await page.keyboard.press("Escape")

    await button(page, "Sokoban").click()
    await expect(page.locator(".savings h2")).to_have_text("6 dead squares")
    await expect(page.locator(".savings td")).to_have_text(["500", "169", "69", "393", "1,239", "854", "69", "393"])
    await page.get_by_label("Skip dead squares").uncheck()
    await expect(page.get_by_text("Step 0 of 1,239")).to_be_visible()
    await button(page, "Skip to the end").click()
    greedy = card(page, "Greedy")
    await expect(greedy.locator(".crate.home")).to_have_count(3)
    await greedy.get_by_role("application").press("ArrowUp")
    await expect(greedy.locator(".search-caption")).to_have_text("Visit 68 · 33 pushes in · guess 1 more")
    await expect(greedy.locator(".crate.home")).to_have_count(2)
    await expect_accessible(page)

    await expect(page.get_by_role("link", name="Play it yourself")).to_have_attribute(
        "href", "/play?level=sokoban%2Fthe-long-way-round"
    )
    await button(page, "Ask the class").click()
    await page.wait_for_url("**/runs/*/present")
    await button(page, "Ask the class").click()
    await page.get_by_label("Type a move").fill("ll")
    await page.keyboard.press("Enter")
    await expect(page.locator(".guess-card").first).to_contain_text("Fatal")


async def test_on_a_phone_any_level_can_be_inspected_and_its_plan_played(page, service, console_errors):
    await page.set_viewport_size({"width": 360, "height": 740})
    await page.emulate_media(color_scheme="dark")
    await page.goto("/teach?level=klotski/make-way&step=end")
    breadth_first = card(page, "Breadth-first")
    tree = breadth_first.get_by_role("application")
    await tree.click(position={"x": (await tree.bounding_box())["width"] / 2, "y": 2})
    await expect(breadth_first.locator(".search-caption")).to_have_text("Visit 1 · 0 moves in · guess 2 more")
    await button(breadth_first, "Play plan").click()
    await expect(breadth_first.locator(".search-caption")).to_have_text("Move 3 of 3")
    await expect(breadth_first.locator(".goal-block")).to_have_attribute(
        "transform", re.compile(r"translate\(100 200\)")
    )
    await expect_accessible(page)

    await page.get_by_label("Level id").fill("jigsaw/coffee-break")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("A jigsaw has no route to search for")
    assert "400" in console_errors.pop()

    hall = "\n".join(["#" * 75, f"#S{' ' * 72}#", *[f"#{' ' * 73}#"] * 45, f"#{' ' * 72}E#", "#" * 75])
    await page.get_by_label("Level id").fill(service.http.post("/api/levels", content=hall).json()["ids"][0])
    await button(page, "Show").click()
    await button(page, "Skip to the end").click()
    await expect(breadth_first).to_contain_text("Stopped at its budget of 3,000 positions found")
    await expect(card(page, "Greedy")).to_contain_text("Not known to be shortest")
    await page.go_back()
    await expect(page.get_by_role("alert")).to_contain_text("A jigsaw has no route")
    assert "400" in console_errors.pop()


async def test_the_menu_has_what_can_be_shown_from_every_upload(page, service):
    first, second = (
        service.http.post("/api/levels", params={"name": name}, content=text).json()["ids"][0]
        for name, text in [("one.xsb", "######\n#@$ .#\n######\n"), ("two.txt", "#####\n#S E#\n#####\n")]
    )
    await page.goto("/teach")
    await menu(page, "Level").select_option(first)
    await expect(page).to_have_url(re.compile(first))
    await menu(page, "Level").select_option(second)
    await expect(page.get_by_text("Step 0 of 3")).to_be_visible()
    offered = await menu(page, "Level").evaluate("menu => [...menu.options].map(({value}) => value.split('/')[0])")
    assert set(offered) == {"sokoban", "maze", "klotski"}


async def test_a_reload_in_mid_play_keeps_the_step_and_the_speed_and_a_link_does_not(page):
    address = "/teach?level=sokoban/the-long-way-round&step=0&prune=false"
    slider = page.get_by_role("slider", name="Step")
    await page.goto(address)
    await menu(page, "Speed").select_option("0.25")
    await slider.fill("300")
    await page.keyboard.press("Space")
    await page.reload()
    await expect(button(page, "Pause")).to_be_visible()
    assert int(await slider.input_value()) >= 300
    await button(page, "Maze").click()
    await expect(page.get_by_text("of 206")).to_be_visible()
    await expect(menu(page, "Speed")).to_have_value("0.25")
    await page.goto(address)
    await expect(page.get_by_text("Step 0 of 1,239")).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
async def test_on_a_projector_the_lessons_controls_are_in_view_and_clear_of_each_other(page, width, height):
    await page.set_viewport_size({"width": width, "height": height})
    await page.goto("/teach?level=sokoban/the-long-way-round&step=end&prune=false&present=true")
    await expect(button(page, "Ask the class")).to_be_in_viewport(ratio=1)
    skip = await page.get_by_label("Skip dead squares").bounding_box()
    assert skip["y"] + skip["height"] <= (await page.get_by_role("group", name="Playback").bounding_box())["y"]


async def test_searches_that_got_no_answer_come_when_the_service_is_back(page, console_errors):
    await page.route("**/api/searches?*", lambda route: route.abort(), times=1)
    await page.goto("/teach?step=5")
    await expect_counts(page, 1, "5 5 5 5")
    await expect(page.locator(".connection")).to_be_empty()
    assert "ERR_FAILED" in console_errors.pop()
