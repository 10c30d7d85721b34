"""The run screen as a researcher uses it."""

import re
from itertools import combinations
from math import dist
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.scripts import COST
from tests.web.routing import hold
from tests.web.visitor import button, expect_accessible, expect_result, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

BLUNDER = Path(__file__).parents[1] / "fixtures" / "format-1" / "blunder.jsonl"


@pytest.fixture(scope="module")
def blunder(service):
    """A model's run in which the first explorer loses its board and claims to have solved it."""
    run = service.http.post("/api/runs/import", content=BLUNDER.read_bytes()).json()["id"]
    return run, service.events(run), service.http.get(f"/api/runs/{run}/review").json()


def tab_named(page, name):
    return page.get_by_role("tab", name=name)


async def test_a_researcher_finds_one_explorers_mistake_links_to_it_and_retries_before_it(page, blunder):
    run, events, review = blunder
    mistake = review["explorers"][0]["moves"][1]
    await page.goto(f"/runs/{run}#e1")
    await expect(page.locator(".then")).to_have_text("$0.00 at this point")
    await expect(page.locator(".reading")).to_have_text(f"${events[-1]['cost_usd']:.4f} of $1.00")
    assert not await page.evaluate("performance.getEntries().some(({name}) => name.endsWith('/review'))")

    await tab_named(page, "Review").click()
    await expect(page.locator(".cost-row")).to_have_text(
        [f"Turn 1${5 * COST:.4f}", *(f"Turn {turn}${COST:.4f}" for turn in (2, 3, 4))]
        + [re.compile(re.escape(f"${card['cost_usd']:.4f}")) for card in review["card"]["branches"]]
    )
    await page.locator(".branch-grades li", has_text="claim failed").get_by_role("link").click()
    await expect(page.locator(".main-board .board-title")).to_contain_text("Explorer 1")
    await expect(page.locator(".comment")).to_contain_text(f"Move 2 ↓ · fatal: {mistake['cause']}. Better: ← ↓ →")
    await expect(page.locator(".main-board .suggestion")).to_have_count(1)
    await expect(page.locator(".move-list [aria-current] .fatal")).to_be_visible()
    await expect_accessible(page)
    await tab_named(page, "Journal").click()
    await expect(page.locator(".journal .grade.fatal")).to_have_count(1)

    # The other explorer has events in between, and the keys pass over them.
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    await expect(page.locator(".main-board .suggestion")).to_have_count(0)
    before = review["explorers"][0]["moves"][0]["seq"]
    await page.locator(".position .permalink").click()
    await expect(page.locator(".copied")).to_have_text("Link copied")
    assert (await page.evaluate("navigator.clipboard.readText()")).endswith(f"/runs/{run}#e{before}")
    await expect(page.get_by_role("link", name="Take over from here")).to_have_attribute(
        "href", f"/play?from={run}&at={before}&branch=explorer-1"
    )

    await button(page, "Retry from here").click()
    await button(page, "Start the run").click()
    await expect(page.locator(".heading a")).to_have_attribute("href", f"/runs/{run}#e{before}")
    await expect(page.locator(".journal")).to_contain_text(re.compile("Explorer 1.s board, 1 move into the level"))


async def test_the_graph_and_links_move_the_cursor_without_loading_the_page_again(page, blunder):
    run, events, review = blunder
    released = await hold(page, "**/api/runs/*/review")
    async with page.expect_request("**/review"):
        await page.goto(f"/runs/{run}#e{len(events)}")
    await expect(page.locator(".result h2")).to_have_text("Gave up")
    await expect(page.locator(".grading")).to_be_visible()
    await page.locator(".journal summary").last.click()
    released.set()
    await expect(page.locator(".journal .grade.fatal").last).to_be_attached()
    await expect(page.locator(".journal details[open]")).to_have_count(1)
    await expect(page.locator(".then")).to_be_empty()
    await page.evaluate("window.stayed = true")
    plot = await page.locator(".plot").bounding_box()
    await page.mouse.click(plot["x"] + plot["width"] / len(review["moves"]), plot["y"] + plot["height"] / 2)
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    await button(page, "Next mistake").click()
    await expect(page.locator(".main-board .move-count")).to_have_text(f"{review['fatal_move']} moves")
    await expect(page.locator(".then")).to_have_text(f"${6 * COST:.4f} at this point")

    reported = [event["seq"] for event in events if event["type"] == "branch_reported" and "2" in event["branch"]]
    await page.evaluate("hash => { location.hash = hash; }", f"e{reported[0]}@lead")
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    await expect(page.locator(".main-board .plan text")).to_have_text(["1", "2"])
    await expect(page.locator(".position .permalink")).to_have_attribute("href", f"#e{reported[0]}@lead")
    assert await page.evaluate("window.stayed")


async def test_on_a_phone_the_panels_are_tabs_and_a_review_that_failed_or_ran_out_says_so(
    page, service, console_errors, blunder
):
    run, events, review = blunder
    refusal = service.http.get("/api/runs/nothing/review")
    unproved = {"grade": "unknown", "distance": None, "solvable": None, "better": [], "on_dead_board": False}
    unproved |= {"needless_steps": 0}
    cut_short = review | {"complete": False, "fatal": None, "moves": [move | unproved for move in review["moves"]]}
    answers = [{"status": refusal.status_code, "json": refusal.json()}, {"json": cut_short}]
    await page.route("**/api/runs/*/review", lambda route: route.fulfill(**answers.pop(0)))
    await page.set_viewport_size({"width": 360, "height": 740})
    await page.emulate_media(color_scheme="dark")
    await page.goto(f"/runs/{run}#e{len(events) - 1}")

    await tab_named(page, "Journal").press("ArrowRight")
    await expect(page.locator(".explorer").first).to_be_visible()
    await expect(page.locator(".journal")).to_be_hidden()
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".review")).to_contain_text(f"There is no review. {refusal.json()['detail']}")
    assert "404" in console_errors.pop()
    await button(page, "Try again").click()
    await expect(page.locator(".move-list .unknown")).to_have_count(len(review["moves"]))
    await expect(page.locator(".plot .zone")).to_have_text("Unknown")
    await expect(page.locator(".report-card")).to_contain_text("ran out of time")
    await page.locator(".costs summary").click()
    await expect(button(page, "Stop")).to_be_in_viewport()
    await expect_accessible(page)


async def test_moves_that_are_only_proved_solvable_show_their_bounds(page, blunder):
    run, events, review = blunder
    bounded = {"grade": "unknown", "distance": None, "solvable": True, "lower_bound": 7, "upper_bound": 19}
    bounded |= {"better": [], "on_dead_board": False, "needless_steps": 0}
    answer = review | {"complete": False, "fatal": None, "moves": [move | bounded for move in review["moves"]]}
    await page.route("**/api/runs/*/review", lambda route: route.fulfill(json=answer))
    await page.goto(f"/runs/{run}#e{len(events) - 1}")
    await tab_named(page, "Review").click()
    await expect(page.locator(".move-list .solvable")).to_have_count(len(review["moves"]))
    await expect(page.locator(".report-card")).to_contain_text("A move marked ~ keeps the board solvable")
    selected = page.locator(".move-list [aria-current]")
    colour = await selected.evaluate("move => getComputedStyle(move).color")
    await expect(selected.locator(".solvable")).to_have_css("color", colour)
    await expect(page.locator(".plot .band")).to_have_count(1)
    await expect(page.get_by_role("img", name="7 to 19 pushes at the end")).to_be_visible()


async def test_a_deadlock_after_an_unproved_board_shows_its_cause_and_is_not_called_fatal(page, blunder):
    run, events, review = blunder
    fatal = review["fatal"]
    unproved = {"grade": "unknown", "better": []}
    moves = [move | unproved if move["grade"] == "fatal" else move for move in review["moves"]]
    answer = review | {"complete": False, "fatal": None, "moves": moves}
    await page.route("**/api/runs/*/review", lambda route: route.fulfill(json=answer))
    await page.goto(f"/runs/{run}#e{len(events) - 1}")
    await tab_named(page, "Review").click()
    await page.get_by_role("link", name=f"Lost by move {fatal['number']}").click()
    await expect(page.locator(".comment")).to_contain_text(f"· lost by here: {fatal['cause']}.")
    await expect(page.locator(".move-list [aria-current] .lost")).to_be_visible()
    await expect(page.locator(".move-list .fatal")).to_have_count(0)
    await expect_accessible(page)


async def test_a_viewer_who_steps_back_in_a_live_run_is_told_what_is_new_and_can_return(page, service):
    run = service.start_run(WAREHOUSE, agent="external")

    def act(moves):
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": moves}, headers=owner)
        return service.http.get(f"/api/runs/{run['id']}").json()["last_seq"]

    seen = act("r")
    await page.goto(f"/runs/{run['id']}")
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    await tab_named(page, "Review").click()
    await expect(page.locator(".review")).to_contain_text("once it has ended")
    await expect(button(page, "Retry from here")).to_be_disabled()
    await page.keyboard.press("Home")
    await expect(page.locator(".behind")).to_contain_text("Nothing new yet")
    await expect(page.locator(".behind")).to_contain_text(f"{act('ld') - seen} new events")
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")

    await button(page, "Back to live").click()
    await expect(page.locator(".behind")).to_be_hidden()
    act("rr")
    await expect_result(page, "Solved")
    await expect(page.locator(".review")).to_contain_text("Solved in 5 moves")


async def test_a_plan_of_drags_is_drawn_as_the_moves_that_it_made(page, service):
    run, events = finished_run(service, "klotski-cursor/elbow-room")
    reports = [event for event in events if event["type"] == "branch_reported"]
    await page.goto(f"/runs/{run}#e{reports[0]['seq']}")
    await expect(page.locator(".main-board .plan text")).to_have_text([reports[0]["branch"][-1]])


async def test_an_explorers_slide_is_drawn_with_a_shadow_of_its_block(page, service):
    run, events = finished_run(service, "klotski/elbow-room")
    slide = next(event for event in events if event["type"] == "moved")
    await page.goto(f"/runs/{run}#e{slide['seq']}@lead")
    await expect(page.locator(f".main-board .plan.who-{slide['branch'][-1]} .ghost-piece")).to_have_count(1)


async def test_the_panels_catch_up_after_a_sweep_of_the_scrubber(page, service):
    run, events = finished_run(service, "maze/two-plazas")
    await page.goto(f"/runs/{run}#e1")
    await page.wait_for_selector(".playback-controls input[max]")
    await page.get_by_label("Position in the run").evaluate(
        "input => [1, 0, 1].forEach(share => { input.value = share * input.max; input.oninput(); })"
    )
    await expect(page.locator(".entry").last).to_have_attribute("data-seq", str(len(events)))
    await expect(page.locator(".explorer.adopted")).to_have_count(1)


async def test_explorers_who_agree_keep_their_numbers_apart_and_leave_no_fatal_move_to_take_over(page, service):
    run, events = finished_run(service, "sokoban/two-deliveries")
    decided = [event["seq"] for event in events if event["type"] == "checkpoint"][-1]
    await page.goto(f"/runs/{run}#e{decided}")
    tokens = page.locator(".main-board .plan circle")
    await expect(tokens).to_have_count(4)
    boxes = await tokens.evaluate_all("all => all.map(one => one.getBoundingClientRect().toJSON())")
    for one, other in combinations(boxes, 2):
        assert dist((one["x"], one["y"]), (other["x"], other["y"])) > 0.9 * one["width"]

    await page.goto(f"/play?from={run}&at=fatal")
    await expect(page.locator("h1")).to_have_text("No fatal move")
