"""Presses and taps at coordinates, as a hand makes them. `click()` would aim at the middle, and never wait."""

from contextlib import asynccontextmanager

NEXT_FRAME = "new Promise(requestAnimationFrame)"
OUTLINE = """element => {
    element.scrollIntoView({block: "center", behavior: "instant"});
    const {left, top, right, bottom} = element.getBoundingClientRect();
    const round = 1 + 0.3 * parseFloat(getComputedStyle(element).borderTopLeftRadius);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    return {
        "middle": [x, y], "top edge": [x, top + 0.6], "bottom edge": [x, bottom - 0.6],
        "top left": [left + round, top + round], "bottom right": [right - round, bottom - round],
    };
}"""


async def point_on(locator, where="middle"):
    """Scroll to it, and give the middle, "top edge", "bottom edge", "top left" or "bottom right" of its face."""
    await locator.wait_for()
    # What has just appeared may be moved by the rest of the same update, which the next frame draws.
    await locator.page.evaluate(NEXT_FRAME)
    return (await locator.evaluate(OUTLINE))[where]


@asynccontextmanager
async def pressed(locator, where="middle"):
    """The mouse button is down until the block ends."""
    page = locator.page
    await page.mouse.move(*await point_on(locator, where))
    await page.mouse.down()
    try:
        yield
    finally:
        await page.mouse.up()


async def press(locator, where="middle"):
    """The page is drawn while the button is down, so whatever a press moves has moved before the release."""
    async with pressed(locator, where):
        await locator.page.evaluate(NEXT_FRAME)


@asynccontextmanager
async def touch_screen(page):
    """Give the tab a touch screen, and yield a function that taps as `press` presses."""
    session = await page.context.new_cdp_session(page)

    async def tap(locator, where="middle"):
        x, y = await point_on(locator, where)
        await session.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
        await page.evaluate(NEXT_FRAME)
        await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    await session.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    try:
        yield tap
    finally:
        await session.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
        await session.detach()
