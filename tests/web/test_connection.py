"""The page on a bad network."""

import pytest
from playwright.async_api import expect

from tests.web.visitor import expect_accessible, expect_result, finished_run, journal_seqs

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEVEL = "maze/front-door"
"""Solved by `rr`."""


def step(service, run):
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    assert service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "r"}, headers=owner).json()["ok"]


async def expect_whole(page, service, run):
    await expect_result(page, "Solved")
    await expect(page.locator(".toast")).to_be_empty()
    shown = [event["seq"] for event in service.events(run["id"]) if not event["type"].startswith("tool_")]
    assert await journal_seqs(page) == shown


async def test_a_finished_run_opens_no_stream(page, service):
    run, _ = finished_run(service, LEVEL)
    kinds = []
    page.on("request", listen := lambda request: kinds.append(request.resource_type))
    await page.goto(f"/runs/{run}")
    await expect(page.locator(".main-board .board")).to_be_visible()
    page.remove_listener("request", listen)
    assert "fetch" in kinds
    assert "eventsource" not in kinds


async def test_the_page_polls_when_a_proxy_holds_the_stream(page, service):
    run = service.start_run(LEVEL, agent="external")
    await page.route("**/events?*", lambda _held: None)
    async with page.expect_request("**/events?after=1"):
        await page.goto(f"/runs/{run['id']}")
    step(service, run)
    await expect(page.locator(".toast")).to_contain_text("checks for events every second")
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    step(service, run)
    await expect_whole(page, service, run)


async def test_a_lost_connection_is_shown_and_resumed_with_nothing_lost_or_repeated(page, service, console_errors):
    run = service.start_run(LEVEL, agent="external")
    await page.route("**/events?*", lambda route: route.abort())
    await page.route("**/journal?after=1", lambda route: route.abort())
    await page.route("**/healthz", lambda route: route.abort())
    await page.goto(f"/runs/{run['id']}")
    await expect(page.locator(".toast")).to_contain_text("Reconnecting")
    await expect_accessible(page)
    step(service, run)
    async with page.expect_response("**/events?*"):
        await page.unroute_all()
    step(service, run)
    await expect_whole(page, service, run)
    assert all("ERR_FAILED" in error for error in console_errors)
    console_errors.clear()


async def test_trouble_on_the_server_stays_in_view_until_the_run_ends(page, service):
    run = service.start_run(LEVEL, agent="external")
    word = 'event: trouble\ndata: {"detail": "The disk is full."}\n\n'
    await page.route("**/events?*", lambda route: route.fulfill(content_type="text/event-stream", body=word), times=1)
    async with page.expect_response(lambda answer: "/events" in answer.url and "cache-control" in answer.headers):
        await page.goto(f"/runs/{run['id']}")
    await expect(page.locator(".toast")).to_contain_text("The disk is full.")
    service.stop(run)
    await expect(page.locator(".toast")).to_be_empty()
