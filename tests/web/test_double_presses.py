"""A double press starts one thing. The presses are real, at coordinates, and the page does not leave meanwhile."""

import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, Answer, FakeProvider, in_order
from tests.web.pressing import point_on, press
from tests.web.routing import intercept
from tests.web.visitor import add_key, button, finished_run, own, start_model_run

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def press_again(page, locator=None):
    """The second half of a double press, where the pointer is or on whatever has come under it."""
    if locator:
        await page.mouse.move(*await point_on(locator))
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)


@pytest.mark.parametrize(
    ("address", "steps"),
    [
        ("/", ["Watch a run"]),
        (f"/?level={CORRIDOR}", ["Start the run"]),
        (f"/race?level={CORRIDOR}", ["Start the race"]),
        ("/runs/{run}#e1", ["Retry from here", "Start the run"]),
    ],
)
async def test_a_second_press_while_the_next_page_is_on_its_way_starts_nothing(page, service, address, steps):
    await page.goto(address.format(run=finished_run(service, CORRIDOR, "solo")[0]))
    for name in steps[:-1]:
        await button(page, name).click()
    await button(page, steps[-1]).hover()
    # An answer with no content leaves the browser on its page, as a slow one does for a while.
    await intercept(
        page, lambda url: "/api/" not in url and "/static/" not in url, lambda route: route.fulfill(status=204)
    )
    posts = []
    page.on("request", listen := lambda request: request.method == "POST" and posts.append(request.url))
    async with page.expect_request(lambda request: request.is_navigation_request()):
        await page.mouse.down()
        await page.mouse.up()
    for count in (2, 1):
        await page.mouse.down(click_count=count)
        await page.mouse.up(click_count=count)
    await page.evaluate("fetch('/api/status').then(() => {})")
    page.remove_listener("request", listen)
    assert len(posts) == 1


async def test_the_second_half_of_a_double_press_or_a_held_enter_does_not_reach_the_dialog_that_opened(page):
    await page.goto("/")
    card = page.get_by_role("button", name="Front door")
    await page.get_by_role("radio", name="Maze", exact=True).check()
    await press(card)
    await press_again(page, button(page, "Start the run"))
    await page.keyboard.press("Escape")
    await card.focus()
    await page.keyboard.down("Enter")
    await expect(button(page, "Start the run")).to_be_focused()
    await page.keyboard.down("Enter")
    await page.keyboard.up("Enter")
    await expect(page.locator("dialog [aria-busy]")).to_have_count(0)
    assert await page.evaluate("Object.keys(localStorage).filter(name => name.includes('owner'))") == []
    await page.keyboard.press("Space")
    await page.wait_for_url("**/runs/*")


async def test_the_focus_stays_in_the_picker_when_a_key_is_added(page):
    with FakeProvider() as server:
        await page.goto(f"/?level={CORRIDOR}")
        await add_key(page, server, "anthropic", CANARY_KEY, dialogs=1)
        await expect(page.get_by_role("radio", name="Anthropic")).to_be_focused()


async def test_a_double_press_on_stop_spares_the_run_whose_row_moves_under_it(page, service):
    with FakeProvider(in_order(Answer(until=threading.Event()))) as server:
        runs = [start_model_run(service, server, CORRIDOR, mode="solo") for _ in range(2)]
        await own(page, *runs)
        await page.goto("/")
        stops = page.locator(".in-play button")
        await press(stops.first)
        await expect(stops).to_have_count(1)
        await press_again(page)
        await page.evaluate("fetch('/api/status').then(() => {})")
        assert service.http.get(f"/api/runs/{runs[0]['id']}").json()["outcome"] is None
        await press(stops.first)
        await expect(stops).to_have_count(0)
