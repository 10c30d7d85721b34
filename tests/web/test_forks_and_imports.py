"""Runs that began elsewhere: in another run, in a file, or with an outside player."""

import json
import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, in_order
from tests.web.visitor import button, enter_key, expect_accessible, skip_to_result, start, use_tools

pytestmark = pytest.mark.asyncio(loop_scope="session")

BLUNDER = Path(__file__).parents[1] / "fixtures" / "format-1" / "blunder.jsonl"
RETRY = "Retry from before the fatal move"
MARKUP = '<img src="x" class="injected">'


async def fork(page, name):
    """Click a button that forks the run, and return its request once the new run is open."""
    async with page.expect_request("**/fork") as sent:
        await button(page, name).click()
    await expect(page.locator(".heading")).to_contain_text("Forked from event")
    return await sent.value


async def test_an_outside_run_rewinds_and_is_continued_by_the_planner(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    use_tools(
        service,
        run,
        ("act", {"moves": "rd"}),
        ("rewind", {"revision": 1}),
        ("open_branch", {"question": MARKUP}),
        ("act", {"moves": "l", "branch": "explorer-1"}),
    )
    service.stop(run)
    last = service.events(run["id"])[-1]["seq"]

    await page.goto(f"/runs/{run['id']}")
    await skip_to_result(page, "Stopped")
    await expect(page.locator(".heading")).to_contain_text("Played by hand")
    await expect(page.locator(".meter")).to_contain_text("Nothing to pay")
    await expect(page.locator(".gauge, .injected")).to_have_count(0)
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    await expect(page.locator(".journal")).to_contain_text("2 moves · by a person")
    await expect(page.locator(".explorer")).to_contain_text("Snapshot · ")

    await fork(page, "Continue")
    await expect(page.locator(".heading a")).to_have_attribute("href", f"/runs/{run['id']}#e{last}")
    await skip_to_result(page, "Solved")
    await expect(page.locator(".target")).to_have_text("Fork: Par 4")


async def test_a_fatal_move_that_was_taken_back_is_not_offered_for_retry(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    use_tools(service, run, ("act", {"moves": "rd"}), ("rewind", {"revision": 0}), ("act", {"moves": "drr"}))
    await page.goto(f"/runs/{run['id']}")
    await skip_to_result(page, "Solved")
    await expect(page.locator(".review-summary")).to_contain_text("it was taken back")
    await expect(button(page, RETRY)).to_have_count(0)
    await expect(button(page, "Retry from here")).to_be_disabled()

    await page.get_by_role("link", name="Fatal move 2").click()
    await expect(page.locator(".main-board .suggestion")).to_have_count(1)
    rewound = next(event["seq"] for event in service.events(run["id"]) if event["type"] == "rewound")
    await page.goto(f"/runs/{run['id']}#e{rewound}")
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    await expect(page.locator(".main-board .suggestion")).to_have_count(0)


async def test_a_retry_uses_the_key_only_at_the_address_that_it_was_entered_for(page, service, console_errors):
    def act(moves):
        return Answer(calls=[Call("act", {"moves": moves})])

    give_up = Answer(calls=[Call("give_up", {"reason": "Stuck."})])
    with FakeProvider(in_order(act("rd"), give_up, act("ldrr"))) as server:
        address = server.base_url("anthropic")
        await enter_key(page, server)
        await start(page, WAREHOUSE)
        await skip_to_result(page, "Gave up")
        await expect(page.locator(".terms")).to_contain_text(re.compile("this tab.s key.*1.00"))
        await expect_accessible(page)
        sent = await fork(page, RETRY)
        assert (sent.post_data_json["base_url"], sent.headers["x-provider-key"]) == (address, CANARY_KEY)
        await skip_to_result(page, "Solved")
        assert await page.evaluate("run => localStorage[`arcade.owner.${run}`]", page.url.rpartition("/")[2])

    await page.goto("/runs")
    await expect(page.locator(".history li").first).to_contain_text("Fork of another run")
    chooser = page.locator("input[type=file]")
    await chooser.set_input_files({"name": MARKUP, "mimeType": "text/plain", "buffer": b"no trace"})
    detail = service.http.post("/api/runs/import", content=b"no trace").json()["detail"]
    await expect(page.get_by_role("alert")).to_have_text(f"{MARKUP} was not imported. {detail}")
    assert "400" in console_errors.pop()

    # The same provider as the key's, at another address.
    await chooser.set_input_files(BLUNDER)
    await expect(page.locator(".heading")).to_contain_text("Imported")
    await skip_to_result(page, "Gave up")
    imported = json.loads(BLUNDER.read_text().splitlines()[0])["run"]
    review = service.http.get(f"/api/runs/{imported}/review").json()
    await expect(page.locator(".review-summary")).to_contain_text(review["summary"])
    await expect(page.get_by_role("link", name="See move")).to_have_attribute("href", f"#e{review['fatal']['seq']}")
    await expect(page.locator(".terms")).to_contain_text("no model")
    sent = await fork(page, RETRY)
    before = {"mode": "team", "at": review["fatal"]["seq"] - 1, "branch": "lead"}
    assert (sent.post_data_json, sent.headers.get("x-provider-key")) == ({"agent": "planner", **before}, None)


async def test_a_backup_of_a_deleted_run_is_imported_under_a_new_id_and_says_so(page, service, tmp_path):
    run = service.start_run("maze/front-door", mode="solo")
    service.events(run["id"])
    (backup := tmp_path / "backup.jsonl").write_bytes(service.http.get(f"/api/runs/{run['id']}/export").content)
    service.http.delete(f"/api/runs/{run['id']}", headers={"Authorization": f"Bearer {run['owner_token']}"})
    await page.goto("/runs")
    await page.locator("input[type=file]").set_input_files(backup)
    await page.get_by_role("alert").filter(has_text="under a new id").get_by_role("link").click()
    await expect(page.locator(".heading")).to_contain_text("Imported")
    assert run["id"] not in page.url
