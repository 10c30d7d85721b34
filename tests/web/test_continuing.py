"""Continue, after a limit or a provider has ended a run. The model is a script on loopback."""

import re

import pytest
from playwright.async_api import expect

from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, FakeProvider, HttpFault, call, in_order
from tests.web.visitor import (
    PHONE,
    button,
    enter_key,
    expect_accessible,
    run_shown,
    start_as_owner,
    start_model_run,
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
RATE_LIMITED = HttpFault(429, headers={"Retry-After": "600"}, message="Too many requests.")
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
            "at high effort. Spends at most $7.00, at a user\u2019s price of $0.50 in"
        )
        await expect_accessible(page)
        await button(page, "Continue").click()
        child = await child_events(page, service, run)
    parent = service.events(run)
    assert (parent[-1]["outcome"], child[-1]["outcome"]) == ("out_of_budget", "solved")
    assert terms_of(child[0]) == terms_of(parent[0])


async def test_someone_elses_caps_and_price_are_used_only_as_the_viewer_agrees(page, service):
    with FakeProvider(in_order(STEP)) as server:
        run = start_model_run(service, server, LEVEL, **TERMS)["id"]
        await enter_key(page, server)
        await expect(button(page, "Start the run")).to_be_visible()
        await page.goto(f"/runs/{run}")
        await button(page, "Continue").click()
        await expect(page.get_by_label("Dollars", exact=True)).to_have_value("7")
        await expect(page.get_by_role("checkbox", name="price of $0.50 in")).not_to_be_checked()
        await expect_accessible(page)
        await page.keyboard.press("Escape")
        await button(page, "Continue").click()
        assert len(server.requests) == 1
        await page.get_by_label("Dollars", exact=True).fill("3")
        await button(page, "Continue with these caps").click()
        child = await child_events(page, service, run)
    assert child[0]["limits"] == service.events(run)[0]["limits"] | {"max_cost": 3}
    assert child[0]["price"]["source"] == "assumed"


async def test_a_key_never_goes_to_the_address_of_someone_elses_run(page, service):
    with FakeProvider(in_order(HttpFault(402))) as theirs, FakeProvider(in_order(STEP)) as mine:
        run = start_model_run(service, theirs, LEVEL)["id"]
        await enter_key(page, mine)
        await expect(button(page, "Start the run")).to_be_visible()
        await page.goto(f"/runs/{run}")
        await expect(button(page, "Let the planner play on")).to_be_visible()
        await button(page, "Continue").click()
        await expect(page.get_by_role("dialog")).to_contain_text(f"chose its address, {theirs.base_url('anthropic')}")
        await expect(page.get_by_label("Base URL")).to_be_empty()
        await expect(page.get_by_label("API key")).to_be_empty()
        await page.get_by_label("API key").fill(CANARY_KEY)
        await page.get_by_label("Base URL").fill(mine.base_url("anthropic"))
        await button(page, "Check and continue").click()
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
        await button(page, "Continue with 2 explorers at a time").click()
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
