"""Play by cursor: drags in the agent's screenshot, shown on the page's own boards."""

import pytest
from playwright.async_api import expect

from tests.support.provider import FakeProvider, call, in_order
from tests.web.visitor import button, enter_key, expect_result, menu, open_finished_run, skip_to_result, start

pytestmark = pytest.mark.asyncio(loop_scope="session")

TIP = "pointer => { const { e, f } = pointer.transform.baseVal[0].matrix; return [e, f]; }"
WATCH_PRESS = """() => {
    const pointer = document.querySelector(".main-board .pointer");
    new MutationObserver(() => (window.pressed ||= pointer.matches(".pressed"))).observe(pointer, { attributes: true });
}"""


def on_board(screen, x, y):
    """A pixel of the screenshot in the page's board units, a hundred to a cell."""
    return [(value - origin) * 100 / screen["cell"] for value, origin in zip((x, y), screen["board"], strict=True)]


@pytest.mark.parametrize(
    ("level", "mode"), [("klotski-cursor/elbow-room", "team"), ("jigsaw-cursor/cat-in-quarters", "helpers")]
)
async def test_each_board_has_a_cursor_that_ends_where_its_last_drag_did(page, service, level, mode):
    run, events = await open_finished_run(page, service, level, mode)
    last = [event for event in events if event["type"] == "moved" and event["branch"] == "lead"][-1]
    x0, y0, x1, y1 = last["drag"]
    tip = await page.locator(".main-board .pointer").evaluate(TIP)
    assert tip == pytest.approx(on_board(events[0]["scene"]["screen"], x1, y1), abs=0.1)
    await expect(page.locator(".journal")).to_contain_text(f"({x0}, {y0}) → ({x1}, {y1}) {last['move']}")
    colours = await page.locator(".pointer .arrow").evaluate_all("all => all.map(one => getComputedStyle(one).fill)")
    assert len(set(colours)) == len({event["branch"] for event in events})

    await page.emulate_media(reduced_motion="no-preference")
    await page.goto(f"/runs/{run}?again#e{last['seq']}")
    await page.wait_for_selector(".main-board .pointer:not(.pressed)")
    await page.evaluate(WATCH_PRESS)
    await button(page, "Play").click()
    await page.wait_for_function("() => window.pressed")


async def test_the_picker_offers_the_cursor_and_a_miss_is_marked_where_it_fell(page, service):
    level = "klotski-cursor/elbow-room"
    screen = service.http.get("/api/preview", params={"level": level}).json()["scene"]["screen"]
    x, y = (origin + screen["cell"] // 2 for origin in screen["board"])
    script = in_order(call("drag", from_x=2, from_y=2, to_x=x, to_y=y), call("give_up", reason="Lost."))
    with FakeProvider(script) as server:
        await enter_key(page, server)
        await menu(page, "Level").select_option("klotski/elbow-room")
        await page.get_by_role("radio", name="Cursor").check()
        await expect(page.get_by_label("Level id", exact=True)).to_have_value(level)
        await start(page)
        await skip_to_result(page, "Gave up")
    await expect(page.locator(".heading")).to_contain_text("By cursor")
    await expect(page.locator(".entry.rejected")).to_contain_text(f"Drag missed(2, 2) → ({x}, {y})")
    assert await page.locator(".main-board .miss g").evaluate(TIP) == pytest.approx(on_board(screen, x, y), abs=0.1)
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")

    await page.get_by_label("Position in the run").fill("0")
    await expect(page.locator(".main-board .miss")).to_have_count(0)
    await button(page, "Skip to the end").click()
    await expect_result(page, "Gave up")
    await expect(page.locator(".main-board .miss")).to_have_count(1)
