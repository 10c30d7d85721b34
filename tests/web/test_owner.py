"""An owner and a stranger on a public service. The model is a script on loopback."""

import asyncio
import re
import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.provider import Answer, FakeProvider, in_order
from tests.support.samples import COLLECTION
from tests.support.service import Service
from tests.web.routing import intercept
from tests.web.visitor import button, enter_key, expect_accessible, own, start, use_tools

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture(scope="module")
def provider():
    with FakeProvider(in_order(Answer(until=threading.Event()))) as server:
        yield server


@pytest.fixture(scope="module")
def public(tmp_path_factory, provider):
    settings = {"ARCADE_PROVIDER_URLS": provider.base_url("anthropic"), "ARCADE_RETENTION_DAYS": "30"}
    with Service(tmp_path_factory.mktemp("public"), "off", flags=["--public"], **settings) as service:
        yield service


async def tick(page, label):
    async with page.expect_response(lambda answer: answer.request.method == "PATCH"):
        await page.get_by_label(label).check()


async def test_an_owner_lets_a_run_go_on_lists_it_and_deletes_it(page, public, provider, console_errors):
    strangers = public.start_run("maze/roundabout", agent="external")["id"]
    await enter_key(page, provider, home=public.url)
    run = await start(page, CORRIDOR)
    await tick(page, "Continue if I leave")
    assert public.http.get(f"/api/runs/{run}").json()["unattended"]
    await button(page, "Stop").click()
    await expect(page.get_by_label("Continue if I leave")).to_be_hidden()

    await page.goto(f"{public.url}/runs")
    await expect(page.locator(".history .title")).to_have_attribute("href", f"/runs/{run}")
    await expect(page.locator("main")).to_contain_text("deletes what is unlisted after 30 days")
    await tick(page, "List it for everyone")
    await expect_accessible(page)
    assert [one["id"] for one in public.http.get("/api/runs").json()] == [run]

    await page.goto(f"{public.url}/runs/{strangers}")
    await button(page, "Share").click()
    await expect(page.locator(".owner-controls")).to_have_count(0)
    await page.goto(f"{public.url}/runs/{run}")
    await button(page, "Share").click()
    await expect(page.get_by_label("List it for everyone")).to_be_checked()
    await page.get_by_role("button", name="Delete").click()
    await button(page, "Delete for good").click()
    await expect(page.locator("main")).to_contain_text("This browser has started no runs here.")
    assert public.http.get(f"/api/runs/{run}").status_code == 404
    # The run's screen may still have been waiting for its review.
    console_errors[:] = [error for error in console_errors if "404" not in error]


async def test_an_upload_opens_by_its_link_and_its_owner_lists_and_deletes_it(page, public):
    strangers = public.http.post("/api/levels?name=<b>theirs", content=COLLECTION).json()["id"]
    await page.goto(f"{public.url}/?upload={strangers}")
    await expect(page.locator(".collection h3").first).to_have_text("<b>theirs")
    await expect(page.locator(".level")).to_have_count(2)

    file = {"name": "mine.xsb", "mimeType": "text/plain", "buffer": COLLECTION.encode()}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(page.locator(".uploads a")).to_have_text("mine.xsb")
    await tick(page, "List it for everyone")
    await expect_accessible(page)
    assert [one["name"] for one in public.http.get("/api/uploads").json()] == ["mine.xsb"]
    await button(page, "Delete mine.xsb").click()
    await button(page, "Delete for good").click()
    await expect(page.locator(".level")).to_have_count(0)
    assert public.http.get("/api/uploads").json() == []


async def test_a_switch_in_the_list_of_runs_keeps_the_focus_and_a_refusal_as_the_list_follows(
    page, public, console_errors
):
    run = public.start_run(CORRIDOR, agent="external")
    await page.goto(f"{public.url}/runs")
    await own(page, run)
    switch = page.get_by_label("List it for everyone")
    async with page.expect_response(lambda answer: answer.request.method == "PATCH"):
        await switch.press("Space")
    await expect(page.locator(".switch:not([aria-busy]) input")).to_be_checked()
    await intercept(
        page, f"**/api/runs/{run['id']}", lambda route: route.fulfill(status=409, json={"detail": "Not now."})
    )
    await switch.press("Space")
    await expect(page.locator(".switch")).to_contain_text("Not now.")
    use_tools(public, run, ("act", {"moves": "r"}))
    await expect(page.locator(".history")).to_contain_text("1 move")
    await expect(page.locator(".switch")).to_contain_text("Not now.")
    await expect(switch).to_be_checked()
    await expect(switch).to_be_focused()
    assert "409" in console_errors.pop()
    public.http.delete(f"/api/runs/{run['id']}", headers={"Authorization": f"Bearer {run['owner_token']}"})


async def test_a_slow_list_of_uploads_does_not_replace_a_later_one(page, public):
    held = asyncio.Queue()

    async def hold(route):
        held.put_nowait((route, await route.fetch()))

    await page.route(re.compile(r"/api/uploads\??$"), hold, times=1)
    await page.goto(public.url)
    await page.get_by_role("radio", name="Your own").check()
    route, answer = await held.get()
    file = {"name": "later.xsb", "mimeType": "text/plain", "buffer": COLLECTION.encode()}
    await page.locator("input[type=file]").set_input_files(file)
    await expect(page.locator(".uploads a")).to_have_text("later.xsb")
    async with page.expect_request_finished(lambda request: request == route.request):
        await route.fulfill(response=answer)
    await page.evaluate("fetch('/healthz').then(() => {})")
    await expect(page.locator(".uploads a")).to_have_text("later.xsb")
