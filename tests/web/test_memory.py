"""Memory in the page, over HTTP and in the command. The model is a script on loopback."""

import json

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.support.learner import LESSON, learner
from tests.support.provider import CANARY_KEY, FakeProvider
from tests.support.service import Service, arcade
from tests.web.visitor import PHONE, button, enter_key, expect_accessible, skip_to_result, start

pytestmark = pytest.mark.asyncio(loop_scope="session")

OWN = 'Look first. <img src="x" class="injected">'


async def play(page, url, outcome):
    await page.goto(f"{url}/?level={WAREHOUSE}")
    await page.get_by_role("radio", name="Solo").check()
    await expect(page.get_by_label("Name of the memory")).to_be_hidden()
    await page.get_by_role("switch", name="Memory").check()
    await page.get_by_label("Name of the memory").fill("crates")
    await expect(page.locator("dialog")).to_contain_text("What it recalls appears in the run")
    run = await start(page)
    await skip_to_result(page, outcome)
    await page.get_by_role("tab", name="Memory").click()
    return run


async def test_a_visitor_keeps_reads_edits_and_clears_a_memory_that_nobody_else_has(page, tmp_path):
    with FakeProvider(learner) as server:
        allowed = server.base_url("anthropic")
        with Service(tmp_path, "off", flags=["--public"], ARCADE_PROVIDER_URLS=allowed) as service:
            await enter_key(page, server, home=service.url)
            await expect(button(page, "Start the run")).to_be_visible()
            first = await play(page, service.url, "Gave up")
            panel = page.get_by_role("group", name="Memory")
            for text in ("Turn 2 Kept a lesson.", "Plan: Push it down.", f"{LESSON}New in this run", "Gave up after"):
                await expect(panel).to_contain_text(text)
            await expect(page.locator(".heading")).to_contain_text("With memory: crates")

            await page.set_viewport_size(PHONE)
            await button(page, "Edit or clear").click()
            await page.get_by_label("A lesson of your own").fill(CANARY_KEY)
            await button(page, "Add").click()
            await expect(page.locator("dialog")).to_contain_text("That holds your key")
            await page.get_by_label("Text of the note").fill(OWN)
            await button(page, "Save").click()
            await expect(page.locator("dialog")).to_contain_text("by its owner")
            await expect_accessible(page)

            stranger = {"Authorization": f"Bearer {'s' * 32}"}
            assert service.http.get("/api/memories", headers=stranger).json() == []
            assert service.http.get("/api/memories/crates", headers=stranger).json()["entries"] == []
            assert service.http.delete("/api/memories/crates", headers=stranger).status_code == 204
            for headers in ({}, {"Authorization": "Bearer short"}):
                assert "belongs to whoever holds" in service.http.get("/api/memories/crates", headers=headers).text

            second = await play(page, service.url, "Solved")
            await expect(panel).to_contain_text(OWN)
            await button(page, "Edit or clear").click()
            await button(page, "Clear the memory…").click()
            await button(page, "Clear it").click()
            await expect(page.get_by_label("Text of the lesson")).to_have_count(0)
            token = await page.evaluate("localStorage.getItem('arcade.memory-token')")
            assert service.http.get("/api/memories", headers={"Authorization": f"Bearer {token}"}).json() == []
            assert token not in json.dumps(service.events(second))

            seq = next(event["seq"] for event in service.events(first) if event["type"] == "checkpoint")
            (file := tmp_path / "run.html").write_bytes(
                service.http.get(f"/api/runs/{first}/export?format=html").content
            )
    await page.goto(f"{file.as_uri()}#e{seq}")
    await page.get_by_role("tab", name="Memory").click()
    await expect(panel).to_contain_text("The crate is below me.")
    await expect(panel).to_contain_text("No lessons at this point.")
    await expect(page.locator(".injected").or_(button(page, "Edit or clear"))).to_have_count(0)


async def test_the_command_and_a_private_service_share_their_memories(service):
    def command(*arguments):
        return arcade(service.data, "memory", "shared", *arguments, ANTHROPIC_API_KEY=CANARY_KEY)

    (added,) = service.http.post("/api/memories/shared/entries", json={"text": "From the page."}).json()["entries"]
    assert "holds a key" in service.http.post("/api/memories/shared/entries", json={"text": CANARY_KEY}).text
    assert "holds a key" in command("--add", CANARY_KEY).stderr
    assert "From the command. (by its owner)" in command("--edit", added["id"], "From the command.").stdout
    assert [one["text"] for one in service.http.get("/api/memories/shared").json()["entries"]] == ["From the command."]


async def test_a_sweep_from_the_form_plots_whether_the_model_learns(page):
    with FakeProvider(learner) as server:
        await enter_key(page, server)
        await expect(button(page, "Start the run")).to_be_visible()
        await page.goto("/sweep")
        await page.get_by_role("textbox", name="Levels").fill(WAREHOUSE)
        await page.get_by_label("Repeats of each level").fill("2")
        await page.get_by_role("checkbox", name="The planner").uncheck()
        await page.get_by_role("checkbox", name="Explorers No code").uncheck()
        await page.get_by_role("button", name="Add a model").click()
        await page.get_by_role("radio", name="With and without").check()
        await expect(page.locator(".total")).to_contain_text("4 runs")
        await button(page, "Start the sweep").click()
        await expect(page.locator(".learning")).to_contain_text("it solved 50% (efficiency 50%), against 0%")
    await expect(page.locator(".learning figure").last.locator("circle, rect")).to_have_count(4)
    await expect_accessible(page)
