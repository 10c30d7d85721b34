"""An answer that arrives late leaves alone what the reader has done meanwhile."""

import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.provider import Answer, Call, FakeProvider, in_order
from tests.support.service import Service
from tests.support.sweeps import MODEL
from tests.web.pressing import pressed
from tests.web.routing import hold
from tests.web.visitor import button, expect_accessible, menu, start_as_owner, use_tools

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def poll_now(page):
    """A tab that comes into view does not wait for its next poll."""
    await page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


@pytest.fixture(scope="module")
def lost_run(service):
    """The address of its trace, and the events of its first move and of its fatal one."""
    run = service.start_run(WAREHOUSE, agent="external")
    use_tools(service, run, ("act", {"moves": "durd"}))
    service.stop(run)
    moves = [event["seq"] for event in service.events(run["id"]) if event["type"] == "moved"]
    return f"/runs/{run['id']}/trace", moves[0], moves[-1]


async def test_a_late_review_leaves_the_traces_filter_on_and_its_fold_open(page, lost_run):
    trace, first, _ = lost_run
    review = await hold(page, "**/review")
    await page.goto(f"{trace}#e{first}")
    await page.get_by_label("Problems only").check()
    await page.locator(".run_finished .raw summary").click()
    review.set()
    await expect(page.locator(".row .head")).to_contain_text(["Moved dfatal", "Stopped"])
    await expect(page.get_by_label("Problems only")).to_be_checked()
    await expect(page.locator(".run_finished .raw[open] summary")).to_be_focused()


async def test_a_late_review_grades_the_traces_rows_and_leaves_a_fold_open(page, lost_run):
    trace, first, fatal = lost_run
    review = await hold(page, "**/review")
    await page.goto(f"{trace}#e{first}")
    await page.locator(f"#e{fatal} .raw summary").click()
    review.set()
    await expect(page.locator(f"#e{fatal} .head")).to_contain_text("Moved dfatal")
    await expect(page.locator(f"#e{fatal} .raw pre")).to_be_visible()


async def test_a_press_on_a_sweeps_run_opens_it_though_results_come_before_the_release(page, service):
    # The first result brings the plots and the table of mistakes, and the last takes away "Partial".
    # Each of those moves the grid, so the press is made in between.
    second, third = threading.Event(), threading.Event()
    answers = iter([Answer(calls=[Call("act", {"moves": "rr"})], until=due) for due in (None, second, third)])
    with FakeProvider(lambda _: next(answers)) as server:
        models = {MODEL: {"base_url": server.base_url("anthropic")}}
        suite = {"name": "pressed", "levels": [CORRIDOR], "agents": [MODEL], "modes": ["solo"], "repeats": 3}
        body = suite | {"models": models, "max_cost": 5}
        sweep = service.http.post("/api/sweeps", json=body, headers={"X-Provider-Key-1": server.key})
        await page.goto(f"/sweeps/{sweep.raise_for_status().json()['id']}")
        solved, playing = page.locator("a.cell.solved"), page.locator("a.cell.playing")
        await expect(solved).to_have_count(1)
        await expect(page.locator(".failures")).to_contain_text("1 run reviewed")
        run = await playing.first.get_attribute("href")
        async with pressed(page.locator(f"a.cell[href='{run}']")):
            second.set()
            await expect(solved).to_have_count(2)
        await page.wait_for_url(f"**{run}")
        third.set()
        await page.go_back()
        await expect(solved).to_have_count(3)


async def test_outside_rankings_follow_new_runs_and_keep_their_length_and_the_focus(page, tmp_path):
    with Service(tmp_path, "off") as service:

        def play(level, name, moves):
            use_tools(service, service.start_run(level, agent="external", agent_name=name), ("act", {"moves": moves}))

        for number in range(41):
            play(CORRIDOR, f"Agent {number}", "rlrr")
        play(WAREHOUSE, "Other", "drr")
        await page.goto(f"{service.url}/leaderboard")
        groups = page.locator(".external-leaderboard .group")
        await button(page, "Show more agents").click()
        await expect(groups.last.locator("tbody tr")).to_have_count(40)
        play(CORRIDOR, "Newcomer", "rr")
        await poll_now(page)
        rows = groups.first.locator("tbody tr")
        await expect(rows.first).to_contain_text("Newcomer")
        await expect(rows).to_have_count(40)
        await expect(button(page, "Show more agents")).to_be_focused()
        await page.keyboard.press("Enter")
        await expect(rows).to_have_count(42)
        await page.goto("/static/icon.svg")


async def test_a_level_that_is_chosen_while_a_fresh_one_is_made_stands(page):
    await page.goto("/?level=maze/15x15@42")
    reroll = page.locator("dialog").get_by_role("button", name="New level", include_hidden=True)
    await expect(reroll).to_be_visible()
    preview = await hold(page, "**/api/preview*")
    await reroll.click()
    await expect(reroll).to_have_attribute("aria-busy", "true")
    await menu(page, "Level").select_option(WAREHOUSE)
    preview.set()
    await expect(reroll).not_to_have_attribute("aria-busy", "true")
    await expect(menu(page, "Level")).to_have_value(WAREHOUSE)


async def test_a_stop_button_stays_busy_and_focused_as_its_row_follows_the_run(page, service):
    first, never = threading.Event(), threading.Event()
    steps = [Answer(calls=[Call("act", {"moves": "r"})], until=due) for due in (first, never)]
    with FakeProvider(in_order(*steps)) as server:
        await start_as_owner(page, service, server, CORRIDOR, mode="solo")
        await page.goto("/")
        in_play = page.get_by_role("region", name="Still in play")
        before = await in_play.get_by_role("link").text_content()
        stop = await hold(page, "**/stop")
        await in_play.get_by_role("button").press("Enter")
        first.set()
        await expect(in_play.get_by_role("link")).not_to_have_text(before)
        await expect(in_play.locator("button[aria-busy]")).to_be_focused()
        await expect_accessible(page)
        stop.set()
        await expect(in_play).to_be_hidden()
