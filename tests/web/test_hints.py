"""A person's hint to a live model. The model is a script on loopback."""

import threading

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, Call, FakeProvider, call, in_order
from tests.web.visitor import PHONE, button, expect_accessible, expect_result, start_as_owner, start_model_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

HINT = 'Go right. <img src="x" class="injected">'


def step(go_on):
    return Answer(calls=[Call("act", {"moves": "r"})], until=go_on)


async def test_the_owner_sends_a_hint_from_a_phone_and_sees_the_lead_get_it(page, service):
    first, second = threading.Event(), threading.Event()
    await page.set_viewport_size(PHONE)
    with FakeProvider(in_order(step(first), step(second))) as server:
        await start_as_owner(page, service, server, CORRIDOR, mode="solo")
        box = page.get_by_role("form", name="Hint")
        await button(page, "Send a hint").click()
        await expect(box).to_be_in_viewport(ratio=1)
        await expect(box).to_contain_text("the run will no longer rank")
        await page.keyboard.type(f"Use {CANARY_KEY[:-3]}\n")
        await expect(box).to_contain_text("That hint holds your key")
        await page.get_by_label("Your hint").clear()
        await page.keyboard.type(HINT)
        await page.reload()
        await expect(page.get_by_label("Your hint")).to_have_value(HINT)
        await button(page, "Send").dblclick()
        await expect(box).to_contain_text("Sent. The lead reads it on its next turn.")
        await expect(page.locator(".heading")).to_contain_text("Hinted: does not rank")
        await expect(page.locator(".now")).to_contain_text("Waiting for the model")
        await expect_accessible(page)
        first.set()
        await expect(box).to_contain_text("The lead has your hint.")
        second.set()
        await expect_result(page, "Solved")
    await expect(page.locator(".entry", has_text="Hint from a person")).to_contain_text(HINT)
    await expect(page.locator(".injected, .hint-box")).to_have_count(0)
    assert "".join(server.requests[1].texts).count(HINT) == 1


async def test_nobody_else_can_send_a_hint(page, service):
    with FakeProvider(in_order(step(threading.Event()))) as server:
        run = start_model_run(service, server, CORRIDOR, mode="solo")
        await page.goto(f"/runs/{run['id']}")
        await expect(page.locator(".now")).to_contain_text("Waiting for the model")
        await expect(button(page, "Send a hint")).to_have_count(0)
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        tries = [({"Authorization": "Bearer theirs"}, HINT), (owner, " "), (owner, "x" * 1001), (owner, HINT)]
        answers = [service.http.post(f"/api/runs/{run['id']}/hints", json={"text": x}, headers=who) for who, x in tries]
        assert [answer.status_code for answer in answers] == [403, 400, 400, 202]
        await expect(page.locator(".heading")).to_contain_text("Hinted: does not rank")
        service.stop(run)


async def test_a_hinted_entrant_gets_no_place(page, service):
    go_on = threading.Event()
    with FakeProvider(in_order(step(go_on), call("act", moves="r"))) as server:
        model = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "base_url": server.base_url("anthropic")}
        body = {"level": CORRIDOR, "entrants": [model | {"mode": "solo"}, {"mode": "solo"}]}
        race = service.http.post("/api/races", json=body, headers={"X-Provider-Key-1": server.key}).json()
        run = race["entrants"][0]
        await page.goto(f"/races/{race['id']}")
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        service.http.post(f"/api/runs/{run['id']}/hints", json={"text": HINT}, headers=owner)
        rows = page.locator("#results tbody tr")
        await expect(rows.last).to_contain_text("Hinted: no place")
        go_on.set()
        await expect(rows.last).to_contain_text("Solved")
    await expect(rows).to_contain_text(["1st", "Hinted: no place"])
