"""The page as someone with no key meets it."""

import pytest
from playwright.async_api import expect

from tests.web.visitor import (
    button,
    expect_accessible,
    expect_result,
    journal_seqs,
    menu,
    open_finished_run,
    skip_to_result,
    start,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def final_journal(page):
    """The journal is drawn again when the review brings its badges."""
    await page.wait_for_selector(".plot")
    await page.wait_for_selector(".entry.moved")
    await page.wait_for_selector(".entry.run_finished")
    return await journal_seqs(page)


async def test_one_click_plays_a_run_through_to_its_solution(page):
    await page.goto("/")
    await button(page, "Watch a run").click()
    await expect(page.locator(".heading")).to_contain_text("Planner · no model")
    await skip_to_result(page, "Solved")

    assert await page.locator(".explorer .board").count() > 1
    await expect(page.locator(".explorer.adopted")).to_contain_text("solved in")
    await expect(page.locator(".meter")).to_contain_text("No model")
    await expect(button(page, "Stop")).to_be_disabled()
    for words in ("set out", "Helper answered", "Reported back", "Adopted Explorer", "Solved"):
        await expect(page.locator(".journal")).to_contain_text(words)
    await page.locator(".helper_started summary").first.click()
    await expect(page.locator(".helper_started details pre").first).to_contain_text("def ")


@pytest.mark.parametrize(
    ("level", "piece"),
    [
        ("sokoban/two-deliveries", ".crate"),
        ("maze/roundabout", ".robot"),
        ("klotski/elbow-room", ".block"),
        ("jigsaw/cat-in-quarters", ".tile"),
    ],
)
async def test_each_family_is_drawn_where_its_moves_left_the_pieces(page, service, level, piece):
    _, events = await open_finished_run(page, service, level, "helpers")
    places = dict(events[0]["scene"]["pieces"])
    for event in events:
        if event["type"] == "moved" and event["branch"] == "lead":
            places |= event["patch"]["pieces"]
    if piece == ".crate":
        del places["player"]

    drawn = await page.locator(f".main-board {piece}").evaluate_all(
        "all => all.map(one => one.getAttribute('transform'))"
    )
    assert sorted(drawn) == sorted(f"translate({col * 100} {row * 100}) scale(1)" for row, col in places.values())


async def test_the_gallery_previews_every_level_and_starts_the_chosen_mode(page, service):
    levels = service.http.get("/api/levels").json()
    await page.set_viewport_size({"width": 1280, "height": 2600})
    await page.goto("/")
    for family in service.http.get("/api/status").json()["families"]:
        if family["base"] or family["live"]:
            continue
        await page.get_by_role("radio", name=family["title"], exact=True).check()
        expected = sum(level["family"] == family["name"] for level in levels)
        await expect(page.locator(f".level .board.{family['name']}")).to_have_count(expected)
    await page.locator(".level button").first.click()
    await page.get_by_role("radio", name="Helpers").check()
    await start(page, "maze/front-door")
    await expect(page.locator(".heading")).to_contain_text("Helpers mode")
    await expect(page.locator(".explorers")).to_have_count(0)


async def test_explorers_move_side_by_side_and_the_result_waits_for_the_cursor(page, service):
    run, events = await open_finished_run(page, service, "maze/two-plazas")
    ending = await final_journal(page)
    moves = [event["seq"] for event in events if event["type"] == "moved" and event["branch"] == "explorer-1"]
    await page.goto("/runs")
    await page.goto(f"/runs/{run}#e{moves[len(moves) // 2]}")
    await button(page, "Back to the lead").click()

    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    assert await page.locator(".explorer", has_text="Trying moves").count() > 1
    await expect(page.locator(".result, .explorer.adopted")).to_have_count(0)

    await button(page, "Explorer 1").click()
    await expect(page.locator(".main-board .move-count")).to_have_text(f"{len(moves) // 2 + 1} moves")
    await button(page, "Back to the lead").click()
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    assert await final_journal(page) == ending
    await page.keyboard.press("ArrowLeft")
    await expect(page.locator(".result")).to_have_count(0)
    await page.keyboard.press("ArrowRight")
    await expect_result(page, "Solved")


async def test_a_link_to_an_event_shows_its_branch_and_a_reload_keeps_the_place(page, service):
    run, events = await open_finished_run(page, service, "sokoban/two-deliveries")
    moves = [event["seq"] for event in events if event["type"] == "moved" and event["branch"] == "explorer-2"]
    await page.goto(f"/runs/{run}#e{moves[1]}")
    await expect(page.locator(".main-board .board-title")).to_contain_text("Explorer 2")
    await expect(page.locator(".main-board .move-count")).to_have_text("2 moves")

    await button(page, "Back to the lead").click()
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    await page.reload()
    await expect_result(page, "Solved")


async def test_a_past_run_leads_to_a_trace_of_every_event(page, service):
    run = service.start_run("jigsaw/cat-in-quarters")["id"]
    events = service.events(run)
    await page.goto("/runs")
    await expect(page.locator(".history li").first).to_contain_text("Planner · no model")
    await page.get_by_role("link", name="Trace").first.click()
    await expect(page.locator(".row .seq")).to_have_text([f"#{event['seq']}" for event in events])
    await expect(page.locator(".row img").first).not_to_have_js_property("naturalWidth", 0)
    await menu(page, "Branch").select_option("explorer-1")
    await expect(page.locator(".row:not([hidden])")).to_have_count(sum(e["branch"] == "explorer-1" for e in events))

    await page.goto("/runs")
    await page.goto(f"/runs/{run}/trace#e{len(events)}")
    await expect(page.locator(".row:target")).to_contain_text("Solved")
    await expect(page.locator(".row:target")).to_be_in_viewport()


async def test_the_home_screen_follows_the_sandbox_being_prepared(page, service):
    status = service.http.get("/api/status").json()
    status["sandbox"] = {"name": "wasm", "state": "preparing", "detail": "Compiling."}
    await page.route("**/api/status", lambda route: route.fulfill(json=status))
    await page.goto("/")
    await expect(page.locator(".sandbox")).to_contain_text("Compiling.")
    status["sandbox"]["state"] = "ready"
    await expect(page.locator(".sandbox")).to_have_text("Helpers run in a WebAssembly sandbox.")


async def test_an_unknown_run_gets_a_sentence_and_a_way_back(page, service, console_errors):
    # The run and its journal are asked for together, and the page does not wait for the second refusal.
    await page.goto("/runs/nothing", wait_until="networkidle")
    await expect(page.locator(".empty-state")).to_contain_text(service.http.get("/api/runs/nothing").json()["detail"])
    await expect(page.get_by_role("link", name="Back to the arcade")).to_be_visible()
    assert ["404" in console_errors.pop() for _ in range(2)] == [True, True]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
async def test_every_screen_is_accessible(page, service, scheme, width):
    await page.emulate_media(color_scheme=scheme)
    await page.set_viewport_size({"width": width, "height": 800})
    run, _ = await open_finished_run(page, service, "sokoban/first-push")
    await expect_accessible(page)
    for path, landmark in ((f"/runs/{run}/trace", ".row"), ("/runs", ".history"), ("/", ".level")):
        await page.goto(path)
        await page.wait_for_selector(landmark)
        await expect_accessible(page)
    await button(page, "Use your own model").click()
    await expect_accessible(page)


async def test_a_long_trail_is_whole_wherever_the_cursor_goes(page):
    walk = """async indexes => {
        const { element, show } = (await import("/static/boards/walker.js")).drawTrail();
        const frameAt = (_, step) => ({ sinceRewind: step, scene: { pieces: { player: [0, step] } } });
        const frames = Array.from({ length: 1000 }, frameAt);
        return indexes.map(index => {
            show({ frames, index, progress: 1 });
            return [...element.querySelectorAll("path")].reduce((sum, path) => sum + path.getTotalLength() / 100, 0);
        });
    }"""
    steps = [0, 255, 256, 257, 999, 300, 1]
    await page.goto("/runs")
    assert await page.evaluate(walk, steps) == steps
