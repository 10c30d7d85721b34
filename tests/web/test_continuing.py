"""Continue, Retry, Take over and Hand over. The model is a script on loopback."""

import re
import threading

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, Answer, FakeProvider, HttpFault, call, in_order
from tests.web.routing import hold, intercept
from tests.web.scenes import RATE_LIMITED
from tests.web.visitor import (
    PHONE,
    add_key,
    button,
    enter_key,
    expect_accessible,
    finished_run,
    menu,
    run_shown,
    start,
    start_as_owner,
    start_model_run,
    use_tools,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEVEL = "maze/front-door"
"""Solved by `rr`."""
STEP = call("act", moves="r")
TERMS = {
    "agent": f"anthropic:{UNKNOWN_MODEL}",
    "effort": "high",
    "price": {"input": 0.5, "output": 2},
    "limits": {"max_turns": 1, "max_cost": 7, "max_parallel": 2, "max_seconds": 100, "max_reply_tokens": 40_000},
}
DEAD_CRATE = "This board cannot be solved: the crate at 3,2 is on a wall with no goal along it."
NO_WORKSPACE = HttpFault(400, message="This key is not scoped to a workspace: send the anthropic-workspace-id header.")


def bar(page):
    return page.get_by_role("region", name="Continue this run")


async def child_events(page, service, parent):
    """Those of the fork that the page goes to."""
    await page.wait_for_url(lambda url: parent not in url)
    events = service.events(run_shown(page))
    assert events[0]["fork"]["run"] == parent
    return events


def terms_of(started):
    return {name: started[name] for name in ("agent", "effort", "base_url", "price", "limits", "mode")}


async def test_one_press_on_a_phone_continues_with_the_same_model_price_and_caps(page, service):
    await page.set_viewport_size(PHONE)
    with FakeProvider(in_order(STEP)) as server:
        run = await start_as_owner(page, service, server, LEVEL, mode="solo", **TERMS)
        await expect(button(page, "Continue")).to_be_in_viewport(ratio=1)
        await expect(bar(page)).to_contain_text(
            "at high effort. A run spends at most $7.00, at a user\u2019s price of $0.50 in"
        )
        await expect_accessible(page)
        await button(page, "Continue").click()
        child = await child_events(page, service, run)
    parent = service.events(run)
    assert (parent[-1]["outcome"], child[-1]["outcome"]) == ("out_of_budget", "solved")
    assert terms_of(child[0]) == terms_of(parent[0])


async def test_someone_elses_run_raises_no_dollar_cap_and_gives_no_price(page, service):
    with FakeProvider(in_order(STEP)) as server:
        run = start_model_run(service, server, LEVEL, **TERMS)["id"]
        await enter_key(page, server)
        await expect(button(page, "Start the run")).to_be_visible()
        await page.goto(f"/runs/{run}")
        await button(page, "Continue").click()
        await expect(page.get_by_label("Dollars", exact=True)).to_have_value("1")
        await expect(page.get_by_role("dialog")).to_contain_text("Their dollar cap was $7.00. Their price of $0.50 in")
        await expect_accessible(page)
        await page.keyboard.press("Escape")
        await button(page, "Continue").click()
        assert len(server.requests) == 1
        await page.get_by_label("Dollars", exact=True).fill("3")
        await button(page, "Start the run").click()
        child = await child_events(page, service, run)
    assert child[0]["limits"] == service.events(run)[0]["limits"] | {"max_cost": 3}
    assert (child[0]["agent"], child[0]["price"]["source"]) == (TERMS["agent"], "assumed")


async def test_retry_and_a_hand_over_after_taking_over_keep_the_model_price_and_caps(page, service):
    with FakeProvider(in_order(STEP)) as server:
        run = await start_as_owner(page, service, server, LEVEL, mode="solo", **TERMS)
        await expect(bar(page)).to_be_visible()
        await button(page, "Retry from here").click()
        await expect(menu(page, "Model")).to_have_value(UNKNOWN_MODEL)
        await button(page, "Start the run").click()
        retried = await child_events(page, service, run)

        await page.goto(f"/runs/{run}")
        await expect(bar(page)).to_contain_text("You have continued this run.")
        await button(page, "Options…").click()
        await page.get_by_role("link", name="Play it yourself").click()
        await expect(page.locator(".move-count")).to_have_text("0 moves")
        await page.keyboard.press("ArrowLeft")
        await expect(page.locator(".move-count")).to_have_text("1 move")
        game = run_shown(page)
        await button(page, "Hand to an agent").click()
        await button(page, "Start the run").click()
        handed = await child_events(page, service, game)
    assert terms_of(retried[0]) == terms_of(handed[0]) == terms_of(service.events(run)[0])


async def test_a_typed_price_and_cap_last_through_a_reload_stop_continue_and_the_first_screen(page, service):
    with FakeProvider(in_order(Answer(until=threading.Event()))) as server:
        await enter_key(page, server)
        await menu(page, "Level").select_option(LEVEL)
        await menu(page, "Model").select_option(UNKNOWN_MODEL)
        await page.get_by_role("radio", name="Solo").check()
        for label, value in {"Input": "2", "Output": "8", "Dollars": "0.5"}.items():
            await page.get_by_role("spinbutton", name=label, exact=True).fill(value)
        await page.get_by_role("radio", name="Planner").check()
        await page.reload()
        await expect(page.get_by_role("radio", name="Planner")).to_be_checked()
        await page.get_by_role("radio", name="Anthropic").check()
        run = await start(page)
        await button(page, "Stop").click()
        await button(page, "Continue").click()
        await page.wait_for_url(lambda url: run not in url)
        await button(page, "Stop").click()
        parent, child = service.events(run)[0], service.events(run_shown(page))[0]
        await page.goto("/")
        await expect(page.locator(".quick-run")).to_contain_text(
            "at most $0.50, at a user\u2019s price of $2.00 in and $8"
        )
    assert terms_of(child) == terms_of(parent)
    assert (parent["level"]["id"], parent["mode"], parent["limits"]["max_cost"]) == (LEVEL, "solo", 0.5)
    assert (parent["agent"], parent["price"]["output"]) == (TERMS["agent"], 8)


async def test_no_money_goes_on_a_lost_board_before_a_warning_that_names_the_crate(page, service):
    await page.set_viewport_size(PHONE)
    with FakeProvider(in_order(call("act", moves="rd"), call("act", moves="ldrr"))) as server:
        run = await start_as_owner(page, service, server, WAREHOUSE, mode="solo", limits={"max_turns": 1})
        await expect(bar(page).get_by_text(DEAD_CRATE)).to_be_in_viewport(ratio=1)
        await button(page, "Continue").click()
        await expect(page.get_by_role("dialog").get_by_text(DEAD_CRATE)).to_be_in_viewport()
        await expect_accessible(page)
        await page.get_by_role("radio", name="This board").check()
        await expect(button(page, "Start all the same")).to_be_visible()
        await page.get_by_role("radio", name="Before the fatal move").check()
        assert len(server.requests) == 1
        await button(page, "Start the run").click()
        child = await child_events(page, service, run)
    assert (child[0]["fork"]["moves"], child[-1]["outcome"]) == (["r"], "solved")


async def test_a_press_that_comes_before_the_warning_starts_nothing(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    use_tools(service, run, ("act", {"moves": "rd"}))
    service.stop(run)
    held = []
    await page.route("**/outlook?*", lambda route: held.append(route), times=1)
    await page.goto(f"/runs/{run['id']}#e{len(service.events(run['id']))}")
    await button(page, "Retry from here").click()
    await button(page, "Start the run").click()
    await expect(page.get_by_role("dialog")).to_contain_text(DEAD_CRATE)
    await expect(page.locator("dialog [aria-busy]")).to_have_count(0)
    await held[0].continue_()
    assert service.http.get("/api/runs", params={"parent": run["id"]}).json() == []


async def test_a_lost_board_is_named_to_a_person_who_hands_it_over_or_takes_it_over(page, service):
    await page.goto(f"/play?level={WAREHOUSE}")
    await expect(page.locator(".move-count")).to_have_text("0 moves")
    for key in ("ArrowRight", "ArrowDown"):
        await page.keyboard.press(key)
    await expect(page.locator(".move-count")).to_have_text("2 moves")
    game = run_shown(page)
    await button(page, "Hand to an agent").click()
    await expect(page.get_by_role("dialog")).to_contain_text(DEAD_CRATE)
    assert service.http.get(f"/api/runs/{game}").json()["outcome"] is None
    await button(page, "Start the run").click()
    assert (await child_events(page, service, game))[-1]["outcome"] == "solved"

    await page.goto(f"/play?from={game}")
    await expect(page.get_by_text(DEAD_CRATE)).to_be_visible()
    await page.get_by_role("link", name="Start before the fatal move").click()
    await expect(page.get_by_text("after 1 inherited")).to_be_visible()


async def test_a_key_never_goes_to_the_address_of_someone_elses_run(page, service):
    with FakeProvider(in_order(HttpFault(402))) as theirs, FakeProvider(in_order(STEP)) as mine:
        run = start_model_run(service, theirs, LEVEL)["id"]
        await enter_key(page, mine)
        await expect(button(page, "Start the run")).to_be_visible()
        await page.goto(f"/runs/{run}")
        await expect(button(page, "Let the planner continue")).to_be_visible()
        await button(page, "Continue").click()
        await expect(page.get_by_role("dialog")).to_contain_text(f"chose its address, {theirs.base_url('anthropic')}")
        await expect(page.get_by_label("Base URL")).to_be_empty()
        await expect(page.get_by_label("API key")).to_be_empty()
        await page.get_by_label("API key").fill(CANARY_KEY)
        await page.get_by_label("Base URL").fill(mine.base_url("anthropic"))
        await button(page, "Check and continue").click()
        await button(page, "Start the run").click()
        child = await child_events(page, service, run)
    assert (child[-1]["outcome"], len(theirs.requests)) == ("solved", 1)


async def test_a_rate_limit_names_its_wait_and_offers_fewer_explorers(page, service):
    await page.set_viewport_size(PHONE)
    with FakeProvider(in_order(RATE_LIMITED, STEP)) as server:
        run = await start_as_owner(page, service, server, LEVEL)
        await expect(bar(page)).to_contain_text("The server asked for a wait of 10 min.")
        await expect(bar(page)).to_be_in_viewport(ratio=1)
        await button(page, "Wait, then continue").click()
        await expect(bar(page).get_by_role("timer")).to_have_text(re.compile(r"^[89]:\d\d$"))
        await button(page, "Cancel").click()
        await button(page, "Continue with 2 explorers").click()
        child = await child_events(page, service, run)
    assert child[0]["limits"] == service.events(run)[0]["limits"] | {"max_parallel": 2}


async def test_a_run_continues_by_itself_once_the_wait_is_over(page, service):
    with FakeProvider(in_order(RATE_LIMITED, STEP)) as server:
        run = await start_as_owner(page, service, server, LEVEL)
        await button(page, "Wait, then continue").click()
        await expect(bar(page).get_by_role("timer")).to_be_visible()
        assert len(server.requests) == 1
        await page.evaluate("() => { let now = Date.now(); Date.now = () => (now += 600_000); }")
        child = await child_events(page, service, run)
    assert child[-1]["outcome"] == "solved"


async def test_a_missing_workspace_is_asked_for_and_the_run_continues(page, service):
    with FakeProvider(lambda request: STEP if "anthropic-workspace-id" in request.headers else NO_WORKSPACE) as server:
        run = await start_as_owner(page, service, server, LEVEL)
        await button(page, "Continue").click()
        await expect(page.get_by_label("Workspace id")).to_be_focused()
        await page.keyboard.type("wrkspc_01")
        await page.keyboard.press("Enter")
        child = await child_events(page, service, run)
    assert child[-1]["outcome"] == "solved"
    assert server.requests[-1].headers["anthropic-workspace-id"] == "wrkspc_01"


async def test_a_key_that_was_revoked_is_replaced_and_the_run_continues(page, service):
    def revoke(_request):
        server.key = "sk-ant-a-new-key"
        return STEP

    with FakeProvider(revoke) as server:
        run = await start_as_owner(page, service, server, LEVEL)
        await button(page, "Continue").click()
        await expect(page.get_by_label("API key")).to_be_empty()
        await expect(page.get_by_label("Base URL")).to_have_value(server.base_url("anthropic"))
        await page.get_by_label("API key").fill(server.key)
        await button(page, "Check and continue").click()
        child = await child_events(page, service, run)
    assert (service.events(run)[-1]["fault"], child[-1]["outcome"]) == ("bad_key", "solved")


async def test_a_key_that_is_added_in_the_dialog_gets_the_runs_model_and_price(page, service):
    with FakeProvider(in_order(STEP)) as server:
        run = await start_as_owner(page, service, server, LEVEL, mode="solo", **TERMS)
        await page.evaluate("sessionStorage.clear()")
        await page.reload()
        await button(page, "Options…").click()
        await expect(page.get_by_text("This tab holds no key")).to_be_visible()
        await add_key(page, server, "anthropic", CANARY_KEY, dialogs=1)
        await expect(page.get_by_text("This tab holds no key")).to_be_hidden()
        await page.get_by_label("Dollars", exact=True).fill("40")
        await button(page, "Close").click()
        await expect(bar(page)).not_to_contain_text("You are asked for a key")
        await button(page, "Options…").click()
        await button(page, "Start the run").click()
        child = await child_events(page, service, run)
    assert terms_of(child[0]) == terms_of(service.events(run)[0])


async def test_closing_the_dialog_while_it_checks_the_board_starts_nothing_and_blocks_no_later_start(page, service):
    run, _ = finished_run(service, WAREHOUSE, "helpers")
    checks = await hold(page, "**/outlook?*")
    await page.goto(f"/runs/{run}#e1")
    await button(page, "Retry from here").click()
    async with page.expect_request("**/outlook?*"):
        await button(page, "Start the run").click()
    await button(page, "Close").click()
    await button(page, "Retry from here").click()
    await page.get_by_role("radio", name="Solo").check()
    await button(page, "Start the run").click()
    checks.set()
    assert (await child_events(page, service, run))[0]["mode"] == "solo"
    assert len(service.http.get("/api/runs", params={"parent": run}).json()) == 1


async def test_the_dialog_asks_for_the_status_once(page, service):
    await page.goto(f"/runs/{finished_run(service, WAREHOUSE)[0]}#e1")
    await button(page, "Retry from here").click()
    await expect(button(page, "Start the run")).to_be_visible()
    assert await page.evaluate("performance.getEntriesByName(`${location.origin}/api/status`).length") == 1


async def test_a_lost_answer_or_a_second_continue_pays_for_no_second_run(page, service, console_errors):
    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    with FakeProvider(in_order(STEP, Answer(until=threading.Event()))) as server:
        run = await start_as_owner(page, service, server, LEVEL, mode="solo", limits={"max_turns": 1})
        await intercept(page, "**/fork", lose_the_answer, times=1)
        async with page.expect_response("**/healthz"):
            await button(page, "Continue").click()
        assert "ERR_FAILED" in console_errors.pop()
        await button(page, "Continue").click()
        await page.wait_for_url(lambda url: run not in url)
        await expect(button(page, "Stop")).to_be_enabled()
        await page.go_back()
        await button(page, "Continue").click()
        await expect(page.get_by_role("dialog")).to_contain_text("A model is already continuing this run.")
        await page.get_by_role("link", name="Watch it").click()
        await button(page, "Stop").click()
        await expect(bar(page)).to_be_visible()
    assert len(service.http.get("/api/runs", params={"parent": run}).json()) == 1


async def test_the_wait_is_neither_skipped_by_a_held_enter_nor_ended_behind_a_dialog(page, service):
    with FakeProvider(in_order(RATE_LIMITED, STEP)) as server:
        await start_as_owner(page, service, server, LEVEL)
        await button(page, "Wait, then continue").focus()
        await page.keyboard.down("Enter")
        await expect(button(page, "Cancel")).to_be_focused()
        for _ in range(3):
            await page.keyboard.down("Enter")
        await page.keyboard.up("Enter")
        await expect(bar(page).get_by_role("timer")).to_be_visible()
        await button(page, "Retry from here").click()
        await expect(page.locator("[role=timer]")).to_have_count(0)
        assert len(server.requests) == 1


async def test_a_cap_that_paid_for_no_reply_is_shown_before_it_is_used_again(page, service):
    with FakeProvider(in_order(STEP)) as server:
        await start_as_owner(page, service, server, LEVEL, limits={"max_cost": 0.001})
        await button(page, "Continue").click()
        await expect(page.get_by_label("Dollars", exact=True)).to_have_value("0.001")


async def test_an_entrant_is_continued_only_once_its_race_has_ended(page, service, console_errors):
    with FakeProvider(in_order(Answer(until=threading.Event()))) as server:
        model = {"agent": TERMS["agent"], "base_url": server.base_url("anthropic"), "mode": "solo"}
        keys = {"X-Provider-Key-1": server.key, "X-Provider-Key-2": server.key}
        race = service.http.post("/api/races", json={"level": LEVEL, "entrants": [model] * 2}, headers=keys).json()
        first, second = race["entrants"]
        service.stop(first)
        service.events(first["id"])
        await page.goto(f"/play?from={first['id']}")
        await expect(page.get_by_text("Its race is still in play")).to_be_visible()
        await page.get_by_role("link", name="Back to the run").click()
        await expect(bar(page)).to_contain_text("It can be continued once its race has ended.")
        await expect(button(page, "Continue")).to_have_count(0)
        await expect(page.locator(".review-summary")).to_contain_text("There is no review.")
        assert "409" in console_errors.pop()
        service.stop(second)
        await expect(button(page, "Continue")).to_be_visible()
