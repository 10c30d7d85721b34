"""A run as one file."""

import re
import threading

import pytest
from playwright.async_api import expect

from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, FakeProvider, in_order
from tests.support.scripts import act, turn
from tests.support.service import arcade
from tests.web.visitor import button, expect_accessible, expect_result, finished_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '</script></title><!--<img class="injected" src=x>$run'


async def open_offline(page, file):
    """Open the file at its end, and return the list of what it asks the network for."""
    asked = []
    await page.route("http*://**", lambda route: asked.append(route.request.url))
    await page.goto(file.as_uri())
    await button(page, "Skip to the end").click()
    return asked


async def test_the_button_gives_a_file_that_replays_offline_with_its_pictures(page, service, tmp_path):
    run, _ = finished_run(service, "jigsaw/suit-up")
    await page.goto(f"/runs/{run}")
    await button(page, "Share").click()
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Replay (HTML)").click()
    await (await download.value).save_as(file := tmp_path / "replay.html")

    asked = await open_offline(page, file)
    await expect_result(page, "Solved")
    await expect(page.locator(".narrator-line")).to_contain_text("The planner solved the puzzle")
    await expect(page.locator(".card-score .points")).to_have_text("100 of 100")
    assert (await page.locator(".main-board image").first.get_attribute("href")).startswith("data:image/")
    await expect(page.locator("main")).to_contain_text(service.http.get(f"/api/runs/{run}/review").json()["summary"])
    await expect_accessible(page)
    assert set(re.findall(r'"boards/(\w+)/renderer.js"', file.read_text())) == {"jigsaw"}
    await expect(button(page, "Stop")).to_have_count(0)
    assert await page.locator("a[href^='/']").count() == 0
    assert asked == []


async def test_markup_stays_text_in_the_file_and_its_policy_runs_no_other_script(
    page, service, tmp_path, console_errors
):
    level = f"#######\n#@ $ .#\n#     #\n#######\nTitle: {MARKUP}\n"
    (level_id,) = service.http.post("/api/levels?name=one.sok", content=level).json()["ids"]
    script = in_order(
        turn(("publish", {"observation": "", "plan": MARKUP}), ("run_helper", {"code": f"print({MARKUP!r})"})),
        turn(act("drru"), ("give_up", {"reason": MARKUP})),
    )
    with FakeProvider(script) as server:
        agent = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "base_url": server.base_url("anthropic")}
        run = service.start_run(level_id, CANARY_KEY, **agent)["id"]
        assert service.events(run)[-1]["outcome"] == "gave_up"
    done = arcade(service.data, "export", run, "--format", "html", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    file = tmp_path / f"{run}.html"
    assert CANARY_KEY not in file.read_text()

    await open_offline(page, file)
    await expect(page.locator("h1")).to_have_text(MARKUP)
    assert await page.title() == f"{MARKUP} · Agent Arcade"
    await expect(page.locator(".entry.checkpoint")).to_contain_text(MARKUP)
    await expect(page.locator(".entry.helper_started pre").last).to_have_text(MARKUP)
    assert await page.locator(".injected").count() == 0

    async with page.expect_console_message():
        await page.evaluate("document.body.insertAdjacentHTML('beforeend', `<svg onload='document.title = 1'>`)")
        await page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: '1'}))")
    assert all("Content Security Policy" in error for error in console_errors)
    assert await page.title() != "1"
    console_errors.clear()


async def test_a_run_in_play_has_no_such_file(service):
    run = service.start_run("maze/front-door", agent="external")["id"]
    assert service.http.get(f"/api/runs/{run}/export?format=html").status_code == 409


async def test_an_entrants_files_wait_for_its_race_and_a_refused_download_says_why(page, service, console_errors):
    with FakeProvider(lambda _: Answer(until=threading.Event())) as server:
        slow = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "base_url": server.base_url("anthropic")}
        race = {"level": "maze/front-door", "entrants": [{"mode": "solo"}, slow]}
        race = service.http.post("/api/races", json=race, headers={"X-Provider-Key-2": CANARY_KEY}).json()
        done, playing = race["entrants"]
        service.events(done["id"])
        await page.goto(f"/runs/{playing['id']}/trace")
        await expect(page.locator("main")).to_contain_text("Wait for the run to end")
        await expect(page.get_by_role("link", name="Export JSON Lines")).to_be_disabled()

        await page.goto(f"/runs/{done['id']}")
        await expect(page.get_by_role("link", name="In a race")).to_have_attribute("href", f"/races/{race['id']}")
        await button(page, "Share").click()
        await expect(page.locator(".files")).to_contain_text("Wait for the race to end")
        await expect(page.locator(".files a[aria-disabled] b")).to_have_text(["Replay (HTML)", "JSON Lines"])
        await expect_accessible(page)
        assert "cannot be verified or imported" in arcade(service.data, "export", done["id"]).stderr
        service.stop(playing)

    link = page.get_by_role("link", name="JSON Lines")
    async with page.expect_download() as download:
        await link.click()
    saved = await download.value
    assert saved.suggested_filename == f"{done['id']}.jsonl"
    assert service.http.post("/api/runs/import", content=(await saved.path()).read_bytes()).status_code == 200

    service.http.delete(f"/api/runs/{done['id']}", headers={"Authorization": f"Bearer {done['owner_token']}"})
    await link.click()
    await expect(page.locator(".files [role=alert]")).to_have_text("There is no run with that id.")
    console_errors.clear()
