"""Escape rooms in first person: walked with keys, mouse and touch, watched, and played without WebGL."""

import io
import re
from typing import get_args

import pytest
from PIL import Image
from playwright.async_api import expect

from puzzles.families.escape.scenario import Art, RoomArt
from tests.web.pressing import point_on, touch_screen
from tests.web.visitor import PHONE, button, expect_accessible, expect_result, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

PORCH, MOONS = "escape-3d/the-spare-key", "escape-3d/five-small-moons"
PLAYER = ".floor-plan .player[transform]"
FETCHED = "performance.getEntriesByType('resource').map(({name}) => name).join(' ')"
BUILD_EVERY_MODEL = """async () => {
    const load = (name) => import(`/static/boards/${name}.js`);
    const [{MODELS, buildThing}, {ROOMS, buildRoom}, {boundsOf}, {VARIANTS}, drawn] = await Promise.all(
        ["things", "rooms", "kit", "variants"].map((name) => load(`escape-3d/models/${name}`))
            .concat(load("escape/art/variants")));
    const looks = [{kind: "container", open: true}, {kind: "exit", lock: "code"}, {kind: "item"}];
    const isSolid = (parts) => boundsOf(parts).max.y > boundsOf(parts).min.y;
    const builds = (art) => looks.every((look) => isSolid(buildThing("id", {art, name: "", ...look}, {lift: 0}, 3)));
    return [
        Object.keys(MODELS).filter(builds),
        Object.keys(ROOMS).filter((art) => isSolid(buildRoom(art, 8))),
        drawn.VARIANTS.map(([name]) => name).filter((name) => !isSolid(VARIANTS[name].build({}))),
    ];
}"""


async def step_inside(page, level=None):
    if level:
        await page.goto(f"/play?level={level}")
    await button(page, "Step inside").click()
    await expect(page.locator(".move-count")).to_have_text("0 moves")
    return page.url.rpartition("/")[2]


def moves_of(service, run):
    return [event["move"] for event in service.http.get(f"/api/runs/{run}/journal").json() if event["type"] == "moved"]


def label(page, name):
    return page.locator(".labels > span", has_text=name)


def facing(page, point):
    return expect(page.locator(".compass")).to_have_text(f"Facing {point}")


async def colours_in_view(page):
    picture = Image.open(io.BytesIO(await page.locator("canvas").screenshot()))
    return len(picture.getcolors(1 << 24))


async def test_a_person_finishes_a_room_with_keys_and_mouse(webgl_page, service):
    page = webgl_page
    finished_run(service, PORCH, "solo")
    await page.emulate_media(reduced_motion="no-preference")
    await page.goto("/")
    await page.get_by_role("radio", name="Escape room in 3D").check()
    await button(page, "The Spare Key").click()
    await expect(page.get_by_role("radio", name="In 3D Turn")).to_be_checked()
    await expect(page.locator("dialog .board")).to_be_visible()
    assert "three.module" not in await page.evaluate(FETCHED)
    await page.get_by_role("link", name="Play it yourself").click()
    run = await step_inside(page)
    await expect(label(page, "Garden door")).to_be_visible()
    assert await colours_in_view(page) > 500

    start = await page.locator(PLAYER).get_attribute("transform")
    await page.keyboard.down("ArrowRight")
    await expect(label(page, "Garden door")).to_be_hidden()
    await page.keyboard.up("ArrowRight")
    await expect(page.locator(".move-count")).not_to_have_text("0 moves")
    await button(page, "Restart").click()
    await expect(page.locator(PLAYER)).to_have_attribute("transform", start)
    x, y = await point_on(page.locator("canvas"))
    for side, point in (1, "east"), (-1, "north"):
        await page.mouse.move(x + 300 * side, y)
        await page.mouse.down()
        await page.mouse.move(x - 300 * side, y, steps=3)
        await page.mouse.up()
        await facing(page, point)

    # On the plant itself, under its name.
    x, y = await point_on(label(page, "Potted fern"), "bottom edge")
    await page.mouse.click(x, y + 45)
    await expect(page.locator(".action-panel h2")).to_have_text("Potted fern")
    await page.keyboard.press("Escape")
    await page.locator(".action-panel").get_by_role("button", name="Doormat").click()
    await button(page, "Search").click()
    await label(page, "Brass key").click()
    await button(page, "Take").click()
    await expect(page.locator(".inventory")).to_have_text("Brass key")
    await page.keyboard.press("Escape")
    await page.locator(".action-panel").get_by_role("button", name="Garden door").click()
    await page.get_by_role("group", name="Unlock with").get_by_role("button").click()
    await expect(page.locator(".reach-prompt span")).to_have_text("Escape")
    await page.keyboard.press("e")
    await expect(page.locator(".outcome")).to_have_text("Solved")
    await expect(page.locator(".board-frame > header")).to_contain_text("4 actions")

    await expect(page.locator(".verdict")).to_contain_text("Right on par.")
    await expect(page.locator(".standings :is(.you, .par) strong")).to_have_text(["4 actions"] * 2)
    rival = page.locator(".standings .agent").first
    address = await rival.get_by_role("link").get_attribute("href")
    card = service.http.get(f"/api{address}/review").json()["card"]
    assert card["length"] < card["moves"]
    await expect(rival.locator("strong")).to_have_text(f"{card['length']} actions")
    await page.goto("/")
    await page.get_by_role("radio", name="Escape room in 3D").check()
    await expect(page.locator(".level .best")).to_have_text("✓ Solved in 4 actions")

    moves = moves_of(service, run)
    actions = [move for move in moves if not move.startswith(("move to", "go to"))]
    assert actions == ["search doormat", "take brass-key", "unlock door with brass-key", "escape"]
    assert "go to door" in moves
    assert 0 < sum(move.startswith("move to") for move in moves) <= 30


async def test_the_camera_keeps_to_the_service_through_doors_undo_reload_touch_and_a_lost_context(webgl_page, service):
    page = webgl_page
    run = await step_inside(page, MOONS)
    count, player = page.locator(".move-count"), page.locator(PLAYER)
    start = await player.get_attribute("transform")
    await label(page, "Front door").click()
    await expect(page.locator(".reach-prompt span")).to_have_text("Type the code")
    await page.keyboard.press("e")
    await page.keyboard.type("wasde")
    await expect(page.get_by_role("textbox", name="Code")).to_have_value("wasde")
    await page.keyboard.press("Escape")
    await page.keyboard.press("Backspace")
    await expect(count).to_have_text("0 moves")
    assert moves_of(service, run) == ["go to front-door"]

    # With reduced motion, each press is one step of 0.6 m or 30 degrees.
    for key in ["w"] * 5 + ["ArrowLeft"] * 3:
        await page.keyboard.press(key)
    await facing(page, "west")
    await page.keyboard.down("w")
    await expect(page.locator(".place-name")).to_have_text("The library")
    await page.keyboard.up("w")
    assert moves_of(service, run)[-2:] == ["move to 0.4 4.2 facing 270", "go archway"]
    await page.reload()
    await expect(label(page, "Ivo")).to_be_visible()
    await facing(page, "west")
    await button(page, "Restart").click()
    await facing(page, "north")
    await expect(player).to_have_attribute("transform", start)

    extension = await page.locator("canvas").evaluate_handle(
        "canvas => canvas.getContext('webgl2').getExtension('WEBGL_lose_context')"
    )
    await extension.evaluate("extension => extension.loseContext()")
    await expect(page.locator(".view-notice")).to_contain_text("The browser stopped the 3D view")
    await expect(page.locator(".hud .board")).to_be_visible()
    await extension.evaluate("extension => extension.restoreContext()")
    await expect(label(page, "Front door")).to_be_visible()
    assert await colours_in_view(page) > 500

    await page.set_viewport_size(PHONE)
    async with touch_screen(page) as tap:
        session = await page.context.new_cdp_session(page)

        async def drag(locator, across, down):
            x, y = await point_on(locator)
            for kind, points in ("Start", [(x, y)]), ("Move", [(x + across, y + down)]), ("End", []):
                touches = [{"x": x, "y": y} for x, y in points]
                await session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

        await drag(page.locator(".touch-stick"), 0, -40)
        await expect(count).not_to_have_text("0 moves")
        _, _, east, north, _, heading = moves_of(service, run)[-1].split()
        assert (east, heading) == ("4", "0")
        assert float(north) >= 1.8
        await drag(page.locator("canvas"), -110, 0)
        await facing(page, "north-east")
        await tap(label(page, "Safe"))
        await expect(page.locator(".reach-prompt span")).to_have_text("Type the code")
        await expect_accessible(page)


async def test_without_webgl_the_illustration_is_played_and_three_is_never_fetched(page, service):
    await step_inside(page, "escape/the-spare-key")
    assert not re.search("escape-3d|three.module", await page.evaluate(FETCHED))
    await page.goto("/play?level=escape/the-spare-key")
    await page.get_by_role("link", name="Play it in 3D").click()
    await page.wait_for_url("**/*escape-3d*")
    run = await step_inside(page)
    await expect(page.locator(".view-notice")).to_contain_text("no WebGL, so the room is illustrated")
    await button(page, "Turn left").click()
    await facing(page, "west")
    await page.keyboard.press("ArrowRight")
    await facing(page, "north")
    for name, move in [
        ("doormat", "search doormat"),
        ("brass-key", "take brass-key"),
        ("door", "unlock door with brass-key"),
        ("door", "escape"),
    ]:
        await page.locator(f'.board [data-thing="{name}"]').click()
        await page.locator(f'.action-panel [data-move="{move}"]').click()
        await expect(page.locator(".action-panel[aria-busy]")).to_have_count(0)
    await expect(page.locator(".outcome")).to_have_text("Solved")
    assert moves_of(service, run)[:2] == ["turn left 90", "turn right 90"]
    assert "three.module" not in await page.evaluate(FETCHED)


async def test_a_run_is_watched_through_its_eyes_with_explorers_on_the_map_and_offline(webgl_page, service, tmp_path):
    page = webgl_page
    run, events = finished_run(service, "escape-3d/the-clockwork-mouse", "explorers")
    file = tmp_path / "replay.html"
    file.write_bytes(service.http.get(f"/api/runs/{run}/export", params={"format": "html"}).content)
    walk = next(event for event in events if event.get("move", "").startswith("go to") and event["branch"] != "lead")
    await page.goto(f"{file.as_uri()}#e{walk['seq']}")
    await expect(page.locator(".last-action")).to_contain_text("Walk to")
    await expect(page.locator(".labels .touched")).to_be_visible()
    left = await page.locator("canvas").evaluate_handle("canvas => canvas.getContext('webgl2')")
    await button(page, "Back to the lead").click()
    await page.wait_for_function("context => context.isContextLost()", arg=left)

    plan = page.locator(".main-board .floor-plan")
    await expect(plan).to_be_visible()
    await expect(plan).to_have_accessible_name(re.compile("Explorer 1: The cellar. Explorer 2: The cellar."))
    await expect(plan.locator(".token.who-2")).to_have_text("2")
    await expect(plan.locator(".player .cone")).to_be_visible()
    await expect(page.locator("canvas")).to_have_count(1)
    assert await colours_in_view(page) > 500
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    await expect(plan.locator(".token")).to_have_count(0)
    length = service.http.get(f"/api/runs/{run}/review").json()["card"]["length"]
    await expect(page.locator(".main-board .move-count")).to_have_text(f"{length} actions")
    await expect(page.locator(".result p")).to_contain_text(f"{length} actions in")


async def test_every_art_has_a_model(page):
    await page.goto("/runs")
    things, rooms, missing_variants = await page.evaluate(BUILD_EVERY_MODEL)
    assert (set(things), set(rooms), missing_variants) == (set(get_args(Art)), set(get_args(RoomArt)), [])


async def test_only_the_replay_of_a_3d_run_carries_three(service):
    run, _ = finished_run(service, "escape/the-spare-key")
    assert "three.module.js" not in service.http.get(f"/api/runs/{run}/export", params={"format": "html"}).text
