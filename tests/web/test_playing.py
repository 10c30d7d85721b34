"""A person plays by hand."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.service import Service
from tests.web.routing import intercept
from tests.web.visitor import button, expect_accessible, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

ON_SCREEN = """(board, [x, y]) => {
    const point = new DOMPoint(x, y).matrixTransform(board.getScreenCTM());
    return [point.x, point.y];
}"""


async def open_game(page, address):
    await page.goto(address)
    await expect(page.get_by_role("application")).to_be_visible()


async def press(page, keys):
    for key in keys.split():
        await page.keyboard.press(key)


async def drag(page, *cells):
    """Through the middles of these cells. One cell is a tap."""
    for index, (row, col) in enumerate(cells):
        point = await page.get_by_role("application").evaluate(ON_SCREEN, [col * 100 + 50, row * 100 + 50])
        await page.mouse.move(*point)
        if index == 0:
            await page.mouse.down()
    await page.mouse.up()


async def touch(page, *cells):
    """As `drag`, with a finger."""
    session = await page.context.new_cdp_session(page)
    for index, (row, col) in enumerate(cells):
        x, y = await page.get_by_role("application").evaluate(ON_SCREEN, [col * 100 + 50, row * 100 + 50])
        kind = "touchMove" if index else "touchStart"
        await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    await session.detach()


async def expect_moves(page, moves):
    await expect(page.locator(".move-count")).to_have_text(re.compile(f"^{moves} move"))


async def standings(page, rows):
    await expect(page.locator(".standings li")).to_have_count(rows)
    return [" ".join(text.split()) for text in await page.locator(".standings li").all_inner_texts()]


def run_of(page):
    return page.url.rpartition("/")[2]


def journal(service, page, kind):
    events = service.http.get(f"/api/runs/{run_of(page)}/journal").json()
    return [event for event in events if event["type"] == kind]


def moves(service, page):
    return [event["move"] for event in journal(service, page, "moved")]


def runs(service, **only):
    return service.http.get("/api/runs", params=only).json()


async def test_a_game_by_keyboard_survives_refusals_undo_restart_a_reload_and_a_second_client(page, service):
    before = runs(service, agent="external")
    await open_game(page, f"/play?level={WAREHOUSE}")
    await expect_accessible(page)
    assert runs(service, agent="external") == before

    # These all wait for the run to start, so they go as one batch, and the refusals must not swallow the rest.
    held = asyncio.get_running_loop().create_future()
    await intercept(page, "**/api/runs", held.set_result, times=1)
    await press(page, "w w w d d")
    await (await held).continue_()
    await expect_moves(page, 2)
    assert (moves(service, page), len(journal(service, page, "rejected"))) == (["r", "r"], 1)
    await expect(page.get_by_text("You to 1,3. 2 moves.")).to_be_attached()
    await press(page, "ArrowUp")
    await expect(page.locator("div.caption")).to_contain_text("Refused: you cannot go up from 1,3")

    await button(page, "Restart").click()
    await expect_moves(page, 0)
    await page.reload()
    await expect(page.locator("div.caption")).to_have_text("Restarted. Undo brings your game back.")
    await button(page, "Undo").click()
    await expect_moves(page, 2)
    await page.reload()
    await expect_moves(page, 2)
    await press(page, "Backspace Control+z")
    await expect_moves(page, 0)

    token = await page.evaluate(f"localStorage['arcade.owner.{run_of(page)}']")
    owner = {"Authorization": f"Bearer {token}"}
    service.http.post(f"/api/runs/{run_of(page)}/tools/act", json={"moves": "d"}, headers=owner)
    await expect_moves(page, 1)
    await drag(page, (2, 3))
    await expect(page.locator(".verdict")).to_contain_text("Right on par.")
    await expect(page.locator(".standings .you")).to_have_text(re.compile("You.*3 moves.*went back 4 times"))
    await expect(page.get_by_role("link", name="Next level")).to_have_attribute("href", re.compile("two-deliveries"))
    await expect_accessible(page)
    assert service.http.get(f"/api/runs/{run_of(page)}/verify").json()["valid"]

    run = run_of(page)
    await page.evaluate("localStorage.clear()")
    await page.reload()
    await page.wait_for_url(f"**/runs/{run}*")


async def test_a_maze_is_walked_only_straight_on_a_phone_and_the_planner_can_be_invited(page, service):
    await page.set_viewport_size({"width": 360, "height": 740})
    # A level of its own, which no agent has played and whose par has yet to be found.
    drawn = "#####\n#S  #\n### #\n#  E#\n#####\n"
    [level] = service.http.post("/api/levels?name=by-hand.txt&family=maze", content=drawn).json()["ids"]
    await open_game(page, f"/play?level={level}")
    await drag(page, (3, 3))
    await expect_moves(page, 1)
    await drag(page, (2, 1), (2, 2))
    await expect_moves(page, 2)
    await expect_accessible(page)
    await button(page, "Move down").click(click_count=2)
    await button(page, "Let the planner try").click()
    await expect(page.locator(".verdict")).to_have_text("Right on par. Level with the agent.")
    assert moves(service, page) == [*"rrdd"]


@pytest.mark.parametrize("family", ["klotski", "klotski-cursor"])
async def test_a_slide_round_a_corner_is_one_move_by_keys_or_by_a_drag_that_cuts_the_corner(page, service, family):
    await open_game(page, f"/play?level={family}/make-way")
    await press(page, "e ArrowLeft ArrowLeft ArrowLeft Enter")
    await expect(page.locator("div.caption")).to_contain_text("Refused")
    await press(page, "b ArrowLeft ArrowUp ArrowUp ArrowDown Enter")
    await expect_moves(page, 1)
    await drag(page, (2, 2), (0.9, 3))
    await expect_moves(page, 2)
    await drag(page, (0, 1))
    await drag(page, (3, 1))
    await expect(page.locator(".verdict")).to_contain_text("Right on par.")
    assert moves(service, page) == ["B:lu", "C:ru", "A:dd"]


@pytest.mark.parametrize(("family", "pointer"), [("klotski", drag), ("klotski", touch), ("klotski-cursor", touch)])
async def test_a_block_that_is_tapped_or_dragged_goes_round_what_is_in_its_way(page, service, family, pointer):
    await open_game(page, f"/play?level={family}/pillar")
    await press(page, "E ArrowLeft ArrowLeft ArrowUp Enter")
    await expect_moves(page, 1)
    await pointer(page, (2, 1))
    await pointer(page, (2, 3))
    await expect_moves(page, 2)
    await pointer(page, (2, 3), (2, 2), (2, 1))
    await expect_moves(page, 3)
    assert moves(service, page) == ["E:llu", "E:drru", "E:dllu"]
    await pointer(page, (0, 0))
    await pointer(page, (3, 3))
    await expect(page.locator("div.caption")).to_contain_text("Refused")


async def test_a_game_goes_on_after_a_restart_of_the_service_that_lost_a_saved_moves_answer(
    page, tmp_path, console_errors
):
    unanswered = asyncio.get_running_loop().create_future()
    with Service(tmp_path, sandbox="off") as first:
        await open_game(page, f"{first.url}/play?level={WAREHOUSE}")
        await press(page, "ArrowRight")
        await expect_moves(page, 1)
        await intercept(page, "**/tools/act", unanswered.set_result, times=1)
        await press(page, "ArrowRight")
        await (await unanswered).fetch()
    await (await unanswered).abort()
    await expect(page.locator("div.caption")).to_contain_text("not answering")
    with Service(tmp_path, sandbox="off", port=first.port):
        await expect_moves(page, 2)
        await expect(page.locator(".connection")).to_be_empty()
        await expect(page.locator("div.caption")).to_have_text("")
        await press(page, "ArrowLeft")
        await expect_moves(page, 3)
        await page.goto("/static/icon.svg")
    console_errors[:] = [error for error in console_errors if "net::ERR_" not in error]


@pytest.mark.parametrize("family", ["jigsaw", "jigsaw-cursor"])
async def test_tiles_go_to_the_frame_and_back_by_drag_taps_and_keys(page, service, family):
    await page.goto(f"/play?level={family}/suit-up")
    await button(page, "Shuffle and play").click()
    await expect_moves(page, 0)
    first, second, third, _ = journal(service, page, "run_started")[0]["scene"]["tiles"]
    await button(page, f"Tile {second}").click()
    await drag(page, (0, 1))
    await expect_moves(page, 1)
    await drag(page, (0, 1), (1, 1))
    await expect_moves(page, 2)
    await drag(page, (1, 1), (0.5, 2.2))
    await expect_moves(page, 3)
    await press(page, "n Enter")
    await expect_moves(page, 4)
    await press(page, "t ArrowRight ArrowRight ArrowDown Enter ArrowLeft Enter")
    await expect_moves(page, 6)
    places = [(second, "0,1"), (second, "1,1"), (second, "tray"), (first, "0,0"), (first, "tray"), (third, "1,1")]
    assert moves(service, page) == [":".join(place) for place in places]
    if family == "jigsaw":
        await expect_accessible(page)


async def test_a_takeover_is_compared_from_the_levels_start_and_can_be_handed_on(page, service, console_errors):
    parent, events = finished_run(service, WAREHOUSE, "solo")
    first = next(event["seq"] for event in events if event["type"] == "moved")
    await open_game(page, f"/play?from={parent}&at={first}&branch=lead")
    assert runs(service, parent=parent, agent="external") == []
    await press(page, "ArrowUp ArrowDown")
    await expect_moves(page, 2)
    mine = run_of(page)

    await button(page, "Hand to an agent").click()
    await button(page, "Close").click()
    await press(page, "ArrowRight")
    await expect_moves(page, 3)

    await intercept(page, "**/fork", lambda route: route.fulfill(status=503, json={"detail": "Not now."}), times=1)
    await button(page, "Hand to an agent").click()
    await button(page, "Start the run").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Not now.")
    assert "503" in console_errors.pop()
    await expect(page.locator("a", has_text="Continue from here")).to_have_attribute("href", f"/play?from={mine}")
    await button(page, "Start the run").click()
    await page.wait_for_url("**/runs/*")
    child = service.events(runs(service, parent=mine)[0]["id"])
    assert (child[0]["fork"]["moves"], child[-1]["outcome"]) == ([*"dudr"], "solved")

    await page.goto(f"/play/{mine}")
    assert await standings(page, 4) == [
        "You Unsolved at 4 Stopped 1 inherited + 3",
        "Planner · no model 3 moves The run you took over · Solo · Solved",
        "Planner · no model 5 moves Took over from you · Solo · Solved 4 inherited + 1",
        "Par 3 moves The fewest moves possible",
    ]


async def test_a_run_in_play_is_stopped_for_a_takeover_only_by_its_owners_click(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    await page.goto(f"/play?from={run['id']}&at=1")
    await expect(page.get_by_text("Only its owner can stop it.")).to_be_visible()
    await page.evaluate("([id, token]) => localStorage[`arcade.owner.${id}`] = token", [run["id"], run["owner_token"]])
    await page.reload()
    await expect(button(page, "Stop it and take over")).to_be_visible()
    assert service.http.get(f"/api/runs/{run['id']}").json()["outcome"] is None
    await button(page, "Stop it and take over").click()
    await expect_moves(page, 0)


ARROW_TIPS = """async ([level, moves]) => {
    const { scene } = await (await fetch(`/api/preview?level=${level}`)).json();
    const { drawBoard, loadFamily } = await import("/static/boards/board.js");
    await loadFamily(scene);
    const drawing = drawBoard(scene, () => "", "");
    const all = selector => [...drawing.element.querySelectorAll(selector)];
    drawing.suggest(scene, moves);
    drawing.showPlans([{ branch: "explorer-2", scene, moves }]);
    const tips = all(".suggestion .casing").map(line => line.getAttribute("d").split("M")[2].split(" ")[1]).reverse();
    const numbers = all(".plan text").map(text => text.textContent);
    drawing.suggest(scene, []);
    drawing.showPlans([]);
    return [tips, numbers, all(".arrows > *").length];
}"""


async def test_arrows_follow_the_notation_from_move_to_move_and_can_be_cleared(page):
    await page.goto("/runs")
    for level, line, tips in [
        (WAREHOUSE, "r r l d", ["350,150", "250,250"]),
        ("klotski/make-way", "B:lu B:d", ["50,150", "50,250"]),
        ("klotski-cursor/excuse-me", "500,503>628,503", ["250,250"]),
    ]:
        assert await page.evaluate(ARROW_TIPS, [level, line.split()]) == [tips, ["2"], 0]
