"""What the page shows follows the service: through many tabs, a restart, and runs that end elsewhere."""

import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.provider import Answer, Call, FakeProvider, call, in_order
from tests.support.service import Service
from tests.web.visitor import (
    IMPORT,
    button,
    enter_key,
    expect_accessible,
    expect_result,
    finished_run,
    own,
    start,
    start_model_run,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOAD_BAR = f"""async () => {{
    const {{ withSheets }} = await {IMPORT}("lib/stylesheets.js");
    await withSheets("fork/continue-bar.js", {IMPORT}("fork/continue-bar.js"));
}}"""
STEP = call("act", moves="r")


def waiting(go_on=None):
    return Answer(calls=[Call("act", {"moves": "r"})], until=go_on or threading.Event())


async def test_nine_tabs_on_live_runs_all_load_follow_and_stop(page, service):
    tabs = [await page.context.new_page() for _ in range(9)]
    try:
        with FakeProvider(in_order(waiting())) as server:
            for tab in tabs:
                run = start_model_run(service, server, CORRIDOR, mode="solo")
                await own(page, run)
                await tab.goto(f"/runs/{run['id']}")
                await expect(tab.locator(".now")).to_contain_text("Waiting for the model")
            for tab in tabs:
                await button(tab, "Stop").click()
                await expect_result(tab, "Stopped")
                await expect(tab.locator(".toast")).to_be_empty()
    finally:
        for tab in tabs:
            await tab.close()


async def test_after_a_restart_the_error_clears_and_continue_is_offered(page, tmp_path, console_errors):
    with FakeProvider(in_order(STEP, waiting(), STEP)) as server:
        with Service(tmp_path, "off") as before:
            await enter_key(page, server, home=before.url)
            run = await start(page, CORRIDOR)
            await expect(page.locator(".now")).to_contain_text("turn 2")
            # Once the stream is open and the bar's files are here, the page hears of the end before the service goes.
            await expect(page.locator(".live-calls")).to_contain_text("Waiting for the provider")
            await page.evaluate(LOAD_BAR)
        await button(page, "Continue").click()
        await expect(page.get_by_role("alert").filter(has_text="The arcade is not answering")).to_be_visible()
        await expect(page.locator(".toast")).to_contain_text("Connection lost")
        with Service(tmp_path, "off", port=before.port):
            await expect(page.locator(".toast")).to_be_empty()
            await expect(page.get_by_text("The arcade is not answering")).to_have_count(0)
            await expect(page.locator(".review-summary")).to_contain_text("Interrupted after 1 move")
            await button(page, "Continue").click()
            await page.wait_for_url(lambda url: run not in url)
            await expect_result(page, "Solved")
            await page.goto(f"{before.url}/static/icon.svg")
    assert all("ERR_" in error for error in console_errors)
    console_errors.clear()


async def test_a_review_whose_code_an_outage_cut_off_is_shown_when_the_service_is_back(page, service, console_errors):
    for path in ("**/review/analysis.js", "**/healthz"):
        await page.route(path, lambda route: route.abort("connectionrefused"), times=1)
    run, events = finished_run(service, CORRIDOR, "solo")
    await page.goto(f"/runs/{run}#e{len(events)}")
    await expect(page.locator(".review-summary")).to_contain_text("Solved in 2 moves")
    assert ["ERR_CONNECTION_REFUSED" in error for error in console_errors] == [True, True]
    console_errors.clear()


async def test_a_screen_that_met_an_outage_loads_by_itself_afterwards(page, console_errors):
    await page.route("**/api/status", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    await page.route("**/healthz", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    await page.goto("/")
    await expect(page.locator(".empty-state")).to_contain_text("The arcade is not answering")
    await expect(button(page, "Watch a run")).to_be_visible()
    assert all("502" in error for error in console_errors)
    console_errors.clear()


async def test_the_list_of_runs_follows_them_and_keeps_the_focus(page, service):
    go_on = threading.Event()
    await page.goto("/runs")
    with FakeProvider(in_order(STEP, waiting(go_on))) as server:
        run = start_model_run(service, server, CORRIDOR, mode="solo")["id"]
        row = page.locator(f".history li[data-key={run}]")
        await expect(row).to_contain_text("Live1 move")
        await row.locator(".title").focus()
        go_on.set()
        cost = service.events(run)[-1]["cost_usd"]
    await expect(row).to_contain_text("Solved2 moves")
    await expect(row).to_contain_text(f"${cost:.4f}")
    await expect(row.locator(".title")).to_be_focused()


async def test_the_leaderboard_follows_a_sweep_that_starts_elsewhere(page, tmp_path):
    with Service(tmp_path, "off") as service:
        await page.goto(f"{service.url}/leaderboard")
        await expect(button(page, "Run a free sweep")).to_be_visible()
        suite = {"name": "later", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
        assert service.http.post("/api/sweeps", json=suite).status_code == 201
        await expect(page.get_by_text("1 verified run from 1 sweep")).to_be_visible()
        await expect(page.locator(".sweep-list")).to_contain_text("1 of 1 run")
        await page.goto("/static/icon.svg")


async def test_the_first_screen_shows_a_run_that_is_still_spending_and_can_stop_it(page, service):
    with FakeProvider(in_order(STEP, waiting())) as server:
        run = start_model_run(service, server, CORRIDOR, mode="solo")
        await own(page, run)
        await page.goto("/")
        in_play = page.get_by_role("region", name="Still in play")
        await expect(in_play).to_be_in_viewport(ratio=1)
        await expect(in_play.get_by_role("link")).to_have_attribute("href", f"/runs/{run['id']}")
        await expect(in_play).to_contain_text("$0.00")
        await expect_accessible(page)
        await in_play.get_by_role("button", name="Stop").click()
        await expect(in_play).to_be_hidden()
    assert service.events(run["id"])[-1]["outcome"] == "stopped"
